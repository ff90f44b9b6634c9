/* A part of a tensor that a run writes: a box, or consecutive elements. */
#ifndef FK_LAYOUT_PART_H
#define FK_LAYOUT_PART_H

#include "layout/layout.h"

typedef struct TensorPart {
    bool is_box;
    Dims shape;             /* of a box, in the tensor's rank; else [count] */
    int start[FK_MAX_RANK]; /* likewise */
} TensorPart;

/* Places a result of this shape at `count` indices, or at one offset. Fails if it does not fit. */
bool fk_place_part(fk_shape tensor, fk_shape result, const int *start, int count, TensorPart *part,
                   fk_error *error);

/* A rectangle of texels that holds all of a part, and perhaps more. */
typedef struct PartTexels {
    int x, y, width, height;
    bool are_whole; /* No texel has elements both of the part and outside it. */
} PartTexels;

/* For a part that is not empty, in a layout of one layer. */
PartTexels fk_texels_of_part(const fk_spec *spec, const TensorPart *part);

#endif

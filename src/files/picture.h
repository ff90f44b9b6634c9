/* What the formats of pictures share: the way from their levels to a tensor, and back. */
#ifndef FK_FILES_PICTURE_H
#define FK_FILES_PICTURE_H

#include "formats.h"

/* How stored rows are turned to stand upright. Zeroed, they are left as they are. */
typedef struct Orientation {
    bool flips_rows, flips_columns; /* the last comes first */
    bool transposes;                /* after that, rows become columns */
} Orientation;

/* From an Exif block, which starts with its byte order. As in picture viewers, one that has no
 * valid orientation leaves the picture as it is. */
Orientation exif_orientation(const uint8_t *exif, size_t size);

typedef struct Picture {
    int height, width, channels; /* as it is stored */
    int depth;                   /* 8, or 16 with the high byte first */
    Orientation orientation;
    uint8_t *levels; /* row by row; release them with free */
} Picture;

static inline size_t picture_row_bytes(const Picture *picture)
{
    return (size_t)picture->width * (size_t)picture->channels * (size_t)(picture->depth / 8);
}

bool picture_to_tensor(const Picture *picture, HostTensor *tensor, fk_error *error);

/* The tensor's shape has passed picture_check_shape. A failure may leave levels to be freed. */
bool picture_from_tensor(Picture *picture, const TensorFile *file, fk_error *error);

#endif

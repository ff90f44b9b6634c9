/* What the files of the shape and sampling operators share. */
#ifndef FK_OPS_TOOLS_SHAPES_H
#define FK_OPS_TOOLS_SHAPES_H

#include "graph/build/op.h"
#include "layout/layout.h"

/* For the `constant_inputs` of a row. */
#define INPUT(index) (1U << (index))

/* For a message; it lasts to the end of the statement. */
#define DIMS_TEXT(dims) (fk_shape_text(fk_dims_shape(&(dims))).text)

static inline int64_t fk_clamped(int64_t number, int64_t least, int64_t most)
{
    return number < least ? least : number > most ? most : number;
}

static inline bool fk_dims_are_empty(Dims dims)
{
    return fk_shape_count(fk_dims_shape(&dims)) == 0;
}

/* shape.c */

/* Adds an axis at the end. Fails on a size or a rank out of range. */
void fk_dims_append(Op *op, Dims *dims, int64_t size);

/* A list that is an attribute before opset `moved`, and an input from then on. */
Ints fk_op_list(Op *op, const char *name, int index, int moved);
Ints fk_op_needed_list(Op *op, const char *name, int index, int moved);

/* A tensor of one element, repeated. */
fk_value *fk_op_fill(Op *op, fk_value *element, Dims dims);

/* shape_views.c */

/* Some of a value's elements, as fk_op_view takes them. */
typedef struct Selection {
    Dims dims;
    int offset;
    int strides[FK_MAX_RANK];
} Selection;

Selection fk_select_all(Op *op, Dims dims);

/* Keeps `count` elements of an axis, which must all lie within it. */
void fk_select_range(Selection *selection, int axis, int start, int count, int step);

fk_value *fk_selection_view(Op *op, fk_value *value, const Selection *selection);

void fk_op_plan_depth_to_space(Op *op);
void fk_op_plan_expand(Op *op);
void fk_op_plan_flatten(Op *op);
void fk_op_plan_reshape(Op *op);
void fk_op_plan_slice(Op *op);
void fk_op_plan_space_to_depth(Op *op);
void fk_op_plan_split(Op *op);
void fk_op_plan_squeeze(Op *op);
void fk_op_plan_transpose(Op *op);
void fk_op_plan_unsqueeze(Op *op);

/* shape_copies.c */

void fk_op_plan_concat(Op *op);
void fk_op_plan_eye_like(Op *op);
void fk_op_plan_gather(Op *op);
void fk_op_plan_gather_elements(Op *op);
void fk_op_plan_gather_nd(Op *op);
void fk_op_plan_pad(Op *op);
void fk_op_plan_reverse_sequence(Op *op);
void fk_op_plan_tile(Op *op);
void fk_op_plan_trilu(Op *op);

#endif

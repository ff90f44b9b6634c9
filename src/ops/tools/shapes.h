/* Shapes and selections, for the operators that move, join and cut elements. */
#ifndef FK_OPS_TOOLS_SHAPES_H
#define FK_OPS_TOOLS_SHAPES_H

#include "base/integers.h"
#include "graph/build/op.h"

static inline bool fk_dims_are_empty(Dims dims)
{
    return fk_shape_count(fk_dims_shape(&dims)) == 0;
}

/* Adds an axis at the end. Fails on a size or a rank out of range. */
void fk_dims_append(Op *op, Dims *dims, int64_t size);

/* A list that is an attribute before opset `moved`, and an input from then on. */
Ints fk_op_list(Op *op, const char *name, int index, int moved);
Ints fk_op_needed_list(Op *op, const char *name, int index, int moved);

/* The axes that a list names, in its order. None may come twice. */
typedef struct AxisList {
    int count;
    int items[FK_MAX_RANK];
} AxisList;

/* All of them, if the list is left out. */
AxisList fk_op_axis_list(Op *op, Ints listed, int rank);

/* The attribute `axis`, along which indices pick from data. They must fit it on the other axes. */
int fk_op_picked_axis(Op *op, Dims data, Dims picks);

/* The oldest opsets have a hint about memory, which changes no result. */
static inline void fk_op_accept_legacy_hint(Op *op)
{
    if (op->opset < 6)
        fk_op_ints(op, "consumed_inputs");
}

static inline fk_value *fk_op_scalar(Op *op, float number)
{
    return fk_op_constant(op, (Dims){0}, FK_TYPE_FLOAT32, &number);
}

/* A tensor of one element, repeated. */
fk_value *fk_op_fill(Op *op, fk_value *element, Dims dims);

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

/* Binds X and emits a kernel on glsl-lib/ops/lanewise.glsl, which moves whole quads if they can lie
 * along an axis whose bit is not set in `changed`. The result has the type of `x`. */
fk_value *fk_op_emit_lanewise(OpKernel *kernel, fk_value *x, Dims shape, unsigned changed);

#endif

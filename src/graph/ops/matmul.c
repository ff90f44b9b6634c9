/* MatMul and Gemm. */
#include "graph/ops/fold.h"
#include "graph/ops/network.h"
#include "layout/layout.h"

/* One side of a product. Any axes before its last two are a batch. */
typedef struct Factor {
    fk_value *value;
    Dims dims;
    int inner; /* the axis that is summed over */
} Factor;

/* A float and an integer do not mix. */
static unsigned types_like(const fk_value *value)
{
    return fk_value_type(value) == FK_TYPE_FLOAT32 ? FLOAT_TYPES : INTEGER_TYPES;
}

static Factor factor_of(fk_value *value, bool sums_over_rows)
{
    Dims dims = fk_dims_of(value);
    return (Factor){value, dims, dims.rank - (sums_over_rows && dims.rank > 1 ? 2 : 1)};
}

static Dims batch_of(const Factor *factor)
{
    Dims batch = factor->dims;
    batch.rank = batch.rank > 2 ? batch.rank - 2 : 0;
    return batch;
}

/* Binds the factor, and adds the axis that it keeps, unless it is a vector, to the result's. */
static void add_factor(OpKernel *kernel, const char *name, const Factor *factor, int batch_rank,
                       Dims *result)
{
    int sources[FK_MAX_RANK], own_batch_rank = batch_of(factor).rank;
    for (int axis = 0; axis < factor->dims.rank; axis++) {
        int size = factor->dims.sizes[axis];
        if (axis == factor->inner) {
            sources[axis] = -1;
        } else if (axis < own_batch_rank) {
            sources[axis] = size == 1 ? -1 : axis + batch_rank - own_batch_rank;
        } else {
            sources[axis] = result->rank;
            result->sizes[result->rank++] = size;
        }
    }
    fk_op_bind(kernel, name, factor->value);
    fk_op_define(kernel, "%s_INNER=%d", name, factor->inner);
    fk_op_define_ints(kernel, fk_format_string(kernel->op->job, "%s_SOURCE", name), sources,
                      factor->dims.rank);
}

static fk_value *product(Op *op, Factor a, Factor b, bool is_partial)
{
    int length = a.dims.sizes[a.inner];
    if (length != b.dims.sizes[b.inner])
        fk_op_fail(op, FK_ERROR_SHAPE, "cannot multiply %s by %s: the inner sizes are %d and %d",
                   fk_shape_text(fk_value_shape(a.value)).text,
                   fk_shape_text(fk_value_shape(b.value)).text, length, b.dims.sizes[b.inner]);
    Dims batch = fk_op_broadcast(op, batch_of(&a), batch_of(&b));
    Fold fold = {batch, fk_value_type(a.value), .loops = {1, {length}}, .is_partial = is_partial};
    if (fk_value_type(b.value) == FK_TYPE_INT64)
        fold.type = FK_TYPE_INT64;
    OpKernel kernel = {.op = op, .file = "matmul.glsl"};
    add_factor(&kernel, "A", &a, batch.rank, &fold.shape);
    add_factor(&kernel, "B", &b, batch.rank, &fold.shape);
    return fk_op_fold(&kernel, fold);
}

void fk_plan_matmul(Op *op)
{
    Factor a = factor_of(fk_op_require(op, 0, NUMBER_TYPES), false);
    Factor b = factor_of(fk_op_require(op, 1, types_like(a.value)), true);
    if (!a.dims.rank || !b.dims.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "an input is a scalar; use Mul for that");
    op->outputs[0] = product(op, a, b, false);
}

void fk_plan_gemm(Op *op)
{
    Factor a = factor_of(fk_op_require(op, 0, NUMBER_TYPES), fk_op_int(op, "transA", 0) != 0);
    Factor b =
        factor_of(fk_op_require(op, 1, types_like(a.value)), fk_op_int(op, "transB", 0) == 0);
    if (a.dims.rank != 2 || b.dims.rank != 2)
        fk_op_fail(op, FK_ERROR_SHAPE, "A and B must be matrices, but are %s and %s",
                   fk_shape_text(fk_value_shape(a.value)).text,
                   fk_shape_text(fk_value_shape(b.value)).text);
    float alpha = fk_op_float(op, "alpha", 1), beta = fk_op_float(op, "beta", 1);
    bool may_broadcast = op->opset >= 7 || fk_op_int(op, "broadcast", 0);

    /* As in BLAS, a beta of 0 leaves C unread, so that no NaN comes from it. */
    fk_value *c =
        fk_op_input(op, 2) && beta != 0 ? fk_op_require(op, 2, types_like(a.value)) : NULL;
    bool is_plain = alpha == 1 && !c;
    fk_value *y = product(op, a, b, !is_plain);
    if (c)
        fk_op_check_broadcasts(op, "C", c, fk_dims_of(y));
    if (c && !may_broadcast && !fk_shape_equal(fk_value_shape(c), fk_value_shape(y)))
        fk_op_fail(op, FK_ERROR_SHAPE, "C is %s, not %s, which before opset 7 needs broadcast=1",
                   fk_shape_text(fk_value_shape(c)).text, fk_shape_text(fk_value_shape(y)).text);
    op->outputs[0] = is_plain ? y : fk_op_weighted_sum(op, alpha, y, beta, c);
}

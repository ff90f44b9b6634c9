/* MatMul and Gemm. */
#include "base/integers.h"
#include "ops/families.h"
#include "ops/layers/coefficients.h"
#include "ops/reduce/block_sum.h"
#include "ops/reduce/wide.h"
#include "ops/tools/integers.h"
#include "ops/tools/layers.h"
#include "ops/twins/twins.h"

/* One side of a product. Any axes before its last two are a batch. */
typedef struct Factor {
    fk_value *value;
    Dims dims;
    int inner; /* the axis that is summed over */
    int kept;  /* the other of the last two; a vector has none, and repeats `inner` */
    int sources[FK_MAX_RANK]; /* the result's axis that each one follows, or -1 */
} Factor;

/* A float and an integer do not mix. */
static unsigned types_like(const fk_value *value)
{
    return fk_type_of(value) == FK_TYPE_FLOAT32 ? FLOAT_TYPES : INTEGER_TYPES;
}

static Factor factor_of(fk_value *value, bool sums_over_rows)
{
    Dims dims = fk_dims_of(value);
    int columns = dims.rank - 1, rows = dims.rank > 1 ? dims.rank - 2 : columns;
    return (Factor){value, dims, .inner = sums_over_rows ? rows : columns,
                    .kept = sums_over_rows ? columns : rows};
}

static Dims batch_of(const Factor *factor)
{
    Dims batch = factor->dims;
    batch.rank = batch.rank > 2 ? batch.rank - 2 : 0;
    return batch;
}

static int kept_size(const Factor *factor)
{
    return factor->kept == factor->inner ? 1 : factor->dims.sizes[factor->kept];
}

/* Adds the axis that the factor keeps, unless it is a vector, to the result's. */
static void place_factor(Factor *factor, int batch_rank, Dims *result)
{
    int own_batch_rank = batch_of(factor).rank;
    for (int axis = 0; axis < factor->dims.rank; axis++) {
        int size = factor->dims.sizes[axis];
        if (axis == factor->inner) {
            factor->sources[axis] = -1;
        } else if (axis < own_batch_rank) {
            factor->sources[axis] = size == 1 ? -1 : axis + batch_rank - own_batch_rank;
        } else {
            factor->sources[axis] = result->rank;
            result->sizes[result->rank++] = size;
        }
    }
}

static void define_factor(OpKernel *kernel, const char *name, const Factor *factor)
{
    fk_op_define(kernel, "%s_INNER=%d", name, factor->inner);
    fk_op_define(kernel, "%s_KEPT=%d", name, factor->kept);
    fk_op_define_ints(kernel, fk_format_string(kernel->op->job, "%s_SOURCE", name), factor->sources,
                      factor->dims.rank);
}

/* Neighbouring fragments read neighbouring texels if the quads lie along the kept axis. That is
 * free for a constant, but not worth transposing another tensor for. */
static int quad_axis_of_wide(const Factor *wide)
{
    int axis = fk_op_quad_axis(wide->value);
    if (axis == wide->kept || axis == wide->inner)
        return axis;
    return fk_value_is_constant(wide->value) ? wide->kept : wide->dims.rank - 1;
}

/* `tall` gives a block its rows, and `wide` its quad. NULL if blocks do not suit the product. */
static fk_value *product_in_blocks(Op *op, const Factor *tall, const Factor *wide, const Nest *nest)
{
    int length = nest->loops.sizes[0], quad_axis = wide->sources[wide->kept];
    int wide_quads = quad_axis_of_wide(wide);
    if (nest->type != FK_TYPE_FLOAT32 || kept_size(wide) == 1 ||
        !fk_op_repays_blocks(op, nest->shape, quad_axis, length, length) ||
        !fk_op_has_room_for_blocks(op, nest->shape, quad_axis, length) ||
        !fk_op_fits_quads(op, tall->dims, tall->inner) ||
        !fk_op_fits_quads(op, wide->dims, wide_quads))
        return NULL;

    OpKernel kernel = {.op = op, .file = "matmul_blocks.glsl"};
    fk_op_bind_quads(&kernel, "A", tall->value, tall->inner);
    fk_op_bind_quads(&kernel, "B", wide->value, wide_quads);
    define_factor(&kernel, "A", tall);
    define_factor(&kernel, "B", wide);
    fk_op_define(&kernel, "B_QUADS=%d", wide_quads);
    fk_op_define(&kernel, "HAS_TAIL=%d", length % QUAD != 0);
    StepCost cost = {.per_row = 1, .weights = QUAD, .reads_layers = fk_op_is_computed(tall->value)};
    int layers = fk_op_choose_height(op, kept_size(tall), cost).layers;
    return fk_op_block_sum(&kernel, (BlockSum){nest->shape, quad_axis, layers,
                                               .steps = (int)fk_divide_up(length, QUAD)});
}

/* Of integers. The settings are the two factors. */
static HostNumber product_twin(const HostElement *element)
{
    const Factor *factors = element->settings;
    int at[2][FK_MAX_RANK];
    for (int side = 0; side < 2; side++) {
        const int *sources = factors[side].sources;
        for (int axis = 0; axis < factors[side].dims.rank; axis++)
            at[side][axis] = sources[axis] < 0 ? 0 : element->index[sources[axis]];
    }
    int64_t sum = 0;
    for (int k = 0; k < factors[0].dims.sizes[factors[0].inner]; k++) {
        at[0][factors[0].inner] = at[1][factors[1].inner] = k;
        int64_t addend = fk_exact_product(element->op, element->type,
                                          fk_number_at(factors[0].value, at[0]).integer,
                                          fk_number_at(factors[1].value, at[1]).integer);
        sum = fk_exact_sum(element->op, element->type, sum, addend);
    }
    return (HostNumber){sum};
}

static fk_value *product(Op *op, Factor a, Factor b)
{
    fk_op_refuse_narrow_mix(op, a.value, b.value);
    int length = a.dims.sizes[a.inner];
    if (length != b.dims.sizes[b.inner])
        fk_op_fail(op, FK_ERROR_SHAPE, "cannot multiply %s by %s: the inner sizes are %d and %d",
                   SHAPE_TEXT(a.value), SHAPE_TEXT(b.value), length, b.dims.sizes[b.inner]);
    Dims batch = fk_op_broadcast(op, batch_of(&a), batch_of(&b));
    Nest nest = {batch, fk_type_of(a.value), .loops = {1, {length}}, .combiner = &fk_combine_sum};
    if (fk_type_of(b.value) == FK_TYPE_INT64)
        nest.type = FK_TYPE_INT64;
    place_factor(&a, batch.rank, &nest.shape);
    place_factor(&b, batch.rank, &nest.shape);

    /* A single column would leave three lanes of each quad idle, so the factors swap roles. */
    fk_value *in_blocks = kept_size(&b) == 1 ? product_in_blocks(op, &b, &a, &nest)
                                             : product_in_blocks(op, &a, &b, &nest);
    if (in_blocks)
        return in_blocks;
    OpKernel kernel = {op, "matmul.glsl", nest.type == FK_TYPE_FLOAT32 ? NULL : product_twin,
                       .settings = (Factor[]){a, b}};
    fk_op_bind(&kernel, "A", a.value);
    fk_op_bind(&kernel, "B", b.value);
    define_factor(&kernel, "A", &a);
    define_factor(&kernel, "B", &b);
    return fk_op_must_fit(op, nest.type) ? fk_op_emit_wide_nest(&kernel, nest, "total")
                                         : fk_op_emit_nest(&kernel, nest);
}

/* Whether a batch of short matrices, which all meet the same B, is better off as one tall matrix.
 * The result may then take a copy, which a short sum does not repay. */
static bool gains_by_stacking(Op *op, const Factor *a, const Factor *b)
{
    enum { FEW_ROWS = 4, SHORT_SUM = 64 };
    int length = a->dims.sizes[a->inner];
    return fk_op_most_layers(op) > 1 && b->dims.rank == 2 && length == b->dims.sizes[b->inner] &&
           length >= SHORT_SUM && kept_size(a) < FEW_ROWS && a->dims.rank > 2 &&
           fk_op_product(op, &a->dims, 0, a->kept) > 1;
}

static fk_value *stacked_product(Op *op, Factor a, Factor b)
{
    Dims tall = {2, {fk_op_product(op, &a.dims, 0, a.inner), a.dims.sizes[a.inner]}},
         shape = a.dims;
    shape.sizes[a.inner] = kept_size(&b);
    fk_value *y = product(op, factor_of(fk_op_reshape(op, a.value, tall), false), b);
    return fk_op_reshape(op, y, shape);
}

/* Those of the columns of a quantised B, if it has to be read without them. */
static fk_value *take_out_scales(Op *op, Factor *b)
{
    fk_value *scales = b->kept == b->inner ? NULL : fk_op_take_out_scales(op, b->kept);
    b->value = op->inputs[1];
    return scales;
}

static void plan_matmul(Op *op)
{
    Factor a = factor_of(fk_op_require(op, 0, NUMBER_TYPES), false);
    Factor b = factor_of(fk_op_require(op, 1, types_like(a.value)), true);
    if (!a.dims.rank || !b.dims.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "an input is a scalar; use Mul for that");
    fk_value *scales = take_out_scales(op, &b);
    fk_value *y = gains_by_stacking(op, &a, &b) ? stacked_product(op, a, b) : product(op, a, b);
    op->outputs[0] = fk_op_put_back_scales(op, y, scales, fk_dims_of(y).rank - 1);
}

static void plan_gemm(Op *op)
{
    Factor a = factor_of(fk_op_require(op, 0, NUMBER_TYPES), fk_op_int(op, "transA", 0) != 0);
    Factor b =
        factor_of(fk_op_require(op, 1, types_like(a.value)), fk_op_int(op, "transB", 0) == 0);
    if (a.dims.rank != 2 || b.dims.rank != 2)
        fk_op_fail(op, FK_ERROR_SHAPE, "A and B must be matrices, but are %s and %s",
                   SHAPE_TEXT(a.value), SHAPE_TEXT(b.value));
    float alpha = fk_op_float(op, "alpha", 1), beta = fk_op_float(op, "beta", 1);
    bool may_broadcast = op->opset >= 7 || fk_op_int(op, "broadcast", 0);

    /* As in BLAS, a beta of 0 leaves C unread, so that no NaN comes from it. */
    fk_value *c =
        fk_op_input(op, 2) && beta != 0 ? fk_op_require(op, 2, types_like(a.value)) : NULL;
    if (c)
        fk_op_refuse_narrow_mix(op, a.value, c);
    bool is_plain = alpha == 1 && !c;
    fk_value *scales = take_out_scales(op, &b);
    fk_value *y = fk_op_put_back_scales(op, product(op, a, b), scales, 1);
    if (c)
        fk_op_check_broadcasts(op, "C", c, fk_dims_of(y));
    if (c && !may_broadcast && !fk_shape_equal(fk_value_shape(c), fk_value_shape(y)))
        fk_op_fail(op, FK_ERROR_SHAPE, "C is %s, not %s, which before opset 7 needs broadcast=1",
                   SHAPE_TEXT(c), SHAPE_TEXT(y));
    op->outputs[0] = is_plain ? y : fk_op_weighted_sum(op, alpha, y, beta, c);
}

const OpRow fk_matmul_ops[] = {
    {"Gemm", 1, 2, 3, plan_gemm, .note = "With integers, alpha and beta must be whole."},
    {"MatMul", 1, 2, 2, .plan = plan_matmul},
    {0},
};

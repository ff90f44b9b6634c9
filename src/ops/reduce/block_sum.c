/* When sums of products are computed in blocks, how tall those are, and how a long sum is split. */
#include "ops/reduce/block_sum.h"

#include "layout/layout.h"
#include "ops/reduce/parts.h"

enum {
    LONGEST_RUN = 256, /* in steps */
    SHORT_SUM = 16,    /* in terms */
    FEW_TERMS = 4      /* With so many in each of few elements, a draw costs the same either way. */
};

/* A taller block takes longer to compile, so it must save this share of the time. */
static const double least_saving = 0.05;

/* With an axis for the parts in front. */
static Dims stacked(Dims shape, int parts)
{
    Dims all = {shape.rank + 1, {parts}};
    for (int axis = 0; axis < shape.rank; axis++)
        all.sizes[axis + 1] = shape.sizes[axis];
    return all;
}

/* Quads that are half padding on both sides save few fetches, and take two to four times the
 * memory. Only a longer sum repays that. */
static bool wastes_quads(int results, int depth, int terms)
{
    return results <= 2 && depth <= 2 && terms < SHORT_SUM;
}

bool fk_op_suits_blocks(Op *op, Dims shape, int quad_axis, int depth, int terms)
{
    int64_t products = (int64_t)fk_op_product(op, &shape, 0, shape.rank) * terms;
    if (!fk_op_most_layers(op) || shape.rank == FK_MAX_RANK ||
        products < (int64_t)op->tuning.few_elements * FEW_TERMS ||
        wastes_quads(shape.sizes[quad_axis], depth, terms))
        return false;
    int most_parts = (int)fk_divide_up(terms, fk_op_longest_loop(op));
    return fk_op_fits_quads(op, stacked(shape, most_parts), quad_axis + 1);
}

int fk_op_choose_layers(const Op *op, int rows, StepCost cost)
{
    int best = 1;
    double least = (double)rows * (cost.per_row + cost.shared);
    for (int layers = 2; layers <= fk_op_most_layers(op); layers++) {
        double total = (double)fk_divide_up(rows, layers) * (layers * cost.per_row + cost.shared);
        if (total < least * (1 - least_saving)) {
            least = total;
            best = layers;
        }
    }
    return best;
}

static int count_blocks(const BlockSum *sum)
{
    fk_layout layout = fk_layout_quads(sum->blocks.axis, sum->blocks.layers);
    return fk_tiling(&(fk_spec){.shape = fk_dims_shape(&sum->shape), .layout = layout}).texels;
}

/* The loop budget may call for several, and so may a result too small to keep the device busy. */
static int count_parts(Op *op, const BlockSum *sum)
{
    int64_t texels = (int64_t)op->limits.texture_size * op->limits.texture_size;
    int64_t room = fk_smaller(op->tuning.busy_fragments, texels) / count_blocks(sum);
    return (int)fk_larger(fk_divide_up(sum->steps, fk_op_longest_loop(op)),
                          fk_smaller(room, sum->steps / LONGEST_RUN));
}

fk_value *fk_op_block_sum(OpKernel *kernel, BlockSum sum)
{
    Op *op = kernel->op;
    int parts = count_parts(op, &sum), length = (int)fk_divide_up(sum.steps, parts);
    int runs = (int)fk_divide_up(length, LONGEST_RUN);
    fk_op_define(kernel, "PARTS=%d", parts);
    fk_op_define(kernel, "RUNS=%d", runs);
    if (sum.steps == 1)
        fk_op_define(kernel, "ONE_STEP");
    if (parts > 1 || runs > 1)
        fk_op_define(kernel, "RUN_LENGTH=%d", (int)fk_divide_up(length, runs));
    kernel->hints =
        (Hints){sum.blocks.is_partial || parts > 1,
                .blocks = fk_layout_quads(sum.blocks.axis + (parts > 1), sum.blocks.layers)};
    if (parts == 1)
        return fk_op_emit(kernel, sum.shape, FK_TYPE_FLOAT32);

    fk_value *shares = fk_op_emit(kernel, stacked(sum.shape, parts), FK_TYPE_FLOAT32);
    Dims rows = {2, {parts, fk_op_product(op, &sum.shape, 0, sum.shape.rank)}};
    OpKernel merge = {.op = op, .file = "merge.glsl"};
    fk_op_bind(&merge, "Parts", fk_op_reshape(op, shares, rows));
    return fk_op_emit_nest(&merge, (Nest){sum.shape, FK_TYPE_FLOAT32, .loops = {1, {parts}},
                                          .is_partial = sum.blocks.is_partial});
}

/* When sums of products are computed in blocks, and how tall those are. */
#include "ops/reduce/block_sum.h"

#include "base/integers.h"
#include "ops/reduce/parts.h"

enum {
    SHORTEST_PART = 256, /* in steps */
    SHORT_SUM = 16,      /* in addends */
    FEW_TERMS = 4 /* With so many in each of few elements, a draw costs the same either way. */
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
static bool wastes_quads(int results, int depth, int addends)
{
    return results <= 2 && depth <= 2 && addends < SHORT_SUM;
}

bool fk_op_suits_blocks(Op *op, Dims shape, int quad_axis, int depth, int addends)
{
    int64_t products = (int64_t)fk_op_product(op, &shape, 0, shape.rank) * addends;
    if (!fk_op_most_layers(op) || shape.rank == FK_MAX_RANK ||
        products < (int64_t)op->tuning.few_elements * FEW_TERMS ||
        wastes_quads(shape.sizes[quad_axis], depth, addends))
        return false;
    int most_parts = (int)fk_divide_up(addends, fk_longest_loop(&op->limits));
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

fk_value *fk_op_block_sum(OpKernel *kernel, BlockSum sum)
{
    kernel->hints.blocks = fk_layout_quads(sum.quad_axis, sum.layers);
    fk_spec spec = {.shape = fk_dims_shape(&sum.shape), .layout = kernel->hints.blocks};
    return fk_op_emit_reducer(
        (Reducer){*kernel, sum.shape, FK_TYPE_FLOAT32, &fk_combine_sum,
                  .loop = {sum.steps, fk_tiling(&spec).texels, .shortest_part = SHORTEST_PART},
                  .parts = {stacked(sum.shape, 1),
                            .blocks = fk_layout_quads(sum.quad_axis + 1, sum.layers)}});
}

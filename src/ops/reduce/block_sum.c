/* When sums of products are computed in blocks, and how tall those are. */
#include "ops/reduce/block_sum.h"

#include <math.h>

#include "base/integers.h"
#include "ops/reduce/quads.h"

enum {
    SHORTEST_PART = 256,   /* in steps */
    INDEX_REGISTERS = 12,  /* for counters and coordinates */
    FINISH_REGISTERS = 36, /* for what is fused after the sums, and for writing them */
    SHORT_SUM = 16,        /* in addends */
    FEW_TERMS = 4 /* With so many in each of few elements, a draw costs the same either way. */
};

/* A taller block takes longer to compile, so it must save this share of the time. */
static const double least_saving = 0.05;

/* Quads that are half padding on both sides save few fetches, and take two to four times the
 * memory. Only a longer sum repays that. */
static bool wastes_quads(int results, int depth, int addends)
{
    return results <= 2 && depth <= 2 && addends < SHORT_SUM;
}

/* A part of several runs would hold its sums twice. */
static int longest_part(const Op *op)
{
    int longest = fk_longest_loop(&op->limits);
    return op->tuning.registers ? (int)fk_smaller(longest, LONGEST_RUN) : longest;
}

bool fk_op_repays_blocks(Op *op, Dims shape, int quad_axis, int depth, int addends)
{
    int64_t products = (int64_t)fk_op_product(op, &shape, 0, shape.rank) * addends;
    return products >= (int64_t)op->tuning.few_elements * FEW_TERMS &&
           !wastes_quads(shape.sizes[quad_axis], depth, addends);
}

bool fk_op_has_room_for_blocks(const Op *op, Dims shape, int quad_axis, int addends)
{
    int most_parts = (int)fk_divide_up(addends, longest_part(op));
    return fk_op_most_layers(op) && shape.rank < FK_MAX_RANK &&
           fk_op_fits_quads(op, fk_with_first_axis(shape, most_parts), quad_axis + 1);
}

/* A fragment holds its sums, the weights, and what is fetched: all the rows of a step with most
 * compilers, and else one. The rows' places are worked out ahead too, and are constants only if the
 * block has all the rows. The figures are fitted to Mesa's compilers for Mali and VideoCore. */
static bool fits_registers(const Op *op, int rows, int layers, StepCost cost)
{
    bool is_in_order = op->tuning.fetches_in_order;
    int fetched = is_in_order ? 1 : layers * cost.per_row + cost.overlap;
    int place = is_in_order ? 2 * cost.reads_layers + cost.has_padding : cost.reads_layers;
    if (op->tuning.holds_few_places)
        place = place > 0;
    int places = layers < rows ? layers * place : 0;
    int held = QUAD * (layers + cost.weights + fetched) + (places ? places : is_in_order) +
               INDEX_REGISTERS;
    return !op->tuning.registers ||
           fk_larger(held, QUAD * layers + FINISH_REGISTERS) <= op->tuning.registers;
}

static int64_t idle_rows(int rows, int layers)
{
    return fk_divide_up(rows, layers) * layers - rows;
}

/* On a GPU each fragment's indices count too, so in a tie fewer of them are worth an idle row. */
static bool is_better(const Op *op, int rows, BlockHeight taller, BlockHeight best)
{
    if (!op->tuning.registers)
        return taller.fetches < best.fetches * (1 - least_saving);
    return taller.fetches < best.fetches ||
           (taller.fetches == best.fetches &&
            idle_rows(rows, taller.layers) <= idle_rows(rows, best.layers) + 1);
}

BlockHeight fk_op_choose_height(const Op *op, int rows, StepCost cost)
{
    BlockHeight best = {1, INFINITY};
    for (int layers = 1; layers <= fk_op_most_layers(op); layers++) {
        double total = (double)fk_divide_up(rows, layers) *
                       (layers * (cost.per_row + cost.writes) + cost.overlap + cost.weights);
        BlockHeight height = {layers, total};
        if (is_better(op, rows, height, best) && fits_registers(op, rows, layers, cost))
            best = height;
    }
    return best;
}

fk_value *fk_op_block_sum(OpKernel *kernel, BlockSum sum)
{
    fk_op_define_kept_loop(kernel);
    kernel->hints.blocks = fk_layout_quads(sum.quad_axis, sum.layers);
    fk_spec spec = {.shape = fk_dims_shape(&sum.shape), .layout = kernel->hints.blocks};
    return fk_op_emit_reducer(
        (Reducer){*kernel, sum.shape, &fk_combine_sum,
                  .loop = {sum.steps, fk_tiling(&spec).texels,
                           sum.longest_run ? sum.longest_run : SHORTEST_PART,
                           longest_part(kernel->op), .longest_run = sum.longest_run},
                  .parts = {fk_with_first_axis(sum.shape, 1),
                            .blocks = fk_layout_quads(sum.quad_axis + 1, sum.layers)}});
}

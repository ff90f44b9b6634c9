/* Splitting a fold into passes. A driver may end a fragment's loops early and say nothing, and one
 * long sum loses its small terms, so no element takes more than a few thousand. */
#include "ops/fold.h"

#include <math.h>

enum {
    LONGEST_LOOP = 8192,
    LONGEST_RUN = 256,
    BUDGET_SHARES = 5,     /* the four elements of a texel, and the cost of entering loops */
    ENOUGH_ELEMENTS = 4096 /* to keep a device busy */
};

/* Each element takes `parts` times `runs` times `run_length` trips, of which the last may idle. */
typedef struct Split {
    int terms, parts, runs, run_length;
} Split;

int fk_op_longest_loop(const Op *op)
{
    int share = op->limits.loop_iterations / BUDGET_SHARES;
    if (!op->limits.loop_iterations || share > LONGEST_LOOP)
        return LONGEST_LOOP;
    return share > 2 ? share : 2;
}

static Split split_terms(const Op *op, int terms, int elements)
{
    if (!terms || !elements)
        return (Split){.parts = 1};
    int64_t length = fk_op_longest_loop(op);
    if (terms > length) {
        int64_t spread = (int64_t)terms * elements / ENOUGH_ELEMENTS;
        if (spread < LONGEST_RUN)
            spread = LONGEST_RUN;
        if (spread < length)
            length = spread;
    }
    length = fk_divide_up(terms, fk_divide_up(terms, length));
    Split split = {.terms = terms, .runs = (int)fk_divide_up(length, LONGEST_RUN)};
    split.run_length = (int)fk_divide_up(length, split.runs);
    split.parts = (int)fk_divide_up(terms, split.runs * split.run_length);
    return split;
}

/* The nearest that the device's integers hold. */
static int32_t within_integers(const Op *op, int32_t number)
{
    int64_t bound = INT64_C(1) << op->limits.int_bits;
    return (int32_t)(number < -bound ? -bound : number < bound ? number : bound - 1);
}

void fk_op_define_combiner(OpKernel *kernel, Combiner combiner, fk_type type)
{
    static const struct {
        const char *function;
        float float_identity;
        int32_t int_identity;
    } combiners[] = {
        [COMBINE_SUM] = {"add", 0, 0},
        [COMBINE_PRODUCT] = {"multiply", 1, 1},
        [COMBINE_MAX] = {"maximum", -INFINITY, INT32_MIN},
        [COMBINE_MIN] = {"minimum", INFINITY, INT32_MAX},
    };
    fk_op_define(kernel, "COMBINE=%s", combiners[combiner].function);
    if (type == FK_TYPE_FLOAT32)
        fk_op_set_floats(kernel, "identity", &combiners[combiner].float_identity, 1);
    else
        fk_op_set_ints(kernel, "identity",
                       &(int32_t){within_integers(kernel->op, combiners[combiner].int_identity)},
                       1);
}

/* A kernel sees a scalar as one element on one axis. */
static Dims with_an_axis(Dims dims)
{
    return dims.rank ? dims : (Dims){1, {1}};
}

static void define_loops(OpKernel *kernel, const Fold *fold, Split split)
{
    Dims result = with_an_axis(fold->shape), loops = with_an_axis(fold->loops);
    int outermost = 0;
    while (outermost < loops.rank - 1 && loops.sizes[outermost] == 1)
        outermost++;
    fk_op_define(kernel, "RESULT_RANK=%d", result.rank);
    fk_op_define_ints(kernel, "RESULT_DIM", result.sizes, result.rank);
    fk_op_define(kernel, "LOOP_RANK=%d", loops.rank);
    fk_op_define_ints(kernel, "TRIPS", loops.sizes, loops.rank);
    fk_op_define(kernel, "OUTERMOST=%d", outermost);
    fk_op_define(kernel, "TERMS=%d", split.terms);
    fk_op_define(kernel, "PARTS=%d", split.parts);
    fk_op_define(kernel, "RUNS=%d", split.runs);
    fk_op_define(kernel, "RUN_LENGTH=%d", split.run_length);
}

fk_value *fk_op_fold(OpKernel *kernel, Fold fold)
{
    Op *op = kernel->op;
    int elements = fk_op_product(op, &fold.shape, 0, fold.shape.rank);
    Split split = split_terms(op, fk_op_product(op, &fold.loops, 0, fold.loops.rank), elements);
    fk_op_define_combiner(kernel, fold.combiner, fold.type);
    define_loops(kernel, &fold, split);
    if (split.parts == 1)
        return (fold.is_partial ? fk_op_emit_partial : fk_op_emit)(kernel, fold.shape, fold.type);

    OpKernel merge = {.op = op, .file = "fold_parts.glsl"};
    fk_op_bind(&merge, "Parts",
               fk_op_emit_partial(kernel, (Dims){2, {split.parts, elements}}, fold.type));
    fold.loops = (Dims){1, {split.parts}};
    return fk_op_fold(&merge, fold);
}

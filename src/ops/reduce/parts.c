/* Splitting a fold into passes. A driver may end a fragment's loops early and say nothing, and one
 * long sum loses its small terms, so no element takes more than a few thousand. */
#include "ops/reduce/parts.h"

#include <math.h>

#include "ops/tools/integers.h"

enum {
    LONGEST_LOOP = 8192,
    LONGEST_RUN = 256,
    SHORTEST_RUN = 16,
    WIDE_DIGITS = 4,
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

static Split split_terms(const Op *op, int terms, int elements, bool is_balanced)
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
    int64_t run =
        is_balanced ? fk_larger(llround(sqrt((double)length)), SHORTEST_RUN) : LONGEST_RUN;
    Split split = {.terms = terms, .runs = (int)fk_divide_up(length, run)};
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

static void define_loops(OpKernel *kernel, const Nest *fold, Split split)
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

/* A wide fold ends in the digits of its totals, as [1, elements, WIDE_DIGITS]. */
static fk_value *emit_passes(OpKernel *kernel, Nest fold)
{
    Op *op = kernel->op;
    int elements = fk_op_product(op, &fold.shape, 0, fold.shape.rank);
    int terms = fk_op_product(op, &fold.loops, 0, fold.loops.rank);
    Split split = split_terms(op, terms, elements, fold.is_balanced);
    fk_op_define_combiner(kernel, fold.combiner, fold.type);
    define_loops(kernel, &fold, split);
    kernel->hints.is_partial = fold.is_partial || fold.wide_finish || split.parts > 1;
    if (fold.wide_finish)
        fk_op_define(kernel, "IS_WIDE");
    else if (split.parts == 1)
        return fk_op_emit(kernel, fold.shape, fold.type);

    Dims dims = {fold.wide_finish ? 3 : 2, {split.parts, elements, WIDE_DIGITS}};
    fk_value *parts = fk_op_emit(kernel, dims, fold.type);
    if (split.parts == 1)
        return parts;
    OpKernel merge = {.op = op, .file = "merge.glsl"};
    fk_op_bind(&merge, "Parts", parts);
    fold.loops = (Dims){1, {split.parts}};
    return emit_passes(&merge, fold);
}

fk_value *fk_op_emit_nest(OpKernel *kernel, Nest fold)
{
    Op *op = kernel->op;
    if (fk_op_suits_host(kernel, fold.shape, fold.type))
        return fk_op_compute(kernel, fold.shape, fold.type);
    if (!fold.wide_finish)
        return emit_passes(kernel, fold);

    Nest of_digits = fold;
    of_digits.type = FK_TYPE_FLOAT32;
    fk_value *totals = emit_passes(kernel, of_digits);
    OpKernel finish = {.op = op, .file = "wide_finish.glsl"};
    fk_op_bind(&finish, "Totals", totals);
    fk_op_define(&finish, "FINISH=%s", fold.wide_finish);
    fk_op_define(&finish, "COUNT=%d", fk_op_product(op, &fold.loops, 0, fold.loops.rank));
    fk_op_expect_fit(&finish);
    Dims list = {1, {fk_dims_of(totals).sizes[1]}};
    return fk_op_reshape(op, fk_op_emit(&finish, list, fold.type), fold.shape);
}

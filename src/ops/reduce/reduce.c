/* Setting up the kernels that reduce and search windows. */
#include "ops/reduce/reduce.h"

#include "ops/reduce/twin.h"
#include "ops/tools/integers.h"

/* In reduce_finish.glsl and wide_finish.glsl. */
static const char *const finishes[] = {
    [FINISH_NONE] = "total",
    [FINISH_MEAN] = "mean",
    [FINISH_ROOT] = "root",
    [FINISH_LOGARITHM] = "plain_logarithm",
    [FINISH_SHIFTED_MEAN] = "shifted_mean",
    [FINISH_SHIFTED_LOGARITHM] = "shifted_logarithm",
};

static fk_value *finish_total(Op *op, fk_value *total, fk_type type, const Window *window,
                              const Reduction *reduction)
{
    OpKernel kernel = {
        .op = op, .file = "reduce_finish.glsl", .hints.is_partial = reduction->is_partial};
    fk_op_bind(&kernel, "Total", total);
    if (reduction->finish == FINISH_SHIFTED_MEAN || reduction->finish == FINISH_SHIFTED_LOGARITHM)
        fk_op_bind(&kernel, "Centre", reduction->centre);
    if (type != FK_TYPE_FLOAT32)
        fk_op_expect_fit(&kernel);
    fk_op_define(&kernel, "FINISH=%s", finishes[reduction->finish]);
    fk_op_define(&kernel, "COUNT=%d", fk_op_product(op, &window->size, 0, window->size.rank));
    return fk_op_emit(&kernel, fk_dims_of(total), type);
}

void fk_op_define_mapping(OpKernel *kernel, Mapping mapping)
{
    static const char *const functions[] = {
        [MAP_VALUE] = "value",
        [MAP_MAGNITUDE] = "magnitude",
        [MAP_SQUARE] = "square",
        [MAP_DEVIATION] = "deviation",
        [MAP_SQUARED_DEVIATION] = "squared_deviation",
        [MAP_SHIFTED_EXP] = "shifted_exp",
    };
    fk_op_define(kernel, "MAP=%s", functions[mapping]);
}

/* Whether all the bits of a total matter, however many it takes. */
static bool needs_wide_total(const Op *op, fk_type type, const Reduction *reduction)
{
    if (type == FK_TYPE_FLOAT32 || reduction->mapping == MAP_SHIFTED_EXP ||
        reduction->combiner == COMBINE_MAX || reduction->combiner == COMBINE_MIN)
        return false;
    return reduction->finish != FINISH_NONE ||
           fk_op_must_fit(op, reduction->may_wrap ? FK_TYPE_INT32 : type);
}

fk_value *fk_op_reduce(Op *op, fk_value *x, const Window *window, Reduction reduction)
{
    fk_type type = fk_value_type(x);
    Nest nest = {fk_window_result(window), type, window->size, .combiner = reduction.combiner};
    OpKernel kernel = {op, "reduce.glsl", type == FK_TYPE_FLOAT32 ? NULL : fk_twin_reduce,
                       .settings = &(ReduceSettings){window, .reduction = &reduction}};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Centre", reduction.centre);
    if (fk_op_suits_host(&kernel, nest.shape, type))
        return fk_op_compute(&kernel, nest.shape, type);

    fk_op_define_window(&kernel, window);
    fk_op_define_mapping(&kernel, reduction.mapping);
    if (needs_wide_total(op, type, &reduction)) {
        nest.wide_finish = finishes[reduction.finish];
        return fk_op_emit_nest(&kernel, nest);
    }
    Reduction unfinished = reduction;
    if (reduction.finish != FINISH_NONE) {
        nest.type = FK_TYPE_FLOAT32;
        unfinished.is_partial = true;
    }
    nest.is_partial = unfinished.is_partial;
    nest.is_balanced = reduction.finish == FINISH_MEAN;
    fk_value *total = fk_op_total_by_quads(op, x, window, unfinished);
    if (!total)
        total = fk_op_emit_nest(&kernel, nest);
    return reduction.finish == FINISH_NONE ? total
                                           : finish_total(op, total, type, window, &reduction);
}

fk_value *fk_op_search(Op *op, fk_value *x, const Window *window, const WindowSearch *search)
{
    OpKernel kernel = {op, "search.glsl",
                       fk_value_type(x) == FK_TYPE_FLOAT32 ? NULL : fk_twin_search,
                       .settings = &(ReduceSettings){window, .search = search}};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Wanted", search->wanted);
    fk_op_define_window(&kernel, window);
    fk_op_define_ints(&kernel, "NUMBER_STRIDE", search->strides, window->input.rank);
    fk_op_define(&kernel, "MISS=%d", search->takes_last ? -1 : search->end);
    return fk_op_emit_nest(&kernel,
                           (Nest){.shape = fk_window_result(window),
                                  .type = FK_TYPE_INT64,
                                  .loops = window->size,
                                  .combiner = search->takes_last ? COMBINE_MAX : COMBINE_MIN});
}

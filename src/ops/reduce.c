/* Setting up the kernels that reduce and search windows. */
#include "ops/reduce.h"

static fk_value *finish_total(Op *op, fk_value *total, fk_type type, const Window *window,
                              const Reduction *reduction)
{
    static const char *const functions[] = {
        [FINISH_MEAN] = "mean",
        [FINISH_ROOT] = "root",
        [FINISH_LOGARITHM] = "plain_logarithm",
        [FINISH_SHIFTED_LOGARITHM] = "shifted_logarithm",
    };
    OpKernel kernel = {.op = op, .file = "reduce_finish.glsl"};
    fk_op_bind(&kernel, "Total", total);
    if (reduction->finish == FINISH_SHIFTED_LOGARITHM)
        fk_op_bind(&kernel, "Largest", reduction->centre);
    fk_op_define(&kernel, "FINISH=%s", functions[reduction->finish]);
    fk_op_define(&kernel, "IS_FLOAT=%d", type == FK_TYPE_FLOAT32);
    fk_op_define(&kernel, "COUNT=%d", fk_op_product(op, &window->size, 0, window->size.rank));
    return (reduction->is_partial ? fk_op_emit_partial : fk_op_emit)(&kernel, fk_dims_of(total),
                                                                     type);
}

void fk_op_define_term(OpKernel *kernel, Term term)
{
    static const char *const functions[] = {
        [TERM_VALUE] = "value",
        [TERM_MAGNITUDE] = "magnitude",
        [TERM_SQUARE] = "square",
        [TERM_SQUARED_DEVIATION] = "squared_deviation",
        [TERM_SHIFTED_EXP] = "shifted_exp",
    };
    fk_op_define(kernel, "TERM=%s", functions[term]);
}

static fk_value *total_of(Op *op, fk_value *x, const Window *window, Reduction reduction)
{
    reduction.is_partial |= reduction.finish != FINISH_NONE;
    fk_value *total = fk_op_total_by_quads(op, x, window, reduction);
    if (total)
        return total;
    bool keeps_type = reduction.finish == FINISH_NONE || reduction.finish == FINISH_MEAN;
    OpKernel kernel = {.op = op, .file = "reduce.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Centre", reduction.centre);
    fk_op_define_window(&kernel, window);
    fk_op_define_term(&kernel, reduction.term);
    return fk_op_fold(&kernel, (Fold){.shape = fk_window_result(window),
                                      .type = keeps_type ? fk_value_type(x) : FK_TYPE_FLOAT32,
                                      .loops = window->size,
                                      .combiner = reduction.combiner,
                                      .is_partial = reduction.is_partial});
}

fk_value *fk_op_reduce(Op *op, fk_value *x, const Window *window, Reduction reduction)
{
    fk_value *total = total_of(op, x, window, reduction);
    return reduction.finish == FINISH_NONE
               ? total
               : finish_total(op, total, fk_value_type(x), window, &reduction);
}

fk_value *fk_op_search(Op *op, fk_value *x, const Window *window, const Search *search)
{
    OpKernel kernel = {.op = op, .file = "search.glsl"};
    fk_op_bind(&kernel, "X", x);
    fk_op_bind(&kernel, "Wanted", search->wanted);
    fk_op_define_window(&kernel, window);
    fk_op_define_ints(&kernel, "NUMBER_STRIDE", search->strides, window->input.rank);
    fk_op_define(&kernel, "MISS=%d", search->takes_last ? -1 : search->end);
    return fk_op_fold(&kernel, (Fold){.shape = fk_window_result(window),
                                      .type = FK_TYPE_INT64,
                                      .loops = window->size,
                                      .combiner = search->takes_last ? COMBINE_MAX : COMBINE_MIN});
}

/* Reducing a window to a number: the step that reductions, pooling and normalisation share. */
#ifndef FK_OPS_REDUCE_REDUCE_H
#define FK_OPS_REDUCE_REDUCE_H

#include "ops/reduce/combiner.h"
#include "ops/tools/window.h"

/* What an element x contributes. */
typedef enum Mapping {
    MAP_VALUE,
    MAP_MAGNITUDE,
    MAP_SQUARE,
    MAP_DEVIATION, /* of x from the centre */
    MAP_SQUARED_DEVIATION,
    MAP_SHIFTED_EXP /* of x minus the centre */
} Mapping;

/* What becomes of the total. */
typedef enum Finish {
    FINISH_NONE,
    FINISH_MEAN,
    FINISH_ROOT,
    FINISH_LOGARITHM,
    FINISH_SHIFTED_MEAN,     /* the centre is added back */
    FINISH_SHIFTED_LOGARITHM /* likewise */
} Finish;

typedef struct Reduction {
    const Combiner *combiner; /* one of the common ones [fk_combine_sum] */
    Mapping mapping;
    Finish finish;
    fk_value *centre; /* of the result's shape */
} Reduction;

/* The result is computed as `x` is. An extreme of integers is also declared so. */
fk_value *fk_op_reduce(Op *op, fk_value *x, const Window *window, Reduction reduction);

typedef struct WindowSearch {
    fk_value *wanted; /* of the result's shape; a NaN in the window also counts as it */
    bool takes_last;
    int strides[FK_MAX_RANK]; /* that make one number of an element's indices */
    int end;                  /* above all such numbers; what a search for the first misses with */
} WindowSearch;

/* The int64 number of the first or the last such element in each window. */
fk_value *fk_op_search(Op *op, fk_value *x, const Window *window, const WindowSearch *search);

#endif

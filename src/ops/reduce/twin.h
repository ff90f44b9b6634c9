/* The twins of the kernels that reduce and search. The second input, if there is one, is the centre
 * or what is wanted. */
#ifndef FK_OPS_REDUCE_TWIN_H
#define FK_OPS_REDUCE_TWIN_H

#include "ops/reduce/reduce.h"

typedef struct ReduceSettings {
    const Window *window;
    const Reduction *reduction;
    const WindowSearch *search;
} ReduceSettings;

Twin fk_twin_reduce, fk_twin_search;

#endif

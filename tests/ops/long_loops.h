/* What the tests of operators with long loops share. */
#ifndef FK_TESTS_OPS_LONG_LOOPS_H
#define FK_TESTS_OPS_LONG_LOOPS_H

#include "support/operators.h"

#define F32 FK_TYPE_FLOAT32

/* As next_config, but now and then with a loop budget that splits even a few terms into passes. */
static inline const Config *any_budget(void)
{
    Config *config = test_memory(sizeof *config);
    *config = next_config();
    if (one_in(4))
        config->limits = (fk_limits){.loop_iterations = 50};
    return config;
}

static inline Host *filled(Dims dims, double value)
{
    Host *host = new_host(F32, dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = value;
    return host;
}

static inline Dims appended(Dims dims, int size)
{
    dims.sizes[dims.rank++] = size;
    return dims;
}

/* The same elements in another shape. */
static inline Host *reshaped(const Host *host, Dims dims)
{
    return host_of(host->type, dims, host->values, host->count);
}

/* The last `rank` axes, some of them shrunk to 1. */
static inline Dims broadcasting_to(Dims dims, int rank)
{
    Dims own = {0};
    for (int axis = dims.rank - rank; axis < dims.rank; axis++)
        own = appended(own, one_in(3) ? 1 : dims.sizes[axis]);
    return own;
}

#endif

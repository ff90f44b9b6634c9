/* What the tests of the shape operators share. */
#ifndef FK_TESTS_OPS_SHAPE_H
#define FK_TESTS_OPS_SHAPE_H

#include "support/operators.h"

/* Of any type. Integers are mostly too large for a float to hold. */
static inline Host *any_host(Dims dims)
{
    static const fk_type types[] = {FK_TYPE_FLOAT32, FK_TYPE_FLOAT32, FK_TYPE_FLOAT32,
                                    FK_TYPE_INT32,   FK_TYPE_INT64,   FK_TYPE_BOOL};
    return random_host(types[random_int(0, 5)], dims, -1e9, 1e9);
}

/* Mostly of a low rank, and now and then of the highest. */
static inline Dims any_dims(int least_rank)
{
    return one_in(6) ? random_dims(5, FK_MAX_RANK, 2) : random_dims(least_rank, 4, 7);
}

static inline Host *zeros(Dims dims)
{
    return new_host(FK_TYPE_FLOAT32, dims);
}

/* 1, 2, 3 and so on. */
static inline Host *counted(Dims dims)
{
    Host *host = zeros(dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = (double)i + 1;
    return host;
}

static inline double element_at(const Host *host, const int *index)
{
    return host->values[offset_at(host->dims, index)];
}

/* An axis or an index, counted from either end. */
static inline int either_way(int index, int size)
{
    return one_in(2) ? index : index - size;
}

#endif

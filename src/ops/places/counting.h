/* Counting places in a kernel. */
#ifndef FK_OPS_PLACES_COUNTING_H
#define FK_OPS_PLACES_COUNTING_H

#include "base/integers.h"
#include "graph/build/op.h"

/* How many bisections find one of the numbers from 0 to `most`. */
static inline int fk_count_bisections(int most)
{
    int count = 0;
    for (; most > 0; most /= 2)
        count++;
    return count;
}

/* Fails unless the device's integers number so many places, and a sum of a few cannot overflow. */
static inline void fk_op_check_places(Op *op, int64_t count)
{
    int64_t most = (int64_t)1 << fk_smaller(op->limits.int_bits, 29);
    if (count > most)
        fk_op_fail(op, FK_ERROR_LIMIT, "it numbers %lld places, but the device's limit is %lld",
                   (long long)count, (long long)most);
}

#endif

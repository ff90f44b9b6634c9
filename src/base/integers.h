/* Arithmetic on sizes and counts. */
#ifndef FK_BASE_INTEGERS_H
#define FK_BASE_INTEGERS_H

#include <stdint.h>

static inline int64_t fk_larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t fk_smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t fk_clamped(int64_t number, int64_t least, int64_t most)
{
    return number < least ? least : number > most ? most : number;
}

static inline int64_t fk_divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

#endif

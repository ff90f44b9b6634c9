/* Arithmetic on sizes and counts. */
#ifndef FK_BASE_INTEGERS_H
#define FK_BASE_INTEGERS_H

#include <stdbool.h>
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

static inline bool fk_is_little_endian(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 1;
}

#endif

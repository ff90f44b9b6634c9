/* Whole tensors go through these, so they work on the bits and call nothing. */
#include "base/half.h"

#include <string.h>

enum { SIGN = 0x8000, INFINITE = 0x7C00, QUIET_NAN = 0x7E00, SMALLEST_NORMAL = 0x0400 };

/* A float has 13 more bits of fraction, and an exponent whose bias is larger by 112. */
enum { EXTRA_BITS = 13, EXTRA_BIAS = 112 << 23, FLOAT_INFINITE = 0x7F800000 };

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Ties go to even. A fraction that rounds up carries into the exponent. */
static uint32_t drop_bits(uint32_t bits, uint32_t count)
{
    return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

static uint32_t half_of_size(uint32_t size)
{
    if (size > FLOAT_INFINITE)
        return QUIET_NAN;
    if (size >= bits_of(65520.0F))
        return INFINITE;
    if (size >= bits_of(0x1p-14F))
        return drop_bits(size - EXTRA_BIAS, EXTRA_BITS);
    if (size <= bits_of(0x1p-25F))
        return 0;
    /* A subnormal half counts in units of 2^-24. */
    uint32_t significand = (size & 0x7FFFFF) | 0x800000;
    return drop_bits(significand, 126 - (size >> 23));
}

uint16_t fk_half_from_float(float value)
{
    uint32_t bits = bits_of(value);
    return (uint16_t)((bits >> 16 & SIGN) | half_of_size(bits & INT32_MAX));
}

float fk_half_to_float(uint16_t half)
{
    uint32_t size = half & (SIGN - 1), bits;
    if (size >= INFINITE)
        bits = FLOAT_INFINITE | (size > INFINITE ? QUIET_NAN << EXTRA_BITS : 0);
    else if (size < SMALLEST_NORMAL)
        bits = bits_of((float)size * 0x1p-24F);
    else
        bits = (size << EXTRA_BITS) + EXTRA_BIAS;
    return float_of(bits | (uint32_t)(half & SIGN) << 16);
}

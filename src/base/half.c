#include "base/half.h"

#include <math.h>

enum { SIGN = 0x8000, INFINITE = 0x7C00, QUIET_NAN = 0x7E00, FRACTION_BITS = 10, BIAS = 15 };

uint16_t fk_half_from_float(float value)
{
    int sign = signbit(value) ? SIGN : 0;
    float size = fabsf(value);
    if (isnan(value))
        return (uint16_t)(sign | QUIET_NAN);
    if (size >= 65520.0F)
        return (uint16_t)(sign | INFINITE);

    /* Count in units of the last place. A count that rounds up carries into the exponent. */
    int exponent = size < 0x1p-14F ? 1 - BIAS : ilogbf(size);
    int units = (int)rintf(ldexpf(size, FRACTION_BITS - exponent));
    return (uint16_t)(sign | (((exponent + BIAS - 1) << FRACTION_BITS) + units));
}

float fk_half_to_float(uint16_t half)
{
    int exponent = (half & INFINITE) >> FRACTION_BITS;
    int fraction = half & ((1 << FRACTION_BITS) - 1);
    float size;
    if ((half & INFINITE) == INFINITE)
        size = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        size = ldexpf((float)fraction, 1 - BIAS - FRACTION_BITS);
    else
        size = ldexpf((float)(fraction | 1 << FRACTION_BITS), exponent - BIAS - FRACTION_BITS);
    return half & SIGN ? -size : size;
}

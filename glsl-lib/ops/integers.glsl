// Noticing that an integer has left the range of the device's. INT_BITS is defined where that is
// an error, and gives the range.
@include "math.glsl"

#ifdef INT_BITS

#if INT_BITS == 31
const float INT_LIMIT = 2147483648.0;
bool is_held(int number) { return true; }
bool is_held(float number) { return number >= -INT_LIMIT && number < INT_LIMIT; }
#else
const float INT_LIMIT = float(1 << INT_BITS);
bool is_held(int number) { return number > -(1 << INT_BITS) && number < 1 << INT_BITS; }
bool is_held(float number) { return abs(number) < INT_LIMIT; }
#endif

// Wrapping moves a result by twice the limit or more, which even a rough estimate shows.
int unwrapped(int result, float estimate) {
    fk_expect_int32(is_held(result) && abs(estimate - float(result)) < INT_LIMIT);
    return result;
}

int truncated(float number) {
    fk_expect_int32(is_held(number));
    return to_int(number);
}

#else
#define unwrapped(result, estimate) (result)
#define truncated to_int
#endif

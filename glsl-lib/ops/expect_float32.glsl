// Passes on a result X that is declared as float64. Tamed is what the operator makes of tamed
// inputs, so an infinity or a NaN that it lacks comes of an overflow.
@include "math.glsl"

float process() {
    float x = X(), tamed = Tamed();
#ifdef ONLY_UPWARD
    bool has_overflowed = isinf(x) && x > 0.0 && !isinf(tamed);
#else
    bool has_overflowed = isinf(x) ? !isinf(tamed) : is_nan(x) && is_finite(tamed);
#endif
    fk_expect_float32(float(!has_overflowed));
    return x;
}

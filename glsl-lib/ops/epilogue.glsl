// What follows a convolution, in one of two forms: see src/ops/tools/epilogue.h.
@include "math.glsl"

uniform vec2 bounds;
uniform vec2 gate, last; // each a scale and a bias

float bounded(float x) {
#if defined(HAS_LOW) && defined(HAS_HIGH)
    return clamp(x, bounds[0], bounds[1]);
#elif defined(HAS_LOW)
    return max(x, bounds[0]);
#else
    return min(x, bounds[1]);
#endif
}

float process() {
    float y = X();
#ifdef T_Scale
    y *= Scale();
#endif
#ifdef T_Bias
    y += Bias();
#endif
#ifdef IS_GATED
    return y * bounded(y * gate[0] + gate[1]) * last[0] + last[1];
#elif defined(HAS_LOW) || defined(HAS_HIGH)
    return is_nan(y) ? y : bounded(y);
#else
    return y;
#endif
}

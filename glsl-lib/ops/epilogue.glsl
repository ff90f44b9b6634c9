// What follows a convolution, in one of two forms: see src/ops/tools/epilogue.h.
@include "math.glsl"

#define HAS_SCALE ((PARTS_IN_USE & 1) != 0)
#define HAS_BIAS ((PARTS_IN_USE & 2) != 0)
#define HAS_LOW ((PARTS_IN_USE & 4) != 0)
#define HAS_HIGH ((PARTS_IN_USE & 8) != 0)
#define HAS_GATED ((PARTS_IN_USE & 16) != 0)
#define HAS_UNGATED ((PARTS_IN_USE & 32) != 0)

uniform vec2 bounds;
uniform vec2 gate, last; // each a scale and a bias
uniform float is_gated;  // If it is 0, the gate changes nothing.

float bounded(float x) {
#if HAS_LOW && HAS_HIGH
    return clamp(x, bounds[0], bounds[1]);
#elif HAS_LOW
    return max(x, bounds[0]);
#else
    return min(x, bounds[1]);
#endif
}

float process() {
    float y = X();
#if HAS_SCALE && defined(T_Scale)
    y *= Scale();
#endif
#if HAS_BIAS && defined(T_Bias)
    y += Bias();
#endif
#if HAS_GATED
    float factor = bounded(y * gate[0] + gate[1]), gated = y * factor * last[0] + last[1];
    return HAS_UNGATED && is_gated == 0.0 && !is_nan(y) ? factor : gated;
#elif HAS_LOW || HAS_HIGH
    return is_nan(y) ? y : bounded(y);
#else
    return y;
#endif
}

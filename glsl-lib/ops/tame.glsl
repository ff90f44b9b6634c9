// A number too near 1 in size to overflow anything, which compares with 0, 1, -1 and the
// infinities as X does.
@include "math.glsl"

const float MARGIN = 1.0 / 1048576.0;

float process() {
    float x = X();
    return is_finite(x) ? signed_like(x, 1.0 + MARGIN * sign(abs(x) - 1.0)) : x;
}

// What a deviation from the mean is multiplied by: the scale over the standard deviation.
@include "math.glsl"

uniform float epsilon;

float process() {
    float deviation = square_root(Variance() + epsilon);
#ifdef T_Scale
    return Scale() / deviation;
#else
    return 1.0 / deviation;
#endif
}

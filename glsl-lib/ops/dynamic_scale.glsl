// The scale of DynamicQuantizeLinear, whose 255 steps span the elements and zero.
@include "quotient.glsl"

float process() {
    float span = Above() + Below();
    return span == 0.0 ? 1.0 : quotient(span, 255.0);
}

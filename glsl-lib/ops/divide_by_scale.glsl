// The quotient of QuantizeLinear, where that is to be rounded to a float16 first.
@include "coefficients.glsl"
@include "quotient.glsl"

float convert(float x, float divisor, int zero) { return quotient(x, divisor); }

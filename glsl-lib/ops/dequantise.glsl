// DequantizeLinear. With a scale of 1 it takes the zero point off a factor of a product.
@include "coefficients.glsl"

T convert(int x, float factor, int zero) { return T(float(x - zero) * factor); }

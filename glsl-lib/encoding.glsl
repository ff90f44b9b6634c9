// One value in a texel, as kernels written for ONNX Runtime Web expect it.

vec4 encode(float value) { return vec4(value, 0.0, 0.0, 0.0); }

float decode(vec4 texel) { return texel.r; }

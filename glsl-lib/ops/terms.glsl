// What an element contributes to a reduction: TERM names one of these.
@include "math.glsl"

T value(T_X x, float centre) { return T(x); }
T magnitude(T_X x, float centre) { return abs(T(x)); }
T square(T_X x, float centre) { return T(x) * T(x); }
float squared_deviation(T_X x, float centre) { return (float(x) - centre) * (float(x) - centre); }
float shifted_exp(T_X x, float centre) { return exponential(float(x) - centre); }

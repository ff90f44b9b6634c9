// What an element contributes to a reduction: MAP names one of these.
@include "math.glsl"

#ifdef IS_WIDE
@include "wide.glsl"

Wide value(int x, int centre) { return wide(x); }
Wide magnitude(int x, int centre) { return x < 0 ? -wide(x) : wide(x); }
Wide square(int x, int centre) { return product(wide(x), wide(x)); }
#else
T value(T_X x, T_X centre) { return T(x); }
T magnitude(T_X x, T_X centre) { return abs(T(x)); }
T square(T_X x, T_X centre) { return T(x) * T(x); }

float deviation(float x, float centre) { return x - centre; }

// Floats would round large integers before they were subtracted, and ints might overflow.
float deviation(int x, int centre) {
    return 2.0 * float(x / 2 - centre / 2) + float(x % 2 - centre % 2);
}

float squared_deviation(T_X x, T_X centre) { return deviation(x, centre) * deviation(x, centre); }
float shifted_exp(T_X x, T_X centre) { return exponential(deviation(x, centre)); }
#endif

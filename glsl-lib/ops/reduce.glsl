// Reductions and pooling: combines a TERM for each element of X in a window. Padding is left out.
@include "window.glsl"

T value(T_X x) { return T(x); }
T magnitude(T_X x) { return abs(T(x)); }
T square(T_X x) { return T(x) * T(x); }

#ifdef T_Centre
float centre;

float squared_deviation(T_X x) { return (float(x) - centre) * (float(x) - centre); }
float shifted_exp(T_X x) { return exponential(float(x) - centre); }
#endif

void begin(int idx[RESULT_RANK]) {
    place_window(idx);
#ifdef T_Centre
    centre = float(Centre(idx));
#endif
}

T term(int counter[LOOP_RANK]) {
    int at[LOOP_RANK];
    return locate(counter, at) ? TERM(X(at)) : identity;
}

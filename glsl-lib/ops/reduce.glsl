// Reductions and pooling: combines the MAP of each element of X in a window. Padding is left out.
@include "mappings.glsl"
@include "window.glsl"

T_X centre;

void begin(int idx[RESULT_RANK]) {
    place_window(idx);
#ifdef T_Centre
    centre = Centre(idx);
#endif
}

Operand operand(int counter[LOOP_RANK]) {
    int at[LOOP_RANK];
    return locate(counter, at) ? MAP(X(at), centre) : identity;
}

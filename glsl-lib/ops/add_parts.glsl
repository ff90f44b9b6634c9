// Adds, as integers, the whole numbers that X holds as floats in a window.
@include "window.glsl"

void begin(int idx[RESULT_RANK]) { place_window(idx); }

Operand operand(int counter[LOOP_RANK]) {
    int at[LOOP_RANK];
    locate(counter, at);
#ifdef IS_WIDE
    return wide(int(X(at)));
#else
    return int(X(at));
#endif
}

// Finds where in a window of X its extreme lies. Where there is a NaN, that is the extreme.
@include "math.glsl"
@include "window.glsl"

T_X wanted;

void begin(int idx[RESULT_RANK]) {
    place_window(idx);
    wanted = Wanted(idx);
}

int operand(int counter[LOOP_RANK]) {
    int at[LOOP_RANK];
    if (!locate(counter, at)) return MISS;
    int number = 0;
    @unroll for (int axis = 0; axis < LOOP_RANK; axis++) number += at[axis] * NUMBER_STRIDE(axis);
    T_X x = X(at);
    return x == wanted || is_nan(float(x)) ? number : MISS;
}

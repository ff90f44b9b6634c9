// Convolution of X [N, C, ...] with W [M, C / groups, ...]. The window spans a group's channels.
@include "window.glsl"

int feature;

void begin(int idx[RESULT_RANK]) {
    feature = idx[1];
    idx[1] = feature / GROUP_FEATURES;
    place_window(idx);
}

float operand(int counter[LOOP_RANK]) {
    int at[LOOP_RANK];
    // The padding holds zeros, which an infinite weight turns into NaN.
    float x = locate(counter, at) ? X(at) : identity;
    counter[0] = feature;
    return x * W(counter);
}

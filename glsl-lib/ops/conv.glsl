// Convolution of X [N, C, ...] with W [M, C / groups, ...]. The window spans a group's channels.
@include "window.glsl"

int feature;

void begin(int idx[RESULT_RANK]) {
    feature = idx[1];
    idx[1] = feature / GROUP_FEATURES;
    place_window(idx);
}

Operand operand(int counter[LOOP_RANK]) {
    int at[LOOP_RANK];
    bool is_inside = locate(counter, at);
    counter[0] = feature;
#ifdef IS_WIDE
    // The factors have at most nine bits.
    return wide(is_inside ? X(at) * W(counter) : 0);
#else
    // The padding holds zeros, which an infinite weight turns into NaN.
    Operand x = is_inside ? X(at) : identity;
    return x * W(counter);
#endif
}

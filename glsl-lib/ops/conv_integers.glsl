// As conv.glsl, for integers of up to nine bits.
@include "window.glsl"

int feature;

void begin(int idx[RESULT_RANK]) {
    feature = idx[1];
    idx[1] = feature / GROUP_FEATURES;
    place_window(idx);
}

Operand operand(int counter[LOOP_RANK]) {
    int at[LOOP_RANK];
    int x = locate(counter, at) ? X(at) : 0;
    counter[0] = feature;
#ifdef IS_WIDE
    return wide(x * W(counter));
#else
    return x * W(counter);
#endif
}

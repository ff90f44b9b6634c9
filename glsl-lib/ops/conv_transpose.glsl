// Transposed convolution of X [N, C, ...] with W [C, M / groups, ...]. Input i and tap t add to
// output i * stride + t * dilation - pad, so each output gathers the pairs that reach it. Without
// dilation only every stride-th tap can, and TAP_STEP skips the others.
@include "nest.glsl"

int item, first_channel, feature_in_group;
int target[LOOP_RANK], first_tap[LOOP_RANK];

void begin(int idx[RESULT_RANK]) {
    item = idx[0];
    first_channel = idx[1] / dim_W(1) * TRIPS(1);
    feature_in_group = idx[1] % dim_W(1);
    @unroll for (int axis = 2; axis < LOOP_RANK; axis++) {
        target[axis] = idx[axis] + PAD_BEFORE(axis);
        first_tap[axis] = max(target[axis], 0) % TAP_STEP(axis);
    }
}

float operand(int counter[LOOP_RANK]) {
    int at[LOOP_RANK], tap[LOOP_RANK];
    at[0] = item;
    at[1] = first_channel + counter[1];
    tap[0] = at[1];
    tap[1] = feature_in_group;
    bool reaches = true;
    @unroll for (int axis = 2; axis < LOOP_RANK; axis++) {
        tap[axis] = first_tap[axis] + counter[axis] * TAP_STEP(axis);
        int start = target[axis] - tap[axis] * DILATION(axis);
        at[axis] = max(start, 0) / STRIDE(axis);
        reaches = reaches && at[axis] * STRIDE(axis) == start && at[axis] < dim_X(axis) &&
                  tap[axis] < dim_W(axis);
    }
    return reaches ? X(at) * W(tap) : 0.0;
}

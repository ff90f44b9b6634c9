// A window that slides over X, with a loop of the nest for each axis of X.
@include "nest.glsl"

// Where in X the window starts; in the padding, it is negative.
int origin[LOOP_RANK];

void place_window(int idx[RESULT_RANK]) {
    @unroll for (int axis = 0; axis < LOOP_RANK; axis++)
        origin[axis] = idx[RESULT_AXIS(axis)] * STRIDE(axis) - PAD_BEFORE(axis);
}

// False in the padding.
bool locate(int counter[LOOP_RANK], out int at[LOOP_RANK]) {
    bool is_inside = true;
    @unroll for (int axis = 0; axis < LOOP_RANK; axis++) {
        at[axis] = origin[axis] + counter[axis] * DILATION(axis);
        if (PAD_BEFORE(axis) > 0) is_inside = is_inside && at[axis] >= 0;
        if (OVERHANGS(axis) == 1) is_inside = is_inside && at[axis] < dim_X(axis);
    }
    return is_inside;
}

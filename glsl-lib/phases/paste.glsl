// Writes X into a part of the output, and discards the rest.
#if IS_BOX
uniform int start[RANK];

T process(int idx[RANK]) {
    bool is_outside = false;
    @unroll for (int axis = 0; axis < RANK; axis++) {
        idx[axis] -= start[axis];
        is_outside = is_outside || idx[axis] < 0 || idx[axis] >= dim_X(axis);
    }
    if (is_outside) discard;
    return X(idx);
}
#else
uniform int start;

T process(int idx[RANK]) {
    int offset = 0;
    @unroll for (int axis = 0; axis < RANK; axis++) offset = offset * dim_out(axis) + idx[axis];
    if (offset < start || offset - start >= dim_X(0)) discard;
    return X(offset - start);
}
#endif

// The slices of X that Picks numbers, and Rest where that is negative. A slice has the last
// SLICE_RANK axes, both of X and of the output.
#define LEADING (RANK_X - SLICE_RANK)

T process(int idx[RANK]) {
    int pick = int(max(Picks(), T_Picks(0)));
    int at[RANK_X];
    @unroll for (int axis = RANK_X - 1; axis >= LEADING; axis--)
        at[axis] = idx[axis + RANK - RANK_X];
    @unroll for (int axis = LEADING - 1; axis >= 0; axis--) {
        at[axis] = clamp(axis > 0 ? pick % dim_X(axis) : pick, 0, dim_X(axis) - 1);
        pick /= dim_X(axis);
    }
#ifdef T_Rest
    return Picks() < T_Picks(0) ? Rest() : X(at);
#else
    return X(at);
#endif
}

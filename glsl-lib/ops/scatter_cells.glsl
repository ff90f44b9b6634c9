// The number of the cell that each update falls on, among cells of DEPTH axes with these SIZEs.
// With an AXIS, an index replaces the update's own on that one. Else a row of INDICES gives all.
@include "indexing.glsl"

int checked(int index, int size) {
#if !COUNTS_FROM_END
    expect_index(index, 0, size - 1);
#endif
    return resolved(index, size);
}

int process(int idx[RANK]) {
    int cell = 0;
    @unroll for (int axis = 0; axis < DEPTH; axis++) {
#ifdef AXIS
        cell = cell * SIZE(axis) + (axis == AXIS ? checked(INDICES(), SIZE(axis)) : idx[axis]);
#else
        cell = cell * SIZE(axis) + checked(INDICES(idx[0], axis), SIZE(axis));
#endif
    }
    return cell;
}

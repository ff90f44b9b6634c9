// A scatter without blending, as a reduction over axis 0: each cell looks at every element.
T process(int idx[RANK]) {
    int cell = 0;
    @unroll for (int axis = 1; axis < RANK; axis++) cell = cell * dim_out(axis) + idx[axis];
    T value = Value(idx[0]);
    return Cell(idx[0]) == float(cell + 1) ? value : T(NOTHING);
}

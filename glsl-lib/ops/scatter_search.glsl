// The last position of each cell in the sorted list of Cells, or what Order has there; else -1.
int process(int idx[RANK]) {
    int cell = 0;
    @unroll for (int axis = 0; axis < RANK; axis++) cell = cell * dim_out(axis) + idx[axis];

    int found = 0, span = dim_Cells(0);
    for (int i = 0; i < BISECTIONS; i++) {
        int leap = span / 2;
        found += Cells_clamp(found + leap) <= cell ? leap : 0;
        span -= leap;
    }
#ifdef T_Order
    return Cells_clamp(found) == cell ? Order_clamp(found) : -1;
#else
    return Cells_clamp(found) == cell ? found : -1;
#endif
}

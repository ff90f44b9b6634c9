// Combines Updates [count, width] at their Cells. Without Updates it combines their numbers.
@scatter(COMBINATION, CELLS, WIDTH) float process(int idx[2], out int at[2]) {
    at[0] = clamp(Cells(), 0, CELLS - 1);
    at[1] = idx[1];
#ifdef T_Updates
    return Updates();
#else
    return float(idx[0]);
#endif
}

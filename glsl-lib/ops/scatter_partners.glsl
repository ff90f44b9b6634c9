// The position `gap` before, in the sorted list of Cells, if it has the same cell; else -1.
uniform int gap;

int process(int idx[RANK]) {
    int partner = idx[0] - gap;
    return partner >= 0 && Cells_clamp(partner) == Cells(idx[0]) ? partner : -1;
}

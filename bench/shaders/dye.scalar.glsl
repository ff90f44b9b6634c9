float process(int idx[3]) {
    float y = float(idx[0]) - V(idx[0], idx[1], 0), x = float(idx[1]) - V(idx[0], idx[1], 1);
    return Dye_linear_wrap(y, x, idx[2]);
}

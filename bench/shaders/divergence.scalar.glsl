float process(int idx[2]) {
    int y = idx[0], x = idx[1];
    return (V_wrap(y + 1, x, 0) - V(y, x, 0)) + (V_wrap(y, x + 1, 1) - V(y, x, 1));
}

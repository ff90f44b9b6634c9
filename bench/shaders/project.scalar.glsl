float process(int idx[3]) {
    int y = idx[0], x = idx[1];
    return V() - (P(y, x) - (idx[2] == 0 ? P_wrap(y - 1, x) : P_wrap(y, x - 1)));
}

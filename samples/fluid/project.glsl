vec2 process(int idx[2]) {
    return V() - (P() - vec2(P_wrap(idx[0] - 1, idx[1]), P_wrap(idx[0], idx[1] - 1)));
}

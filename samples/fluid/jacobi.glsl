float process(int idx[2]) {
    return 0.25 * (P_wrap(idx[0] - 1, idx[1]) + P_wrap(idx[0] + 1, idx[1]) +
                   P_wrap(idx[0], idx[1] - 1) + P_wrap(idx[0], idx[1] + 1) - Divergence());
}

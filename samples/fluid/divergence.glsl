float process(int idx[2]) {
    return (V_wrap(idx[0] + 1, idx[1])[0] - V()[0]) + (V_wrap(idx[0], idx[1] + 1)[1] - V()[1]);
}

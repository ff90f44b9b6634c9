vec2 process(int idx[2]) {
    return V_linear_wrap(float(idx[0]) - V()[0], float(idx[1]) - V()[1]) + Force();
}

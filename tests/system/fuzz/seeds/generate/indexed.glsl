//1000202000
@shape(dim_A(0), dim_B(-1))
float process(int idx[RANK]) {
    float sum = A_clamp(-1, 9) + A_wrap(idx[1], 4) + B_zero(idx) + _A(idx);
    @unroll for (int k = 0; k < dim_A(1); k++) {
        if (k == idx[0]) continue;
        if (sum > 1e3) break;
        sum += A(idx[0], k) * B(k, idx[1]);
    }
    return sum;
}

const float WEIGHTS[9] = float[](0.028, 0.066, 0.124, 0.18, 0.204, 0.18, 0.124, 0.066, 0.028);
float process(int idx[3]) {
    float sum = 0.0;
    for (int k = -4; k <= 4; k++)
        sum += WEIGHTS[k + 4] * A_clamp(idx[0] + DY * k, idx[1] + DX * k, idx[2]);
    return sum;
}

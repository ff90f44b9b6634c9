const float WEIGHTS[9] = float[](0.028, 0.066, 0.124, 0.18, 0.204, 0.18, 0.124, 0.066, 0.028);
vec3 process(int idx[2]) {
    vec3 sum = vec3(0.0);
    for (int k = -4; k <= 4; k++) sum += WEIGHTS[k + 4] * A_clamp(idx[0] + DY * k, idx[1] + DX * k);
    return sum;
}

const mat3 HOMOGRAPHY = mat3(0.95, -0.04, 4e-5, 0.05, 0.97, -3e-5, -20.0, 30.0, 1.0);
vec3 process(int idx[2]) {
    vec3 from = HOMOGRAPHY * vec3(idx[0], idx[1], 1.0);
    return A_linear(from[0] / from[2], from[1] / from[2]);
}

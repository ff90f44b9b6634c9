const mat3 MATRIX = mat3(0.299, -0.169, 0.5, 0.587, -0.331, -0.419, 0.114, 0.5, -0.081);
const vec3 OFFSET = vec3(0.0, 0.5, 0.5);
float process(int idx[3]) {
    float sum = OFFSET[idx[2]];
    for (int k = 0; k < 3; k++) sum += MATRIX[k][idx[2]] * A(idx[0], idx[1], k);
    return sum;
}

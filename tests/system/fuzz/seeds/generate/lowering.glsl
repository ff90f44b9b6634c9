//1010000000
const float weights[3] = float[](0.25, 0.5, 0.25);
struct Pair { vec2 at; int list[2]; };
float[3] twice(float values[3]) { values[1] *= 2.0; return values; }
float process(int idx[2]) {
    float copy[] = twice(weights);
    Pair pair = Pair(vec2(A()), idx);
    mat3 m = transpose(mat3(copy[idx[0] % 3]));
    switch (clamp(idx[1], 0, 2)) { case 2: m[idx[0]].y = 1.0; break; default: pair.at.yx++; }
    bool same = pair.list == idx && copy != weights;
    return same ? round(tanh(m[1][idx[1]])) : pow(pair.at[idx[0]], 2.0) + float(isnan(B()));
}

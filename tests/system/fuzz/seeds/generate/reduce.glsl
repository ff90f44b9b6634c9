//1000000080
uniform float sense = -1.0;
vec2 f(vec2 a, vec2 b) { return sense * (b.x - a.x) > 0.0 ? b : a; }
@reduce(f, 0, -1)
vec2 process(int idx[2]) {
    return vec2(A().y * B(), idx[1]);
}

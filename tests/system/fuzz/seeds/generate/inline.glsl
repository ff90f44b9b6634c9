//1200000000
float total;
@inline float step_up(inout float x, out int sign) {
    for (int i = 0; i < N; ++i) {
        if (x < 0.0) { sign = -1; return x; }
        total += x--;
    }
    return x++;
}
bool small(const float x) { return abs(x) < .5; }
float process() {
    float x = A(), list[2];
    int s;
    list[s] = small(x) && step_up(x, s) > 0. ? step_up(list[1], s) : (x *= 2., total);
    return list[0] + float(s);
}

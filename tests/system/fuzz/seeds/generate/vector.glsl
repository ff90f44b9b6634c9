//0005000070
uniform float dt = 0.1;
uniform vec2 wind = vec2(1, -1);
vec3 process(int idx[2]) {
    vec2 from = vec2(idx[0], idx[1]) - dt * (B() + wind);
    vec3 near = A_clamp(idx[0] - 1, idx[1]) + A_zero(idx[0], idx[1] + 1);
    return near + A_linear_wrap(from) + A_linear(from.x, idx[1], 0.5) * random(idx[0], 1);
}

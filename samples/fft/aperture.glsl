// A hexagonal opening, as complex numbers.
// It lies around element (0, 0), so a quarter is in each corner.
@shape(256, 256, 2)
vec2 process(int idx[2])
{
    vec2 p = 128.0 - abs(vec2(idx[0], idx[1]) - 128.0);
    return vec2(1.0 - smoothstep(27.0, 29.0, max(p[0], dot(p, vec2(0.5, 0.8660254)))), 0.0);
}

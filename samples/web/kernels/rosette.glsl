// Rings of petals, which turn: a uniform named iTime is given the time, in seconds.
uniform int petals = 7;
uniform float iTime;

const float RINGS = 9.0;

@shape(320, 480, 3)
vec3 process(int idx[2])
{
    vec2 size = vec2(dim_out(1), dim_out(0));
    vec2 p = (vec2(idx[1], idx[0]) + 0.5 - 0.5 * size) / size.y;
    float wave = cos(float(petals) * atan(p.y, p.x) - iTime);
    float radius = RINGS * length(p) * (1.0 + 0.14 * wave);
    vec3 hue = 0.55 * floor(radius) + vec3(0.0, 0.9, 1.8);
    return (0.55 + 0.45 * cos(hue)) * (1.0 - 0.45 * fract(radius));
}

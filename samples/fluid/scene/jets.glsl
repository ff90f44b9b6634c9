// The force: one jet that pushes to the right, and one a little higher that pushes to the left.
float spot(vec2 offset) { return exp(-dot(offset, offset) / 100.0); }

vec2 process(int idx[2])
{
    vec2 p = vec2(idx[0], idx[1]);
    return vec2(0.0, 0.4 * (spot(p - vec2(104.0, 40.0)) - spot(p - vec2(56.0, 216.0))));
}

// The edges of the picture A [H, W, C], by Sobel's operator. The result has A's shape.
uniform float gain;

float process(int idx[3])
{
    vec2 slope = vec2(0.0);
    @unroll
    for (int i = -1; i <= 1; i++) {
        int y = idx[0], x = idx[1], c = idx[2];
        float weight = i == 0 ? 2.0 : 1.0;
        slope.x += weight * (A_clamp(y + i, x + 1, c) - A_clamp(y + i, x - 1, c));
        slope.y += weight * (A_clamp(y + 1, x + i, c) - A_clamp(y - 1, x + i, c));
    }
    return gain * length(slope);
}

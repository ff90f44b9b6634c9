// The edges of the picture A [H, W, 3], by Sobel's operator. The result has A's shape.
uniform float gain = 1.5;

vec3 process(int idx[2])
{
    int y = idx[0], x = idx[1];
    vec3 across = vec3(0.0), down = vec3(0.0);
    @unroll
    for (int i = -1; i <= 1; i++) {
        float weight = i == 0 ? 2.0 : 1.0;
        across += weight * (A_clamp(y + i, x + 1) - A_clamp(y + i, x - 1));
        down += weight * (A_clamp(y + 1, x + i) - A_clamp(y - 1, x + i));
    }
    return gain * sqrt(across * across + down * down);
}

// The Mandelbrot set as an RGB picture. It has no inputs; --shape H,W,3 changes the size.
uniform vec2 centre = vec2(-0.6, 0.0);
uniform float width = 3.4;

const int MAX_STEPS = 300;

// How many steps a point takes to escape, smoothed between whole numbers; 0 if it never does.
float escape_time(vec2 c)
{
    vec2 z = c;
    for (int i = 0; i < MAX_STEPS; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 256.0)
            return float(i) + 5.0 - log2(log2(dot(z, z)));
    }
    return 0.0;
}

@shape(480, 720, 3)
vec3 process(int idx[2])
{
    vec2 size = vec2(dim_out(1), dim_out(0));
    vec2 offset = (vec2(idx[1], idx[0]) + 0.5 - 0.5 * size) / size.x;
    float time = escape_time(centre + width * vec2(offset.x, -offset.y));
    vec3 phase = 0.75 * sqrt(time) + vec3(0.0, 0.6, 1.2);
    return time > 0.0 ? 0.5 - 0.5 * cos(phase - 1.0) : vec3(0.0);
}

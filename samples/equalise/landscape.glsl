// A stand-in for a photograph: ridges under a low sun, in a haze from 0 to 1.
uniform float haze = 0.0;

// From 0 to 1, and smooth in x.
float noise(int seed, float x)
{
    return mix(random(seed, int(x)), random(seed, int(x) + 1), smoothstep(0.0, 1.0, fract(x)));
}

@shape(200, 320, 3)
vec3 process(int idx[2])
{
    float y = float(idx[0]) / 200.0, x = float(idx[1]) / 200.0;
    float sun = distance(vec2(y, x), vec2(0.3, 1.1));
    vec3 colour = mix(vec3(0.35, 0.5, 0.75), vec3(1.0, 0.75, 0.5), min(2.2 * y, 1.0));
    colour = mix(colour, vec3(1.0, 0.97, 0.85), min(exp(0.5 - 8.0 * sun), 1.0));
    for (int ridge = 0; ridge < 5; ridge++) {
        float near = float(ridge) / 4.0;
        float below = y - 0.26 - 0.48 * near - 0.2 * noise(ridge, 3.0 * x) -
                      0.05 * noise(ridge + 5, 11.0 * x) - 0.012 * noise(ridge + 10, 40.0 * x);
        vec3 rock = mix(vec3(0.7, 0.52, 0.55), vec3(0.02, 0.08, 0.16), near) + 0.6 * below;
        colour = mix(colour, rock, smoothstep(0.0, 0.006, below));
    }
    return mix(colour, vec3(0.6), haze);
}

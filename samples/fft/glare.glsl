// The power of the spectrum A [N, N, 2] as a picture, with frequency 0 in the middle.
// Light of a longer wavelength spreads further, so each channel has its own scale.
float brightness(vec2 frequency)
{
    vec2 z = A_linear_wrap(frequency);
    return clamp(log(0.75 + 0.02 * dot(z, z)) / 6.5, 0.0, 1.0);
}

@shape(180, 180, 3)
vec3 process(int idx[2])
{
    vec2 p = vec2(idx[0], idx[1]) - 90.0;
    return vec3(brightness(0.5 * p), brightness(0.53 * p), brightness(0.56 * p));
}

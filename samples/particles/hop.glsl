// Sand on a vibrating plate. Each grain hops at random, and further where the plate moves more.
// Grains is [N, 2]: positions from 0 to 1. Step 0 strews them.
uniform int STEP;
uniform vec2 mode = vec2(2.0, 8.0);

vec2 process(int idx[1])
{
    vec2 chance = vec2(random(idx[0], 2 * STEP), random(idx[0], 2 * STEP + 1));
    vec2 down = cos(3.14159265 * mode * Grains()[0]), across = cos(3.14159265 * mode * Grains()[1]);
    float swing = abs(down[0] * across[1] + down[1] * across[0]);
    return STEP == 0 ? chance : fract(Grains() + (0.006 + 0.04 * swing) * (chance - 0.5));
}

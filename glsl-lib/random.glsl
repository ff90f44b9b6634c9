// random(key, counter). Its numbers are promised to stay: docs/routines.md has them in C.
//
// ES 1.00 has no bit operations, and its ints may be floats. So the hash works on limbs of 12 bits,
// each held as a fraction of 4096, where fract() takes a sum modulo 4096. Nothing is divided, and
// no value has more than 24 bits, in whatever order a driver adds, so nothing is ever rounded.

#define LIMB 4096.0
#define UNIT (1.0 / LIMB)

// The product's high limb is folded into its low one, which is nearly a remainder by the prime 4099.
float fk_random_step(float limb, float a, float b, float tweak) {
    float product = a * b * LIMB;
    return fract(limb + tweak + product - floor(product) * (3.0 * UNIT));
}

vec2 fk_random_round(vec2 older, vec2 newer, vec2 tweak) {
    float first = fk_random_step(older.x, newer.x, newer.y, tweak.x);
    return vec2(first, fk_random_step(older.y, newer.y, first, tweak.y));
}

float random(int key, int counter) {
    // Each int is top * 2^24 + rest. A large one may round up as a float, and then top is one too
    // high and rest negative. That leaves the low limbs as they are, and top is put right.
    ivec2 both = ivec2(key, counter);
    vec2 top = min(floor(vec2(both) * (UNIT * UNIT)), 127.0);
    vec2 rest = vec2(both - ivec2(top) * 16777216);
    top += floor(rest * (UNIT * UNIT));

    vec2 tweak = (top + vec2(2531.0, 1697.0)) * UNIT;
    vec4 s = fract((vec4(floor(rest * UNIT), rest) - vec4(579.0, 2942.0, 967.0, 1451.0)) * UNIT);

    // A limb of 0 wastes two steps, so with eight a few keys and counters would have poor streams.
    s.xy = fk_random_round(s.xy, s.zw, tweak);
    s.zw = fk_random_round(s.zw, s.xy, tweak);
    s.xy = fk_random_round(s.xy, s.zw, tweak);
    s.zw = fk_random_round(s.zw, s.xy, tweak);
    s.xy = fk_random_round(s.xy, s.zw, tweak);
    return s.y + s.x * UNIT;
}

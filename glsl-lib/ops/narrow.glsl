// Cast to the types of fewer than 32 bits: an integer from LEAST to MOST, or else float16.
@include "math.glsl"

#ifdef LEAST

int narrowed(int x) {
    const int SPAN = MOST - LEAST + 1;
    int rest = x - x / SPAN * SPAN;
    return rest < LEAST ? rest + SPAN : rest > MOST ? rest - SPAN : rest;
}

int narrowed(float x) { return is_nan(x) ? 0 : int(clamp(x, float(LEAST), float(MOST))); }

#else

#define WIDEN_STEP(power) \
    if (size >= step * 1024.0 * power) { step *= power; steps_a_unit *= 1.0 / power; }

// To the nearest step between halves of its size. Only products with powers of two are exact.
float narrowed(float x) {
    float size = abs(x), step = 1.0 / 16777216.0, steps_a_unit = 16777216.0;
    WIDEN_STEP(65536.0) WIDEN_STEP(256.0) WIDEN_STEP(16.0) WIDEN_STEP(4.0) WIDEN_STEP(2.0)
    return signed_like(x, size >= 65520.0 ? INF : roundEven(size * steps_a_unit) * step);
}

float narrowed(int x) { return narrowed(float(x)); }

#endif

T process() { return narrowed(X()); }

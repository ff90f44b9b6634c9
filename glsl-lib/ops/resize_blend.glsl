// Interpolates along axis INNER, and along OUTER if there is one. SOURCES and WEIGHTS have a row of
// taps for each output index of those axes, from FIRST_ROW(axis) on.
#define TAPS dim_SOURCES(1)

// An infinity that has no weight must not turn the sum into a NaN.
float weighted(float weight, float x) { return weight == 0.0 ? 0.0 : weight * x; }

@inline float along_inner(int idx[RANK]) {
    int row = FIRST_ROW(INNER) + idx[INNER];
    float sum = 0.0;
    @unroll for (int tap = 0; tap < TAPS; tap++) {
        idx[INNER] = SOURCES(row, tap);
        sum += weighted(WEIGHTS(row, tap), X(idx));
    }
    return sum;
}

float process(int idx[RANK]) {
#ifdef OUTER
    int row = FIRST_ROW(OUTER) + idx[OUTER];
    float sum = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        idx[OUTER] = SOURCES(row, tap);
        sum += weighted(WEIGHTS(row, tap), along_inner(idx));
    }
    return sum;
#else
    return along_inner(idx);
#endif
}

// Samples each channel of X at the points of GRID, which go from -1 to 1 across the image. It
// takes TAPS elements along each spatial axis, which makes ALL_TAPS.
@include "indexing.glsl"

// In pixels, with the first pixel's centre at 0.
float position_of(float point, int count) {
    float size = float(count);
#if ALIGN_CORNERS
    float low = 0.0, span = size - 1.0;
#else
    float low = -0.5, span = size;
#endif
    float distance = (point + 1.0) * 0.5 * span;
#if TAPS == 1
    distance = roundEven(low + distance) - low; // A mirror would turn a tie the other way.
#endif
#ifdef REFLECTION
    float phase = mod(abs(distance), max(2.0 * span, 1.0));
    distance = min(phase, 2.0 * span - phase);
#endif
    // Further out than any tap reaches nothing changes, and an int might overflow.
    return clamp(low + distance, -3.0, size + 2.0);
}

// Without ALIGN_CORNERS the mirror is the image's edge: ... 1 0 [0 1 2] 2 1 ...
@inline int reflected(int index, int size) {
#if ALIGN_CORNERS
    return mirrored(index, size);
#else
    int phase = max(index, -1 - index) % (2 * size);
    return min(phase, 2 * size - 1 - phase);
#endif
}

T pixel(int at[RANK]) {
#if defined(ZEROS)
    return T(X_zero(at));
#elif defined(BORDER)
    return T(X_clamp(at));
#else
    @unroll for (int axis = 2; axis < RANK; axis++) at[axis] = reflected(at[axis], dim_X(axis));
    return T(X(at));
#endif
}

// A point's coordinates are in the opposite order to the axes.
float position_along(int idx[RANK], int axis, int count) {
    int at[RANK];
    at[0] = idx[0];
    @unroll for (int a = 2; a < RANK; a++) at[a - 1] = idx[a];
    at[RANK - 1] = RANK - 1 - axis;
    return position_of(GRID(at), count);
}

#if TAPS == 1
T process(int idx[RANK]) {
    int at[RANK] = idx;
    @unroll for (int axis = 2; axis < RANK; axis++)
        at[axis] = int(roundEven(position_along(idx, axis, dim_X(axis))));
    return pixel(at);
}
#else

#if TAPS == 4
// Keys' cubic convolution, with a = -0.75.
float weight_at(float d) {
    return d <= 1.0 ? (d - 1.0) * ((1.25 * d - 1.0) * d - 1.0)
                    : -0.75 * (d - 1.0) * (d - 2.0) * (d - 2.0);
}
#else
float weight_at(float d) { return 1.0 - d; }
#endif

float process(int idx[RANK]) {
    int below[RANK];
    float fractions[RANK], sum = 0.0;
    @unroll for (int axis = 2; axis < RANK; axis++) {
        float position = position_along(idx, axis, dim_X(axis));
        below[axis] = int(floor(position));
        fractions[axis] = position - floor(position);
    }
#if ALL_TAPS <= 16
    @unroll
#endif
    for (int tap = 0; tap < ALL_TAPS; tap++) {
        int at[RANK] = idx, digits = tap;
        float weight = 1.0;
        @unroll for (int axis = RANK - 1; axis >= 2; axis--) {
            int offset = digits % TAPS + 1 - TAPS / 2;
            digits /= TAPS;
            at[axis] = below[axis] + offset;
            weight *= weight_at(abs(fractions[axis] - float(offset)));
        }
        sum += weight * pixel(at);
    }
    return sum;
}
#endif

// Softmax or LogSoftmax along so short an AXIS that each element can go over all of it.
@include "math.glsl"

float process(int idx[RANK]) {
    float own = X(idx), row[LENGTH];
    @unroll for (int i = 0; i < LENGTH; i++) {
        idx[AXIS] = i;
        row[i] = X(idx);
    }
    float largest = row[0], total = 0.0;
    @unroll for (int i = 1; i < LENGTH; i++) largest = maximum(largest, row[i]);
#if LENGTH == 1
    // A compiler would take x - x for 0.
    if (!is_finite(own)) return NAN;
#endif
    @unroll for (int i = 0; i < LENGTH; i++) total += exponential(row[i] - largest);
#ifdef LOGARITHM
    return (own - largest) - logarithm(total);
#else
    return exponential(own - largest) / total;
#endif
}

// Blending along axis INNER. A row of TABLE has the first tap's index as high * 4096 + low, since one
// float would not hold every index, and then a weight for each tap.
struct Taps {
    int first;
    vec4 weights;
};

Taps taps_in(int row) {
    vec4 head = fk_quad_TABLE(row, 0);
    Taps taps = Taps(int(head.x) * 4096 + int(head.y), head.zwzw);
#if TAPS > 2
    taps.weights.zw = fk_quad_TABLE(row, 1).xy;
#endif
    return taps;
}

// An infinity that has no weight must not turn the sum into a NaN.
V weighted(float weight, V x) { return weight == 0.0 ? V(0) : weight * x; }

V along_inner(int idx[RANK], Taps taps) {
    V sum;
    @unroll for (int tap = 0; tap < TAPS; tap++) {
        idx[INNER] = clamp(taps.first + tap, 0, dim_X(INNER) - 1);
        sum += weighted(taps.weights[tap], READ_X(idx));
    }
    return sum;
}

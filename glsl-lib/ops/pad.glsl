// X is already cropped, and starts BEFORE(axis) elements into the output.
@include "indexing.glsl"

T process(int idx[RANK]) {
    bool inside = true;
    @unroll for (int a = 0; a < RANK; a++) {
        if (dim_out(a) > dim_X(a)) {
            idx[a] -= BEFORE(a);
#if defined(CONSTANT)
            inside = inside && idx[a] >= 0 && idx[a] < dim_X(a);
#elif defined(REFLECT)
            idx[a] = mirrored(idx[a], dim_X(a));
#endif
        }
    }
#if defined(CONSTANT)
    return inside ? X(idx) : VALUE();
#elif defined(REFLECT)
    return X(idx);
#elif defined(EDGE)
    return X_clamp(idx);
#else
    return X_wrap(idx);
#endif
}

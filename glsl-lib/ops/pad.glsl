// X is already cropped, and starts BEFORE(axis) elements into the output. The constant is
// VALUE, or zero without it.
@include "indexing.glsl"
@include "lanewise.glsl"

V value_at(int idx[RANK]) {
    bool inside = true;
    @unroll for (int a = 0; a < RANK; a++) {
        if (dim_out(a) > dim_X(a)) {
            idx[a] -= BEFORE(a);
#if defined(CONSTANT)
            inside = inside && idx[a] >= 0 && idx[a] < dim_X(a);
#elif defined(REFLECT)
            idx[a] = mirrored(idx[a], dim_X(a));
#elif defined(EDGE)
            idx[a] = clamp(idx[a], 0, dim_X(a) - 1);
#else
            idx[a] = idx[a] < 0 ? dim_X(a) - 1 - (-1 - idx[a]) % dim_X(a) : idx[a] % dim_X(a);
#endif
        }
    }
    V value = READ_X(idx);
#ifdef T_VALUE
    return inside ? value : V(VALUE(0));
#else
    return inside ? value : V(0);
#endif
}

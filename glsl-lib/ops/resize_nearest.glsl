// SOURCES has a row for each output index of each axis that changes, from FIRST_ROW(axis) on.
// Without it, each element of such an axis is repeated alike.
@include "as_size.glsl"
@include "lanewise.glsl"

V value_at(int idx[RANK]) {
    @unroll for (int a = 0; a < RANK; a++) {
#ifdef T_SOURCES
        if (FIRST_ROW(a) >= 0) idx[a] = SOURCES(AS_SIZE(FIRST_ROW(a)) + idx[a], 0);
#else
        if (FIRST_ROW(a) >= 0) idx[a] = small_quotient(idx[a], inverse_of(dim_out(a) / dim_X(a)));
#endif
    }
    return READ_X(idx);
}

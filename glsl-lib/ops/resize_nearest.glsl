// SOURCES has a row for each output index of each axis that changes, from FIRST_ROW(axis) on.
@include "as_size.glsl"
@include "lanewise.glsl"

V value_at(int idx[RANK]) {
    @unroll for (int a = 0; a < RANK; a++) {
        if (FIRST_ROW(a) >= 0) idx[a] = SOURCES(AS_SIZE(FIRST_ROW(a)) + idx[a], 0);
    }
    return READ_X(idx);
}

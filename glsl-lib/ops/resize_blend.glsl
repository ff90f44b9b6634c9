// Interpolates along axis INNER, and along OUTER if there is one. TABLE has a row for each output
// index of those axes, from FIRST_ROW(axis) on.
@include "as_size.glsl"
@include "lanewise.glsl"
@include "resize_taps.glsl"

V value_at(int idx[RANK]) {
    Taps inner = taps_in(AS_SIZE(FIRST_ROW(INNER)) + idx[INNER]);
#ifdef OUTER
    Taps outer = taps_in(AS_SIZE(FIRST_ROW(OUTER)) + idx[OUTER]);
    V sum;
    @unroll for (int tap = 0; tap < TAPS; tap++) {
        idx[OUTER] = clamp(outer.first + tap, 0, dim_X(OUTER) - 1);
        sum += weighted(outer.weights[tap], along_inner(idx, inner));
    }
    return sum;
#else
    return along_inner(idx, inner);
#endif
}

// Values(1) at the place along AXIS that the index names, and Values(0) at all others.
@include "math.glsl"

int whole(int index) { return index; }
int whole(float index) { return is_nan(index) ? dim_out(AXIS) : to_int(index); }

T process(int idx[RANK]) {
    int index = whole(Indices());
#if COUNTS_FROM_END
    if (index < 0) index += dim_out(AXIS);
#endif
    return Values(index == idx[AXIS] ? 1 : 0);
}

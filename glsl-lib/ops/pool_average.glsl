// Divides each window's sum by the number of its taps that lie from COUNTED_FROM to COUNTED_TO.
@include "math.glsl"

int taps_before(int limit, int origin, int size, int dilation) {
    return limit <= origin ? 0 : min((limit - origin - 1) / dilation + 1, size);
}

float process(int idx[RANK]) {
    int count = 1;
    @unroll for (int axis = 2; axis < RANK; axis++) {
        int origin = idx[axis] * STRIDE(axis) - PAD_BEFORE(axis);
        count *= taps_before(COUNTED_TO(axis), origin, SIZE(axis), DILATION(axis)) -
                 taps_before(COUNTED_FROM(axis), origin, SIZE(axis), DILATION(axis));
    }
    return count == 0 ? NAN : Total() / float(count);
}

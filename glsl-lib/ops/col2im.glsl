// The terms of each pixel, [steps, planes, spatial axes...], from X [planes, taps, blocks]. A step
// tries one tap. Without dilation only every stride-th tap can reach a pixel, and TAP_STEP skips
// the others.
#ifdef ADDS_UP
@reduce(add, 0)
#endif
T process(int idx[RANK]) {
    int number = idx[0], tap = 0, taps = 1, block = 0, blocks = 1;
    bool reaches = true;
    @unroll for (int axis = RANK - 1; axis >= 2; axis--) {
        int target = idx[axis] + PAD_BEFORE(axis);
        int own_tap = target % TAP_STEP(axis) + number % TRIPS(axis) * TAP_STEP(axis);
        int start = target - min(own_tap, TAPS(axis) - 1) * DILATION(axis);
        int own_block = max(start, 0) / STRIDE(axis);
        reaches = reaches && own_tap < TAPS(axis) && own_block * STRIDE(axis) == start &&
                  own_block < BLOCKS(axis);
        tap += min(own_tap, TAPS(axis) - 1) * taps;
        block += min(own_block, BLOCKS(axis) - 1) * blocks;
        number /= TRIPS(axis);
        taps *= TAPS(axis);
        blocks *= BLOCKS(axis);
    }
    return reaches ? X_clamp(idx[1], tap, block) : T(0);
}

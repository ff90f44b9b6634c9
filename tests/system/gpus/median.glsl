// The median of 9x9 elements, which holds more values than any old board has registers.
float process(int idx[2]) {
    float window[81];
    for (int y = 0; y < 9; y++)
        for (int x = 0; x < 9; x++) window[9 * y + x] = A_clamp(idx[0] + y - 4, idx[1] + x - 4);
    float low = 0.0, high = 1.0;
    for (int step = 0; step < 24; step++) {
        float middle = 0.5 * (low + high), below = 0.0;
        @unroll for (int i = 0; i < 81; i++) below += float(window[i] < middle);
        if (below > 40.0) high = middle;
        else low = middle;
    }
    return low;
}

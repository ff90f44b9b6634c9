// Turns pairs of the elements of each head, which lies along the last axis of X. Cos and Sin are
// [batch, positions, pairs], and the positions lie along axis SEQUENCE of X.
#define PAIRS dim_Cos(2)

float process(int idx[4]) {
    float own = X(idx);
    int place = idx[3];
    if (place >= 2 * PAIRS) return own;
#if INTERLEAVED
    int pair = place / 2, side = place - 2 * pair;
    idx[3] = place + 1 - 2 * side;
#else
    int side = place < PAIRS ? 0 : 1, pair = place - side * PAIRS;
    idx[3] = pair + (1 - side) * PAIRS;
#endif
    float cosine = Cos(idx[0], idx[SEQUENCE], pair), sine = Sin(idx[0], idx[SEQUENCE], pair);
    return cosine * own + (side == 0 ? -sine : sine) * X(idx);
}

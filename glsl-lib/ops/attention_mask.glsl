// Scales and masks Scores, which are [batch, key heads, GROUP * QUERIES, keys]: the query heads
// that share a key head lie one below the other. Mask is [batch, query heads, QUERIES, keys or
// fewer]. A key that a query must not see gets the score UNSEEN.
@include "math.glsl"

const float LOWEST = -3.4028234e38;

uniform float scale;

float process(int idx[4]) {
    int member = GROUP > 1 ? idx[2] / QUERIES : 0, query = idx[2] - member * QUERIES, key = idx[3];
    float score = scale * Scores();
    bool is_seen = true;
#ifdef T_Mask
    T_Mask mask = Mask(idx[0], idx[1] * GROUP + member, query, min(key, dim_Mask(3) - 1));
    is_seen = key < dim_Mask(3);
#ifdef MASK_SELECTS
    is_seen = is_seen && mask != 0;
#else
    score += float(mask);
#endif
#endif
#ifdef PAST
    is_seen = is_seen && key - PAST <= query;
#endif
#ifdef T_Lengths
    is_seen = is_seen && key < Lengths(idx[0]);
#endif
    return is_seen ? score : UNSEEN;
}

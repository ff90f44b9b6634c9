// The output has the axes of X, with those of INDICES in the place of AXIS.
@include "indexing.glsl"

T process(int idx[RANK]) {
    int pick[RANK_INDICES];
    @unroll for (int a = 0; a < RANK_INDICES; a++) pick[a] = idx[AXIS + a];

    int at[RANK_X];
    @unroll for (int a = 0; a < AXIS; a++) at[a] = idx[a];
    at[AXIS] = resolved(INDICES(pick), dim_X(AXIS));
    @unroll for (int a = AXIS + 1; a < RANK_X; a++) at[a] = idx[a + RANK_INDICES - 1];
    return X(at);
}

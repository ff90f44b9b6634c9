// A row of INDICES picks along DEPTH axes of X, from AXIS on. The axes before are batch axes.
@include "indexing.glsl"

#define DEPTH dim_INDICES(-1)
#define ROW_AXES (RANK_INDICES - 1)

T process(int idx[RANK]) {
    int pick[RANK_INDICES];
    @unroll for (int a = 0; a < ROW_AXES; a++) pick[a] = idx[a];

    int at[RANK_X];
    @unroll for (int a = 0; a < AXIS; a++) at[a] = idx[a];
    @unroll for (int a = 0; a < DEPTH; a++) {
        pick[ROW_AXES] = a;
        at[AXIS + a] = resolved(INDICES(pick), dim_X(AXIS + a));
    }
    @unroll for (int a = AXIS + DEPTH; a < RANK_X; a++) at[a] = idx[a - AXIS - DEPTH + ROW_AXES];
    return X(at);
}

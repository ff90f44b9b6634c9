// Interpolates as resize_blend.glsl does, where OUTER is the second last axis and its taps repeat
// every PERIOD rows, one row of X further on. A block is then whole periods, whose rows share most of
// what they read.
//
// Row p of a period starts FIRST_TAP(p) rows from the period's own row of X, which is at least LOWEST.
#define READ_X fk_quad_X
#define V vec4
@include "resize_taps.glsl"

uniform float weights[PERIOD * TAPS];

#if LAYERS % PERIOD == 0
#define SOURCE_ROWS (LAYERS / PERIOD + HIGHEST - LOWEST + TAPS - 1)

void fk_block(int idx[RANK], out vec4 block[LAYERS]) {
    idx[BLOCK_AXIS] /= 4;
    Taps inner = taps_in(idx[INNER]);
    int top = idx[OUTER] / PERIOD + LOWEST;
    vec4 rows[SOURCE_ROWS];
    @unroll for (int i = 0; i < SOURCE_ROWS; i++) {
        idx[OUTER] = clamp(top + i, 0, dim_X(OUTER) - 1);
        rows[i] = along_inner(idx, inner);
    }
    @unroll for (int row = 0; row < LAYERS; row++) {
        block[row] = vec4(0.0);
        @unroll for (int tap = 0; tap < TAPS; tap++)
            if (HAS_WEIGHT(row % PERIOD * TAPS + tap) == 1)
                block[row] += weights[row % PERIOD * TAPS + tap] *
                              rows[row / PERIOD + FIRST_TAP(row % PERIOD) - LOWEST + tap];
    }
}
#else
// The device has refused so many rows.
void fk_block(int idx[RANK], out vec4 block[LAYERS]) {
    idx[BLOCK_AXIS] /= 4;
    Taps inner = taps_in(idx[INNER]);
    int first = idx[OUTER];
    @unroll for (int row = 0; row < LAYERS; row++) {
        int own = (first + row) / PERIOD, place = first + row - own * PERIOD;
        block[row] = vec4(0.0);
        @unroll for (int tap = 0; tap < TAPS; tap++) {
            float weight;
            @unroll for (int p = 0; p < PERIOD; p++)
                if (p == place) weight = weights[p * TAPS + tap];
            idx[OUTER] = clamp(own + FIRST_TAP(place) + tap, 0, dim_X(OUTER) - 1);
            block[row] += weighted(weight, along_inner(idx, inner));
        }
    }
}
#endif

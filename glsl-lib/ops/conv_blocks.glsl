// Convolution of X [N, C, H, W] with W [M, C / groups, ...], a block at a time: LAYERS rows of one
// column, for four features.
//
// A step takes a quad of channels, and STEP_HEIGHT by STEP_WIDTH of the window's taps. The taps of
// one column share most of the rows that they read: FETCHED_ROWS in all, which lie PITCH apart.
#define FETCHED_ROWS (((LAYERS - 1) * STRIDE(2) + (STEP_HEIGHT - 1) * DILATION(2)) / PITCH + 1)
#define STEPS_DOWN (WINDOW_HEIGHT / STEP_HEIGHT)
#define STEPS_ACROSS (WINDOW_WIDTH / STEP_WIDTH)
#define STEPS ((IS_DEPTHWISE == 1 ? 1 : QUADS(dim_W(1))) * STEPS_DOWN * STEPS_ACROSS)
@include "block_sum.glsl"
@include "conv_weights.glsl"

// Zero. Given a literal, a compiler would lose the NaN that an infinite weight makes of it.
uniform float padding;

int item, feature, first_quad;
ivec2 origin; // The row and the column where the first window starts; negative in the padding.
vec4 zeros;

void begin(int idx[RANK]) {
    zeros = vec4(padding);
    item = idx[RANK - 4];
    feature = idx[RANK - 3];
    origin = ivec2(idx[RANK - 2] * STRIDE(2) - PAD_BEFORE(2),
                   idx[RANK - 1] * STRIDE(3) - PAD_BEFORE(3));
    first_quad = first_quad_for(feature);
}

#define IS_WITHIN(axis, at) \
    ((PAD_BEFORE(axis) == 0 || (at) >= 0) && (OVERHANGS(axis) == 0 || (at) < dim_X(axis)))

void add_column(int quad, int first_tap, int column, inout vec4 sums[LAYERS]) {
    int top = origin[0] + first_tap * DILATION(2), across = origin[1] + column * DILATION(3);
    Weights weights[STEP_HEIGHT];
    @unroll for (int tap = 0; tap < STEP_HEIGHT; tap++)
        weights[tap] = weights_at(feature, quad, first_tap + tap, column);
#if !HAS_FEW_REGISTERS
    vec4 rows[FETCHED_ROWS];
    @unroll for (int i = 0; i < FETCHED_ROWS; i++)
        rows[i] = fk_quad_X(item, first_quad + quad, top + i * PITCH, across);
#endif
    bool has_column = IS_WITHIN(3, across);

#if HAS_FEW_REGISTERS
    // Each row goes into all its sums as soon as it is fetched.
    @unroll for (int i = 0; i < FETCHED_ROWS; i++) {
        vec4 fetched = fk_quad_X(item, first_quad + quad, top + i * PITCH, across);
        fetched = has_column && IS_WITHIN(2, top + i * PITCH) ? fetched : zeros;
        @unroll for (int row = 0; row < LAYERS; row++)
            @unroll for (int tap = 0; tap < STEP_HEIGHT; tap++)
                if (row * STRIDE(2) + tap * DILATION(2) == i * PITCH)
                    sums[row] += fetched * weights[tap];
    }
#else
    @unroll for (int i = 0; i < FETCHED_ROWS; i++)
        rows[i] = has_column && IS_WITHIN(2, top + i * PITCH) ? rows[i] : zeros;

    @unroll for (int row = 0; row < LAYERS; row++) {
        vec4 sum = rows[row * STRIDE(2) / PITCH] * weights[0];
        @unroll for (int tap = 1; tap < STEP_HEIGHT; tap++)
            sum += rows[(row * STRIDE(2) + tap * DILATION(2)) / PITCH] * weights[tap];
        sums[row] += sum;
    }
#endif
}

void add_step(int number, inout vec4 sums[LAYERS]) {
    int line = number / STEPS_ACROSS, quad = line / STEPS_DOWN;
    int first_tap = (line - quad * STEPS_DOWN) * STEP_HEIGHT;
    int first_column = (number - line * STEPS_ACROSS) * STEP_WIDTH;
    @unroll for (int i = 0; i < STEP_WIDTH; i++)
        add_column(quad, first_tap, first_column + i, sums);
}

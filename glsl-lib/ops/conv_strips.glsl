// Convolution of an image whose pixels are numbered row by row, X [N, C, pixels, 1], with
// W [M, C / groups, steps, STEP_WIDTH]. A block is a strip: LAYERS consecutive pixels of the result,
// which may go on in the next row, for four features. So no block is short of pixels but the last,
// and with the window in sizes one program serves layers of all sizes.
//
// A step takes a quad of channels, and one tap or else a whole row of the window. A row's taps reach
// into the columns of the pixels before and after their own, and so share those fetches. That holds
// where a row of the result covers one of X, as each pixel then has STRIDE columns of its own.
#define STEPS ((IS_DEPTHWISE == 1 ? 1 : QUADS(dim_W(1))) * dim_W(2))
#define FETCHES ((LAYERS - 1) * STRIDE + STEP_WIDTH)
// Whether no strip leaves its row. All its pixels then have their padding, and their texels, in common.
#if TAKES_ROWS
#define IS_ALIGNED (PARTS_IN_USE == 0 && LAYERS == WHOLE_STRIP)
#else
#define IS_ALIGNED 0
#endif
@include "as_size.glsl"
@include "block_sum.glsl"
@include "conv_weights.glsl"

int item, feature, first_quad;

#if IS_POINTWISE
int first_pixel;

void place_windows(int pixel) { first_pixel = pixel; }

void add_step(int quad, inout vec4 sums[LAYERS]) {
    Weights weights = weights_at(feature, quad, 0, 0);
    vec4 pixels[LAYERS];
    @unroll for (int i = 0; i < LAYERS; i++)
        pixels[i] = fk_quad_X(item, first_quad + quad, first_pixel + i, 0);
    @unroll for (int i = 0; i < LAYERS; i++) sums[i] += pixels[i] * weights;
}
#else
// Zero. Given a literal, a compiler would lose the NaN that an infinite weight makes of it.
uniform float padding;

vec4 zeros;
vec3 inverses; // of the steps for a quad, those for a row of the window, and the result's width

#if IS_ALIGNED
int first_strip, first_column; // of X, for the first step

void place(int first_pixel, int width) {
    int row = small_quotient(first_pixel, inverses[2]);
    first_column = (first_pixel - row * width) * STRIDE;
    first_strip = row * AS_SIZE(ROW_STRIDE / LAYERS) - AS_SIZE(ABOVE / LAYERS) + first_column / LAYERS;
}

// Counting in whole strips lets a compiler see which fetches differ only in their layer.
void fetch(int quad, int step, out vec4 taps[LAYERS * STEP_WIDTH]) {
    int first = (first_strip + step * AS_SIZE(ROW_DILATION / LAYERS)) * LAYERS;
    bool has_row = first >= 0 && first < dim_X(2);
    vec4 pixels[FETCHES];
    @unroll for (int i = 0; i < FETCHES; i++)
        pixels[i] = fk_quad_X(item, first_quad + quad, first + (i - PAD_LEFT), 0);
    int width = AS_SIZE(X_WIDTH);
    @unroll for (int i = 0; i < FETCHES; i++) {
        bool is_inside = has_row;
        if (i < PAD_LEFT) is_inside = is_inside && first_column >= PAD_LEFT - i;
        if (i - PAD_LEFT >= LAYERS * STRIDE) is_inside = is_inside && first_column + (i - PAD_LEFT) < width;
        pixels[i] = is_inside ? pixels[i] : zeros;
    }
    @unroll for (int i = 0; i < LAYERS * STEP_WIDTH; i++)
        taps[i] = pixels[i / STEP_WIDTH * STRIDE + i % STEP_WIDTH];
}
#else
int starts[FETCHES]; // the pixels that the first step fetches
int columns[LAYERS]; // where each pixel's own begin

void place(int first_pixel, int width) {
#if TAKES_ROWS
    const int stride = STRIDE, before = 0;
#else
    int stride = AS_SIZE(COLUMN_STRIDE), before = AS_SIZE(BEFORE);
#endif
    int row_stride = AS_SIZE(ROW_STRIDE), above = AS_SIZE(ABOVE);
    @unroll for (int i = 0; i < FETCHES; i++) {
        // Whole pixels are added and taken away again, so that the quotient is of a positive number.
        int reach = i - PAD_LEFT + PAD_LEFT * STRIDE, owner = reach / STRIDE - PAD_LEFT;
        int pixel = first_pixel + owner, row = small_quotient(pixel, inverses[2]);
        int column = (pixel - row * width) * stride - before;
        starts[i] = row * row_stride - above + column + reach % STRIDE;
        if (reach % STRIDE == 0 && owner >= 0 && owner < LAYERS) columns[owner] = column;
    }
}

void fetch(int quad, int step, out vec4 taps[LAYERS * STEP_WIDTH]) {
#if TAKES_ROWS
    int down = step * AS_SIZE(ROW_DILATION), across = 0;
#else
    int row = small_quotient(step, inverses[1]), down = row * AS_SIZE(ROW_DILATION);
    int across = (step - row * AS_SIZE(STEPS_ACROSS)) * AS_SIZE(COLUMN_DILATION);
#endif
    int width = AS_SIZE(X_WIDTH);
    vec4 pixels[FETCHES];
    @unroll for (int i = 0; i < FETCHES; i++)
        pixels[i] = fk_quad_X(item, first_quad + quad, starts[i] + down + across, 0);
    @unroll for (int i = 0; i < LAYERS; i++) {
        @unroll for (int tap = 0; tap < STEP_WIDTH; tap++) {
            int pixel = starts[i * STRIDE + tap] + down + across, column = columns[i] + across;
            bool is_inside = pixel >= 0 && pixel < dim_X(2);
            if (TAKES_ROWS == 0 || tap < PAD_LEFT) is_inside = is_inside && column >= PAD_LEFT - tap;
            if (TAKES_ROWS == 0 || tap > PAD_LEFT)
                is_inside = is_inside && column + (tap - PAD_LEFT) < width;
            taps[i * STEP_WIDTH + tap] = is_inside ? pixels[i * STRIDE + tap] : zeros;
        }
    }
}
#endif

void place_windows(int first_pixel) {
    const int width = AS_SIZE(RESULT_WIDTH);
#if !IS_DEPTHWISE
    inverses[0] = inverse_of(dim_W(2));
#endif
#if !TAKES_ROWS
    inverses[1] = inverse_of(AS_SIZE(STEPS_ACROSS));
#endif
    inverses[2] = inverse_of(width);
    zeros = vec4(padding);
    place(first_pixel, width);
}

void add_step(int number, inout vec4 sums[LAYERS]) {
#if IS_DEPTHWISE
    int quad = 0, step = number;
#else
    int quad = small_quotient(number, inverses[0]), step = number - quad * dim_W(2);
#endif
    Weights weights[STEP_WIDTH];
    @unroll for (int tap = 0; tap < STEP_WIDTH; tap++)
        weights[tap] = weights_at(feature, quad, step, tap);
    vec4 taps[LAYERS * STEP_WIDTH];
    fetch(quad, step, taps);
    @unroll for (int i = 0; i < LAYERS; i++) {
        vec4 sum = taps[i * STEP_WIDTH] * weights[0];
        @unroll for (int tap = 1; tap < STEP_WIDTH; tap++) sum += taps[i * STEP_WIDTH + tap] * weights[tap];
        sums[i] += sum;
    }
}
#endif

void begin(int idx[RANK]) {
    item = idx[RANK - 4];
    feature = idx[RANK - 3];
    first_quad = first_quad_for(feature);
    place_windows(idx[RANK - 2]);
}

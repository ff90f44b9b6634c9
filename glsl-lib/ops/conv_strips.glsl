// Convolution of an image whose pixels are numbered row by row, X [N, C, pixels, 1], with
// W [M, C / groups, steps, STEP_WIDTH]. A block is a strip: LAYERS consecutive pixels of the result,
// which may go on in the next row, for four features. So no block is short of pixels but the last,
// and with the window in uniforms one program serves layers of all sizes.
//
// A step takes a quad of channels, and one tap or else a whole row of the window. A row's taps reach
// into the columns of the pixels before and after their own, and so share those fetches. That holds
// where a row of the result covers one of X, as each pixel then has STRIDE columns of its own.
#define STEPS ((IS_DEPTHWISE == 1 ? 1 : QUADS(dim_W(1))) * dim_W(2))
#define FETCHES ((LAYERS - 1) * STRIDE + STEP_WIDTH)
@include "block_sum.glsl"
@include "conv_weights.glsl"

int item, feature, first_quad;

#if IS_POINTWISE
int first_pixel;

void place_windows(int pixel) { first_pixel = pixel; }

void add_step(int quad, inout vec4 sums[LAYERS]) {
    vec4 pixels[LAYERS];
    @unroll for (int i = 0; i < LAYERS; i++)
        pixels[i] = fk_quad_X(item, first_quad + quad, first_pixel + i, 0);
    Weights weights = weights_at(feature, quad, 0, 0);
    @unroll for (int i = 0; i < LAYERS; i++) sums[i] += pixels[i] * weights;
}
#else
// These count rows and columns, but in pixels of X: a row is `width` of them.
uniform ivec2 stride, dilation, before;
uniform ivec3 widths;  // of X, of the result, and of the window in steps
uniform vec3 inverses; // 1 over: the steps for a quad, and the last two widths
uniform float padding; // Zero. Given a literal, a compiler would lose an infinite weight's NaN.

int starts[FETCHES]; // the pixels that the first step fetches
int columns[LAYERS]; // where each pixel's own begin
vec4 zeros;
int width, steps_across;
ivec2 tap_distance;
vec2 per_step;

// Exact below 2^21, and far quicker than dividing ints.
int quotient(int number, float inverse) { return int((float(number) + 0.5) * inverse); }

void place_windows(int first_pixel) {
    zeros = vec4(padding);
    width = widths[0];
    steps_across = widths[2];
    tap_distance = dilation;
    per_step = inverses.xz;
    @unroll for (int i = 0; i < FETCHES; i++) {
        // Before the strip's first own column, so many whole pixels are added to stay positive.
        int reach = i - PAD_LEFT + PAD_LEFT * STRIDE, owner = reach / STRIDE - PAD_LEFT;
        int pixel = first_pixel + owner, row = quotient(pixel, inverses[1]);
        int column = (pixel - row * widths[1]) * stride[1] - before[1];
        starts[i] = row * stride[0] - before[0] + column + reach % STRIDE;
        if (reach % STRIDE == 0 && owner >= 0 && owner < LAYERS) columns[owner] = column;
    }
}

void add_step(int number, inout vec4 sums[LAYERS]) {
#if IS_DEPTHWISE
    int quad = 0, step = number;
#else
    int quad = quotient(number, per_step[0]), step = number - quad * dim_W(2);
#endif
#if TAKES_ROWS
    int down = step * tap_distance[0], across = 0;
#else
    int row = quotient(step, per_step[1]), down = row * tap_distance[0];
    int across = (step - row * steps_across) * tap_distance[1];
#endif
    vec4 pixels[FETCHES];
    bool has_row[FETCHES];
    @unroll for (int i = 0; i < FETCHES; i++) {
        int pixel = starts[i] + down + across;
        pixels[i] = fk_quad_X(item, first_quad + quad, pixel, 0);
        has_row[i] = pixel >= 0 && pixel < dim_X(2);
    }
    Weights weights[STEP_WIDTH];
    @unroll for (int tap = 0; tap < STEP_WIDTH; tap++)
        weights[tap] = weights_at(feature, quad, step, tap);

    @unroll for (int i = 0; i < LAYERS; i++) {
        @unroll for (int tap = 0; tap < STEP_WIDTH; tap++) {
            int column = columns[i] + across;
            bool is_inside = has_row[i * STRIDE + tap];
            if (TAKES_ROWS == 0 || tap < PAD_LEFT) is_inside = is_inside && column >= PAD_LEFT - tap;
            if (TAKES_ROWS == 0 || tap > PAD_LEFT)
                is_inside = is_inside && column < width + (PAD_LEFT - tap);
            sums[i] += (is_inside ? pixels[i * STRIDE + tap] : zeros) * weights[tap];
        }
    }
}
#endif

void begin(int idx[RANK]) {
    item = idx[RANK - 4];
    feature = idx[RANK - 3];
    first_quad = first_quad_for(feature);
    place_windows(idx[RANK - 2]);
}

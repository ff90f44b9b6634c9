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
@include "as_size.glsl"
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
// Zero. Given a literal, a compiler would lose the NaN that an infinite weight makes of it.
uniform float padding;

int starts[FETCHES]; // the pixels that the first step fetches
int columns[LAYERS]; // where each pixel's own begin
vec4 zeros;
vec2 per_step; // 1 over the steps for a quad, and for a row

// Exact below 2^20, and far quicker than dividing by an int that is no constant.
int quotient(int number, float inverse) { return int((float(number) + 0.5) * inverse); }

// As a call, it is not folded, and a shared program needs no uniform of floats.
vec3 inverses_of(ivec3 divisors) { return 1.0 / vec3(divisors); }

void place_windows(int first_pixel) {
    ivec3 divisors = ivec3(dim_W(2), AS_SIZE(STEPS_ACROSS), AS_SIZE(RESULT_WIDTH));
    vec3 inverses = inverses_of(divisors);
    per_step = inverses.xy;
    zeros = vec4(padding);
    @unroll for (int i = 0; i < FETCHES; i++) {
        // Whole pixels are added and taken away again, so that the quotient is of a positive number.
        int reach = i - PAD_LEFT + PAD_LEFT * STRIDE, owner = reach / STRIDE - PAD_LEFT;
        int pixel = first_pixel + owner, row = quotient(pixel, inverses[2]);
        int column = (pixel - row * divisors[2]) * AS_SIZE(COLUMN_STRIDE) - AS_SIZE(BEFORE);
        starts[i] = row * AS_SIZE(ROW_STRIDE) - AS_SIZE(ABOVE) + column + reach % STRIDE;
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
    int down = step * AS_SIZE(ROW_DILATION), across = 0;
#else
    int row = quotient(step, per_step[1]), down = row * AS_SIZE(ROW_DILATION);
    int across = (step - row * AS_SIZE(STEPS_ACROSS)) * AS_SIZE(COLUMN_DILATION);
#endif
    int width = AS_SIZE(X_WIDTH);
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
                is_inside = is_inside && column + (tap - PAD_LEFT) < width;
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

/* Resize, Upsample and GridSample. The reference for Resize finds positions as exact fractions. */
#include "ops/shape.h"

enum { NEAREST, LINEAR, CUBIC };
enum { HALF_PIXEL, PYTORCH, CORNERS, ASYMMETRIC, TF_NN, CROP };
enum { HALF_DOWN, HALF_UP, DOWN, UP };

static const char *const filters[] = {"nearest", "linear", "cubic"};
static const char *const roundings[] = {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"};
static const char *const mappings[] = {"half_pixel", "pytorch_half_pixel",   "align_corners",
                                       "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"};

typedef struct Fraction {
    int64_t over, under;
} Fraction;

typedef struct Resizing {
    int filter, mapping, rounding;
    bool exclude_outside;
    double cubic_a, extrapolation;
    Fraction scales[FK_MAX_RANK];
    int starts[FK_MAX_RANK], ends[FK_MAX_RANK]; /* in eighths */
} Resizing;

static Fraction position_of(const Resizing *r, int axis, int64_t size, int64_t i)
{
    int64_t p = r->scales[axis].over, q = r->scales[axis].under;
    int64_t start = r->starts[axis], end = r->ends[axis];
    int64_t steps = size * p - q; /* the resized length less 1, times q */
    bool single = size * p / q == 1;
    if (single && (r->mapping == PYTORCH || r->mapping == CORNERS))
        return (Fraction){0, 1};
    switch (r->mapping) {
    case CORNERS: return (Fraction){i * (size - 1) * q, steps};
    case ASYMMETRIC: return (Fraction){i * q, p};
    case TF_NN: return (Fraction){(2 * i + 1) * q, 2 * p};
    case CROP:
        return single ? (Fraction){(start + end) * (size - 1), 16}
                      : (Fraction){(start * steps + i * (end - start) * q) * (size - 1), 8 * steps};
    default: return (Fraction){(2 * i + 1) * q - p, 2 * p};
    }
}

static int64_t nearest_to(Fraction x, int rounding)
{
    int64_t rest = (x.over % x.under + x.under) % x.under, below = (x.over - rest) / x.under;
    bool up[] = {2 * rest > x.under, 2 * rest >= x.under, false, rest > 0};
    return below + up[rounding];
}

/* The triangle, or Keys' cubic. */
static double filter_at(int filter, double a, double distance)
{
    double d = fabs(distance);
    if (filter == LINEAR)
        return fmax(1 - d, 0);
    if (d < 1)
        return (a + 2) * pow(d, 3) - (a + 3) * pow(d, 2) + 1;
    return d < 2 ? a * pow(d, 3) - 5 * a * pow(d, 2) + 8 * a * d - 4 * a : 0;
}

static int clamped(int64_t index, int size)
{
    return index < 0 ? 0 : index >= size ? size - 1 : (int)index;
}

static double sample_axis(const Resizing *r, const Host *x, int axis, int *at)
{
    int size = x->dims.sizes[axis];
    Fraction position = position_of(r, axis, size, at[axis]);
    if (r->mapping == CROP && (position.over < 0 || position.over > (size - 1) * position.under))
        return NAN;
    if (r->filter == NEAREST) {
        at[axis] = clamped(nearest_to(position, r->rounding), size);
        return element_at(x, at);
    }
    double sum = 0, total = 0;
    for (int i = r->exclude_outside ? 0 : -4; i < (r->exclude_outside ? size : size + 4); i++) {
        double distance = i - (double)position.over / (double)position.under;
        double weight = filter_at(r->filter, r->cubic_a, distance);
        at[axis] = clamped(i, size);
        sum += weight * element_at(x, at);
        total += weight;
    }
    return sum / total;
}

/* Axis by axis. Until the end, a NaN marks what is extrapolated. */
static Host *resized(const Resizing *r, Host *x)
{
    for (int axis = 0; axis < x->dims.rank; axis++) {
        Dims dims = x->dims;
        dims.sizes[axis] = (int)(dims.sizes[axis] * r->scales[axis].over / r->scales[axis].under);
        Host *y = new_host(x->type, dims);
        for (size_t i = 0; i < y->count; i++) {
            int at[FK_MAX_RANK];
            index_at(dims, i, at);
            y->values[i] = sample_axis(r, x, axis, at);
        }
        x = y;
    }
    for (size_t i = 0; i < x->count; i++)
        if (isnan(x->values[i]))
            x->values[i] = r->extrapolation;
    return x;
}

static Host *scales_of(const Resizing *r, int rank)
{
    Host *scales = zeros(DIMS(rank));
    for (int axis = 0; axis < rank; axis++)
        scales->values[axis] = (double)r->scales[axis].over / (double)r->scales[axis].under;
    return scales;
}

static void expect_resize(const Resizing *r, Host *x, bool by_sizes, bool by_quads)
{
    int rank = x->dims.rank;
    Host *y = resized(r, x), *roi = zeros(DIMS(2 * rank));
    for (int axis = 0; axis < rank; axis++) {
        roi->values[axis] = r->starts[axis] / 8.0;
        roi->values[rank + axis] = r->ends[axis] / 8.0;
    }
    bool old = one_in(2);
    Host *absent = old ? zeros(DIMS(0)) : NULL;
    EXPECT_OP("Resize", old ? 11 : 13,
              {x, r->mapping == CROP ? roi : absent, by_sizes ? absent : scales_of(r, rank),
               by_sizes ? host_of_ints(y->dims.sizes, rank) : NULL},
              {{"mode", .text = filters[r->filter]},
               {"coordinate_transformation_mode", .text = mappings[r->mapping]},
               {"nearest_mode", .text = roundings[r->rounding]},
               int_attribute("exclude_outside", r->exclude_outside),
               float_attribute("cubic_coeff_a", r->cubic_a),
               float_attribute("extrapolation_value", r->extrapolation)},
              .outputs = {y}, .absolute = r->filter == NEAREST ? 0 : 1e-5,
              .config = by_quads ? next_eager_config() : NULL, .is_tuned = by_quads);
}

TEST(resize_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 36) {
        Resizing r = {.filter = number / 6 % 3, .mapping = number % 6, .extrapolation = 1};
        r.rounding = random_int(HALF_DOWN, UP);
        r.exclude_outside = one_in(2);
        r.cubic_a = one_in(2) ? -0.75 : -0.5;
        Dims dims = any_dims(1);
        bool by_sizes = one_in(2);
        for (int axis = 0; axis < dims.rank; axis++) {
            int size = dims.sizes[axis];
            r.scales[axis] = one_in(dims.rank < 3 ? 9 : 2) ? (Fraction){1, 1}
                             : by_sizes ? (Fraction){random_int(1, 2 * size + 1), size}
                                        : (Fraction){random_int((size + 3) / size, 10), 4};
            r.starts[axis] = one_in(2) ? 0 : random_int(-2, 6);
            r.ends[axis] = one_in(2) ? 8 : random_int(2, 10);
        }
        Host *x = r.filter == NEAREST ? any_host(dims) : random_host(FK_TYPE_FLOAT32, dims, -2, 2);
        expect_resize(&r, x, by_sizes, false);
    }
}

TEST(resize_by_quads_agrees_with_the_cpu)
{
    FOR_EACH_CASE (number, 9) {
        Resizing r = {.filter = number % 3, .mapping = random_int(0, 3), .cubic_a = -0.75};
        Dims dims = random_dims(2, 4, 6);
        int kept = random_int(0, dims.rank - 1);
        dims.sizes[kept] = random_int(6, 9);
        for (int axis = 0; axis < dims.rank; axis++)
            r.scales[axis] = (Fraction){axis == kept ? 4 : random_int(8, 11), 4};
        expect_resize(&r, random_host(FK_TYPE_FLOAT32, dims, -2, 2), false, true);
    }
}

static void expect_enlarged(int filter, int mapping, int times, Config config, const char *plan)
{
    Resizing r = {.filter = filter, .mapping = mapping, .cubic_a = -0.75};
    r.scales[0] = (Fraction){1, 1};
    r.scales[1] = (Fraction){times, 1};
    r.scales[2] = (Fraction){random_int(5, 12), 4};
    Dims dims = DIMS(random_int(6, 9), 2 * random_int(2, 5) + 1, random_int(5, 9));
    Host *x = random_host(FK_TYPE_FLOAT32, dims, -2, 2);
    config.eager = true;
    EXPECT_OP("Resize", 13, {x, NULL, scales_of(&r, 3)},
              {{"mode", .text = filters[filter]},
               {"coordinate_transformation_mode", .text = mappings[mapping]}},
              .outputs = {resized(&r, x)}, .absolute = 1e-5, .config = &config, .cpu_plan = plan);
}

TEST(whole_enlargements_go_by_blocks_of_rows)
{
    static const int times[] = {2, 3, 4, 8};
    FOR_EACH_CASE (number, 16) {
        Config config = {.target = number % 3 || driver_lacks(FK_TARGET_ES100) ? FK_TARGET_ES300
                                                                               : FK_TARGET_ES100};
        /* Thirds are not floats, so only these weights are sure to repeat. */
        bool repeats = times[number % 4] != 3 && config.target == FK_TARGET_ES300;
        expect_enlarged(number / 4 % 2 ? CUBIC : LINEAR, number < 8 ? HALF_PIXEL : ASYMMETRIC,
                        times[number % 4], config, repeats ? " layers" : NULL);
    }
    for (int outputs = 1; outputs <= 5; outputs += 2)
        expect_enlarged(LINEAR, HALF_PIXEL, 2,
                        (Config){FK_TARGET_ES300, .limits = {.outputs = outputs}}, NULL);
}

/* Its table holds an index as two numbers. */
TEST(resize_reaches_far_along_an_axis)
{
    Resizing r = {.filter = NEAREST + 1, .scales = {{5, 4}}};
    expect_resize(&r, random_host(FK_TYPE_FLOAT32, DIMS(9000), -2, 2), false, false);
}

/* No float holds these scales, and positions fall on whole numbers and on halves. */
TEST(nearest_resize_is_exact_at_ties)
{
    FOR_EACH_CASE (number, 8) {
        Resizing r = {.mapping = number / 4 % 2 ? ASYMMETRIC : HALF_PIXEL,
                      .rounding = number % 4,
                      .scales = {{82, 14}, {41, 82}, {21, 49}}};
        expect_resize(&r, counted(DIMS(14, 82, 49)), true, false);
        r.scales[0] = (Fraction){41, 14};
        r.scales[1] = (Fraction){6, 41};
        expect_resize(&r, counted(DIMS(14, 41)), true, false);
    }
}

TEST(older_opsets_resize_asymmetrically)
{
    Host *x = counted(DIMS(1, 1, 2, 3));
    Resizing r = {.mapping = ASYMMETRIC, .rounding = DOWN};
    memcpy(r.scales, (Fraction[]){{1, 1}, {1, 1}, {5, 2}, {3, 1}}, 4 * sizeof *r.scales);
    for (r.filter = NEAREST; r.filter <= LINEAR; r.filter++) {
        Host *y = resized(&r, x), *scales = scales_of(&r, 4);
        fk_attribute mode = {"mode", .text = filters[r.filter]};
        EXPECT_OP("Resize", 10, {x, scales}, {mode}, .outputs = {y}, .absolute = 1e-5);
        EXPECT_OP("Upsample", 9, {x, scales}, {mode}, .outputs = {y}, .absolute = 1e-5);
        EXPECT_OP("Upsample", 7, {x}, {mode, {"scales", FK_FLOATS(1, 1, 2.5F, 3)}}, .outputs = {y},
                  .absolute = 1e-5);
        EXPECT_OP("Upsample", 6, {x},
                  {{"mode", .text = r.filter ? "bilinear" : "nearest"},
                   {"height_scale", FK_FLOATS(2.5F)},
                   {"width_scale", FK_FLOATS(3)}},
                  .outputs = {y}, .absolute = 1e-5);
    }
    EXPECT_OP("Resize", 10, {counted(DIMS(4)), FLOAT_LIST(0.6)}, .outputs = {FLOAT_LIST(1, 3)});
}

TEST(resize_handles_its_edge_cases)
{
    Host *x = FLOAT_LIST(1, 2), *two = FLOAT_LIST(2), *four = INT64_LIST(4);
    fk_attribute linear = {"mode", .text = "linear"};
    fk_attribute crop = {"coordinate_transformation_mode", .text = "tf_crop_and_resize"};
    EXPECT_OP("Resize", 13, {zeros(DIMS(10)), NULL, FLOAT_LIST(0.7)}, .outputs = {zeros(DIMS(7))});
    EXPECT_OP("Resize", 13, {x, NULL, FLOAT_LIST(0.25)}, .outputs = {zeros(DIMS(0))});
    EXPECT_OP("Resize", 13, {FLOAT_LIST(1, INFINITY), NULL, NULL, INT64_LIST(3)},
              {linear, {"coordinate_transformation_mode", .text = "align_corners"}},
              .outputs = {FLOAT_LIST(1, INFINITY, INFINITY)});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "both", .type = "Resize", 13, {x, NULL, two, four});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "'sizes'", .type = "Resize", 13, {x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'scales' has 2", .type = "Resize", 13, {x, NULL, x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "'roi' has 0", .type = "Resize", 13, {x, NULL, two}, {crop});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "finite", .type = "Resize", 13,
                      {x, NULL, FLOAT_LIST(NAN)});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "beyond", .type = "Resize", 13, {x, NULL, FLOAT_LIST(1e30)});
    EXPECT_OP_REFUSAL(FK_ERROR_LIMIT, "texture", .type = "Resize", 13, {x, NULL, FLOAT_LIST(1e9)});
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "is bool", .type = "Resize", 13,
                      {LIST_OF(FK_TYPE_BOOL, 1), NULL, two}, {linear});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "empty", .type = "Resize", 13,
                      {zeros(DIMS(0)), NULL, NULL, four});
    EXPECT_OP_REFUSAL(FK_ERROR_ARGUMENT, "at least 1", .type = "Upsample", 9, {x, FLOAT_LIST(0.5)});
}

/* GridSample */

enum { ZEROS, BORDER, REFLECTION };

typedef struct Sampling {
    int filter, padding;
    bool align_corners;
} Sampling;

/* Where padding takes a position from. */
static double padded(const Sampling *s, double position, int size)
{
    if (s->padding == ZEROS)
        return position;
    double low = s->align_corners ? 0 : -0.5, high = size - 1 - low;
    while (s->padding == REFLECTION && low < high && (position < low || position > high))
        position = 2 * (position < low ? low : high) - position;
    return fmin(fmax(position, 0), size - 1);
}

/* The weight that each pixel of an axis has for a point. */
static double *weights_for(const Sampling *s, double point, int size)
{
    double position =
        s->align_corners ? (point + 1) / 2 * (size - 1) : ((point + 1) * size - 1) / 2;
    if (s->filter != CUBIC)
        position = padded(s, position, size);
    double *weights = zeros(DIMS(size))->values;
    for (int i = (int)position - 3; i <= (int)position + 3; i++) {
        int pixel = (int)padded(s, i, size);
        if (pixel >= 0 && pixel < size)
            weights[pixel] += s->filter == NEAREST ? i == nearbyint(position)
                                                   : filter_at(s->filter, -0.75, i - position);
    }
    return weights;
}

static Host *sampled(const Sampling *s, const Host *x, const Host *grid)
{
    const int *sizes = x->dims.sizes;
    Host *y = zeros(DIMS(sizes[0], sizes[1], grid->dims.sizes[1], grid->dims.sizes[2]));
    for (size_t i = 0; i < y->count; i++) {
        int at[FK_MAX_RANK];
        index_at(y->dims, i, at);
        const double *point = &grid->values[offset_at(grid->dims, (int[]){at[0], at[2], at[3], 0})];
        double *across = weights_for(s, point[0], sizes[3]);
        double *down = weights_for(s, point[1], sizes[2]);
        for (at[2] = 0; at[2] < sizes[2]; at[2]++)
            for (at[3] = 0; at[3] < sizes[3]; at[3]++)
                y->values[i] += down[at[2]] * across[at[3]] * element_at(x, at);
    }
    return y;
}

TEST(grid_sample_agrees_with_the_cpu)
{
    static const char *const modes[] = {"nearest", "bilinear", "bicubic"};
    static const char *const paddings[] = {"zeros", "border", "reflection"};
    FOR_EACH_CASE (number, 18) {
        Sampling s = {number / 6 % 3, number / 2 % 3, number % 2};
        Host *x = random_host(FK_TYPE_FLOAT32, random_dims(4, 4, 5), -2, 2);
        Host *grid = zeros(DIMS(x->dims.sizes[0], 5, 7, 2));
        /* In sixteenths, which are exact and often on a tie. */
        for (size_t i = 0; i < grid->count; i++)
            grid->values[i] = (one_in(4) ? random_int(-150, 150) : random_int(-20, 20)) / 16.0;
        EXPECT_OP("GridSample", 16, {x, grid},
                  {{"mode", .text = modes[s.filter]},
                   {"padding_mode", .text = paddings[s.padding]},
                   int_attribute("align_corners", s.align_corners)},
                  .outputs = {sampled(&s, x, grid)}, .absolute = 1e-5);
    }
}

TEST(grid_sample_handles_far_points_and_checks_shapes)
{
    Host *x = counted(DIMS(1, 1, 2, 2));
    Host *far = HOST(FK_TYPE_FLOAT32, DIMS(1, 1, 2, 2), 1e30, -1e30, -1e30, 1e30);
    EXPECT_OP("GridSample", 16, {x, far}, .outputs = {zeros(DIMS(1, 1, 1, 2))});
    EXPECT_OP("GridSample", 16, {x, far}, {{"padding_mode", .text = "border"}},
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(1, 1, 1, 2), 2, 3)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "[N,C,H,W]", .type = "GridSample", 16,
                      {x, zeros(DIMS(1, 1, 2, 3))});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "empty", .type = "GridSample", 16,
                      {zeros(DIMS(1, 1, 0, 2)), far});
}

SUITE(cmocka_unit_test(resize_by_quads_agrees_with_the_cpu),
      cmocka_unit_test(whole_enlargements_go_by_blocks_of_rows),
      cmocka_unit_test(resize_reaches_far_along_an_axis),
      cmocka_unit_test(resize_agrees_with_the_cpu),
      cmocka_unit_test(nearest_resize_is_exact_at_ties),
      cmocka_unit_test(older_opsets_resize_asymmetrically),
      cmocka_unit_test(resize_handles_its_edge_cases),
      cmocka_unit_test(grid_sample_agrees_with_the_cpu),
      cmocka_unit_test(grid_sample_handles_far_points_and_checks_shapes))

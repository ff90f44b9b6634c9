/* Quantised layers, whose kernels read and write bytes, against plain loops. The scales are powers
 * of two, so that every sum is exact and the bytes must be the same. */
#include <stdlib.h>
#include <string.h>

#include "support/bench.h"

static const Config devices[] = {
    {FK_TARGET_ES100, .limits = {.no_float_textures = true}},
    {FK_TARGET_ES100, .limits = {.renderer = "videocore4"}},
    {FK_TARGET_ES300, .graph = {.storage = FK_STORAGE_F32_IN_RGBA8}},
    {FK_TARGET_ES300, .limits = {.renderer = "llvmpipe"}},
    {FK_TARGET_ES100, .limits = {.renderer = "llvmpipe"}},
};

#define FOR_EACH_DEVICE(number) FOR_EACH_CASE (number, (int)COUNT_OF(devices))

static Bench *open_in_turn(int number)
{
    return open_bench(devices[(size_t)number % COUNT_OF(devices)]);
}

/* A value of the graph, with what it must hold. */
typedef struct Known {
    fk_value *value;
    Host *host;
} Known;

typedef struct Grading {
    fk_type type;
    double scale;
    int zero_point;
} Grading;

/* No zero point is 0, so a byte of padding does not stand for 0. */
static Grading random_grading(double scale)
{
    return one_in(2) ? (Grading){FK_TYPE_INT8, scale, -random_int(1, 40)}
                     : (Grading){FK_TYPE_UINT8, scale, random_int(90, 160)};
}

static fk_value *convert(Bench *t, const char *type, fk_value *x, Grading by)
{
    return OP(t, type, x, put(t, as_constant(HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, by.scale))),
              put(t, as_constant(HOST(by.type, SCALAR_DIMS, by.zero_point))));
}

static Known rounded(Bench *t, Known x, Grading by)
{
    const TypeInfo *range = fk_type_info(by.type);
    Host *y = new_host(FK_TYPE_FLOAT32, x.host->dims);
    for (size_t i = 0; i < y->count; i++) {
        double level = rint(x.host->values[i] / by.scale) + by.zero_point;
        level = fmin(fmax(level, (double)range->least), (double)range->most);
        y->values[i] = (level - by.zero_point) * by.scale;
    }
    return (Known){convert(t, "DequantizeLinear", convert(t, "QuantizeLinear", x.value, by), by),
                   y};
}

static Known rounded_input(Bench *t, Dims dims, Grading by)
{
    Host *x = random_host(FK_TYPE_FLOAT32, dims, -100 * by.scale, 100 * by.scale);
    return rounded(t, (Known){put(t, x), x}, by);
}

/* A constant with a scale for each index of an axis. */
static Known scaled_along(Bench *t, fk_type type, Dims dims, int axis, int zero_point)
{
    Host *levels = as_constant(random_host(type, dims, -128, 127));
    Host *scales = as_constant(new_host(FK_TYPE_FLOAT32, DIMS(dims.sizes[axis])));
    Host *zeros = as_constant(random_host(type, scales->dims, zero_point, zero_point));
    Host *y = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < scales->count; i++)
        scales->values[i] = ldexp(1, random_int(-10, -8));
    for (size_t i = 0; i < y->count; i++) {
        int at[FK_MAX_RANK];
        index_at(dims, i, at);
        y->values[i] = (levels->values[i] - zero_point) * scales->values[at[axis]];
    }
    fk_op_desc desc = {"DequantizeLinear",
                       .inputs = FK_VALUES(put(t, levels), put(t, scales), put(t, zeros)),
                       ATTRIBUTES(int_attribute("axis", axis))};
    return (Known){fk_graph_op(t->graph, &desc, &t->error), y};
}

static double pixel_or(const Host *image, int channel, int row, int column, double padding)
{
    const int *size = image->dims.sizes;
    bool is_inside = row >= 0 && row < size[2] && column >= 0 && column < size[3];
    return is_inside ? image->values[(channel * size[2] + row) * size[3] + column] : padding;
}

/* Dense, or depthwise if a filter has one channel. It is padded to keep the image's size. */
static Known convolved(Bench *t, Known x, Dims filters)
{
    int depth = filters.sizes[1], side = filters.sizes[2], pad = side / 2;
    Known w = scaled_along(t, FK_TYPE_INT8, filters, 0, 5);
    Known bias = scaled_along(t, FK_TYPE_INT32, DIMS(filters.sizes[0]), 0, 0);
    Dims dims = x.host->dims;
    dims.sizes[1] = filters.sizes[0];
    Host *y = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < y->count; i++) {
        int at[FK_MAX_RANK], taps = depth * side * side;
        index_at(dims, i, at);
        y->values[i] = bias.host->values[at[1]];
        for (int k = 0; k < taps; k++)
            y->values[i] += w.host->values[at[1] * taps + k] *
                            pixel_or(x.host, depth == 1 ? at[1] : k / side / side,
                                     at[2] + k / side % side - pad, at[3] + k % side - pad, 0);
    }
    fk_op_desc desc = {"Conv", .inputs = FK_VALUES(x.value, w.value, bias.value),
                       ATTRIBUTES({"pads", FK_INTS(pad, pad, pad, pad)},
                                  int_attribute("group", x.host->dims.sizes[1] / depth))};
    return (Known){fk_graph_op(t->graph, &desc, &t->error), y};
}

static Known pooled(Bench *t, Known x)
{
    Host *y = new_host(FK_TYPE_FLOAT32, x.host->dims);
    for (size_t i = 0; i < y->count; i++) {
        int at[FK_MAX_RANK];
        index_at(y->dims, i, at);
        y->values[i] = -INFINITY;
        for (int k = 0; k < 4; k++)
            y->values[i] = fmax(y->values[i],
                                pixel_or(x.host, at[1], at[2] + k / 2, at[3] + k % 2, -INFINITY));
    }
    fk_op_desc desc = {"MaxPool", .inputs = FK_VALUES(x.value),
                       ATTRIBUTES({"kernel_shape", FK_INTS(2, 2)}, {"pads", FK_INTS(0, 0, 1, 1)})};
    return (Known){fk_graph_op(t->graph, &desc, &t->error), y};
}

static Known added(Bench *t, Known a, Known b)
{
    Host *y = new_host(FK_TYPE_FLOAT32, a.host->dims);
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = a.host->values[i] + b.host->values[i];
    return (Known){OP(t, "Add", a.value, b.value), y};
}

/* By channels. */
static Known joined(Bench *t, Known a, Known b)
{
    Dims dims = a.host->dims;
    dims.sizes[1] += b.host->dims.sizes[1];
    Host *y = new_host(FK_TYPE_FLOAT32, dims);
    memcpy(y->values, a.host->values, a.host->count * sizeof *y->values);
    memcpy(y->values + a.host->count, b.host->values, b.host->count * sizeof *y->values);
    fk_op_desc desc = {"Concat", .inputs = FK_VALUES(a.value, b.value),
                       ATTRIBUTES({"axis", FK_INTS(1)})};
    return (Known){fk_graph_op(t->graph, &desc, &t->error), y};
}

/* With `is_turned`, a Gemm whose weights have a row for each column of the result. */
static Known multiplied(Bench *t, Known x, int columns, bool is_turned)
{
    int rows = x.host->dims.sizes[0], length = x.host->dims.sizes[1];
    Known w = scaled_along(
        t, FK_TYPE_INT8, is_turned ? DIMS(columns, length) : DIMS(length, columns), !is_turned, -3);
    Host *y = new_host(FK_TYPE_FLOAT32, DIMS(rows, columns));
    for (int i = 0; i < rows * columns; i++)
        for (int k = 0; k < length; k++)
            y->values[i] +=
                x.host->values[i / columns * length + k] *
                w.host->values[is_turned ? i % columns * length + k : k * columns + i % columns];
    fk_op_desc gemm = {"Gemm", .inputs = FK_VALUES(x.value, w.value),
                       ATTRIBUTES({"transB", FK_INTS(1)})};
    return (Known){
        is_turned ? fk_graph_op(t->graph, &gemm, &t->error) : OP(t, "MatMul", x.value, w.value), y};
}

static void expect_exactly(Bench *t, Known y)
{
    result(t, y.value);
    run_bench(t);
    assert_result(t, y.value, y.host, 0, HERE);
}

static int count_in(const char *text, const char *piece)
{
    int count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

static void expect_floats_only_at_the_end(Bench *t)
{
    const char *plan = plan_of(t);
    if (strstr(strstr(plan, "-> float32"), "QuantizeLinear"))
        fail_msg("floats lie between passes:\n%s", plan);
}

TEST(a_network_is_tuned_and_only_its_result_is_floats)
{
    FOR_EACH_DEVICE(number)
    {
        Bench *t = open_in_turn(number);
        Known x = rounded_input(t, DIMS(1, 7, 19, 23), random_grading(0.25));
        Known wide = rounded(t, convolved(t, x, DIMS(13, 7, 3, 3)), random_grading(0.5));
        x = rounded(t, convolved(t, wide, DIMS(13, 1, 3, 3)), random_grading(0.25));
        x = rounded(t, added(t, x, wide), random_grading(1));
        x = rounded(t, pooled(t, x), random_grading(0.5));
        x = rounded(t, joined(t, x, wide), random_grading(0.5));
        expect_exactly(t, rounded(t, convolved(t, x, DIMS(5, 26, 1, 1)), random_grading(0.5)));
        expect_floats_only_at_the_end(t);
        assert_true(count_in(plan_of(t), ", tuned") >= 4);
        close_bench(t);
    }
}

TEST(products_read_and_write_bytes)
{
    FOR_EACH_DEVICE(number)
    {
        Bench *t = open_in_turn(number);
        Known x = rounded_input(t, DIMS(23, 37), random_grading(0.25));
        x = rounded(t, multiplied(t, x, 30, false), random_grading(0.5));
        expect_exactly(t, rounded(t, multiplied(t, x, 27, true), random_grading(1)));
        expect_floats_only_at_the_end(t);
        assert_int_equal(count_in(plan_of(t), ", tuned"), 2);
        /* As floats, the weights would take 7.5 KiB. */
        assert_true(strtod(strstr(plan_of(t), "constants ") + strlen("constants "), NULL) < 5);
        close_bench(t);
    }
}

/* Without float textures, each element then computes its block. */
TEST(a_layer_may_end_in_floats_or_in_a_users_kernel)
{
    FOR_EACH_DEVICE(number)
    {
        Bench *t = open_in_turn(number);
        Known x = rounded_input(t, DIMS(1, 6, 11, 13), random_grading(0.25));
        Known y = convolved(t, x, DIMS(9, 6, 3, 3));
        fk_value *same = result(t, KERNEL(t, "float process(int i[4]) { return A(i); }", x.value));
        expect_exactly(t, y);
        assert_result(t, same, x.host, 0, HERE);
        close_bench(t);
    }
}

TEST(a_gpu_with_float_textures_keeps_floats_between_layers)
{
    Bench *t = OPEN_BENCH(.limits.renderer = "mali");
    Known x = rounded_input(t, DIMS(23, 37), random_grading(0.25));
    expect_exactly(t, rounded(t, multiplied(t, x, 30, false), random_grading(0.5)));
    ASSERT_LACKS(plan_of(t), "-> int32");
    close_bench(t);
}

TEST(quantising_again_is_skipped_only_if_it_changes_nothing)
{
    const Grading first = {FK_TYPE_INT8, 0.25, 7};
    const Grading again[] = {
        first, {FK_TYPE_INT8, 0.5, 7}, {FK_TYPE_INT8, 0.25, 90}, {FK_TYPE_UINT8, 0.25, 7}};
    for (size_t i = 0; i < COUNT_OF(again); i++) {
        Bench *t = OPEN_BENCH(.target = FK_TARGET_ES100);
        expect_exactly(t, rounded(t, rounded_input(t, DIMS(9, 11), first), again[i]));
        assert_int_equal(count_in(plan_of(t), "QuantizeLinear"), i ? 2 : 1);
        close_bench(t);
    }
}

TEST(sums_of_integers_are_tuned_without_float_textures)
{
    enum { ROWS = 21, LENGTH = 33, COLUMNS = 30 };
    Host *a = random_host(FK_TYPE_UINT8, DIMS(ROWS, LENGTH), 0, 255);
    Host *b = as_constant(random_host(FK_TYPE_INT8, DIMS(LENGTH, COLUMNS), -128, 127));
    Host *sums = new_host(FK_TYPE_INT32, DIMS(ROWS, COLUMNS));
    Host *levels = new_host(FK_TYPE_INT8, sums->dims);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        for (int k = 0; k < LENGTH; k++)
            sums->values[i] += (a->values[i / COLUMNS * LENGTH + k] - 120) *
                               (b->values[k * COLUMNS + i % COLUMNS] - 3);
        levels->values[i] = fmin(fmax(rint(sums->values[i] / 512) + 3, -128), 127);
    }
    Bench *t = open_in_turn(0);
    fk_value *left = put(t, a), *left_zero = put(t, as_constant(HOST(a->type, SCALAR_DIMS, 120)));
    fk_value *right = put(t, b), *zero = put(t, as_constant(HOST(b->type, SCALAR_DIMS, 3)));
    fk_value *one = put(t, as_constant(HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 1)));
    fk_value *step = put(t, as_constant(HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 512)));
    fk_value *whole = result(t, OP(t, "MatMulInteger", left, right, left_zero, zero));
    fk_value *bytes = OP(t, "QLinearMatMul", left, one, left_zero, right, one, zero, step, zero);
    expect_exactly(t, (Known){bytes, levels});
    ASSERT_RESULT(t, whole, sums);
    ASSERT_CONTAINS(plan_of(t), "QLinearMatMul -> int32 [21, 30] quads i8");
    ASSERT_CONTAINS(plan_of(t), ", tuned");
    close_bench(t);
}

SUITE(cmocka_unit_test(a_network_is_tuned_and_only_its_result_is_floats),
      cmocka_unit_test(products_read_and_write_bytes),
      cmocka_unit_test(a_layer_may_end_in_floats_or_in_a_users_kernel),
      cmocka_unit_test(a_gpu_with_float_textures_keeps_floats_between_layers),
      cmocka_unit_test(quantising_again_is_skipped_only_if_it_changes_nothing),
      cmocka_unit_test(sums_of_integers_are_tuned_without_float_textures))

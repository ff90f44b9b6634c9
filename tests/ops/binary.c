/* The element-wise operators of several inputs, against C in double precision. */
#include <float.h>

#include "support/operators.h"

#define REFERENCE(name, value)             \
    static double name(double a, double b) \
    {                                      \
        return value;                      \
    }

REFERENCE(add, a + b)
REFERENCE(subtract, a - b)
REFERENCE(multiply, a *b)
REFERENCE(divide, a / b)
REFERENCE(divide_whole, trunc(a / b))
REFERENCE(floored_rest, a - b * floor(a / b))
REFERENCE(larger, isnan(a) || isnan(b) ? NAN : fmax(a, b))
REFERENCE(smaller, isnan(a) || isnan(b) ? NAN : fmin(a, b))
REFERENCE(equal, a == b)
REFERENCE(less, a < b)
REFERENCE(greater, a > b)
REFERENCE(at_most, a <= b)
REFERENCE(at_least, a >= b)
REFERENCE(both, a != 0 && b != 0)
REFERENCE(either, a != 0 || b != 0)
REFERENCE(just_one, (a != 0) != (b != 0))

typedef struct Binary {
    const char *type;
    double (*reference)(double, double);
    fk_type from, to;
    double relative;
} Binary;

#define FLOATS_TO(type) FK_TYPE_FLOAT32, FK_TYPE_##type
#define INTS_TO(type) FK_TYPE_INT32, FK_TYPE_##type

static const Binary operators[] = {
    {"Add", add, FLOATS_TO(FLOAT32), 0},
    {"Add", add, INTS_TO(INT32), 0},
    {"Sub", subtract, FLOATS_TO(FLOAT32), 0},
    {"Sub", subtract, INTS_TO(INT32), 0},
    {"Mul", multiply, FLOATS_TO(FLOAT32), 0},
    {"Mul", multiply, INTS_TO(INT32), 0},
    {"Div", divide, FLOATS_TO(FLOAT32), 3e-7},
    {"Div", divide_whole, INTS_TO(INT32), 0},
    {"Max", larger, FLOATS_TO(FLOAT32), 0},
    {"Max", larger, INTS_TO(INT32), 0},
    {"Min", smaller, FLOATS_TO(FLOAT32), 0},
    {"Mod", floored_rest, INTS_TO(INT32), 0},
    {"Pow", pow, FLOATS_TO(FLOAT32), 2e-5},
    {"Equal", equal, FLOATS_TO(BOOL), 0},
    {"Equal", equal, INTS_TO(BOOL), 0},
    {"Less", less, FLOATS_TO(BOOL), 0},
    {"Greater", greater, FLOATS_TO(BOOL), 0},
    {"LessOrEqual", at_most, FLOATS_TO(BOOL), 0},
    {"GreaterOrEqual", at_least, FLOATS_TO(BOOL), 0},
    {"And", both, FK_TYPE_BOOL, FK_TYPE_BOOL, 0},
    {"Or", either, FK_TYPE_BOOL, FK_TYPE_BOOL, 0},
    {"Xor", just_one, INTS_TO(BOOL), 0},
};

static void expect_binary(const Binary *binary, Host *a, Host *b, Dims dims, fk_attribute attribute)
{
    Host *y = new_host(binary->to, dims);
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = binary->reference(broadcast_at(a, dims, i), broadcast_at(b, dims, i));
    EXPECT_OP(.type = binary->type, .inputs = {a, b}, .attributes = {attribute}, .outputs = {y},
              .relative = binary->relative, .absolute = binary->relative ? FLT_MIN : 0);
}

TEST(random_shapes_broadcast)
{
    FOR_EACH_CASE (number, 2 * (int)COUNT_OF(operators)) {
        const Binary *binary = &operators[(size_t)number % COUNT_OF(operators)];
        Dims dims = random_dims(0, 5, 8), whole = dims, part = {random_int(0, dims.rank), {0}};
        for (int axis = 0; axis < part.rank; axis++) {
            int same = axis + dims.rank - part.rank;
            part.sizes[axis] = one_in(3) ? 1 : dims.sizes[same];
            if (part.sizes[axis] > 1 && one_in(3))
                whole.sizes[same] = 1;
        }
        bool swaps = one_in(2);
        Host *a = random_host(binary->from, swaps ? part : whole, -9, 9);
        Host *b = random_host(binary->from, swaps ? whole : part, -9, 9);
        bool divides = binary->reference == divide_whole || binary->reference == floored_rest;
        for (size_t i = 0; divides && i < b->count; i++)
            b->values[i] = b->values[i] ? b->values[i] : 1;
        expect_binary(binary, a, b, dims, (fk_attribute){0});
    }
}

TEST(odd_broadcasts_lie_along_the_axis_with_least_padding)
{
    const Config config = {.target = FK_TARGET_ES300, .eager = true};
    FOR_EACH_CASE (number, 4) {
        Dims dims = DIMS(2, 19 + 4 * number, 5, number % 2 ? 7 : 9);
        Host *a = random_host(FK_TYPE_FLOAT32, dims, -9, 9), *y = new_host(FK_TYPE_FLOAT32, dims);
        Host *b = random_host(FK_TYPE_FLOAT32, DIMS(dims.sizes[1], 1, 1), -9, 9);
        for (size_t i = 0; i < y->count; i++)
            y->values[i] = (float)add(a->values[i], broadcast_at(b, dims, i));
        EXPECT_OP(.type = "Add", .inputs = {a, b}, .outputs = {y}, .config = &config,
                  .cpu_plan = "along axis 1");
    }
}

static void expect_every_pair(const Binary *binary, fk_attribute attribute)
{
    static const double values[] = {0,    -0.0, 1,        -1,        2,   -2,  3,
                                    -3,   0.5,  -0.5,     -4.3,      7.1, 101, -100,
                                    1e-9, 3e20, INFINITY, -INFINITY, NAN};
    int count = (int)COUNT_OF(values);
    Host *a = new_host(FK_TYPE_FLOAT32, DIMS(count, 1)),
         *b = new_host(FK_TYPE_FLOAT32, DIMS(count));
    for (int i = 0; i < count; i++)
        a->values[i] = b->values[i] = (float)values[i];
    for (int round = 0; round < 3; round++)
        expect_binary(binary, a, b, DIMS(count, count), attribute);
}

TEST(every_pair_of_special_values_is_as_in_c)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (operators[i].from == FK_TYPE_FLOAT32)
            expect_every_pair(&operators[i], (fk_attribute){0});
    }
    expect_every_pair(&(Binary){"Mod", fmod, FLOATS_TO(FLOAT32), 0}, int_attribute("fmod", 1));
}

TEST(integers_are_exact_on_every_target)
{
    Host *a = LIST_OF(FK_TYPE_INT32, -7, 7, -7, 6), *b = LIST_OF(FK_TYPE_INT32, 2, -2, -2, 3);
    FOR_EACH_TARGET (target) {
        const Config *config = &(Config){.target = target};
        EXPECT_OP(.type = "Div", .inputs = {a, b}, .config = config,
                  .outputs = {LIST_OF(FK_TYPE_INT32, -3, -3, 3, 2)});
        EXPECT_OP(.type = "Mod", .inputs = {a, b}, .config = config,
                  .outputs = {LIST_OF(FK_TYPE_INT32, 1, -1, -1, 0)});
        EXPECT_OP(.type = "Mod", .inputs = {a, b}, .attributes = {int_attribute("fmod", 1)},
                  .config = config, .outputs = {LIST_OF(FK_TYPE_INT32, -1, 1, -1, 0)});
        EXPECT_OP(.type = "Add", .inputs = {INT64_LIST(16777217, 2147483646), INT64_LIST(0, 1)},
                  .config = config, .outputs = {INT64_LIST(16777217, 2147483647)});
        EXPECT_OP(.type = "Pow",
                  .inputs = {INT64_LIST(3, -2, -1, 5, 0), INT64_LIST(19, 3, -3, -1, 0)},
                  .config = config, .outputs = {INT64_LIST(1162261467, -8, -1, 0, 1)});
    }
    EXPECT_OP(.type = "Pow", .inputs = {INT64_LIST(49, 169, 10, 3), FLOAT_LIST(0.5, 0.5, 0.5, 6)},
              .outputs = {INT64_LIST(7, 13, 3, 729)});
    EXPECT_OP(.type = "Pow", .inputs = {FLOAT_LIST(-2, -2, 0), INT64_LIST(3, 2, -1)},
              .outputs = {FLOAT_LIST(-8, 4, INFINITY)});
}

TEST(where_and_clip_let_nothing_else_in)
{
    for (int round = 0; round < 3; round++)
        EXPECT_OP(.type = "Where",
                  .inputs = {LIST_OF(FK_TYPE_BOOL, 1, 0), FLOAT_LIST(1, INFINITY),
                             FLOAT_LIST(NAN, 2)},
                  .outputs = {FLOAT_LIST(1, 2)});
    Host *x = FLOAT_LIST(-5, 1, 9, NAN), *two = HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 2);
    EXPECT_OP(.type = "Clip", .inputs = {x, NULL, two}, .outputs = {FLOAT_LIST(-5, 1, 2, NAN)});
    EXPECT_OP(.type = "Clip", .inputs = {x, two}, .outputs = {FLOAT_LIST(2, 2, 9, NAN)});
    EXPECT_OP(.type = "Clip", .inputs = {x, FLOAT_LIST(3), two},
              .outputs = {FLOAT_LIST(2, 2, 2, NAN)});
    EXPECT_OP(.type = "Clip", .opset = 6, .inputs = {x}, .attributes = {float_attribute("min", 0)},
              .outputs = {FLOAT_LIST(0, 1, 9, NAN)});
    Host *lowest = as_constant(INT64_LIST(-0x1p63)), *highest = as_constant(INT64_LIST(0x1p63));
    EXPECT_OP(.type = "Clip", .inputs = {INT64_LIST(-5, 9), INT64_LIST(0), highest},
              .outputs = {INT64_LIST(0, 9)});
    EXPECT_OP(.type = "Clip", .inputs = {INT64_LIST(-5, 9), lowest, INT64_LIST(0)},
              .outputs = {INT64_LIST(-5, 0)});
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "input 1 is float32", .type = "Clip",
                      .inputs = {INT64_LIST(0), FLOAT_LIST(0.5)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "scalar", .type = "Clip", .inputs = {x, x});
}

TEST(old_opsets_broadcast_from_an_axis)
{
    Host *x = HOST(FK_TYPE_FLOAT32, DIMS(1, 2, 2), -1, -2, -3, 4), *channels = FLOAT_LIST(10, 100);
    EXPECT_OP(.type = "Mul", .opset = 6, .inputs = {x, channels},
              .attributes = {int_attribute("broadcast", 1), int_attribute("axis", 1)},
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(1, 2, 2), -10, -20, -300, 400)});
    EXPECT_OP(.type = "PRelu", .opset = 6, .inputs = {x, channels},
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(1, 2, 2), -10, -20, -300, 4)});
    EXPECT_OP(.type = "PRelu", .inputs = {x, channels},
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(1, 2, 2), -10, -200, -30, 4)});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "slope", .type = "PRelu", .inputs = {channels, x});
    EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "[3]", .type = "Add", .inputs = {x, FLOAT_LIST(1, 2, 3)});
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "one type", .type = "Add", .inputs = {x, INT64_LIST(1)});
}

TEST(inputs_may_outnumber_the_texture_units)
{
    for (int count = 9; count <= 33; count = 2 * count - 1) {
        OpCase test = {.type = "Sum", .outputs = {FLOAT_LIST(count * (count + 1) / 2.0)}};
        for (int i = 0; i < count; i++)
            test.inputs[i] = FLOAT_LIST(i + 1);
        test.config = &(Config){.target = FK_TARGET_ES300};
        expect_op(&test, HERE);
        test.config = &(Config){.target = FK_TARGET_ES100, .limits.inputs = 8};
        expect_op(&test, HERE);
        test.type = "Mean";
        test.outputs[0] = FLOAT_LIST((count + 1) / 2.0);
        test.relative = 2e-7;
        expect_op(&test, HERE);
    }
}

static fk_value *apply(fk_graph *graph, const char *type, fk_values inputs, fk_error *error)
{
    return fk_graph_op(graph, &(fk_op_desc){.type = type, .inputs = inputs}, error);
}

TEST(a_gelu_of_tanh_does_not_overflow)
{
    Host *input = FLOAT_LIST(-20, 20, 1);
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        fk_graph *g = fk_graph_create(test_device(target), NULL, &error);
        fk_value *x = add_host(g, input, &error), *k[5];
        static const double numbers[] = {3, 0.044715, 0.7978845608, 1, 0.5};
        for (size_t i = 0; i < COUNT_OF(k); i++)
            k[i] = add_host(g, as_constant(FLOAT_LIST(numbers[i])), &error);
        fk_value *y = apply(g, "Pow", FK_VALUES(x, k[0]), &error);
        y = apply(g, "Add", FK_VALUES(x, apply(g, "Mul", FK_VALUES(y, k[1]), &error)), &error);
        y = apply(g, "Tanh", FK_VALUES(apply(g, "Mul", FK_VALUES(y, k[2]), &error)), &error);
        y = apply(g, "Mul", FK_VALUES(apply(g, "Add", FK_VALUES(y, k[3]), &error), x), &error);
        y = apply(g, "Mul", FK_VALUES(y, k[4]), &error);
        fk_graph_output(g, y, &error);
        write_host(g, x, input, &error);
        fk_graph_run(g, &error);
        Host *result = read_host(g, y, &error);
        fk_graph_destroy(g);
        ASSERT_OK(&error);
        assert_null(host_mismatch(result, FLOAT_LIST(0, 20, 0.84119199), 0, 1e-6));
    }
}

SUITE(cmocka_unit_test(random_shapes_broadcast),
      cmocka_unit_test(odd_broadcasts_lie_along_the_axis_with_least_padding),
      cmocka_unit_test(every_pair_of_special_values_is_as_in_c),
      cmocka_unit_test(integers_are_exact_on_every_target),
      cmocka_unit_test(where_and_clip_let_nothing_else_in),
      cmocka_unit_test(old_opsets_broadcast_from_an_axis),
      cmocka_unit_test(inputs_may_outnumber_the_texture_units),
      cmocka_unit_test(a_gelu_of_tanh_does_not_overflow))

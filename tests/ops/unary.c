/* The element-wise operators of one input, against the C library in double precision. */
#include <float.h>

#include "support/operators.h"

#define REFERENCE(name, value)   \
    static double name(double x) \
    {                            \
        return value;            \
    }

static double saturated(double x)
{
    return x < 0 ? 0 : x > 1 ? 1 : x;
}

REFERENCE(negative, -x)
REFERENCE(sign_of, isnan(x) ? x : (x > 0) - (x < 0))
REFERENCE(reciprocal, 1 / x)
REFERENCE(relu, x < 0 ? 0 : x)
REFERENCE(leaky_relu, x < 0 ? 0.01F * x : x)
REFERENCE(thresholded_relu, x > 1 ? x : 0)
REFERENCE(shrink, fabs(x) > 0.5 ? x : 0)
REFERENCE(elu, x < 0 ? expm1(x) : x)
REFERENCE(selu, 1.0507009873554805 * (x < 0 ? 1.6732632423543772 * expm1(x) : x))
REFERENCE(sigmoid, 1 / (1 + exp(-x)))
REFERENCE(softplus, x > 40 ? x : log1p(exp(x)))
REFERENCE(softsign, x / (1 + fabs(x)))
REFERENCE(hard_sigmoid, saturated(0.2F * x + 0.5))
REFERENCE(hard_swish, x *saturated(x / 6 + 0.5))

/* A driver may flush what is subnormal. */
#define TINY (4 * FLT_MIN)

/* exp(x) is 2 to the power of a rounded product, so its error grows with x, up to 89. */
#define AS_EXP 1e-5

static const struct {
    const char *type;
    double (*reference)(double);
    double relative, absolute;
} functions[] = {
    {"Abs", fabs, 0, 0},
    {"Neg", negative, 0, 0},
    {"Sign", sign_of, 0, 0},
    {"Ceil", ceil, 0, 0},
    {"Floor", floor, 0, 0},
    {"Round", nearbyint, 0, 0},
    {"Relu", relu, 0, 0},
    {"ThresholdedRelu", thresholded_relu, 0, 0},
    {"Shrink", shrink, 0, 0},
    {"LeakyRelu", leaky_relu, 2e-7, TINY},
    {"Reciprocal", reciprocal, 2e-7, TINY},
    {"Sqrt", sqrt, 2e-7, 0},
    {"Softsign", softsign, 1e-6, 0},
    {"Exp", exp, AS_EXP, TINY},
    {"Log", log, 1e-6, 0},
    {"Sin", sin, 1e-6, 0},
    {"Cos", cos, 1e-6, 0},
    {"Tan", tan, 1e-6, 0},
    {"Asin", asin, 1e-6, 0},
    {"Acos", acos, 1e-6, 0},
    {"Atan", atan, 1e-6, 0},
    {"Sinh", sinh, AS_EXP, 0},
    {"Cosh", cosh, AS_EXP, 0},
    {"Tanh", tanh, 1e-6, 0},
    {"Asinh", asinh, 1e-6, 0},
    {"Acosh", acosh, 1e-6, 0},
    {"Atanh", atanh, 1e-6, 0},
    {"Erf", erf, 1e-6, 0},
    {"Elu", elu, 1e-6, 0},
    {"Celu", elu, 1e-6, 0},
    {"Selu", selu, 1e-6, 0},
    {"Sigmoid", sigmoid, AS_EXP, TINY},
    {"Softplus", softplus, AS_EXP, TINY},
    {"HardSigmoid", hard_sigmoid, 0, 2e-7},
    {"HardSwish", hard_swish, 1e-6, 0},
};

/* The edges of domains and of floats, both signs of each, then every order of magnitude. */
static Host *hard_arguments(void)
{
    static const double edges[] = {0,  NAN,  INFINITY, 1,          0.5,        1.5,       2.5,
                                   2,  3,    1e-5,     0.49999997, 0.99999994, 1.0000001, 8388609,
                                   20, 88.5, 89.2,     100,        1e4,        1e30,      3e38};
    Host *x = new_host(FK_TYPE_FLOAT32, DIMS(61, 67));
    for (size_t i = 0; i < x->count; i++) {
        double size = i / 2 < COUNT_OF(edges) ? edges[i / 2]
                      : one_in(2)             ? random_real(0, one_in(2) ? 2 : 20)
                                              : pow(10, random_real(-30, 38));
        x->values[i] = (float)(i % 2 ? -size : size);
    }
    return x;
}

TEST(functions_are_accurate_everywhere)
{
    FOR_EACH_CASE (number, 3 * (int)COUNT_OF(functions)) {
        size_t row = (size_t)number / 3 % COUNT_OF(functions);
        Host *x = hard_arguments();
        Host *y = new_host(x->type, x->dims);
        for (size_t i = 0; i < x->count; i++)
            y->values[i] = functions[row].reference(x->values[i]);
        EXPECT_OP(.type = functions[row].type, .inputs = {x}, .outputs = {y},
                  .relative = functions[row].relative, .absolute = functions[row].absolute);
    }
}

/* Every exponent, and floats beside the zeros and poles, where the reduction cancels most. */
static Host *hard_angles(void)
{
    static const double known[] = {1.7e9,          -644006272,     FLT_MAX,        2047.99988,
                                   2048,           0x1.f37c8ap+95, 0x1.47d0fep+34, 0x1.f9cbe2p+7,
                                   0x1.32ede2p+85, 0x1.628d4cp+40};
    const double right_angle = acos(0);
    Host *x = new_host(FK_TYPE_FLOAT32, DIMS(128, 63));
    for (size_t i = 0; i < x->count; i++) {
        double size = i % 2 ? ldexp(random_real(0.5, 0.9999), (int)(i / 2 % 130) - 1)
                            : right_angle * random_int(1, 1 << (i / 2 % 24));
        x->values[i] = (float)(i < COUNT_OF(known) ? known[i] : one_in(2) ? size : -size);
    }
    return x;
}

TEST(angles_of_any_size_are_reduced_exactly)
{
    static const char *const types[] = {"Sin", "Cos", "Tan"};
    double (*const references[])(double) = {sin, cos, tan};
    FOR_EACH_CASE (number, 3) {
        Host *x = hard_angles(), *y = new_host(x->type, x->dims);
        for (size_t i = 0; i < x->count; i++)
            y->values[i] = references[number % 3](x->values[i]);
        EXPECT_OP(.type = types[number % 3], .inputs = {x}, .everywhere = true, .outputs = {y},
                  .relative = 2e-6);
    }
}

TEST(attributes_reach_each_run)
{
    Host *x = FLOAT_LIST(-10, -1, 0.25, 4);
    EXPECT_OP(.type = "LeakyRelu", .inputs = {x}, .attributes = {float_attribute("alpha", 0.125)},
              .outputs = {FLOAT_LIST(-1.25, -0.125, 0.25, 4)});
    EXPECT_OP(.type = "LeakyRelu", .inputs = {x}, .attributes = {float_attribute("alpha", 0.5)},
              .outputs = {FLOAT_LIST(-5, -0.5, 0.25, 4)});
    EXPECT_OP(.type = "Shrink", .inputs = {x},
              .attributes = {float_attribute("bias", 3), float_attribute("lambd", 2)},
              .outputs = {FLOAT_LIST(-7, 0, 0, 1)});
    EXPECT_OP(.type = "Celu", .inputs = {x}, .attributes = {float_attribute("alpha", 2)},
              .outputs = {FLOAT_LIST(2 * expm1(-5), 2 * expm1(-0.5), 0.25, 4)}, .relative = 1e-6);
    EXPECT_OP(.type = "ImageScaler",
              .inputs = {HOST(FK_TYPE_FLOAT32, DIMS(1, 2, 1, 2), 1, 2, 3, 4)},
              .attributes = {float_attribute("scale", 2), {.name = "bias", FK_FLOATS(10, 20)}},
              .outputs = {HOST(FK_TYPE_FLOAT32, DIMS(1, 2, 1, 2), 12, 14, 26, 28)});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "alpha", .type = "Relu", .inputs = {x},
                      .attributes = {float_attribute("alpha", 1)});
}

TEST(special_values_are_found_and_cast)
{
    Host *x = FLOAT_LIST(NAN, INFINITY, -INFINITY, 0, -2.9, 3e9);
    for (int round = 0; round < 3; round++)
        EXPECT_OP(.type = "IsNaN", .inputs = {x},
                  .outputs = {LIST_OF(FK_TYPE_BOOL, 1, 0, 0, 0, 0, 0)});
    EXPECT_OP(.type = "IsInf", .inputs = {x}, .outputs = {LIST_OF(FK_TYPE_BOOL, 0, 1, 1, 0, 0, 0)});
    EXPECT_OP(.type = "IsInf", .inputs = {x}, .attributes = {int_attribute("detect_positive", 0)},
              .outputs = {LIST_OF(FK_TYPE_BOOL, 0, 0, 1, 0, 0, 0)});
    EXPECT_OP(.type = "Cast", .inputs = {x}, .attributes = {int_attribute("to", 9)},
              .outputs = {LIST_OF(FK_TYPE_BOOL, 1, 1, 1, 0, 1, 1)});
    EXPECT_OP(.type = "Cast", .inputs = {x}, .attributes = {int_attribute("to", 6)},
              .config = &(Config){.target = FK_TARGET_ES100},
              .outputs = {LIST_OF(FK_TYPE_INT32, 0, INT32_MAX, INT32_MIN, 0, -2, INT32_MAX)});
    EXPECT_OP(.type = "CastLike", .inputs = {INT64_LIST(-3, 7), x}, .outputs = {FLOAT_LIST(-3, 7)});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "bfloat16", .type = "Cast", .inputs = {x},
                      .attributes = {int_attribute("to", 16)});
}

TEST(integers_and_truths_keep_their_type)
{
    Host *x = INT64_LIST(-7, 0, 5);
    EXPECT_OP(.type = "Abs", .inputs = {x}, .outputs = {INT64_LIST(7, 0, 5)});
    EXPECT_OP(.type = "Neg", .inputs = {x}, .outputs = {INT64_LIST(7, 0, -5)});
    EXPECT_OP(.type = "Sign", .inputs = {x}, .outputs = {INT64_LIST(-1, 0, 1)});
    EXPECT_OP(.type = "Relu", .inputs = {x}, .outputs = {INT64_LIST(0, 0, 5)});
    EXPECT_OP(.type = "Not", .inputs = {x}, .outputs = {LIST_OF(FK_TYPE_BOOL, 0, 1, 0)});
    EXPECT_OP(.type = "Identity", .inputs = {x}, .outputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_TYPE, "int64", .type = "Exp", .inputs = {x});
}

TEST(dropout_keeps_everything_or_is_refused)
{
    Host *x = FLOAT_LIST(1, 2, 3), *yes = HOST(FK_TYPE_BOOL, SCALAR_DIMS, 1);
    EXPECT_OP(.type = "Dropout", .inputs = {x}, .outputs = {x, LIST_OF(FK_TYPE_BOOL, 1, 1, 1)});
    EXPECT_OP(.type = "Dropout", .inputs = {x, HOST(FK_TYPE_FLOAT32, SCALAR_DIMS, 0), yes},
              .outputs = {x});
    EXPECT_OP_REFUSAL(FK_ERROR_UNSUPPORTED, "training", .type = "Dropout",
                      .inputs = {x, NULL, yes});
}

TEST(an_empty_tensor_stays_empty)
{
    Host *empty = new_host(FK_TYPE_FLOAT32, DIMS(0, 3));
    EXPECT_OP(.type = "Relu", .inputs = {empty}, .outputs = {empty});
}

SUITE(cmocka_unit_test(functions_are_accurate_everywhere),
      cmocka_unit_test(angles_of_any_size_are_reduced_exactly),
      cmocka_unit_test(attributes_reach_each_run),
      cmocka_unit_test(special_values_are_found_and_cast),
      cmocka_unit_test(integers_and_truths_keep_their_type),
      cmocka_unit_test(dropout_keeps_everything_or_is_refused),
      cmocka_unit_test(an_empty_tensor_stays_empty))

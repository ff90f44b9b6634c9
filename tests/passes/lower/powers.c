/* pow gives what C gives, whichever of its arguments are known beforehand. */
#include "lowered.h"

static const float values[] = {-INFINITY, -16777218.F, -8388609.F, -33,      -3, -2, -1,
                               -0.5F,     -0.0F,       0,          0.5F,     1,  2,  3,
                               2.5F,      10,          8388609.F,  INFINITY, NAN};
enum { VALUES = COUNT_OF(values), PAIRS = VALUES * VALUES };

static const char *literal(float value)
{
    if (isfinite(value))
        return test_format("%.1f", value);
    return isnan(value) ? "(0.0 / 0.0)" : value > 0 ? "(1.0 / 0.0)" : "(-1.0 / 0.0)";
}

/* The output's rows are bases, and its columns exponents. A and B both hold the values. */
static void expect_all_powers(const char *body, Caller caller)
{
    float powers[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        float power = powf(values[i / VALUES], values[i % VALUES]);
        powers[i] = fpclassify(power) == FP_SUBNORMAL ? copysignf(0, power) : power;
    }
    const Data all = {.floats = values, .count = VALUES};
    expect_lowered((Case){.source = test_format("float process(int idx[2]) {\n"
                                                "  float x = A(idx[0]), y = B(idx[1]);\n%s }",
                                                body),
                          .inputs = {all, all},
                          .shape = FK_SHAPE(VALUES, VALUES),
                          .layout = FK_LAYOUT_UNPACKED,
                          .outputs = {{.floats = powers, .count = PAIRS}},
                          .relative = 1e-5,
                          .signed_zeros = true},
                   caller);
}

TEST(special_cases_of_scalars_and_vectors)
{
    expect_all_powers("return pow(x, y);", HERE);
    expect_all_powers("return pow(vec4(2, 2, 2, x), vec4(y)).w;", HERE);
    expect_all_powers("return pow(vec3(x), vec3(2, 0.5, y)).z;", HERE);
}

TEST(special_cases_of_constant_exponents)
{
    const char *body = "float power;";
    for (int i = 0; i < VALUES; i++)
        body = test_format("%s if (idx[1] == %d) power = pow(x, %s);", body, i, literal(values[i]));
    expect_all_powers(test_format("%s return power;", body), HERE);
}

TEST(special_cases_of_constant_bases)
{
    const char *body = "float power;";
    for (int i = 0; i < VALUES; i++)
        body = test_format("%s if (idx[0] == %d) power = pow(%s, y);", body, i, literal(values[i]));
    expect_all_powers(test_format("%s return power;", body), HERE);
}

TEST(small_whole_exponents_are_exact)
{
    EXPECT_LOWERED(.source = "uniform float p; float process() { return pow(A(), p); }",
                   .inputs = {{FLOATS(-2, 3, 1.5F, 10)}}, .settings = {{"p", NUMBERS(2)}},
                   .outputs = {{FLOATS(4, 9, 2.25F, 100)}});
    EXPECT_LOWERED(.source = "int process() { return int(pow(-10.0, A())); }",
                   .inputs = {{FLOATS(0, 1, 2, 3, 7)}},
                   .outputs = {{INTS(1, -10, 100, -1000, -10000000)}});
}

TEST(large_exponents_of_bases_near_one_are_accurate)
{
    EXPECT_LOWERED(.source = "float process() { return pow(A(), B()); }",
                   .inputs = {{FLOATS(0.9999F, 1.0001F, 0.99999994F)},
                              {FLOATS(10000, 10000, -16777216)}},
                   .outputs = {{FLOATS(powf(0.9999F, 10000), powf(1.0001F, 10000),
                                       powf(0.99999994F, -16777216))}},
                   .relative = 1e-5);
}

TEST(a_constant_exponent_takes_only_the_way_that_it_needs)
{
    const Data input = {.shape = FK_SHAPE(4)};
    ASSERT_LACKS(GENERATE(FK_TARGET_ES300, .source = "float process() { return pow(A(), 3.0); }",
                          .inputs = {input}),
                 "logarithm");
    ASSERT_LACKS(GENERATE(FK_TARGET_ES300, .source = "float process() { return pow(A(), 2.2); }",
                          .inputs = {input}),
                 "products");
}

TEST(unchecked_kernels_get_the_built_ins_of_the_driver)
{
    const char *shader =
        GENERATE(FK_TARGET_ES300, .source = "float process() { return pow(tanh(A()), A()); }",
                 .inputs = {{.shape = FK_SHAPE(4)}}, .unchecked = true);
    ASSERT_CONTAINS(shader, "return pow(tanh(A_value), A_value);");
}

SUITE(cmocka_unit_test(special_cases_of_scalars_and_vectors),
      cmocka_unit_test(special_cases_of_constant_exponents),
      cmocka_unit_test(special_cases_of_constant_bases),
      cmocka_unit_test(small_whole_exponents_are_exact),
      cmocka_unit_test(large_exponents_of_bases_near_one_are_accurate),
      cmocka_unit_test(a_constant_exponent_takes_only_the_way_that_it_needs),
      cmocka_unit_test(unchecked_kernels_get_the_built_ins_of_the_driver))

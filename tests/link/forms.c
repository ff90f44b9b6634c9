/* What the generator says of vector kernels, defaults and the primitives, with no device. */
#include "support/support.h"

/* A is [5, 7, 3], and B is [5, 7]. Each fault is on line 2. */
typedef struct Mistake {
    const char *source;
    fk_status status;
    const char *text;
} Mistake;

static void expect_mistakes(const Mistake *mistakes, size_t count)
{
    for (const Mistake *mistake = mistakes; mistake < mistakes + count; mistake++)
        EXPECT_REFUSAL(.source = mistake->source,
                       .inputs = {{.shape = FK_SHAPE(5, 7, 3)}, {.shape = FK_SHAPE(5, 7)}},
                       .error = {mistake->status, 2, mistake->text});
}

TEST(a_wrong_width_says_which_was_expected)
{
    static const Mistake mistakes[] = {
        {"@shape(5, 7, 2)\nvec3 process(int idx[2]) { return A(); }", FK_ERROR_SHAPE,
         "last size of its shape must be 3"},
        {"vec2 process(int idx[2]) {\n return A(); }", FK_ERROR_TYPE,
         "must be vec2, not vec3; A is [5, 7, 3], so A() is vec3"},
        {"@shape(5, 7, 3) float process() {\n return dot(A(), vec3(1)); }", FK_ERROR_TYPE,
         "so A() is float, unless process takes 'int idx[2]'"},
        {"float process(int idx[2]) {\n return A_wrap(idx[0], idx[1]); }", FK_ERROR_TYPE, "vec3"},
        {"void process(out vec2 X) {\n X = A(); }", FK_ERROR_TYPE, "vec2"},
        {"@shape(5, 7, 3)\nvec3 process(int idx[3]) { return vec3(0); }", FK_ERROR_SHAPE,
         "3 indices need a shape of rank 4"},
        {"vec3 process(int idx[2]) {\n return B(idx[0]); }", FK_ERROR_SHAPE, "[5, 7]"},
        {"\nbvec2 process() { return bvec2(true); }", FK_ERROR_TYPE, "a vector of either"},
        {"\nvec3 process(out float Y) { return A(); }", FK_ERROR_TYPE, "or it is void"},
        {"@reduce(f) vec3 process() { return A(); }\nvec2 f(vec3 a, vec3 b) { return a.xy; }",
         FK_ERROR_TYPE, "'vec3 f(vec3, vec3)'"},
        {"vec2 f(vec2 a, vec2 b) { return a; }\n@reduce(f) vec3 process() { return A(); }",
         FK_ERROR_LINK, "'vec3 f(vec3, vec3)'"},
        {"@scatter(add, 9,\n 2) vec3 process(out int at[1]) { at[0] = 0; return A(); }",
         FK_ERROR_SHAPE, "last size must be 3"},
    };
    expect_mistakes(mistakes, COUNT_OF(mistakes));
}

TEST(wrong_coordinates_say_which_were_expected)
{
    static const Mistake mistakes[] = {
        {"float process(int idx[2]) {\n return A_linear(0.5); }", FK_ERROR_SHAPE,
         "3 coordinates, or 2 for a vector"},
        {"float process(int idx[2]) {\n return B_linear_zero(vec3(0.5)); }", FK_ERROR_SHAPE,
         "takes 2 coordinates"},
        {"float process() {\n return B(0.5, 1.5); }", FK_ERROR_TYPE, "B_linear takes floats"},
        {"float process(int idx[2]) {\n return B_linear_wrap(0.5, true); }", FK_ERROR_TYPE,
         "a float, or an int"},
    };
    expect_mistakes(mistakes, COUNT_OF(mistakes));
    EXPECT_REFUSAL(.source = "float process() { return A_linear(vec4(0.5)); }",
                   .inputs = {{.shape = FK_SHAPE(2, 2, 2, 2)}},
                   .error = {FK_ERROR_SHAPE, 1, "up to 3 axes"});
}

#define PLAIN " float process(int idx[2]) { return B(); }"

TEST(a_wrong_combiner_says_which_were_expected)
{
    static const Mistake mistakes[] = {
        {"\n@reduce(sum)" PLAIN, FK_ERROR_LINK, "'sum'; @reduce takes add, mul, min, max"},
        {"\n@scan(sum, 0)" PLAIN, FK_ERROR_LINK, "'float sum(float, float)'"},
        {"\n@scatter(mul, 4)" PLAIN, FK_ERROR_LINK, "add, min or max"},
        {"\n@reduce(0)" PLAIN, FK_ERROR_SYNTAX, "as in @reduce(add)"},
        {"\n@reduce" PLAIN, FK_ERROR_SYNTAX, "expected '('"},
        {"@reduce(add)\n@scan(add, 0)" PLAIN, FK_ERROR_SYNTAX, "has a @reduce already"},
        {"\nfloat f(float a, float b) { return B(); } @reduce(f)" PLAIN, FK_ERROR_UNSUPPORTED,
         "reads B()"},
        {"float k;\nfloat f(float a, float b) { return k++; } @reduce(f)" PLAIN,
         FK_ERROR_UNSUPPORTED, "variable 'k'"},
        {"float f(float a, float b) { return a; }\n@shape(0) @reduce(f) float process() { return "
         "1.0; }",
         FK_ERROR_SHAPE, "nothing to combine"},
        {"@reduce(add)\nvoid process(out vec3 X) { X = A(); }", FK_ERROR_TYPE,
         "returns its one result"},
        {"@reduce(add) float process(int idx[2]) {\n if (B() < 0.0) discard; return 1.0; }",
         FK_ERROR_UNSUPPORTED, "discard"},
    };
    expect_mistakes(mistakes, COUNT_OF(mistakes));
}

TEST(a_wrong_axis_says_which_there_are)
{
    static const Mistake mistakes[] = {
        {"@reduce(add,\n 2)" PLAIN, FK_ERROR_SHAPE,
         "no axis 2: process ranges over [5, 7], whose axes go from 0 to 1"},
        {"\n@scan(add, -3)" PLAIN, FK_ERROR_SHAPE, "no axis -3"},
        {"\n@reduce(add, 2) vec3 process() { return A(); }", FK_ERROR_SHAPE, "from 0 to 1"},
        {"\n@reduce(add, 1, -1)" PLAIN, FK_ERROR_SHAPE, "axis 1 already"},
        {"\n@reduce(add, 0.5)" PLAIN, FK_ERROR_TYPE, "an axis"},
        {"\n@scan(add)" PLAIN, FK_ERROR_SYNTAX, "one axis"},
        {"\n@scan(add, 0, 1)" PLAIN, FK_ERROR_SYNTAX, "one axis"},
    };
    expect_mistakes(mistakes, COUNT_OF(mistakes));
}

#define PLACING " float process(int idx[2], out int at[1]) { at[0] = 0; return B(); }"

TEST(a_scatter_needs_sizes_and_a_place_that_agree)
{
    static const Mistake mistakes[] = {
        {"@scatter(add, 4, 4)\n" PLAIN, FK_ERROR_TYPE, "'out int at[2]'"},
        {"@scatter(add, 4, 4)\n" PLACING, FK_ERROR_SHAPE, "so it needs 2"},
        {"@scatter(add, 4)\nfloat process(out int at) { at = 0; return 1.0; }", FK_ERROR_TYPE,
         "'out int at[n]'"},
        {"@scatter(add, 4)\nfloat process(int idx[2], out int at[1]) { return B(); }",
         FK_ERROR_TYPE, "never sets 'at'"},
        {"\n" PLACING, FK_ERROR_TYPE, "only a kernel with @scatter"},
        {"\n@scatter(add)" PLACING, FK_ERROR_SYNTAX, "needs the output's sizes"},
        {"\n@scatter(add, -1)" PLACING, FK_ERROR_SHAPE, "comes to -1"},
        {"\n@scatter(add, 1 << 25)" PLACING, FK_ERROR_LIMIT, "16777216 cells"},
        {"\n@scatter(add, dim_out(0))" PLACING, FK_ERROR_SHAPE, "depend on themselves"},
    };
    expect_mistakes(mistakes, COUNT_OF(mistakes));
}

TEST(one_shader_is_generated_only_for_a_short_reduction_or_scan)
{
    static const Mistake mistakes[] = {
        {"\n@scatter(add, 4)" PLACING, FK_ERROR_UNSUPPORTED, "run the kernel on a device"},
        {"\n@shape(4097) @reduce(add) int process() { return 1; }", FK_ERROR_UNSUPPORTED,
         "more than 4096"},
        {"\n@shape(65) @scan(add, 0) int process() { return 1; }", FK_ERROR_UNSUPPORTED,
         "more than 64"},
    };
    expect_mistakes(mistakes, COUNT_OF(mistakes));
    EXPECT_VALID(.source = "@reduce(max) vec2 process() { return A(); }",
                 .inputs = {{.shape = FK_SHAPE(64, 64, 2)}}, .targets = ON_ES100);
    EXPECT_VALID(.source = "@scan(add, -1) float process() { return A_linear(A(), 0.5); }",
                 .inputs = {{.shape = FK_SHAPE(3, 64)}}, .targets = ON_ES100);
}

/* Defaults ----------------------------------------------------------------------------------- */

TEST(the_reflection_lists_defaults)
{
    Case test = {.source =
                     "uniform float k = 1.0 / 4.0, plain; uniform ivec2 unread = ivec2(3, -4);\n"
                     "struct Light { bool is_on; float powers[2]; };\n"
                     "uniform Light light = Light(true, float[2](5.0, 6.0));\n"
                     "float process() { return k * plain * light.powers[1]; }",
                 .shape = FK_SHAPE(1)};
    const Setting expected[] = {{"k", NUMBERS(0.25)},
                                {.name = "plain"},
                                {"unread", NUMBERS(3, -4)},
                                {"light.is_on", NUMBERS(1)},
                                {"light.powers", NUMBERS(5, 6)}};
    FOR_EACH_TARGET (target) {
        fk_error error = {0};
        fk_generate_desc desc = describe_case(&test, target);
        fk_shader *shader = fk_generate(&desc, &error);
        ASSERT_OK(&error);
        assert_int_equal(shader->parameter_count, COUNT_OF(expected));
        for (size_t i = 0; i < COUNT_OF(expected); i++) {
            const fk_shader_parameter *found = &shader->parameters[i];
            assert_string_equal(found->parameter.name, expected[i].name);
            assert_int_equal(!found->defaults, !expected[i].count);
            for (size_t j = 0; found->defaults && j < expected[i].count; j++)
                assert_true(found->defaults[j] == expected[i].numbers[j]);
        }
        char json[8192];
        assert_true(fk_shader_json(shader, json, sizeof json) < sizeof json);
        ASSERT_CONTAINS(json, "[3, -4]");
        fk_shader_destroy(shader);
    }
}

TEST(a_default_is_a_constant_of_its_type)
{
    static const Mistake mistakes[] = {
        {"uniform float j;\nuniform float k = j;" PLAIN, FK_ERROR_TYPE, "constant"},
        {"\nuniform vec2 k = 0.5;" PLAIN, FK_ERROR_TYPE, "vec2"},
    };
    expect_mistakes(mistakes, COUNT_OF(mistakes));
}

SUITE(cmocka_unit_test(a_wrong_width_says_which_was_expected),
      cmocka_unit_test(wrong_coordinates_say_which_were_expected),
      cmocka_unit_test(a_wrong_combiner_says_which_were_expected),
      cmocka_unit_test(a_wrong_axis_says_which_there_are),
      cmocka_unit_test(a_scatter_needs_sizes_and_a_place_that_agree),
      cmocka_unit_test(one_shader_is_generated_only_for_a_short_reduction_or_scan),
      cmocka_unit_test(the_reflection_lists_defaults),
      cmocka_unit_test(a_default_is_a_constant_of_its_type))

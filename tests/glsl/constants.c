/* Constant expressions: what the front end computes must be what the driver would compute. */
#include <string.h>

#include "support/support.h"

/* Expressions of type vec4 or less in a, b, c (vec4), i, j (ivec4) and u, v (uvec4). */
static const char *const float_expressions[] = {"radians(a)",
                                                "degrees(a)",
                                                "sin(a)",
                                                "cos(a)",
                                                "tan(a)",
                                                "asin(c)",
                                                "acos(c)",
                                                "atan(a)",
                                                "atan(a, b)",
                                                "sinh(a)",
                                                "cosh(a)",
                                                "tanh(a)",
                                                "asinh(a)",
                                                "acosh(c + 1.0)",
                                                "atanh(c)",
                                                "pow(c, a)",
                                                "exp(a)",
                                                "log(c)",
                                                "exp2(a)",
                                                "log2(c)",
                                                "sqrt(c)",
                                                "inversesqrt(c)",
                                                "abs(a)",
                                                "sign(a - a.x)",
                                                "floor(a)",
                                                "trunc(a)",
                                                "round(a)",
                                                "roundEven(a)",
                                                "ceil(a)",
                                                "fract(a)",
                                                "mod(a, b)",
                                                "mod(a, b.y)",
                                                "min(a, b)",
                                                "max(a, b.x)",
                                                "clamp(a, -c, c)",
                                                "clamp(a, 0.0, 2.0)",
                                                "mix(a, b, c)",
                                                "mix(a, b, c.x)",
                                                "mix(a, b, lessThan(a, b))",
                                                "step(a, b)",
                                                "step(a.x, a)",
                                                "smoothstep(-c, c + 2.0, a)",
                                                "smoothstep(0.0, 3.0, a)",
                                                "length(a)",
                                                "length(a.y)",
                                                "distance(a, b)",
                                                "dot(a.xyz, b.xyz)",
                                                "cross(a.xyz, b.xyz).xyzx",
                                                "normalize(a)",
                                                "faceforward(a, b, c)",
                                                "faceforward(a, -b, c)",
                                                "reflect(a, normalize(b))",
                                                "refract(normalize(a), normalize(b), c.x)",
                                                "refract(normalize(a), normalize(b), 9.0)",
                                                "a + b * c - b / a",
                                                "2.0 / a - 1.0",
                                                "-a.wzyx",
                                                "fwidth(a)",
                                                "dFdx(a) + dFdy(b)"};

static const char *const matrix_expressions[] = {"mat2(a) * mat2(b)",
                                                 "mat3x2(a, b.xy) * mat2x3(b, c.xy)",
                                                 "(mat2x4(a, b) * c.xy)",
                                                 "(a * mat3x4(a, b, c)).xyzx",
                                                 "(mat2x4(a, b) * mat3x2(c, a.xy))[2]",
                                                 "mat2(a) / mat2(b) + 1.0",
                                                 "matrixCompMult(mat2(a), mat2(b))",
                                                 "outerProduct(a, b.xy)[1]",
                                                 "outerProduct(a.xy, b.xyz)",
                                                 "transpose(mat4x3(a, b, c))[1]",
                                                 "determinant(mat2(a))",
                                                 "determinant(mat3(a, b, c.x))",
                                                 "determinant(mat4(a, b, c, a * b))",
                                                 "inverse(mat2(a))",
                                                 "inverse(mat3(a, b, c.x))",
                                                 "inverse(mat4(a, b, c, a * b))[2]",
                                                 "mat2(a.x)",
                                                 "mat4(i.y)[2]",
                                                 "mat4(mat2(a))[1]",
                                                 "mat4(mat2(a))[3]",
                                                 "mat2(mat4x3(a, b, c))",
                                                 "mat2(true, i.x, u.y, a)",
                                                 "mat2(a)[1][0]"};

static const char *const integer_expressions[] = {
    "i + j * 3 - i.x",
    "i / j",
    "abs(i) % abs(j)",
    "u / v",
    "u % v",
    "-i",
    "~i",
    "(u - v) >> 20",
    "(u * u) >> 20",
    "i & j",
    "i | j",
    "i ^ j",
    "i << v",
    "i >> v",
    "u >> 9",
    "sign(i)",
    "min(i, j)",
    "max(i, j.x)",
    "min(u, v)",
    "max(u, v) >> 20",
    "clamp(i, -3, 5)",
    "clamp(u, v, v + 9u)",
    "ivec4(a)",
    "uvec4(abs(a))",
    "ivec4(u)",
    "uvec4(i) >> 16",
    "bvec4(a.x, 0.0, i.x, 0u)",
    "u",
    "lessThan(a, b)",
    "lessThanEqual(i, ivec4(7))",
    "greaterThan(u, v)",
    "greaterThanEqual(a, a.xxxx)",
    "equal(i, i.xxzz)",
    "notEqual(bvec4(i - 7), bvec4(true))",
    "not(lessThan(i, j))",
    "any(lessThan(a, b))",
    "all(lessThan(a, b))",
    "isnan(a)",
    "isinf(a * 1e38 * c)",
    "a.x < b.x, i.y > j.y, u.x <= v.x, i.x >= 7",
    "a == a, a != b, i == j, !(u == v)",
    "i.x > 0 && i.y > 0, i.x > 0 || i.y > 0, i.x > 0 ^^ i.y > 0, i.x > 0 ^^ j.x > 0",
    "i.y < 0 ? a : b",
    "floatBitsToInt(a) >> 16",
    "floatBitsToUint(a) >> 16",
    "intBitsToFloat(i * i + 0x40490000)",
    "uintBitsToFloat(v << 20 | 0x40000000u)",
    "uvec2(packSnorm2x16(-c.xy)) >> uvec2(0, 16) & 0xFFFFu, unpackSnorm2x16(u.x)",
    "uvec2(packUnorm2x16(c.zw)) >> uvec2(0, 16) & 0xFFFFu, unpackUnorm2x16(u.x)",
    "uvec2(packHalf2x16(a.xy)) >> uvec2(0, 16) & 0xFFFFu, unpackHalf2x16(u.x)"};

static const char *const aggregate_expressions[] = {
    "vec4[](a, b, c)[1]", "S(i.x, vec4[2](a, b)).list[1]",
    "S[](S(1, vec4[](a, b)), S(2, vec4[](b, c)))[1].list[1]",
    "vec4[](a, b) == vec4[](a, b), vec4[](a, b) == vec4[](a, c), float[](0.0) == float[](a.x * "
    "-0.0), 0",
    "S(i.x, vec4[](a, b)) == S(i.x, vec4[](a, b)), S(i.x, vec4[](a, b)) != S(i.y, vec4[](a, b)), "
    "0, 0"};

#define A 1.5, -2.5, 0.25, 3.75
#define B -0.75, 2.0, 1.25, -4.0
#define C 0.25, 0.75, 0.125, 0.875
#define I 7, -9, 0, 100
#define J 2, 4, -5, -7
#define U 4000000000, 9, 0, 100
#define V 3, 20, 1, 7
#define QUOTE(...) #__VA_ARGS__
#define TEXT(values) QUOTE(values)

static const char constants[] =
    "const vec4 a = vec4(" TEXT(A) "), b = vec4(" TEXT(B) "), c = vec4(" TEXT(
        C) ");\n"
           "const ivec4 i = ivec4(" TEXT(I) "), j = ivec4(" TEXT(
               J) ");\n"
                  "const uvec4 u = uvec4(" TEXT(U) "), v = uvec4(" TEXT(V) ");\n";
static const char uniforms[] = "uniform vec4 a, b, c; uniform ivec4 i, j; uniform uvec4 u, v;\n";

static const char *listing_kernel(bool is_constant, const char *const *expressions, size_t count)
{
    const char *list = "";
    for (size_t i = 0; i < count; i++)
        list = test_format("%s%s\nvec4(%s)", list, i ? "," : "", expressions[i]);
    return test_format("%sstruct S { int number; vec4 list[2]; };\n"
                       "float process(int idx[1]) {\n"
                       "%s vec4 results[] = vec4[](%s);\n"
                       "return results[idx[0] / 4][idx[0] %% 4]; }",
                       is_constant ? constants : uniforms, is_constant ? "const" : "", list);
}

static const float *run_listing(Case *test, const char *source)
{
    fk_error error = {0};
    Data outputs[MAX_CASE_ITEMS] = {0};
    test->source = source;
    run_case(test, test_device(FK_TARGET_ES300), outputs, &error);
    ASSERT_OK(&error);
    return outputs[0].floats;
}

static void compare_with_driver(const char *const *expressions, size_t count, double tolerance)
{
    Case folded = {.shape = FK_SHAPE(4 * (int)count), .layout = FK_LAYOUT_UNPACKED};
    Case running = {.shape = folded.shape,
                    .layout = folded.layout,
                    .settings = {{"a", NUMBERS(A)},
                                 {"b", NUMBERS(B)},
                                 {"c", NUMBERS(C)},
                                 {"i", NUMBERS(I)},
                                 {"j", NUMBERS(J)},
                                 {"u", NUMBERS(U)},
                                 {"v", NUMBERS(V)}}};
    const float *ours = run_listing(&folded, listing_kernel(true, expressions, count));
    const float *theirs = run_listing(&running, listing_kernel(false, expressions, count));
    for (size_t i = 0; i < 4 * count; i++) {
        if (!(fabs((double)ours[i] - theirs[i]) <= tolerance * (1 + fabs((double)theirs[i]))))
            fail_msg("component %zu of %s is %.9g, but the driver gives %.9g", i % 4,
                     expressions[i / 4], ours[i], theirs[i]);
    }
}

/* GLSL promises no accuracy for the inverse trigonometric functions; Mesa's are good to 3e-4. */
TEST(floats_agree_with_the_driver)
{
    compare_with_driver(float_expressions, COUNT_OF(float_expressions), 1e-3);
}

TEST(matrices_agree_with_the_driver)
{
    compare_with_driver(matrix_expressions, COUNT_OF(matrix_expressions), 1e-5);
}

TEST(integers_agree_with_the_driver)
{
    compare_with_driver(integer_expressions, COUNT_OF(integer_expressions), 1e-7);
}

TEST(arrays_and_structs_agree_with_the_driver)
{
    compare_with_driver(aggregate_expressions, COUNT_OF(aggregate_expressions), 0);
}

TEST(defines_what_glsl_leaves_open)
{
    EXPECT(.source =
               "const int LOW = -2147483647 - 1;\n"
               "const float NAN = 0.0 / 0.0;\n"
               "const int results[] = int[](2147483647 + 1, -LOW, abs(LOW), LOW / -1, LOW % -1,\n"
               "    -7 % 2, 7 % -2, 7 / 0, 7 % 0, 1 << 33, int(1e20), int(-1e20), int(NAN),\n"
               "    int(uint(-1.0)), int(uint(1e20)), int(NAN == NAN), int(vec2(NAN) != "
               "vec2(NAN)),\n"
               "    int(round(2.5)), int(round(0.49999997)), int(pow(-2.0, 3.0)),\n"
               "    int(16777216.0 + 1.0 - 16777216.0));\n"
               "int process(int idx[1]) { return results[idx[0]]; }",
           .shape = FK_SHAPE(21), .safe = true, .targets = ON_ES300,
           .outputs = {{INTS(INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN, 0, -1, 1, 7, 0, 2,
                             INT32_MAX, INT32_MIN, 0, 0, -1, 0, 1, 2, 0, -8, 0)}});
}

/* The last would be 2^-24 if its multiplication and addition were fused. */
TEST(no_result_depends_on_the_host)
{
    static const struct {
        const char *expression;
        int32_t bits;
    } cases[] = {{"0.0 / 0.0", 0x7FC00000},
                 {"sqrt(-1.0)", 0x7FC00000},
                 {"log(-1.0)", 0x7FC00000},
                 {"intBitsToFloat(0x7FC00123)", 0x7FC00123},
                 {"min(0.0, -0.0)", 0},
                 {"max(-0.0, 0.0)", INT32_MIN},
                 {"dot(vec2(-1.00048828125, 1.000244140625), vec2(1.0, 1.000244140625))", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *source = test_format("const bool SAME = floatBitsToUint(%s) == %uu;\n"
                                         "float process() { return SAME ? 12345.0 : 0.0; }",
                                         cases[i].expression, (unsigned)cases[i].bits);
        ASSERT_CONTAINS(GENERATE(FK_TARGET_ES300, .source = source, .shape = FK_SHAPE(1)), "12345");
    }
}

TEST(sizes_are_constants)
{
    EXPECT(.source = "const int N = dim_A(0) * 10 + dim_A(-1);\n"
                     "float process() { float list[N]; return float(list.length()); }",
           .inputs = {{.shape = FK_SHAPE(1, 5, 2)}}, .shape = FK_SHAPE(1), .targets = ON_ES300,
           .outputs = {{FLOATS(12)}});
}

SUITE(cmocka_unit_test(floats_agree_with_the_driver),
      cmocka_unit_test(matrices_agree_with_the_driver),
      cmocka_unit_test(integers_agree_with_the_driver),
      cmocka_unit_test(arrays_and_structs_agree_with_the_driver),
      cmocka_unit_test(defines_what_glsl_leaves_open),
      cmocka_unit_test(no_result_depends_on_the_host), cmocka_unit_test(sizes_are_constants))

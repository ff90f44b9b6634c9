/* Operators and built-in functions that a target lacks, or that drivers disagree on. */
#include <stdlib.h>

#include "base/half.h"
#include "lowered.h"

static int remainders_in_c(int n)
{
    int a = n / 4 - 7, b = (int[]){3, -3, 2, -5}[n % 4];
    return a % b + 10 * (a % 4) + 100 * (-9 % b) + 1000 * ((a + 1) % b) + 10000 * (a % -2) +
           100000 * ((a + 1) % b % 2);
}

TEST(remainder_truncates)
{
    EXPECT_FUNCTION("int f(int n) {\n"
                    "  int a = n / 4 - 7, b = ivec4(3, -3, 2, -5)[n % 4];\n"
                    "  ivec2 both = ivec2(a, -9) % ivec2(4, b);\n"
                    "  ivec3 v = ivec3(a + 1, 0, a);\n"
                    "  v.xy %= b;\n"
                    "  int last = v.z %= -2;\n"
                    "  return a % b + 10 * both.x + 100 * both.y + 1000 * v.x + 10000 * last\n"
                    "    + 100000 * (v.x % ivec4(2)).w;\n"
                    "}",
                    remainders_in_c, 0, 59);
}

TEST(division_by_constant_zero_compiles)
{
    EXPECT_LOWERED(
            .source =
                "int process() {\n"
                "  int r = 0;\n"
                "  @unroll for (int d = 0; d < 3; d++)\n"
                "    if (d == A()) r = 7 / d + 10 * (7 % d) + 100 * (ivec2(A()) / ivec2(1, d)).y;\n"
                "  return r;\n"
                "}",
            .inputs = {{INTS(1, 2)}}, .outputs = {{INTS(107, 113)}});
}

static int clamp_in_c(int x, int low, int high)
{
    return x < low ? low : x > high ? high : x;
}

static int integer_functions_in_c(int n)
{
    int sign = (n > 0) - (n < 0), least = n < 1 ? n : 1, most = n > -1 ? n : -1;
    int digits = abs(n) + 10 * sign + 100 * least + 1000 * most + 10000 * clamp_in_c(n, -2, 3);
    return 4 * digits + 1000000 * (most + 1);
}

TEST(the_least_int_over_minus_one_wraps)
{
    EXPECT(.source = "void process(out int q, out int r) { q = A() / B(); r = A(); r %= B(); }",
           .inputs = {{INTS(INT32_MIN, 7)}, {INTS(-1, -2)}},
           .outputs = {{INTS(INT32_MIN, -3)}, {INTS(0, 1)}}, .targets = NOT_ON_ES100);
}

TEST(integer_functions)
{
    EXPECT_FUNCTION(
        "#define DIGITS(x, T) (abs(x) + 10 * sign(x) + 100 * min(x, 1) + 1000 * max(T(-1), x) \\\n"
        "  + 10000 * clamp(x, -2, 3))\n"
        "int f(int n) {\n"
        "  const int big = 16777217;\n"
        "  return DIGITS(n, int) + DIGITS(ivec2(0, n), ivec2).y + DIGITS(ivec3(0, 0, n), ivec3).z\n"
        "    + DIGITS(ivec4(0, 0, 0, n), ivec4).w + 1000000 * (max(big + n, big - 1) - big + 1);\n"
        "}",
        integer_functions_in_c, -4, 4);
}

/* Applies `call` to x as a float and as the last component of each vector, and compares all four
 * with the C library in double precision. */
static void expect_componentwise(const char *call, double (*on_cpu)(double), Data x, Case test,
                                 Caller caller)
{
    float *results = test_memory(4 * x.count * sizeof *results);
    for (size_t i = 0; i < 4 * x.count; i++)
        results[i] = (float)on_cpu(x.floats[i / 4]);
    test.source =
        test_format("#define F(T, x) T(%s)\n"
                    "@shape(dim_A(0), 4)\n"
                    "float process(int idx[2]) {\n"
                    "  float a = A(idx[0]);\n"
                    "  return vec4(F(float, a), F(vec2, vec2(1, a)).y,\n"
                    "    F(vec3, vec3(1, 1, a)).z, F(vec4, vec4(1, 1, 1, a)).w)[idx[1]];\n"
                    "}",
                    call);
    test.layout = FK_LAYOUT_UNPACKED;
    test.inputs[0] = x;
    test.outputs[0] = (Data){.floats = results, .count = 4 * x.count};
    expect_lowered(test, caller);
}

#define EXPECT_COMPONENTWISE(call, on_cpu, x, ...) \
    expect_componentwise(call, on_cpu, x, (Case){__VA_ARGS__}, HERE)

TEST(rounding)
{
    Data x = {FLOATS(0, 0.5F, 1.5F, 2.5F, -0.5F, -1.5F, -2.5F, 0.49999997F, -0.49999997F,
                     0.50000006F, 2.7F, -2.7F, 8388607.5F, 8388609, -8388609, 3e38F, INFINITY,
                     -INFINITY, NAN)};
    EXPECT_COMPONENTWISE("round(x)", nearbyint, x, .absolute = 0);
    EXPECT_COMPONENTWISE("roundEven(x)", nearbyint, x, .targets = ON_ES100, .signed_zeros = true);
    EXPECT_COMPONENTWISE("trunc(x)", trunc, x, .absolute = 0);
}

TEST(modf_writes_through_any_place)
{
    EXPECT_LOWERED(.source = "float process() {\n"
                             "  vec3 whole = vec3(0), both;\n"
                             "  float part = modf(A(), whole[int(A() < 0.0)]);\n"
                             "  part += modf(vec2(0, A()), both.zx).y;\n"
                             "  return part + 10.0 * whole.x + 100.0 * whole.y + 1000.0 * both.x;\n"
                             "}",
                   .inputs = {{FLOATS(2.25F, -3.5F)}}, .outputs = {{FLOATS(2020.5F, -3301)}});
}

static double is_nan(double x)
{
    return isnan(x) != 0;
}

static double is_infinite(double x)
{
    return isinf(x) != 0;
}

static double nan_to_seven(double x)
{
    return isnan(x) ? 7 : x;
}

TEST(classifying_and_selecting)
{
    Data x = {FLOATS(0, -1, 3.4028235e38F, -3.4028235e38F, INFINITY, -INFINITY, NAN)};
    EXPECT_COMPONENTWISE("isnan(x)", is_nan, x, .absolute = 0);
    EXPECT_COMPONENTWISE("isinf(x)", is_infinite, x, .absolute = 0);
    EXPECT_COMPONENTWISE("mix(x, T(7), isnan(x))", nan_to_seven, x, .absolute = 0);
}

/* Numbers from `first` to `last` in equal ratios, added to `origin`; with their negatives too if
 * the origin is 0. */
static Data sweep(double origin, double first, double last)
{
    enum { COUNT = 400 };
    float *values = test_memory(COUNT * sizeof *values);
    for (int i = 0; i < COUNT; i++) {
        double size = first * pow(last / first, i / (COUNT - 1.0));
        values[i] = (float)(origin == 0 && i % 2 ? -size : origin + size);
    }
    return (Data){.floats = values, .count = COUNT};
}

TEST(hyperbolic_functions_are_accurate_from_tiny_to_huge)
{
#define EXPECT_ACCURATE(f, x) \
    EXPECT_COMPONENTWISE(#f "(x)", f, x, .relative = 1e-5, .signed_zeros = true)
    EXPECT_ACCURATE(sinh, sweep(0, 1e-8, 89));
    EXPECT_ACCURATE(cosh, sweep(0, 1e-8, 89));
    EXPECT_ACCURATE(tanh, sweep(0, 1e-8, 1e4));
    EXPECT_ACCURATE(asinh, sweep(0, 1e-8, 3e38));
    EXPECT_ACCURATE(acosh, sweep(1, 1e-8, 3e38));
    EXPECT_ACCURATE(atanh, sweep(0, 1e-8, 0.9999999));

    Data ends = {FLOATS(0, -0.0F, 89, -89, 100, -100, 1e20F, INFINITY, -INFINITY, NAN)};
    EXPECT_ACCURATE(sinh, ends);
    EXPECT_ACCURATE(cosh, ends);
    EXPECT_ACCURATE(tanh, ends);
    EXPECT_ACCURATE(asinh, ends);
    EXPECT_ACCURATE(acosh, ((Data){FLOATS(1, 0.5F, -3, -INFINITY, INFINITY, NAN)}));
    EXPECT_ACCURATE(atanh, ((Data){FLOATS(0, -0.0F, 1, -1, 1.5F, -INFINITY, NAN)}));
}

/* By Gauss-Jordan elimination. Returns the determinant. */
static double invert(int size, const float *matrix, double inverse[4][4])
{
    double m[4][4], determinant = 1;
    for (int c = 0; c < size; c++)
        for (int r = 0; r < size; r++) {
            m[c][r] = matrix[c * 4 + r];
            inverse[c][r] = c == r;
        }
    for (int pivot = 0; pivot < size; pivot++) {
        determinant *= m[pivot][pivot];
        for (int c = 0; c < size; c++) {
            double factor = (m[c][pivot] - (c == pivot)) / m[pivot][pivot];
            for (int r = 0; c != pivot && r < size; r++) {
                m[c][r] -= factor * m[pivot][r];
                inverse[c][r] -= factor * inverse[pivot][r];
            }
        }
    }
    for (int c = 0; c < size; c++)
        for (int r = 0; r < size; r++)
            inverse[c][r] /= m[c][c];
    return determinant;
}

TEST(square_matrices)
{
    static const float m[16] = {4, 1, -2, 3, 2, 7, 1, -1, -3, 2, 9, 5, 1, -4, 6, 8};
    for (int size = 2; size <= 4; size++) {
        double inverse[4][4], determinant = invert(size, m, inverse);
        float expected[4 * 16];
        size_t count = 0;
        for (int c = 0; c < size; c++)
            for (int r = 0; r < size; r++) {
                expected[count++] = m[r * 4 + c];
                expected[count++] = (float)inverse[c][r];
                expected[count++] = m[r] * m[4 + c];
                expected[count++] = (float)determinant;
            }
        EXPECT_LOWERED(.source = test_format(
                           "#define COLUMN(c) vec4(A(c, 0), A(c, 1), A(c, 2), A(c, 3))\n"
                           "float process(int idx[3]) {\n"
                           "  mat%d m = mat%d(mat4(COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3)));\n"
                           "  int c = idx[0], r = idx[1];\n"
                           "  return vec4(transpose(m)[c][r], inverse(m)[c][r], outerProduct(m[0], "
                           "m[1])[c][r],\n"
                           "              determinant(m))[idx[2]];\n"
                           "}",
                           size, size),
                       .shape = FK_SHAPE(size, size, 4), .layout = FK_LAYOUT_UNPACKED,
                       .inputs = {{.floats = m, .shape = FK_SHAPE(4, 4)}},
                       .outputs = {{.floats = expected, .count = count}}, .relative = 1e-5);
    }
}

/* As an image, A is 3 texels wide and 2 high, and holds 10 y + x. B is 1 by 2. */
TEST(texture_functions)
{
    EXPECT_LOWERED(
            .source =
                "float last(sampler2D s) { return texelFetch(s, textureSize(s, 0) - 1, 0).r; }\n"
                "float via(sampler2D s) { return last(s); }\n"
                "float process(int idx[3]) {\n"
                "  const ivec2 k = ivec2(1, -1);\n"
                "  vec2 p = vec2(0.5, 0.75), d = vec2(0.0);\n"
                "  int level = 0;\n"
                "  switch (idx[1]) {\n"
                "  case 0: return texelFetch(A, ivec2(1, 1), 0).r;\n"
                "  case 1: return texelFetchOffset(A, ivec2(1, 1), 0, k).r;\n"
                "  case 2: return via(A) + 100.0 * via(B);\n"
                "  case 3: return textureOffset(A, p, k).r + textureOffset(A, p, -k, 0.0).r;\n"
                "  case 4: return textureProjOffset(A, vec3(p, 1) * 2.0, k).r;\n"
                "  case 5: return textureLod(A, p, 0.0).r + textureLodOffset(A, p, 0.0, k).r;\n"
                "  case 6: return textureProjLod(A, vec4(p, 9, 1) * 4.0, 0.0).r;\n"
                "  case 7: return textureProjLodOffset(A, vec3(p, 1) * 4.0, 0.0, k).r;\n"
                "  case 8: return textureGrad(A, p, d, d).r + textureGradOffset(A, p, d, d, k).r;\n"
                "  case 9: return textureProjGrad(A, vec3(p, 1), d, d).r\n"
                "    + textureProjGradOffset(A, vec4(p, 0, 1), d, d, k).r + textureProj(A, vec3(p, "
                "1)).r;\n"
                "  }\n"
                "  float read = texelFetch(A, ivec2(2, 0), level++).r;\n"
                "  int width = textureSize(A, level++ - 1).x;\n"
                "  return read + float(10 * width + 100 * level);\n"
                "}",
            .shape = FK_SHAPE(1, 11, 1), .layout = FK_LAYOUT_IMAGE,
            .inputs = {{FLOATS(0, 1, 2, 10, 11, 12), .shape = FK_SHAPE(2, 3, 1)},
                       {FLOATS(5, 6), .shape = FK_SHAPE(2, 1, 1)}},
            .outputs = {{FLOATS(11, 2, 612, 12, 2, 13, 11, 2, 13, 24, 232)}});
}

TEST(every_level_is_the_first)
{
    EXPECT_LOWERED(
            .source =
                "float process() {\n"
                "  return texelFetch(A, ivec2(1, 0), 1).r + float(textureSize(A, int(A())).x);\n"
                "}",
            .layout = FK_LAYOUT_IMAGE, .inputs = {{FLOATS(1, 3), .shape = FK_SHAPE(1, 2, 1)}},
            .outputs = {{FLOATS(5, 5)}});
}

TEST(fragment_position_is_exact_in_a_wide_texture)
{
    enum { WIDTH = 4099 };
    static float expected[2 * WIDTH];
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < WIDTH; x++)
            expected[y * WIDTH + x] = (float)x + 0.5F + 10000 * ((float)y + 0.5F);
    EXPECT_LOWERED(.source =
                       "float process() { return gl_FragCoord.x + 10000.0 * gl_FragCoord.y; }",
                   .shape = FK_SHAPE(2, WIDTH, 1), .layout = FK_LAYOUT_IMAGE,
                   .outputs = {{.floats = expected, .count = COUNT_OF(expected)}});
}

TEST(every_half_is_unpacked_and_packed)
{
    enum { HALVES = 1 << 16 };
    static float values[HALVES], between[HALVES];
    static int32_t bits[HALVES];
    for (int i = 0; i < HALVES; i++) {
        values[i] = fk_half_to_float((uint16_t)i);
        /* Ties, and the numbers next to them on either side. */
        float tie = values[i] / 2 + fk_half_to_float((uint16_t)(i + 1)) / 2;
        between[i] = isnan(tie) ? 1e10F : nextafterf(tie, tie * (float)(i % 3));
        bits[i] = fk_half_from_float(between[i]);
    }
    EXPECT(.source = "void process(int idx[1], out float value, out int bits) {\n"
                     "  uint n = uint(idx[0]);\n"
                     "  value = n % 2u == 0u ? unpackHalf2x16(n + 0x12340000u).x\n"
                     "                       : unpackHalf2x16((n << 16) + 0x1234u).y;\n"
                     "  bits = int(packHalf2x16(vec2(1.0, A())) - 0x3c00u >> 16);\n"
                     "}",
           .targets = ON_GL330, .signed_zeros = true,
           .inputs = {{.floats = between, .count = HALVES}},
           .outputs = {{.floats = values, .count = HALVES}, {.ints = bits, .count = HALVES}});
}

TEST(normalised_numbers_are_packed_and_unpacked)
{
    EXPECT(.source = "void process(out int unorm, out int snorm, out float u, out float s) {\n"
                     "  unorm = int(packUnorm2x16(vec2(A(), 0.25)));\n"
                     "  snorm = int(packSnorm2x16(vec2(A(), -0.25)));\n"
                     "  u = dot(unpackUnorm2x16(uint(B())), vec2(1, 10));\n"
                     "  s = dot(unpackSnorm2x16(uint(B())), vec2(1, 10));\n"
                     "}",
           .targets = NOT_ON_ES100, .relative = 1e-6,
           .inputs = {{FLOATS(-2, 0.75F, 2)}, {INTS(0x8000, 0x7fff0000, -1)}},
           .outputs = {{INTS(0x40000000, 0x4000bfff, 0x4000ffff)},
                       {INTS(-0x20000000 + 0x8001, -0x20000000 + 0x5fff, -0x20000000 + 0x7fff)},
                       {FLOATS(32768 / 65535.0F, 327670 / 65535.0F, 11)},
                       {FLOATS(-1, 10, -11 / 32767.0F)}});
}

TEST(routines_are_written_only_where_they_are_needed)
{
    const Case test = {.source = "float process() { return trunc(A()) + abs(A()) + float(7 % 4); }",
                       .inputs = {{FLOATS(1)}}};
    const char *es100 = generate_case(&test, FK_TARGET_ES100, HERE);
    ASSERT_CONTAINS(es100, "float fk_trunc(float");
    ASSERT_LACKS(es100, "vec2 fk_trunc");
    ASSERT_LACKS(es100, "fk_abs");
    ASSERT_LACKS(es100, "fk_roundEven");
    ASSERT_LACKS(generate_case(&test, FK_TARGET_ES300, HERE), "fk_trunc");

    const Case packs = {.source = "int process() { return int(packHalf2x16(vec2(A()))); }",
                        .inputs = {{FLOATS(1)}}};
    ASSERT_LACKS(generate_case(&packs, FK_TARGET_ES300, HERE), "fk_pack");
    ASSERT_LACKS(generate_case(&packs, FK_TARGET_GL330, HERE), "unpack");
    expect_valid(&(Case){.source = packs.source, .inputs = {packs.inputs[0]}, .targets = ON_GL330},
                 HERE);

    ASSERT_LACKS(GENERATE(FK_TARGET_ES300, .source = "int process() { return max(A(), 0) % 3; }",
                          .inputs = {{INTS(1)}}),
                 "fk_remainder");
}

SUITE(cmocka_unit_test(remainder_truncates), cmocka_unit_test(division_by_constant_zero_compiles),
      cmocka_unit_test(the_least_int_over_minus_one_wraps), cmocka_unit_test(integer_functions),
      cmocka_unit_test(rounding), cmocka_unit_test(modf_writes_through_any_place),
      cmocka_unit_test(classifying_and_selecting),
      cmocka_unit_test(hyperbolic_functions_are_accurate_from_tiny_to_huge),
      cmocka_unit_test(square_matrices), cmocka_unit_test(texture_functions),
      cmocka_unit_test(every_level_is_the_first),
      cmocka_unit_test(fragment_position_is_exact_in_a_wide_texture),
      cmocka_unit_test(every_half_is_unpacked_and_packed),
      cmocka_unit_test(normalised_numbers_are_packed_and_unpacked),
      cmocka_unit_test(routines_are_written_only_where_they_are_needed))

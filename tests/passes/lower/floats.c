/* Float arithmetic and float loop counters give what C gives, bit for bit. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "lowered.h"

/* Each is paired with each. */
static const float values[] = {0, 0.3F, 1.7F, -2.5F, 3, 4097, 1e8F, -1e8F, INFINITY, NAN};
enum { VALUES = COUNT_OF(values), PAIRS = VALUES * VALUES };

/* For a kernel that reads A and B. */
static Case on_pairs(const char *source, float (*on_cpu)(float a, float b))
{
    static const int column[] = {VALUES, 1};
    float *results = test_memory(PAIRS * sizeof *results);
    for (int i = 0; i < PAIRS; i++)
        results[i] = on_cpu(values[i / VALUES], values[i % VALUES]);
    return (Case){
        .source = source,
        .inputs = {{.floats = values, .shape = {column, 2}}, {.floats = values, .count = VALUES}},
        .outputs = {{.floats = results, .count = PAIRS}}};
}

/* `source` defines `float f(float a, float b)`. It is run both ways in which a driver is held to
 * its arithmetic. */
static void expect_as_in_c(const char *source, float (*on_cpu)(float a, float b), Caller caller)
{
    Case test =
        on_pairs(test_format("%s\nfloat process() { return f(A(), B()); }", source), on_cpu);
    expect_lowered(test, caller);
    test.limits.rearranges_floats = true;
    test.targets = ON_ES100 | ON_ES300;
    test.layout = FK_LAYOUT_UNPACKED;
    expect_run(&test, caller);
}

#define TEST_AS_IN_C(name, ...)                                                            \
    static float name##_in_c(float a, float b)                                             \
    {                                                                                      \
        (void)a, (void)b;                                                                  \
        __VA_ARGS__                                                                        \
    }                                                                                      \
    TEST(name)                                                                             \
    {                                                                                      \
        expect_as_in_c("float f(float a, float b) {" #__VA_ARGS__ "}", name##_in_c, HERE); \
    }

/* NOLINTBEGIN(misc-redundant-expression, clang-analyzer-security.FloatLoopCounter) */
/* clang-format off */
TEST_AS_IN_C(compensated_sum,
    float sum = a, lost = 0.0F;
    for (int i = 0; i < 1000; i++) {
        float term = b - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    return sum;
)

TEST_AS_IN_C(rounding_by_a_magic_number, return (a + 12582912.0F) - 12582912.0F;)

TEST_AS_IN_C(error_of_a_sum,
    float sum = a + b, part = sum - a;
    return (a - (sum - part)) + (b - part);
)

TEST_AS_IN_C(error_of_a_product,
    float p = a * b, sa = 4097.0F * a, sb = 4097.0F * b;
    float ah = sa - (sa - a), bh = sb - (sb - b), al = a - ah, bl = b - bh;
    return ((ah * bh - p) + ah * bl + al * bh) + al * bl;
)

TEST_AS_IN_C(sums_go_from_left_to_right, return a + b + 1.0F - a + b * 0.5F + 2.0F;)

TEST_AS_IN_C(products_are_neither_factored_nor_merged, return a * b + a * 0.1F * 3.0F - b * a;)

TEST_AS_IN_C(quotients_by_constants_are_not_products, return a * 41.0F / 41.0F + b / 3.0F;)

TEST_AS_IN_C(differences_and_zero_products_keep_nan, return (a - a) + b * 0.0F;)

TEST_AS_IN_C(zeros_that_the_driver_could_find_keep_nan,
    float p = 0.0F;
    for (int i = 0; i < 3; i++) {
        float weight = i == 1 ? 0.0F : 2.0F;
        p = p * a + weight * b;
    }
    return p;
)

TEST_AS_IN_C(a_literal_zero_divides, return a / 0.0F + b / -0.0F;)

TEST_AS_IN_C(zeros_that_the_driver_could_find_divide,
    float two = 2.0F, none = two - 2.0F, sum = 0.0F;
    for (float k = 0.0F; k < 3.0F; k++) sum += a / k;
    return b > 0.0F ? sum : a / none;
)

TEST_AS_IN_C(arithmetic_that_only_decides_branches,
    float found = (a + b) - a == b ? 1.0F : 0.0F;
    if (a != a) found += 2.0F;
    if (b - b != 0.0F) found += 4.0F;
    if (!(a > b)) found += 8.0F;
    if (a > 0.0F && (b + 12582912.0F) - 12582912.0F != b) found += 16.0F;
    return found;
)

TEST_AS_IN_C(arithmetic_that_only_ends_a_loop,
    float epsilon = 1.0F;
    int halvings = 0;
    while (halvings < 40 && a + epsilon > a) {
        epsilon *= 0.5F;
        halvings++;
    }
    float found = 0.0F;
    for (int i = 0; i < halvings; i++) found++;
    return found;
)

TEST_AS_IN_C(arithmetic_in_arrays_and_structs,
    struct Sum { float high; float low; } s;
    float parts[2];
    s.high = a + b;
    parts[0] = s.high - a;
    parts[1] = b;
    parts[1] -= parts[0];
    s.low = parts[1];
    return s.low;
)

TEST_AS_IN_C(counters_that_rise,
    float trips = 0.0F;
    for (float t = 0.0F; t <= 1.0F; t += 0.1F) trips += 1.0F;
    for (float t = 0.0F; t < 0.7F; t += 0.1F) trips += 32.0F;
    for (float t = 0.0F; 0.06F > t; t = t + 0.01F) trips += 1024.0F;
    for (float t = 0.0F; t < 4.0F; t++) trips += 32768.0F;
    return trips;
)

TEST_AS_IN_C(counters_that_fall_or_multiply,
    float trips = 0.0F;
    for (float t = 1.0F; t >= 0.0F; t -= 0.1F) trips += 1.0F;
    for (float t = 1.0F; t > 0.0F; t -= 0.2F) trips += 32.0F;
    for (float t = 0.001F; t <= 1.0F; t *= 10.0F) trips += 1024.0F;
    for (float t = 1.0F; t > 0.001F; t *= 0.1F) trips += 32768.0F;
    return trips;
)

TEST_AS_IN_C(counters_that_are_nested_or_long,
    float sum = 0.0F;
    for (float t = 0.0F; t <= 0.5F; t += 0.1F)
        for (float s = t; s <= 0.8F; s += 0.1F) sum += s;
    for (float t = 0.0F; t < 1.0F; t += 0.01F) sum += 100.0F;
    return sum;
)

TEST_AS_IN_C(counters_outside_the_header,
    float t = 0.0F, u = 0.0F, v = 0.0F;
    while (t <= 1.0F) t += 0.1F;
    do u += 0.1F; while (u <= 0.8F);
    for (;;) { if (v > 0.9F) break; v += 0.1F; }
    return t + 4.0F * u + 16.0F * v;
)
/* clang-format on */

static float tenths_in_c(float a, float b)
{
    for (float t = 0; t <= 1; t += 0.1F)
        a += b * t;
    return a;
}

TEST(counters_that_are_unrolled_shared_or_arguments)
{
    static const char *const sources[] = {
        "float process() { float a = A();\n"
        "  @unroll for (float t = 0.0; t <= 1.0; t += 0.1) a += B() * t; return a; }",
        "float process(int idx[2]) { float a = A();\n"
        "  for (float t = 0.0; t <= 1.0; t += 0.1) a += B(idx[1]) * t; return a; }",
        "float f(float a, float from, float by) {\n"
        "  for (float t = from; t <= 1.0; t += by) a += B() * t; return a; }\n"
        "float process() { return f(A(), 0.0, 0.1); }"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        expect_lowered(on_pairs(sources[i], tenths_in_c), HERE);
}
/* NOLINTEND(misc-redundant-expression, clang-analyzer-security.FloatLoopCounter) */

TEST(counters_behind_copies_vectors_and_calls)
{
    static const char *const tenths[] = {
        "float t; for (int i = 0; i < 20; i++) { bool done = t > 1.0; if (done) break; t += 0.1; "
        "c++; }",
        "vec3 p; for (int i = 0; i < 20; i++) { if (p.z > 1.0) break; p.z += 0.1; c++; }",
        "float t; for (int i = 0; i < 20; i++) { float u = t; if (u > 1.0) break; t = u + 0.1; "
        "c++; }",
        "float t[1]; for (int i = 0; i < 20 && t[0] <= 1.0; i++) { t[0] += 0.1; c++; }",
        "float t; for (int i = 0; i < 20 && is_near(t); i++) { t += 0.1; c++; }",
    };
    static const char *const falling[] = {
        "ivec2 p = ivec2(11); for (int i = 0; i < 20 && p.x > min(n, 4); i++) { p.x--; c++; }",
        "for (int i = 11; i > -9 && is_above(i); i--) c++;",
        "for (int i = 11; i > -9; i--) { bool done = i <= min(n, 4); if (done) break; c++; }",
    };
    for (size_t i = 0; i < COUNT_OF(tenths) + COUNT_OF(falling); i++)
        EXPECT(.source =
                   test_format("int n;\n"
                               "bool is_near(float t) { return t <= 1.0; }\n"
                               "bool is_above(int i) { return i > min(n, 4); }\n"
                               "float process() { n = int(A()); float c; %s return c; }",
                               i < COUNT_OF(tenths) ? tenths[i] : falling[i - COUNT_OF(tenths)]),
               .inputs = {{FLOATS(1)}}, .outputs = {{FLOATS(10)}});
}

TEST(arithmetic_is_kept_in_matrices)
{
    EXPECT(.source = "float process() { return ((mat2(A()) + 12582912.0) - 12582912.0)[0][0]; }",
           .inputs = {{FLOATS(0.3F, 1.7F)}}, .outputs = {{FLOATS(0, 2)}});
    EXPECT(.source = "float process() { mat3 m = mat3(A()); m += 1e8; m -= 1e8; return m[2][2]; }",
           .inputs = {{FLOATS(3, 7)}}, .outputs = {{FLOATS(0, 8)}});
    EXPECT(.source =
               "float process() { mat2 m = mat2(A()); return (m - m)[1][1] + (m / 0.0)[0][0]; }",
           .inputs = {{FLOATS(INFINITY, -1)}}, .outputs = {{FLOATS(NAN, -INFINITY)}});
}

TEST(counter_that_falls_to_a_computed_limit)
{
    EXPECT(.source = "int process() { int trips = 0;\n"
                     "  for (float t = 6.0; t > min(A(), 4.0); t--) trips++; return trips; }",
           .inputs = {{FLOATS(0, 2.5F, 4, 9)}}, .targets = NOT_ON_ES100,
           .outputs = {{INTS(6, 4, 2, 2)}});
}

TEST(arithmetic_is_kept_through_calls_and_vectors)
{
    static const char *const sources[] = {
        "float same(float x) { return x; }\n"
        "float process() { float s = same(A() + B()), p = same(s - A());\n"
        "  return (A() - (s - p)) + (B() - p); }",
        "float low; void add(inout float a, float b) { float s = a + b, p = s - a;\n"
        "  low = (a - (s - p)) + (b - p); a = s; }\n"
        "float process() { float a = A(); add(a, B()); return low; }",
        ("void process(out float low) { vec3 a = vec3(A()), s = a + B(), p = s - a;\n"
         "  low = ((a - (s - p)) + (B() - p)).z; }")};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        expect_lowered(on_pairs(sources[i], error_of_a_sum_in_c), HERE);
}

TEST(zeros_that_are_negative_passed_or_returned_keep_nan)
{
    static const char *const sources[] = {
        "float process() { return A() * -0.0; }",
        ("float scaled(float x, float k) { return x * k; }\n"
         "float process() { return scaled(A(), -0.0); }"),
        "float gain() { return 0.0; } float process() { return -(A() * gain()); }"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        EXPECT(.source = sources[i], .inputs = {{FLOATS(NAN, INFINITY, 3)}},
               .outputs = {{FLOATS(NAN, NAN, -0.0F)}}, .signed_zeros = true);
}

#define ROUNDED(x) "((" x " + 12582912.0) - 12582912.0)"

TEST(arithmetic_is_kept_for_every_kind_of_output)
{
    const Data input = {FLOATS(0.3F, 0.7F)};
    EXPECT_LOWERED(.source = "int process() { return int(10.0 * " ROUNDED("A()") "); }",
                   .inputs = {input}, .outputs = {{INTS(0, 10)}});
    EXPECT_LOWERED(.source = "void process(out float x, out int n) {\n"
                             "  x = " ROUNDED("A()") "; n = " ROUNDED("A()") " > A() ? 7 : 8; }",
                   .inputs = {input}, .outputs = {{FLOATS(0, 1)}, {INTS(8, 7)}});
    EXPECT_LOWERED(.source = "void main() { outputColor = " ROUNDED("texture(A, TexCoords)") "; }",
                   .inputs = {input}, .outputs = {{FLOATS(0, 1)}}, .targets = NOT_ON_ES100);
    for (fk_storage storage = FK_STORAGE_F32; storage <= FK_STORAGE_UNORM8; storage++) {
        if (last_target() == FK_TARGET_ES100 && storage <= FK_STORAGE_F16)
            continue;
        EXPECT(.source = "float process() { return " ROUNDED("A()") "; }", .inputs = {input},
               .storage = storage, .outputs = {{FLOATS(0, 1)}});
    }
}

/* What every compiler reads rightly, even through a double. */
static void assert_literals_are_in_range(const char *shader)
{
    for (char *end; *(shader += strcspn(shader, "0123456789")); shader = end) {
        double size = strtod(shader, &end);
        if (size > FLT_MAX || (size > 0 && size < 1e-37))
            fail_msg("a literal is %.17g", size);
    }
}

TEST(literals_at_the_ends_of_the_range_keep_their_values)
{
    Case test = {.source = "float process() {\n"
                           "  int n = A();\n"
                           "  return n == 0 ? 3.4028235e38 : n == 1 ? -3.4028235e38\n"
                           "    : n == 2 ? 1.17549435e-38 : n == 3 ? -9.876543e-38 : 1e-37;\n"
                           "}",
                 .inputs = {{INTS(0, 1, 2, 3, 4)}},
                 .outputs = {{FLOATS(FLT_MAX, -FLT_MAX, FLT_MIN, -9.876543e-38F, 1e-37F)}}};
    expect_lowered(test, HERE);
    FOR_EACH_TARGET (target) {
        fk_generate_desc desc = describe_case(&test, target);
        for (int minify = 0; minify < 2; minify++) {
            fk_error error = {0};
            desc.minify = minify;
            fk_shader *shader = fk_generate(&desc, &error);
            ASSERT_OK(&error);
            assert_literals_are_in_range(shader->fragment);
            fk_shader_destroy(shader);
        }
    }
}

TEST(an_invariant_output_is_valid_on_every_target)
{
    Case test = {.source = "void process(out float x, out float y) { x = A() - A(); y = 2.0 * x; }",
                 .inputs = {{.shape = FK_SHAPE(4)}},
                 .limits.outputs = 2};
    ASSERT_CONTAINS(generate_case(&test, FK_TARGET_ES100, HERE), "invariant gl_FragData;");
    /* glslang does not know the extension for several outputs. */
    test.limits.outputs = 1;
    expect_valid(&test, HERE);
    test.limits.rearranges_floats = true;
    expect_valid(&test, HERE);
}

TEST(the_probe_finds_which_way_a_known_driver_needs)
{
    FOR_EACH_TARGET (target) {
        fk_device_info info;
        fk_error error = {0};
        fk_device_get_info(test_device(target), &info, &error);
        ASSERT_OK(&error);
        bool is_swiftshader = strstr(info.renderer, "SwiftShader");
        if (!is_swiftshader && !strstr(info.version, "Mesa"))
            skip_test("the driver is neither Mesa nor SwiftShader");
        assert_int_equal(info.limits.rearranges_floats, is_swiftshader);
    }
}

TEST(unchecked_arithmetic_is_left_to_the_driver)
{
    FOR_EACH_TARGET (target) {
        const char *shader = GENERATE(target, .source = "float process() { return A() * 0.0; }",
                                      .inputs = {{.shape = FK_SHAPE(4)}}, .unchecked = true);
        ASSERT_LACKS(shader, "invariant");
        ASSERT_CONTAINS(shader, "return A_value * 0.0;");
    }
}

SUITE(cmocka_unit_test(compensated_sum), cmocka_unit_test(rounding_by_a_magic_number),
      cmocka_unit_test(error_of_a_sum), cmocka_unit_test(error_of_a_product),
      cmocka_unit_test(sums_go_from_left_to_right),
      cmocka_unit_test(products_are_neither_factored_nor_merged),
      cmocka_unit_test(quotients_by_constants_are_not_products),
      cmocka_unit_test(differences_and_zero_products_keep_nan),
      cmocka_unit_test(zeros_that_the_driver_could_find_keep_nan),
      cmocka_unit_test(a_literal_zero_divides),
      cmocka_unit_test(zeros_that_the_driver_could_find_divide),
      cmocka_unit_test(arithmetic_that_only_decides_branches),
      cmocka_unit_test(arithmetic_that_only_ends_a_loop),
      cmocka_unit_test(arithmetic_in_arrays_and_structs), cmocka_unit_test(counters_that_rise),
      cmocka_unit_test(counters_that_fall_or_multiply),
      cmocka_unit_test(counters_that_are_nested_or_long),
      cmocka_unit_test(counters_outside_the_header),
      cmocka_unit_test(counters_that_are_unrolled_shared_or_arguments),
      cmocka_unit_test(counters_behind_copies_vectors_and_calls),
      cmocka_unit_test(arithmetic_is_kept_in_matrices),
      cmocka_unit_test(counter_that_falls_to_a_computed_limit),
      cmocka_unit_test(arithmetic_is_kept_through_calls_and_vectors),
      cmocka_unit_test(zeros_that_are_negative_passed_or_returned_keep_nan),
      cmocka_unit_test(arithmetic_is_kept_for_every_kind_of_output),
      cmocka_unit_test(literals_at_the_ends_of_the_range_keep_their_values),
      cmocka_unit_test(an_invariant_output_is_valid_on_every_target),
      cmocka_unit_test(the_probe_finds_which_way_a_known_driver_needs),
      cmocka_unit_test(unchecked_arithmetic_is_left_to_the_driver))

/* What the generator can tell of a kernel's faults: none, or on what they depend. */
#include "generate/traits.h"
#include "support/support.h"

enum { PROVED = -1, BY_POSITION = 0 };

/* A is [30, 40] and so is the output; B is 256 floats; I is [30, 40] ints. */
static void expect_doubts(const char *body, int expected)
{
    Case test = {.source = test_format("uniform int n; uniform float t;\n"
                                       "int mirror(int i, int size) {\n"
                                       "  return i < 0 ? -i : i >= size ? 2 * size - 2 - i : i; }\n"
                                       "@shape(30, 40) float process(int idx[2]) {\n"
                                       "  int y = idx[0], x = idx[1]; float sum = 0.0;\n"
                                       "  %s\n"
                                       "  return sum; }",
                                       body),
                 .inputs = {{.shape = FK_SHAPE(30, 40)},
                            {.shape = FK_SHAPE(256)},
                            {.ints = test_memory(30 * 40 * sizeof(int32_t)),
                             .shape = FK_SHAPE(30, 40),
                             .name = "I"}},
                 .limits.loop_iterations = 65535};
    fk_error error = {0};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    fk_shader *shader = fk_generate(&desc, &error);
    ASSERT_OK(&error);
    Doubts doubts = fk_shader_traits(shader)->doubts;
    assert_int_equal(shader->may_fault, expected != PROVED);
    fk_shader_destroy(shader);
    int found = doubts.kinds ? (int)doubts.causes : PROVED;
    if (found != expected)
        fail_msg("%s\nhas doubts of %d, not %d", body, found, expected);
}

TEST(ordinary_kernels_are_proved)
{
    static const char *const bodies[] = {
        "for (int k = 0; k < dim_A(1); k++) sum += A(y, k) * A(k % 30, x);",
        ("for (int r = -2; r <= 2; r++) for (int c = -2; c <= 2; c++)"
         "  sum += A(clamp(y + r, 0, dim_A(0) - 1), min(max(x + c, 0), 39));"),
        "for (int r = -2; r <= 2; r++) sum += A_clamp(y + r, n) + A_wrap(I(), 0) + A_zero(-1, x);",
        "if (x + 1 < dim_A(1)) sum = A(y, x + 1) - A(idx);",
        "sum = idx[1] > 0 && idx[0] < 29 ? A(idx[0] + 1, idx[1] - 1) : 0.0;",
        "if (y == 0 || x == 39) return 0.0; sum = A(y - 1, x + 1);",
        "for (int k = x - 3; k <= x + 3; k++) { if (k < 0 || k >= 40) continue; sum += A(y, k); }",
        "ivec2 p = clamp(ivec2(y, x) + n, ivec2(0), ivec2(29, 39)); sum = A(p.x, p.y);",
        ("ivec2 p = ivec2(y, x) + I();"
         "if (all(greaterThanEqual(p, ivec2(0))) && all(lessThan(p, ivec2(30, 40))))"
         "  sum = A(p.x, p.y);"),
        "int at[2]; for (int k = 0; k < 2; k++) at[k] = idx[k] / 2; sum = A(at);",
        "sum = A(mirror(y - 3, 30), mirror(x + 3, 40));",
        "sum = B(I() & 255) + B(clamp(int(A() * 255.0), 0, 255));",
        "int at = I(); if (uint(at) < 256u) sum = B(at);",
        "float u = A(); if (u >= 0.0 && u < 1.0) sum = B(int(u * 256.0));",
        "sum = A(int(float(y) * 0.5), int((float(x) + 0.5) / 3.0));",
        "int d = I(); sum = d != 0 ? float(n / d) : float(x % (y + 1));",
        "for (int k = 39; k >= 0; k -= 3) sum += A(y, k);",
        "int k = 0; do { sum += B(k + 1); k += 2; } while (k != 8);",
        ("int low = 0, high = 255; for (int k = 0; k < 8 && low < high; k++) {"
         "  int middle = (low + high) / 2;"
         "  if (B(middle) < A()) low = middle + 1; else high = middle; }"),
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        expect_doubts(bodies[i], PROVED);
}

TEST(what_is_left_has_its_causes)
{
    expect_doubts("for (int k = 0; k <= x; k++) sum += A(y, x - k);", BY_POSITION);
    expect_doubts("sum = A(y, x / 2 + n);", FROM_PARAMETERS);
    expect_doubts("sum = A(int(t), x);", FROM_PARAMETERS);
    expect_doubts("for (int k = 0; k < n; k++) sum += A();", FROM_PARAMETERS);
    expect_doubts("sum = B(I());", FROM_DATA);
    expect_doubts("if (A() > 0.0) sum = A(y + 1, x);", FROM_DATA);
    expect_doubts("if (A() > 0.0) return 0.0; sum = A(y + 1, x);", FROM_DATA);
    expect_doubts("while (sum < A()) sum++;", FROM_DATA);
    expect_doubts("int k = 0; switch (I()) { case 1: k = 256; } sum = B(k);", FROM_DATA);
    expect_doubts("sum = B(I() + n);", FROM_DATA | FROM_PARAMETERS);
}

TEST(nothing_is_taken_on_trust)
{
    static const char *const bodies[] = {
        "sum = B(abs(I()) % 256);",                                /* abs(INT_MIN) is negative */
        "int at = I(); if (at >= 0 && at + 1 < 256) sum = B(at);", /* at + 1 wraps round */
        "sum = B(min(max(I(), 0) + 1, 255));",
        "sum = B(I() % 256);",
        "sum = B(int(clamp(A(), 0.0, 255.0)));", /* NaN may get through */
        "float u = A(); if (!(u < 0.0 || u > 255.0)) sum = B(int(u));",
        "sum = B(int(fract(A()) * 256.0));",
        "ivec2 p = ivec2(I(), 0); if (any(lessThan(p, ivec2(256))) && p.x >= 0) sum = B(p.x);",
        "int at[2] = int[](0, 300); at[I() & 1] = 0; sum = B(at[1]);",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        expect_doubts(bodies[i], FROM_DATA);
}

TEST(the_real_shader_has_no_guards)
{
    static const char *const values[] = {"A(idx[0], int(A()))", "A(idx[0], idx[1] / int(A()))"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Case test = {.source = test_format("float process(int idx[2]) { float sum = %s;\n"
                                           "  for (int k = 0; k < 8; k++) sum += A(idx[0], k);\n"
                                           "  return sum; }",
                                           values[i]),
                     .inputs = {{.shape = FK_SHAPE(8, 8)}}};
        const char *shader = generate_case(&test, FK_TARGET_ES300, HERE);
        ASSERT_LACKS(shader, "fault");
        ASSERT_LACKS(shader, "clamp");
        ASSERT_LACKS(shader, " process("); /* Its lanes still run in step. */
    }
}

SUITE(cmocka_unit_test(ordinary_kernels_are_proved), cmocka_unit_test(what_is_left_has_its_causes),
      cmocka_unit_test(nothing_is_taken_on_trust), cmocka_unit_test(the_real_shader_has_no_guards))

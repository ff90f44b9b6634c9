/* For SwiftShader, ?: computes both of its operands, unless that could be seen. */
#include "support/support.h"

#define AS_SWIFTSHADER .limits.renderer = "SwiftShader"

/* As branches, these would take that driver a day to compile. */
TEST(a_loop_may_hold_many_choices)
{
    enum { STEPS = 40, TRIPS = 2 };
    int32_t starts[] = {7, 27, 97}, ends[COUNT_OF(starts)];
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        ends[i] = starts[i];
        for (int step = 0; step < STEPS * TRIPS; step++)
            ends[i] = ends[i] % 2 ? 3 * ends[i] + 1 : ends[i] / 2;
    }
    Case test = {.source = "int next(int n) { return n % 2 == 1 ? 3 * n + 1 : n / 2; }\n"
                           "int process() {\n"
                           "  int n = A();\n"
                           "  for (int trip = 0; trip < min(A(), 2); trip++) {\n"
                           "    @unroll for (int i = 0; i < 40; i++) n = next(n);\n"
                           "  }\n"
                           "  return n;\n"
                           "}",
                 .inputs = {{.ints = starts, .count = COUNT_OF(starts)}},
                 .layout = FK_LAYOUT_UNPACKED,
                 .outputs = {{.ints = ends, .count = COUNT_OF(ends)}}};
    ASSERT_LACKS(generate_case(&test, FK_TARGET_ES300, HERE), "fk_choice");
    test.limits.renderer = "SwiftShader";
    ASSERT_CONTAINS(generate_case(&test, FK_TARGET_ES300, HERE), "return fk_choice(");
    expect_run(&test, HERE);
}

TEST(an_operand_with_effects_or_faults_is_computed_only_if_it_is_chosen)
{
    EXPECT(.source = "int calls; int counted(int n) { calls++; return n; }\n"
                     "int process() { int n = A(), m = n > 0 ? counted(n) : n--;\n"
                     "  return 100 * calls + 10 * m + n; }",
           .inputs = {{INTS(3, 0)}}, .outputs = {{INTS(133, -1)}}, AS_SWIFTSHADER);
    EXPECT(.source = "int process() { return A() == B() ? -A() : 12 / (A() - B()); }",
           .inputs = {{INTS(5, 4)}, {INTS(1, 4)}}, .outputs = {{INTS(3, -4)}}, AS_SWIFTSHADER);
}

TEST(so_is_one_that_reaches_a_loop)
{
    const char *shader =
        GENERATE(FK_TARGET_ES300,
                 .source = "int odd_part(int n) { while ((n & 1) == 0) n >>= 1; return n; }\n"
                           "int twice(int n) { return 2 * odd_part(n); }\n"
                           "int process() { return A() == 0 ? 0 : twice(A()); }",
                 .inputs = {{INTS(0, 12)}}, AS_SWIFTSHADER);
    ASSERT_LACKS(shader, "fk_choice");
}

TEST(and_one_whose_index_is_safe_only_under_the_condition)
{
    static const char *const arms[] = {"table[k]", "look_up(k)"};
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        const char *source = test_format("uniform float table[300];\n"
                                         "float look_up(int k) { return table[k]; }\n"
                                         "float process() { int k = A();\n"
                                         "  return k >= 0 && k < 300 ? %s : -1.0; }",
                                         arms[i]);
        ASSERT_LACKS(
            GENERATE(FK_TARGET_ES300, .source = source, .inputs = {{INTS(1, 999)}}, AS_SWIFTSHADER),
            "fk_choice");
    }
}

SUITE(cmocka_unit_test(a_loop_may_hold_many_choices),
      cmocka_unit_test(an_operand_with_effects_or_faults_is_computed_only_if_it_is_chosen),
      cmocka_unit_test(so_is_one_that_reaches_a_loop),
      cmocka_unit_test(and_one_whose_index_is_safe_only_under_the_condition))

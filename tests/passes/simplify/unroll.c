/* @unroll unrolls fully, or says why it cannot. */
#include "support/snippets.h"

TEST(unrolled_loops_keep_their_meaning)
{
    EXPECT_SNIPPETS(
        "int", "int s; void put(int digit) { s = s * 10 + digit; }\n",
        {"@unroll for (int i = 1; i < 4; i++) put(i); return s;", 123},
        {"@unroll for (int i = 7; 0 < i; i = i - 3) put(i); return s;", 741},
        {"@unroll for (int i = 1; i < 9; i *= 2) put(i); return s;", 1248},
        {"@unroll for (float x = 0.5; x < 2.0; x += 0.5) put(int(x * 2.0)); return s;", 123},
        {"@unroll for (int i = 1, j = 6; i < j; i++, j -= 2) { put(i); put(j); } return s;", 1624},
        {"@unroll for (int i = 3; i < 3; i++) put(i); return s;", 0},
        {"int i; @unroll for (i = 1; i < 4; i++) put(i); put(i); return s;", 1234},
        {"int i = 0; @unroll for (; i < 9; i++) { if (i == five) break; } return i;", 5},
        {"int n = 3; @unroll for (; n-- > 0;) put(n + 1); return s * 10 - n;", 3211},
        {"@unroll for (int i = 0; i < 8; i++) { if (i == one) continue; if (i == five) break;"
         " put(i); } return s;",
         234},
        {"@unroll for (int i = 0; i < 4; i++) { switch (i * one) { case 1: continue; case 2: break;"
         " default: put(9); } put(i); } return s;",
         90293},
        {"@unroll for (int i = 0; i < 4; i++) { int x; x += i; if (i > one) return s; put(x + 1); }"
         " return -1;",
         12},
        {"@unroll for (int i = 1; i < 4; i++) @unroll for (int j = i; j < 4; j++) put(j); return "
         "s;",
         123233},
        {"for (int i = 1; i < 4; i++) { @unroll for (int j = 1; j < i; j++) put(j); } return s;",
         112},
        {"@unroll for (int i = 1; i <= min(five - 2, 8); i++) put(i); return s;", 123},
        {"@unroll for (int i = five - 1; i <= five + 1; i++) put(i); return s;", 456},
        {"@unroll for (int i = 1;; i++) { put(i); if (i >= 3) break; } return s;", 123});
}

TEST(a_loop_in_an_inline_function_is_judged_where_it_is_called)
{
    const char *sum = "@inline float sum(int n) { float s = 0.0;\n"
                      "  @unroll for (int k = 0; k < n; k++) s += A(0, k);\n"
                      "  return s; } uniform int n;\n";
    EXPECT(.source =
               test_format("%sfloat process() { return sum(2) * 10.0 + sum(dim_A(1)); }", sum),
           .inputs = {{FLOATS(1, 2, 3), .shape = FK_SHAPE(1, 3)}},
           .outputs = {{FLOATS(36, 36, 36)}});
    EXPECT_REFUSAL(.source = test_format("%sfloat process() { return sum(n); }", sum),
                   .inputs = {{.shape = FK_SHAPE(1, 3)}},
                   .error = {FK_ERROR_UNSUPPORTED, 2, "its bound is not a constant"});
}

TEST(no_loop_and_no_counter_is_left)
{
    const char *shader = shader_of("uniform float w[6];\n"
                                   "float process() { float s = 0.0;\n"
                                   "  @unroll for (int row = 0; row < dim_A(0); row++)\n"
                                   "    @unroll for (int col = row; col < dim_A(1); col++) {\n"
                                   "      if (col == 1) continue;\n"
                                   "      s += w[row * 3 + col]; }\n"
                                   "  return s; }");
    ASSERT_LACKS(shader, "for (");
    ASSERT_LACKS(shader, "int col");
    assert_int_equal(count_pieces(shader, "s += "), 3);
    ASSERT_CONTAINS(shader, "[5];");
}

TEST(nesting_does_not_grow_with_the_trips)
{
    const char *shader = shader_of("float process() { float s = A();\n"
                                   "  @unroll for (int i = 0; i < 300; i++) {\n"
                                   "    if (s > 50.0) break; if (s < 0.0) continue; s *= 1.5; }\n"
                                   "  return s; }");
    assert_int_equal(count_pieces(shader, "s *= 1.5"), 300);
    int depth = 0;
    for (const char *c = shader; *c; c++) {
        depth += (*c == '{') - (*c == '}');
        assert_in_range(depth, 0, 4);
    }
}

static void expect_reason(const char *loop, fk_status status, const char *reason)
{
    EXPECT_REFUSAL(.source = test_format("uniform int n; float process() { float s = 0.0;\n"
                                         "@unroll %s\nreturn s; }",
                                         loop),
                   .shape = FK_SHAPE(1), .targets = NOT_ON_ES100, .error = {status, 2, reason});
}

TEST(a_refusal_says_why)
{
    const char *const cases[][2] = {
        {"for (int i = 0; i < n; i++) s++;", "its bound is not a constant"},
        {"for (int i = n; i < 4; i++) s++;", "does not start from a constant"},
        {"for (int i = 0; i < 4; i += n) s++;", "does not change by a constant"},
        {"for (int i = 0; i < 4; i++) { if (s > float(n)) i--; s++; }", "once on every trip"},
        {"for (int i = 0; i < 4;) { if (s++ < float(n)) continue; i++; }", "once on every trip"},
        {"for (int i = 0; i < 4; i--) s++;", "not sure to reach the bound"},
        {"for (int i = 0; i != 5; i += 2) s++;", "not sure to reach the bound"},
        {"for (uint i = 4u; i >= 0u; i--) s++;", "not sure to reach the bound"},
        {"for (int i = 2147483640; i <= 2147483647; i++) s++;", "not sure to reach the bound"},
        {"for (float x = 16777215.0; x < 16777220.0; x++) s++;", "not sure to reach the bound"},
        {"for (int i = 0; n > 0; i++) s++;", "does not depend on a counter"},
        {"for (;;) s++;", "no condition"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_reason(cases[i][0], FK_ERROR_UNSUPPORTED, cases[i][1]);
}

TEST(runaway_growth_is_refused)
{
    expect_reason("for (int i = 0; i < 1000000000; i++) s++;", FK_ERROR_LIMIT, "1000000000 trips");
    expect_reason("for (int i = 0; i < 9000; i++) @unroll for (int j = 0; j < 9000; j++) s++;",
                  FK_ERROR_LIMIT, "larger than the limit");
}

SUITE(cmocka_unit_test(unrolled_loops_keep_their_meaning),
      cmocka_unit_test(a_loop_in_an_inline_function_is_judged_where_it_is_called),
      cmocka_unit_test(no_loop_and_no_counter_is_left),
      cmocka_unit_test(nesting_does_not_grow_with_the_trips), cmocka_unit_test(a_refusal_says_why),
      cmocka_unit_test(runaway_growth_is_refused))

/* Counting trips. ES 1.00 runs a loop only as far as its bound was found to be, so a bound that is
 * too low shows as a wrong value there; the count itself shows in what the loop budget admits. */
#include "support/snippets.h"

TEST(a_bound_is_found_in_any_spelling)
{
    EXPECT_SNIPPETS(
        "int",
        "int s, at; const int sizes[3] = int[3](2, 7, 4);\n"
        "void repeat(int n) { for (int i = 0; i < n; i++) s++; }\n",
        {"int i = 2; while (i < 9) { s++; i += 3; } return s;", 3},
        {"int i = 0; do { i++; s++; } while (i < 4); return s;", 4},
        {"int i = 9; do s++; while (++i < 4); return s;", 1},
        {"int n = 4; while (n-- > 0) s++; return s * 10 - n;", 41},
        {"int n = 4; while (--n > 0) s++; return s;", 3},
        {"for (at = 0; at < 5; at++) s += at; return s;", 10},
        {"for (int i = 0; i * i < 50; i++) s++; return s;", 8},
        {"for (int i = 0; float(i) < 2.5; i++) s++; return s;", 3},
        {"for (int i = 0, j = 3; i < 2 || j < 8; i++, j++) s++; return s;", 5},
        {"for (int n = five * 200; n > 0; n /= 10) s++; return s;", 4},
        {"for (int i = 0; i < min(five, 16); i++) s++; return s;", 5},
        {"for (int i = max(-five, -3); i < clamp(five, 0, 4); i++) s++; return s;", 7},
        {"for (int i = 0; i < five && 6 > i; i++) s++; return s;", 5},
        {"for (int i = 0; i < five * 9; i++) { if (i >= 10) break; s++; } return s;", 10},
        {"int i = 0; while (true) { s++; if (++i == 6) return s; } return -1;", 6},
        {"for (int i = 0; i < 9; i += max(one, 1)) s++; return s;", 9},
        {"for (int i = 0; i < five % 3; i++) s++; return s;", 2},
        {"for (int i = 0; i < (one > 0 ? 6 : 2); i++) s++; return s;", 6},
        {"int n = five * 9; if (n > 8) n = 8; for (int i = 0; i < n; i++) s++; return s;", 8},
        {"int n = 2; if (one > 0) n = 7; for (int i = 0; i < n; i++) s++; return s;", 7},
        {"if (five > 5) return -1; for (int i = 0; i < five; i++) s++; return s;", 5},
        {"for (int k = five - 2; k <= five + 2; k++) s++; return s;", 5},
        {"int lo = max(five - 1, 0), hi = min(five + 1, one * 99);"
         " for (int k = lo; k <= hi; k++) s++; return s;",
         3},
        {"for (int i = 0; i < 3; i++) for (int j = 0; j < sizes[i]; j++) s++; return s;", 13},
        {"for (int i = 0; i < 4; i++) for (int j = i; j < 2 * i; j++) s++; return s;", 6},
        {"int k = 0; for (; k + 4 <= 11; k += 4) s += 10; for (; k < 11; k++) s++; return s;", 23},
        {"repeat(2); repeat(6); return s;", 8});
}

TEST(an_output_index_is_a_bound)
{
    for (fk_passes passes = FK_PASSES_DEFAULT; passes <= FK_PASSES_INLINE_ALL; passes++) {
        EXPECT(.source = "float process(int idx[1]) { float sum = 0.0;\n"
                         "  for (int k = 0; k <= idx[0]; k++) sum += A(k); return sum; }",
               .inputs = {{FLOATS(1, 2, 3, 4, 5)}}, .targets = ON_ES100, .passes = passes,
               .outputs = {{FLOATS(1, 3, 6, 10, 15)}});
    }
}

TEST(a_bound_that_may_not_hold_is_not_believed)
{
    const char *const loops[] = {
        "int m = 4; if (n > 0) m = n; for (int i = 0; i < m; i++) s++;",
        "int m = 4; for (int i = 0; i < m; i++) m += n;",
        "int m = 4; for (int k = 0; k < 2; k++) { for (int i = 0; i < m; i++) s++; m = n; }",
        "int m = 4; switch (n) { case 0: m = n * n; case 1: for (int i = 0; i < m; i++) s++; }",
        "int m = n; if (m < 4) s++; for (int i = 0; i < m; i++) s++;",
        "int m = 4; set(m); for (int i = 0; i < m; i++) s++;",
        "g = 4; spoil(); for (int i = 0; i < g; i++) s++;",
        "for (g = 0; g < 4; g++) spoil();",
        "int x = n, end = x + 4; x = -n; for (int k = x; k < end; k++) s++;",
        "int x = n; for (int k = x; k < x + 4; k++) x += n;",
        "for (int i = 0;; i++) { if (i < n) continue; if (i >= 4) break; }",
        "for (int i = 0;; i++) { if (i >= 4) { if (i < n) continue; break; } }",
        "for (int i = 0; i < 4 || i < n; i++) s++;",
        "while (true) { int i = 0; i++; if (i >= 4) break; s++; }",
        "repeat(4); repeat(n);",
    };
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        EXPECT_REFUSAL(.source =
                           test_format("uniform int n; int s, g; void set(out int x) { x = n; }\n"
                                       "void spoil() { g = n; }\n"
                                       "void repeat(int m) { for (int i = 0; i < m; i++) s++; }\n"
                                       "float process() { %s return float(s); }",
                                       loops[i]),
                       .shape = FK_SHAPE(1), .targets = ON_ES100,
                       .error = {FK_ERROR_UNSUPPORTED, 0, "no constant bound"});
    }
}

/* The kernel fits a budget of `cost` iterations, and not one of fewer. */
static void expect_cost(const char *loops, int cost, unsigned targets)
{
    Case test = {
        .source = test_format("uniform int n; float s;\n"
                              "void repeat(int m) { for (int i = 0; i < m; i++) s++; }\n"
                              "float process() {\n%s\nreturn s; }",
                              loops),
        .shape = FK_SHAPE(1),
        .layout = FK_LAYOUT_UNPACKED,
        .targets = targets,
        .error = {FK_ERROR_LIMIT, 0, "loop"},
    };
    for (int is_safe = 0; is_safe < 2; is_safe++) {
        test.safe = is_safe;
        test.limits.loop_iterations = cost - 1;
        expect_refusal(&test, HERE);
        test.limits.loop_iterations = cost;
        FOR_EACH_TARGET (target) {
            if (!targets || (targets & ON(target)))
                generate_case(&test, target, HERE);
        }
    }
}

TEST(a_loop_costs_its_trips_and_one)
{
    expect_cost("for (int i = 0; i < 1000; i++) s++;", 1001, 0);
    expect_cost("int i = 1000; while (i > 0) { i -= 3; s++; }", 335, 0);
    expect_cost("int i = 0; do s++; while (++i < 500);", 501, 0);
    expect_cost("for (float x = 0.0; x < 100.0; x += 0.25) s++;", 401, 0);
    expect_cost("for (uint bit = 1u; bit != 0u; bit <<= 1) s++;", 33, NOT_ON_ES100);
    expect_cost("for (int k = n; k < n + 300; k++) s++;", 301, 0);
}

TEST(costs_add_up_through_nests_arms_and_calls)
{
    expect_cost("for (int i = 0; i < 40; i++) for (int j = 0; j < 50; j++) s++;", 41 + 40 * 51, 0);
    expect_cost("if (n > 0) repeat(100); else repeat(100);", 2 * 101, 0);
    expect_cost("repeat(100); repeat(5000);", 101 + 5001, 0);
    expect_cost("for (int i = 0; i < 100; i++) for (int j = 0; j < i; j++) s++;", 101 + 5050, 0);
    expect_cost("for (int i = 0; i < 100; i++) repeat(i);", 101 + 5050, 0);
    /* There are 40 + 780 inner loops, of 780 + 9880 trips. */
    expect_cost("for (int i = 0; i < 40; i++) for (int j = 0; j < i; j++)"
                " for (int k = 0; k < j; k++) s++;",
                41 + 820 + 10660, 0);
    expect_cost("float big[700]; big[n] = 1.0; s = big[n + 5];", 701, NOT_ON_ES100);
}

TEST(a_loop_that_may_end_early_is_not_refused)
{
    GENERATE(FK_TARGET_ES300,
             .source = "float process() { float s = A();\n"
                       "  for (int i = 0; i < 1000000; i++) { if (s > 9.0) break; s++; }\n"
                       "  for (int i = 0; i < 1000000 && s < 20.0; i++) s++; return s; }",
             .inputs = {{.shape = FK_SHAPE(4)}}, .limits = {.loop_iterations = 1000});
}

SUITE(cmocka_unit_test(an_output_index_is_a_bound),
      cmocka_unit_test(a_bound_is_found_in_any_spelling),
      cmocka_unit_test(a_bound_that_may_not_hold_is_not_believed),
      cmocka_unit_test(a_loop_costs_its_trips_and_one),
      cmocka_unit_test(costs_add_up_through_nests_arms_and_calls),
      cmocka_unit_test(a_loop_that_may_end_early_is_not_refused))

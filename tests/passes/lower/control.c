/* Switches and loops, which ES 1.00 lacks or restricts. */
#include "lowered.h"

#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"

static int min(int a, int b)
{
    return a < b ? a : b;
}

static int clamp(int x, int low, int high)
{
    return x < low ? low : min(x, high);
}

/* clang-format off */
TEST_AGAINST_C(switch_falls_through_with_default_anywhere, -2, 9,
    int r = 0;
    switch (n) {
    case 0: r += 1;
    case 1: case 2: r += 10; break;
    case 3: r += 100;
    default: r += 1000;
    case -1: { r += 10000; break; }
    case 5: return -5;
    case 6: break;
    case 7: r += 7;
    }
    switch (n++) { case 1: default: r += 100000; break; case 2: r += 200000; }
    switch (n++) { case 4: r += 400000; }
    switch (n) { default: if (n == 3) break; r += 800000; }
    return r * 16 + n;
)

TEST_AGAINST_C(switch_breaks_from_within_statements, 0, 35,
    int r = 0;
    switch (n / 12) {
    case 0:
        r = 1;
        int shared = n * 2;
        if (n == 1) break;
        int later = n + 3;
        if (n > 4) {
            if (n == 6) break;
            int inner = n * n;
            if (n == 7) { r = 70; break; } else if (n == 8) { break; }
            r += inner;
        }
        r += later + shared;
    case 1:
        shared = 5;
        switch (n % 3) { case 0: if (n > 14) break; r += 300; case 1: r += 600; break; }
        for (int i = 0; i < 4; i++) { if (i == n % 4) break; r += 1000; }
        if (n % 2 == 0) break;
        r += shared;
    default:
        r += 10000;
    }
    return r;
)

TEST_AGAINST_C(switch_continues_the_loop_around_it, 0, 7,
    int r = 0;
    for (int i = 0; i < 6; i++) {
        switch ((i + n) % 4) { case 0: continue; case 1: r += 1; break; case 2: if (i > 2) continue; }
        r = r * 3 + i;
    }
    int k = 0;
    do {
        k++;
        switch ((k + n) % 3) { case 0: continue; default: r += k; }
        r *= 2;
    } while (k < 4);
    return r;
)

TEST_AGAINST_C(loop_headers_are_respelled, 0, 2,
    int r = n;
    for (int i = 0; i < 3; ++i) r = r * 2 + i;
    for (int i = 3; 0 < i; --i) r = r * 2 + i;
    for (int i = 0; 6 >= i; i = i + 3) r = r * 2 + i;
    for (int i = 4; i != 0; i -= 2) r = r * 2 + i;
    for (float x = 0.0; x < 1.0; x += 0.25) r += 1;
    return r;
)

TEST_AGAINST_C(loop_with_a_capped_bound, -2, 10,
    int r = 0;
    for (int i = 0; i < min(n, 8); i++) r += i + 1;
    for (int i = 0; i < 8 && i * i < n; i += 2) { if (i == 2) continue; r += 100; }
    for (int i = 6; i > clamp(n, 0, 6); i--) r += 1000;
    for (int i = clamp(n, 0, 5); i < 5; i++) { if (i == 3) continue; r += 10000 * i; }
    return r;
)

TEST_AGAINST_C(loop_that_mesa_would_miscount, -2, 9,
    int low = min(n, 4), r = 0;
    for (int i = 6; i > clamp(n, 0, 4); i--) r += 1;
    for (int i = 6; i >= 0; i--) { if (i < low) break; r += 10; }
    for (int i = 0; i < 8; i++) { if (min(n - 3, 4) == i) break; r += 100; }
    int k = 6;
    while (k >= 0 && low <= k) { r += 1000; k--; }
    for (int i = 6; i >= 0; i--) { if (i - 1 > low) r += 10000; else return r; }
    return -r;
)

TEST_AGAINST_C(loop_leaves_its_counter_as_c_does, 0, 7,
    int i = 0;
    while (i < 5) { if (i == n) break; i++; }
    int j;
    for (j = 0; j < 6; j += 2) { if (j == n) continue; if (j == n + 1) break; }
    int k = 0;
    do { k++; if (k == n) continue; if (k == n + 2) break; } while (k < 4);
    int once = 0;
    do { once++; } while (false);
    return ((i * 10 + j) * 10 + k) * 10 + once;
)

TEST_AGAINST_C(loop_condition_runs_once_more_than_the_body, 0, 6,
    int tests = 0, r = 0;
    for (int i = 0; ++tests > 0 && i < min(n, 4); i++) r += i;
    int k = 0;
    while (k++ < 3) r += 10;
    return (r * 10 + tests) * 10 + k;
)

TEST_AGAINST_C(loop_with_other_steps, 0, 5,
    int r = 0;
    for (int i = 1; i < 40; i *= 2) r += i + n;
    for (int i = 64; i > 0; i /= 2) { if (i == n) continue; r += i; }
    for (int i = 0, j = n; i < 4; i++, j += 2) r += i * j;
    for (int k = n - 1; k <= n + 1; k++) r = r * 2 + k;
    for (int i = 0;; i++) { if (i >= 5) break; r += i * n; }
    return r;
)
/* clang-format on */

TEST(loop_keeps_its_counter_for_indexing)
{
    const char *shader = GENERATE(FK_TARGET_ES100, .shape = FK_SHAPE(1),
                                  .source = "uniform int n; uniform float w[8];\n"
                                            "float process() {\n"
                                            "  float sum = 0.0;\n"
                                            "  for (int k = 0; k < min(n, 8); ++k) sum += w[k];\n"
                                            "  return sum;\n"
                                            "}");
    ASSERT_CONTAINS(shader, "for (int k = 0; k < 8; k++)");
    ASSERT_CONTAINS(shader, "w[k]");
}

TEST(loop_bounded_by_an_argument)
{
    EXPECT_LOWERED(.source = "float sum(int n) {\n"
                             "  float total = 0.0;\n"
                             "  for (int i = 0; i < n; i++) total += A(i);\n"
                             "  return total;\n"
                             "}\n"
                             "float mean(int n) { return sum(n) / float(n); }\n"
                             "float process() { return mean(dim_A(0)) + 100.0 * sum(2); }",
                   .shape = FK_SHAPE(1), .inputs = {{FLOATS(1, 2, 3, 6)}},
                   .outputs = {{FLOATS(303)}});
}

TEST(rewritten_loop_still_counts_against_the_budget)
{
    EXPECT_REFUSAL(.source = "float process() {\n"
                             "  float sum = 0.0;\n"
                             "  int i = 0;\n"
                             "  while (i < 2000) { sum += A(); i++; }\n"
                             "  return sum;\n"
                             "}",
                   .inputs = {{FLOATS(1)}}, .limits = {.loop_iterations = 1000},
                   .error = {FK_ERROR_LIMIT, 4, NULL});
}

SUITE(cmocka_unit_test(switch_falls_through_with_default_anywhere),
      cmocka_unit_test(switch_breaks_from_within_statements),
      cmocka_unit_test(switch_continues_the_loop_around_it),
      cmocka_unit_test(loop_headers_are_respelled), cmocka_unit_test(loop_with_a_capped_bound),
      cmocka_unit_test(loop_that_mesa_would_miscount),
      cmocka_unit_test(loop_leaves_its_counter_as_c_does),
      cmocka_unit_test(loop_condition_runs_once_more_than_the_body),
      cmocka_unit_test(loop_with_other_steps),
      cmocka_unit_test(loop_keeps_its_counter_for_indexing),
      cmocka_unit_test(loop_bounded_by_an_argument),
      cmocka_unit_test(rewritten_loop_still_counts_against_the_budget))

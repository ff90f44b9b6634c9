/* Branches that a driver nests more deeply than its stack of conditions allows. */
#include <string.h>

#include "lowered.h"

enum { BRANCHES = 84 };

/* The pattern once for each branch, with its number in place of each #. */
static const char *repeated(const char *pattern)
{
    const char *text = "";
    for (int i = 0; i < BRANCHES; i++) {
        for (const char *c = pattern; *c;) {
            int length = (int)strcspn(c, "#");
            text = length ? test_format("%s%.*s", text, length, c) : test_format("%s%d", text, i);
            c += length ? length : 1;
        }
    }
    return text;
}

/* Each branch reads a texture, or the driver would turn it into a select. The input counts from 0,
 * so A(#) is the branch's number. */
static int chosen(int n)
{
    return n < BRANCHES ? 2 * n : -1;
}

#define EXPECT_CHOICE(before, pattern, after)                                                 \
    EXPECT_FUNCTION(test_format("int f(int n) { %s%s%s }", before, repeated(pattern), after), \
                    chosen, 0, BRANCHES + 3)

TEST(long_else_if_chain)
{
    EXPECT_CHOICE("int r; ", "if (n <= #) r = n + A(#); else ", "r = -1; return r;");
}

TEST(long_chain_of_selects)
{
    EXPECT_CHOICE("return ", "n <= # ? n + A(#) : ", "-1;");
}

TEST(many_early_returns_among_declarations)
{
    EXPECT_CHOICE("", "int v# = n - #; if (v# <= 0) return n + A(#); ",
                  "for (int i = 0; i < 2; i++) if (i == n) return 0; return -1;");
}

TEST(many_continues)
{
    EXPECT_CHOICE("int r = -1; for (int i = 0; i < 2; i++) { ",
                  "if (n <= #) { r = n * i + A(#); continue; } ", "} return r;");
}

TEST(long_switch)
{
    EXPECT_CHOICE("switch (n) {", "case #: return n + A(#); ", "} return -1;");
}

TEST(deeply_nested_ifs_keep_their_locals_and_jumps)
{
    EXPECT_CHOICE("int r; for (int i = 0; i < 2; i++) { int v = n; ",
                  "if (v == 0) { r = n + A(#); break; } else { int w = v - 1; v = w; ",
                  test_format("r -= i; %s } return r;", repeated("}")));
}

static const char *call_chain(const char *annotation, int length)
{
    const char *text = "int f0(int n) { return -1; }";
    for (int i = 1; i <= length; i++)
        text = test_format("%s %s int f%d(int n) { if (n >= %d) return A(%d) + n; return f%d(n); }",
                           text, annotation, i, i, i, i - 1);
    return test_format("%s int f(int n) { return f%d(n); }", text, length);
}

static int chained(int n)
{
    return n < 1 ? -1 : (n < BRANCHES ? n : BRANCHES) + n;
}

TEST(depth_through_calls_is_refused_unless_they_are_inlined)
{
    EXPECT_REFUSAL(.source =
                       test_format("%s int process() { return f(A()); }", call_chain("", BRANCHES)),
                   .inputs = {{INTS(1, 2)}}, .error = {FK_ERROR_LIMIT, 1, "@inline"});
    EXPECT_FUNCTION(call_chain("@inline", BRANCHES), chained, 0, BRANCHES + 3);
}

TEST(a_device_may_allow_less_depth)
{
    EXPECT_REFUSAL(.source = test_format("%s int process() { return f(A()); }", call_chain("", 40)),
                   .inputs = {{INTS(1, 2)}}, .limits.renderer = "softpipe",
                   .error = {FK_ERROR_LIMIT, 1, "more than 28 deep"});
}

SUITE(cmocka_unit_test(a_device_may_allow_less_depth),
      cmocka_unit_test(depth_through_calls_is_refused_unless_they_are_inlined),
      cmocka_unit_test(long_else_if_chain), cmocka_unit_test(long_chain_of_selects),
      cmocka_unit_test(many_early_returns_among_declarations), cmocka_unit_test(many_continues),
      cmocka_unit_test(long_switch),
      cmocka_unit_test(deeply_nested_ifs_keep_their_locals_and_jumps))

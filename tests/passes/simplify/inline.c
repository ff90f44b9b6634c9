/* An @inline call means exactly what the plain call means. */
#include "support/snippets.h"

TEST(calls_that_pasting_text_gets_wrong)
{
    EXPECT_SNIPPETS(
        "float",
        "@inline float sub(float a, float b) { return a - b; }\n"
        "@inline float twice(in float r) { return 2.0 * r; }\n"
        "@inline float boxed(float x) { { float y = x; x = y + 1.0; } return x; }\n"
        "@inline float larger(float a, float b) { if (a > b) { return a; } return b; }\n"
        "@inline\nfloat nested(const float x) { return twice(sub(x, 1.0)); }\n",
        {"float r; r = sub(max(5., 1.), 2.); return r;", 3},
        {"float r; r = sub(5., 2.) + sub(1., 0.); return r;", 4},
        {"float r; r = 2. * sub(5., 2.); return r;", 6},
        {"float a = 2. * float(one), b = float(five), r; r = sub(b, a); return r;", 3},
        {"float r = 1.; r = twice(4.); return r;", 8},
        {"float y = float(five); return boxed(y) * 10. + y;", 65},
        {"return larger(max(1.0, 4.0), 3.0);", 4}, {"return larger(float(one), float(five));", 5},
        {"return nested(float(five));", 8}, {"return sub(sub(9., 1.), sub(float(five), 2.));", 5},
        {"float r; // note\n r = sub(5., 2.); return r;", 3});
}

TEST(a_call_may_stand_anywhere)
{
    EXPECT_SNIPPETS(
        "int",
        "int trail;\n"
        "@inline int put(int x) { trail = trail * 10 + x; return x; }\n"
        "@inline bool yes(int x) { put(x); return true; }\n",
        {"int x = put(1) + put(2) * put(3); return trail * 10 + x;", 1237},
        {"bool b = one > 1 && yes(1) || yes(2) || yes(3); return b ? trail : -1;", 2},
        {"int x = one > 0 ? put(1) : put(2); return trail * 10 + x;", 11},
        {"int x = (put(1), put(2)), y = put(x + 1); return trail;", 123},
        {"if (put(1) > 1) put(2); else if (put(3) > 1) put(4); else if (yes(5)) {} return trail;",
         134},
        {"int a[3]; a[put(1)] = put(2); a[put(1)] += put(3); return trail * 10 + a[1];", 12135},
        {"switch (put(one)) { case 1: put(2); case 2: put(3); break; default: put(4); }"
         " return trail;",
         123},
        {"for (int i = (put(1), 0); i < 9 && put(2) > i; i++, put(3)) { if (i == 0) continue; }"
         " return trail > 0 ? trail : -1;",
         123232},
        {"for (int i = 0; i < 4; put(1), i++) { if (i == 0) continue; if (i == 2 * one) break;"
         " put(2); } return trail;",
         121},
        {"int i = 0; while (i < 5 && put(i + 1) < 3) { i++; if (i == one) continue; put(7); }"
         " return trail;",
         1273},
        {"int i = 0; do { i++; if (i == one) continue; put(7); } while (i < 5 && put(i) < 2);"
         " return trail;",
         172},
        {"ivec2 v = ivec2(put(1), put(2)); return v[put(0)] + trail;", 121},
        {"return put(put(put(one) + 1) + 1) + trail * 10;", 1233});
}

TEST(returns_leave_loops_and_switches)
{
    EXPECT_SNIPPETS(
        "int",
        "@inline int find(int k) {\n"
        "  for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) {\n"
        "    if (j > i) continue;\n"
        "    if (i + j == k) return i * 10 + j;\n"
        "  }\n"
        "  return -1;\n"
        "}\n"
        "@inline int name(int k) {\n"
        "  for (int i = 0; i < 2; i++)\n"
        "    switch (k + i) { case 1: return 10; case 5: continue; case 6: if (i > 0) return 60; "
        "}\n"
        "}\n"
        "@inline int root(int k) { int i = 0; while (i < 9) { if (i * i >= k) return i; i++; } }\n"
        "@inline void cap(inout int x) { if (x > 0) { if (x < 3) return; x = 3; } x *= 2; }\n",
        {"return find(five);", 32}, {"return find(one);", 10}, {"return find(five + 4);", -1},
        {"return find(4);", 22}, {"return root(five);", 3},
        {"return name(one) + name(five) + name(five + 2);", 70},
        {"int s = 0; for (int i = 0; i < 3; i++) { if (find(i) > 10) break; s += find(i) + 1; }"
         " return s;",
         12},
        {"int a = one, b = five, c = -one; cap(a); cap(b); cap(c); return a * 100 + b * 10 + c;",
         158});
}

TEST(arguments_are_copied_once)
{
    EXPECT_SNIPPETS(
        "int",
        "int g = 1; struct Pair { int a, b; };\n"
        "@inline int square(int x) { return x * x; }\n"
        "@inline int ignore(int x) { return 2; }\n"
        "@inline int spoil(int x) { x += 1; return x; }\n"
        "@inline int late(int x) { g = 50; return x; }\n"
        "@inline int swap(inout int a, inout int b) { int t = a; a = b; b = t; return a; }\n"
        "@inline int shift(int x, out int y) { y = 9; return x; }\n"
        "@inline int total(int v[3]) { v[0] += v[1]; return v[0] + v[2]; }\n"
        "@inline Pair flip(Pair p) { return Pair(p.b, p.a); }\n",
        {"int x = five; int y = square(x++); return y * 10 + x;", 256},
        {"int x = five; int y = ignore(x++); return y * 10 + x;", 26},
        {"int x = five; return spoil(x) * 10 + x;", 65}, {"return late(g) + g;", 51},
        {"int i = 0, a[2] = int[2](3, 4); swap(a[i++], a[i++]); return a[0] * 100 + a[1] * 10 + i;",
         432},
        {"ivec2 v = ivec2(one, five); return swap(v.x, v.y) * 100 + v.x * 10 + v.y;", 551},
        {"int x = five; int y = shift(x, x); return y * 10 + x;", 59},
        {"int v[3] = int[3](one, 2, 3); return total(v) * 10 + v[0];", 61},
        {"Pair p = Pair(one, five); p = flip(p); return p.a * 10 + p.b;", 51});
}

TEST(samplers_pass_through_and_the_entry_may_be_inline)
{
    EXPECT(.source =
               "@inline float at(sampler2D s, int x) { return texelFetch(s, ivec2(x, 0), 0).r; }\n"
               "@inline float process() { if (at(A, 0) > 9.0) return 0.0; return at(A, 0); }",
           .inputs = {{FLOATS(7)}}, .outputs = {{FLOATS(7)}});
}

TEST(a_discard_stays_where_it_is_reached)
{
    const char *shader =
        shader_of("@inline float keep(float x) { if (x < 0.0) discard; return x; }\n"
                  "void main() { keep(texture(A, vec2(0.5)).r); gl_FragColor = vec4(1.0); }");
    ASSERT_CONTAINS(shader, "discard;");
    ASSERT_LACKS(shader, "keep");
}

TEST(only_the_passes_asked_for_inline)
{
    Case test = {.source = "@inline float marked(float x) { return x * x; }\n"
                           "float plain(float x) { return x + x; }\n"
                           "float process() { return marked(A()) + plain(A()); }",
                 .inputs = {{.shape = FK_SHAPE(4)}}};
    for (test.passes = FK_PASSES_DEFAULT; test.passes <= FK_PASSES_INLINE_ALL; test.passes++) {
        const char *shader = generate_case(&test, FK_TARGET_ES300, HERE);
        assert_piece(shader, "marked", test.passes == FK_PASSES_MINIMAL, HERE);
        assert_piece(shader, "plain", test.passes != FK_PASSES_INLINE_ALL, HERE);
    }
}

TEST(a_plain_early_return_needs_no_loop)
{
    ASSERT_LACKS(shader_of("@inline float limit(float x) {\n"
                           "  if (x < 0.0) return 0.0; if (x > 6.0) return 6.0; return x; }\n"
                           "float process() { return limit(A()); }"),
                 "once");
}

TEST(a_formula_stays_in_a_header_or_an_index)
{
    const char *shader = GENERATE(
        FK_TARGET_ES100,
        .source = "@inline int next(int i) { return i + 1; } uniform float w[4];\n"
                  "float process() { float s = 0.0;\n"
                  "  for (int i = 0; i < next(2); i = next(i)) s += w[next(i)]; return s; }",
        .shape = FK_SHAPE(1));
    ASSERT_CONTAINS(shader, "i < 3;");
    ASSERT_CONTAINS(shader, "[i + 1]");
}

TEST(the_longest_sum_of_calls_is_expanded)
{
    const char *shader = shader_of(test_format("float g; @inline float next() { return g++; }\n"
                                               "float process() { return g%s; }",
                                               repeated(" + next()", 4000)));
    assert_int_equal(count_pieces(shader, "g++"), 4000);
}

/* A chain of inline functions, each with a body in which NEXT is the one before. */
static void expect_chain_refused(int length, const char *body, const char *why)
{
    const char *source = "@inline float f0(float x) { return sin(x); }\n#define NEXT f0\n";
    for (int i = 1; i <= length; i++)
        source = test_format("%s@inline float f%d(float x) { %s }\n#undef NEXT\n#define NEXT f%d\n",
                             source, i, body, i);
    EXPECT_REFUSAL(.source = test_format("%sfloat process() { return NEXT(A()); }", source),
                   .inputs = {{.shape = FK_SHAPE(4)}}, .targets = ON_ES300,
                   .error = {FK_ERROR_LIMIT, 0, why});
}

TEST(runaway_growth_is_refused)
{
    expect_chain_refused(60, "return NEXT(x) + NEXT(-x);", "larger than the limit");
    expect_chain_refused(8, test_format("%sx = NEXT(x); return x;", repeated("if (x > 0.5) ", 100)),
                         "nest more deeply");
    expect_chain_refused(8, test_format("return NEXT(x)%s;", repeated(" + x", 1000)),
                         "deeper than the limit");
}

TEST(a_large_array_that_is_passed_in_place_behaves_as_a_copy)
{
    EXPECT_SNIPPETS(
        "int",
        "int g[17];\n"
        "@inline int bump(inout int a[17]) { a[0]++; return a[0]; }\n"
        "@inline int add(inout int a[17], int n) { a[0] += n; a[0] += n; return a[0]; }\n"
        "@inline int both(inout int a[17], int b[17]) { a[0] = 7; return b[0]; }\n"
        "@inline int peek(inout int a[17]) { a[0] = 7; return g[0]; }\n"
        "@inline void set(out int a[17]) { a[1] = a[0] + 3; }\n",
        {"int t[17]; return bump(t) * 100 + bump(t) * 10 + t[0];", 122},
        {"int t[17]; t[0] = one; return t[0] * 10 + bump(t);", 12},
        {"int t[17]; t[0] = one; return add(t, t[0]);", 3},
        {"int t[17]; t[0] = one; return add(t, bump(t));", 5},
        {"int t[17]; t[0] = one; return both(t, t) * 10 + t[0];", 17},
        {"g[0] = one; return peek(g) * 10 + g[0];", 17},
        {"int t[17]; t[0] = five; set(t); return t[0] * 10 + t[1];", 3});
}

SUITE(cmocka_unit_test(a_large_array_that_is_passed_in_place_behaves_as_a_copy),
      cmocka_unit_test(calls_that_pasting_text_gets_wrong),
      cmocka_unit_test(a_call_may_stand_anywhere),
      cmocka_unit_test(returns_leave_loops_and_switches),
      cmocka_unit_test(arguments_are_copied_once),
      cmocka_unit_test(samplers_pass_through_and_the_entry_may_be_inline),
      cmocka_unit_test(a_discard_stays_where_it_is_reached),
      cmocka_unit_test(only_the_passes_asked_for_inline),
      cmocka_unit_test(a_plain_early_return_needs_no_loop),
      cmocka_unit_test(a_formula_stays_in_a_header_or_an_index),
      cmocka_unit_test(the_longest_sum_of_calls_is_expanded),
      cmocka_unit_test(runaway_growth_is_refused))

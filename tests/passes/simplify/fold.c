/* Folding constants and removing dead code. */
#include "support/snippets.h"

TEST(constant_branches_keep_their_meaning)
{
    EXPECT_SNIPPETS(
        "int", "int g; bool touch() { g++; return true; } int count() { return ++g; }\n",
        {"bool no = false; bool b = no && touch(); b = touch() && no; return b ? -1 : g;", 1},
        {"bool yes = true; bool b = yes || touch(); b = touch() || yes; return b ? g : -1;", 1},
        {"int k = 2; int x = k > 1 ? count() : count() + count(); return x * 10 + g;", 11},
        {"int unused = count(); count(); int stored; stored = count(); return g;", 3},
        {"int k = 0; if (k > 0) k = 2; else g = 4; return g + k;", 4},
        {"int k = 0; for (count(); k > 0; count()) count(); return g;", 1},
        {"do { count(); if (one > 0) continue; count(); } while (false); return g;", 1},
        {"int k = 2; switch (k) { default: g += 1; case 2: g += 10; case 3: g += 100; break;"
         " case 4: g = 0; } return g;",
         110},
        {"int k = 9; switch (k) { case 1: g = 5; default: g += 1; case 2: g += 10; } return g;",
         11},
        {"int k = 1; switch (k) { case 1: if (one > 0) break; g = 5; } return g;", 0},
        {"switch (one) { case 0: g = 3; break; case 1: int unused = five; } return g;", 0},
        {"if (touch()) {} switch (count()) { case 1: break; } return g;", 2},
        {"ivec2 v = five * ivec2(1) + ivec2(0); return (v * 1).y / 1 - 0 + (0 - one);", 4});
}

TEST(float_identities_are_left_alone)
{
    const char *shader = GENERATE(FK_TARGET_ES300,
                                  .source = "float process() { float x = A(); int n = int(x);\n"
                                            "  return (x + 0.0) * 0.0 + float((n * 1 + 0) / 1); }",
                                  .inputs = {{.shape = FK_SHAPE(2)}}, .unchecked = true);
    ASSERT_CONTAINS(shader, "(x + 0.0) * 0.0 + float(n)");
}

TEST(sizes_and_defines_are_constants)
{
    EXPECT(.source = "float process(int idx[1]) {\n"
                     "  float row[dim_A(1) + EXTRA]; int count = dim_A(-1), last = count + EXTRA;\n"
                     "  @unroll for (int k = 0; k < count; k++) row[k] = A(idx[0], k);\n"
                     "  float s = 0.0; for (int k = 0; k < last; k++) s += row[k] + 1.0;\n"
                     "  return s; }",
           .preprocess = {.defines = FK_NAMES("EXTRA=2")}, .shape = FK_SHAPE(2),
           .inputs = {{FLOATS(1, 2, 3, 4, 5, 6), .shape = FK_SHAPE(2, 3)}},
           .outputs = {{FLOATS(11, 20)}});
}

TEST(dead_code_takes_its_routines_and_globals_with_it)
{
    const char *shader = shader_of("float tally; float costly(float x) { return tally += x; }\n"
                                   "float idle(float x) { return exp(x); }\n"
                                   "float process() {\n"
                                   "  int rank = RANK_A; float first = idle(A()), second = first;\n"
                                   "  if (rank > 2) return costly(A());\n"
                                   "  return A(); costly(1.0); }");
    const char *const gone[] = {"tally", "costly", "idle", "first", "second", "rank"};
    for (size_t i = 0; i < COUNT_OF(gone); i++)
        ASSERT_LACKS(shader, gone[i]);
}

TEST(an_axis_out_of_range_is_refused_if_it_is_reached)
{
    for (fk_passes passes = FK_PASSES_DEFAULT; passes <= FK_PASSES_INLINE_ALL; passes++) {
        Case test = {.source = "float process() { int axis = 3;\n return float(dim_A(axis)); }",
                     .inputs = {{.shape = FK_SHAPE(2, 3)}},
                     .passes = passes,
                     .error = {FK_ERROR_SHAPE, 2, "no axis 3 in the shape [2, 3]"}};
        expect_refusal(&test, HERE);
        test.source = "float process() { if (RANK_A > 3) return float(dim_A(3)); return 1.0; }";
        ASSERT_LACKS(generate_case(&test, FK_TARGET_ES300, HERE), "dim_A");
    }
}

SUITE(cmocka_unit_test(constant_branches_keep_their_meaning),
      cmocka_unit_test(float_identities_are_left_alone),
      cmocka_unit_test(sizes_and_defines_are_constants),
      cmocka_unit_test(dead_code_takes_its_routines_and_globals_with_it),
      cmocka_unit_test(an_axis_out_of_range_is_refused_if_it_is_reached))

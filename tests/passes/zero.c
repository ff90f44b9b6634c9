/* What is not initialised is zero, and every element has fresh globals. */
#include "snippets.h"

TEST(locals_results_and_out_parameters_start_as_zero)
{
    EXPECT_SNIPPETS(
        "int",
        "struct Big { int n; int many[100]; };\n"
        "int maybe(int x) { if (x > 3) return 7; }\n"
        "Big maybe_big(int x) { Big b; b.n = 4; b.many[99] = 6; if (x > 3) return b; }\n"
        "void maybe_set(int x, out int y) { if (x > 3) y = 7; }\n"
        "void leave(int x, out int y) { if (x < 3) return; y = 7; }\n"
        "void set_one(out int v[2]) { v[1] = 3; }\n"
        "void add(out int y) { y += 2; }\n",
        {"int s = 0; for (int i = 0; i < 3; i++) { int x; s += x; x = five; } return s;", 0},
        {"int s = 0; for (int i = 0; i < 3; i++) { int a[80]; s += a[i]; a[i + 1] = 9; } return s;",
         0},
        {"int s = 0; for (int i = 0; i < 2; i++) { Big b; s += b.n + b.many[70];"
         " b.n = b.many[70] = five; } return s;",
         0},
        {"int s = 0; for (int i = 0; i < 2; i++) { int x; if (i < one) x = 4; s += x; } return s;",
         4},
        {"int s = 0; for (int i = 0; i < 2; i++) { ivec2 v; v.x = 1; s += v.y; v.y = 9; } return "
         "s;",
         0},
        {"int s = 0; for (int i; i < 3; i++) s += i; return s;", 3},
        {"return maybe(five) * 10 + maybe(one);", 70},
        {"return maybe_big(five).many[99] * 10 + maybe_big(one).n;", 60},
        {"int y = 9; maybe_set(one, y); return y;", 0}, {"int y = 9; leave(one, y); return y;", 0},
        {"int v[2]; v[0] = 9; set_one(v); return v[0] * 10 + v[1];", 3},
        {"int y = 9; add(y); return y;", 2});
}

TEST(a_label_may_jump_past_a_declaration)
{
    EXPECT_SNIPPETS("int",
                    "int pick(int k) { switch (k) { case 0: int x = 4; const int c = 2; int y;\n"
                    "  case 1: y += x + c; default: return y; } }\n",
                    {"return pick(one - 1);", 6}, {"return pick(one);", 2},
                    {"return pick(five);", 0}, {"return pick(1);", 2},
                    {"int s = 0; for (int i = 0; i < 2; i++) switch (i) { case 0: int x = five;"
                     " case 1: s = s * 10 + x; } return s;",
                     50});
}

TEST(a_zero_that_is_overwritten_is_left_out)
{
    const char *shader = shader_of("void halve(float x, out float half_of) { half_of = x / 2.0; }\n"
                                   "float process() {\n"
                                   "  float chosen, halved; float pair[2];\n"
                                   "  halve(A(), halved);\n"
                                   "  pair[0] = halved; pair[1] = A();\n"
                                   "  if (halved > 1.0) chosen = pair[0]; else chosen = pair[1];\n"
                                   "  return chosen;\n"
                                   "}");
    ASSERT_CONTAINS(shader, "float chosen;");
    ASSERT_CONTAINS(shader, "float halved;");
    ASSERT_CONTAINS(shader, "float pair[2];");
    ASSERT_LACKS(shader, "half_of = 0.0");
}

TEST(a_large_array_is_zeroed_by_a_loop)
{
    const char *shader =
        shader_of("float process() { float big[5000]; big[int(A())] = 1.0; return big[7]; }");
    assert_in_range(count_pieces(shader, "0.0"), 1, 20);
}

TEST(every_element_has_fresh_globals)
{
    const fk_layout layouts[] = {FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        EXPECT(.source = "float total = 10.0; int calls; float seen[70]; float never;\n"
                         "float table[2] = float[2](100.0, 200.0); float twice = total * 2.0;\n"
                         "void note(float x) { total += x; calls++; seen[69] += x; table[1]++; }\n"
                         "float process() { note(A()); twice++;\n"
                         "  return total + float(calls) + seen[69] + table[1] + never + twice; }",
               .inputs = {{FLOATS(1, 2, 3, 4, 5, 6), .shape = FK_SHAPE(2, 3)}},
               .layout = layouts[i], .outputs = {{FLOATS(235, 237, 239, 241, 243, 245)}});
    }
}

TEST(a_global_that_is_never_written_is_a_constant)
{
    EXPECT(.source = "int taps = 3;\n"
                     "float process() { float s = 0.0;\n"
                     "  @unroll for (int i = 0; i < taps; i++) s += A(); return s; }",
           .inputs = {{FLOATS(1, 2)}}, .outputs = {{FLOATS(3, 6)}});
}

SUITE(cmocka_unit_test(locals_results_and_out_parameters_start_as_zero),
      cmocka_unit_test(a_label_may_jump_past_a_declaration),
      cmocka_unit_test(a_zero_that_is_overwritten_is_left_out),
      cmocka_unit_test(a_large_array_is_zeroed_by_a_loop),
      cmocka_unit_test(every_element_has_fresh_globals),
      cmocka_unit_test(a_global_that_is_never_written_is_a_constant))

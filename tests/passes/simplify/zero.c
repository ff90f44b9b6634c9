/* What is not initialised is zero, and every element has fresh globals. */
#include "support/snippets.h"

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

/* The second trip would find what the first has left in the array. */
static const char *after_dirtying(const char *filling, const char *read)
{
    return test_format("int s = 0; for (int trip = 0; trip <= min(one, 1); trip++) { int t[6]; %s"
                       " s = %s; for (int i = 0; i < 6; i++) t[i] = five; } return s;",
                       filling, read);
}

TEST(what_a_filling_leaves_out_is_zero)
{
    EXPECT_SNIPPETS(
        "int", "void bump(inout int n) { n++; }\n",
        {after_dirtying("for (int i = 0; i < 5; i++) t[i] = 1;", "t[five]"), 0},
        {after_dirtying("for (int i = 0; i < 6; i += 2) t[i] = 1;", "t[one]"), 0},
        {after_dirtying("for (int i = 0; i < min(five, 6); i++) t[i] = 1;", "t[five]"), 0},
        {after_dirtying("for (int i = 0; i < 6; i++) { if (i == five) break; t[i] = 1; }", "t[5]"),
         0},
        {after_dirtying("for (int i = 0; i < 6; i++) { if (i == one) continue; t[i] = 1; }",
                        "t[1]"),
         0},
        {after_dirtying("for (int i = 0; i < 6; i++) if (i != one) t[i] = 1;", "t[1]"), 0},
        {after_dirtying("for (int i = 0; i < 6; i++) t[i] = t[5 - i] + 1;", "t[0] * 10 + t[5]"),
         12},
        {after_dirtying("for (int i = 0; i < 6; i++) t[i] += 2;", "t[one]"), 2},
        {after_dirtying("int n = 0; if (one > 0) n++; t[n] = 1;", "t[0]"), 0},
        {after_dirtying("int n = 0; bump(n); t[n] = 1;", "t[0]"), 0},
        {after_dirtying("int n = 0; one > 5 && (t[0] = ++n) > 0; t[n + 1] = 1;", "t[0] + t[2]"), 0},
        {after_dirtying("if (one > 5) t[0] = 1; else t[1] = 1;", "t[0]"), 0},
        {after_dirtying("int r; switch (one) { case 0: int n = 4; case 1: t[n] = 1; r = t[4]; }",
                        "r"),
         0});
}

static int count_zeros(const char *prelude, const char *body)
{
    const char *shader = shader_of(test_format("%s\nfloat process() { %s }", prelude, body));
    return count_pieces(shader, "0.0") - count_pieces(shader, "vec4(0.0)") -
           count_pieces(shader, "fk_anchor = 0.0");
}

static const char *stores(int count)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = test_format("%st[%d] = %d.5; ", text, i, i);
    return text;
}

TEST(an_array_that_is_filled_gets_no_zeros)
{
    const char *const fillings[] = {
        stores(64),
        "for (int i = 0; i < 64; i++) t[i] = A();",
        "for (int i = 63; i >= 0; --i) t[i] = A();",
        "t[0] = A(); for (int i = 1; i < 64; i++) t[i] = t[i - 1] * 2.0;",
        "for (int y = 0; y < 8; y++) for (int x = 0; x < 8; x++) t[y * 8 + x] = A();",
        "int n = 0; for (int y = -4; y < 4; y++) for (int x = -4; x < 4; x++) t[n++] = A();",
        "int i = 0; while (i < 64) { if (A() > 1.0) t[i] = 1.0; else t[i] = 2.0; i += 1; }",
        "fill(t);",
        "for (int i = 0; i < 64; i++) set(t[i]);",
    };
    const char *prelude = "void set(out float x) { x = A(); }\n"
                          "void fill(out float t[64]) { for (int i = 0; i < 64; i++) t[i] = A(); }";
    for (size_t i = 0; i < COUNT_OF(fillings); i++) {
        const char *body = test_format("float t[64]; %s return t[int(A())];", fillings[i]);
        assert_int_equal(count_zeros(prelude, body), 0);
    }
    assert_int_equal(count_zeros("struct Pair { float key; vec2 value; };",
                                 "Pair t[40]; for (int i = 0; i < 40; i++) { t[i].key = A();"
                                 " t[i].value.x = 1.0; t[i].value.y = 2.0; }"
                                 " return t[int(A())].value.y;"),
                     0);
    assert_int_equal(count_zeros(test_format("float t[64]; void fill() { %s }", stores(64)),
                                 "fill(); return t[int(A())];"),
                     0);
}

TEST(only_the_items_that_are_left_out_get_zeros)
{
    assert_int_equal(
        count_zeros("", test_format("float t[64]; %s return t[int(A())];", stores(61))), 3);
    assert_int_equal(count_zeros("", "float t[5000]; t[0] = A(); return t[0] + t[9];"), 1);
}

TEST(a_global_array_that_is_filled_in_part_is_fresh_for_every_element)
{
    EXPECT(.source = "float t[3];\n"
                     "void fill() { t[0] = 1.0; if (A() > 1.0) return; t[1] = 10.0; }\n"
                     "float process() { fill(); t[2] += 100.0; return t[0] + t[1] + t[2]; }",
           .inputs = {{FLOATS(1, 2, 1, 2)}}, .outputs = {{FLOATS(111, 101, 111, 101)}});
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
      cmocka_unit_test(what_a_filling_leaves_out_is_zero),
      cmocka_unit_test(an_array_that_is_filled_gets_no_zeros),
      cmocka_unit_test(only_the_items_that_are_left_out_get_zeros),
      cmocka_unit_test(a_global_array_that_is_filled_in_part_is_fresh_for_every_element),
      cmocka_unit_test(a_large_array_is_zeroed_by_a_loop),
      cmocka_unit_test(every_element_has_fresh_globals),
      cmocka_unit_test(a_global_that_is_never_written_is_a_constant))

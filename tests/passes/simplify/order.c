/* Expressions are evaluated from left to right on every driver. */
#include "support/snippets.h"

TEST(an_operand_is_read_before_a_later_effect)
{
    EXPECT_SNIPPETS(
        "int",
        "int g = 1; int table[3];\n"
        "int bump() { g += 10; return g; }\n"
        "int peek() { return g; }\n"
        "int twice(inout int x) { x *= 2; return x; }\n"
        "int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }\n",
        {"return g + bump();", 12}, {"return bump() + g;", 22}, {"return peek() + bump();", 12},
        {"return peek() * 100 + g++ * 10 + peek();", 112}, {"g += bump(); return g;", 12},
        {"g = g * 100 + bump(); return g;", 111}, {"table[g] = bump(); return table[1];", 11},
        {"int x = five; return x * 100 + twice(x);", 510},
        {"int x = five; x -= twice(x); return x;", -5},
        {"int x = one; return digits(x, ++x, x++);", 122},
        {"int x = one; return x + (x = five) * 10;", 51},
        {"int x = one; ivec3 v = ivec3(x, x += 2, x); return digits(v.x, v.y, v.z);", 133},
        {"int i = one, a[3]; a[i++] = i; return digits(a[0], a[1], a[2]);", 20},
        {"int i = one, a[3]; a[i] = i++; return digits(a[0], a[1], a[2]);", 10},
        {"int i = 0, a[3]; a[i++] += five; return a[0] * 10 + i;", 51},
        {"int i = one; i = i++; return i;", 1},
        {"int x = one; return x + (x > 0 && ++x > 0 ? x : 50) * 10;", 21});
}

TEST(out_arguments_are_copied_back_in_order)
{
    EXPECT_SNIPPETS("int",
                    "int g = 1;\n"
                    "void both(out int a, out int b) { b = 2; a = 1; }\n"
                    "void grow(inout int a, inout int b) { a += 1; b += 10; }\n"
                    "int meddle(inout int a) { a += 5; g += 100; return g; }\n"
                    "int add(inout int a, int b) { a += b; return 7; }\n",
                    {"int x; both(x, x); return x;", 2}, {"int x = one; grow(x, x); return x;", 11},
                    {"int i = 0, a[3]; both(i, a[i]); return a[0] * 10 + a[1];", 20},
                    {"int r = meddle(g); return r * 10 + g;", 1016},
                    {"int x = five; add(x, x++); return x;", 10},
                    {"int x = one; x = add(x, 2); return x;", 7},
                    {"float x = float(five) + 0.5; return int((x + modf(x, x)) * 10.0 + x);", 65});
}

TEST(selections_and_commas_take_any_type)
{
    EXPECT_SNIPPETS(
        "int",
        "struct Pair { int a; int v[2]; }; int g;\n"
        "void up() { g += 1; } void down() { g -= 10; }\n",
        {"one > 0 ? up() : down(); one > 1 ? up() : down(); return g;", -9},
        {"return (up(), up(), g);", 2},
        {"for (int i = 0; i < 3; up(), i++) { if (i == one) continue; } return g;", 3},
        {"int a[2] = int[2](1, 2), b[2] = int[2](3, 4); return (one > 1 ? a : b)[1];", 4},
        {"Pair p = Pair(1, int[2](2, 3)), q; return (one > 0 ? p : q).v[one];", 3},
        {"int a[2] = int[2](1, 2); return (up(), a)[g];", 2});
}

TEST(what_webgl_refuses_becomes_statements)
{
    const char *shader = shader_of("struct S { float v[2]; }; float g; void up() { g++; }\n"
                                   "float process() { S a, b; a.v[0] = A();\n"
                                   "  A() > 0.0 ? up() : up(); g += (up(), 1.0);\n"
                                   "  return (g > 2.0 ? a : b).v[0]; }");
    ASSERT_LACKS(shader, "up() :");
    ASSERT_LACKS(shader, "up(),");
    ASSERT_LACKS(shader, "a : b");
}

TEST(effects_that_nothing_can_notice_stay_in_place)
{
    const char *shader = shader_of("int g; int bump() { return g++; }\n"
                                   "int process() { int i = int(A()), a[4], x = int(A());\n"
                                   "  a[i++] = x + bump(); return a[i]; }");
    ASSERT_CONTAINS(shader, "a[clamp(i++, 0, 3)] = x + bump();");
}

SUITE(cmocka_unit_test(an_operand_is_read_before_a_later_effect),
      cmocka_unit_test(out_arguments_are_copied_back_in_order),
      cmocka_unit_test(selections_and_commas_take_any_type),
      cmocka_unit_test(what_webgl_refuses_becomes_statements),
      cmocka_unit_test(effects_that_nothing_can_notice_stay_in_place))

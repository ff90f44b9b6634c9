/* What ES 1.00 cannot be made to say is refused by name, at its line. */
#include "lowered.h"

/* `text` must be in the message, and `line` counts within `source`. The other targets take it. */
static void expect_only_es100_refuses(const char *source, int line, const char *text, Caller caller)
{
    Case test = {.source = source,
                 .inputs = {{FLOATS(1, 2)}},
                 .targets = ON_ES100,
                 .error = {FK_ERROR_UNSUPPORTED, line, text}};
    expect_refusal(&test, caller);
    generate_case(&test, FK_TARGET_ES300, caller);
    generate_case(&test, FK_TARGET_GL330, caller);
}

#define REFUSES(source, line, text) expect_only_es100_refuses(source, line, text, HERE)

/* The statement is on line 4. */
#define REFUSES_STATEMENT(statement, text)                                               \
    REFUSES("uniform int n;\nfloat process() {\n  int k = n; float x = A();\n" statement \
            "\n  return x + float(k);\n}",                                               \
            4, text)

TEST(bit_operations)
{
    REFUSES_STATEMENT("k = k & 3;", "'&'");
    REFUSES_STATEMENT("k = k | 3;", "'|'");
    REFUSES_STATEMENT("k = k ^ 3;", "'^'");
    REFUSES_STATEMENT("k = ~k;", "'~'");
    REFUSES_STATEMENT("k = 1 << k;", "'<<'");
    REFUSES_STATEMENT("k >>= 1;", "'>>='");
    REFUSES_STATEMENT("k = floatBitsToInt(x);", "'floatBitsToInt'");
    REFUSES_STATEMENT("x = intBitsToFloat(k);", "'intBitsToFloat'");
    REFUSES_STATEMENT("x = unpackHalf2x16(packHalf2x16(vec2(x))).x;", "'packHalf2x16'");
}

TEST(missing_types)
{
    REFUSES_STATEMENT("x = float(uint(k));", "'uint'");
    REFUSES_STATEMENT("x = float(uvec2(k).y);", "'uvec2'");
    REFUSES_STATEMENT("x = (mat2x3(x) * vec2(x)).y;", "'mat2x3'");
    REFUSES_STATEMENT("x = outerProduct(vec2(x), vec3(x))[k].x;", "non-square");
    REFUSES_STATEMENT("uvec2 u; u[k] = 1u; x = float(u.x);", "unsigned");
    REFUSES_STATEMENT("switch (uint(k)) { case 1u: x = 2.0; }", "'uint'");
    REFUSES_STATEMENT("x = floatBitsToUint(x) > 5u ? 1.0 : 2.0;", "'floatBitsToUint'");
    REFUSES("uniform uint u;\nfloat process() {\n  return float(u);\n}", 3, "'uint'");
    REFUSES("struct S { float x; uint u; };\nuniform S s;\nfloat process() { return s.x; }", 2,
            "'uint'");
    REFUSES("float f(mat3x2 m, float x) { return x; }\nfloat process() {\n  return f(mat3x2(A()), "
            "A());\n}",
            1, "'mat3x2'");
}

TEST(loops_without_a_constant_bound)
{
    REFUSES_STATEMENT("for (int i = 0; i < n; i++) x += 1.0;", "no constant bound");
    REFUSES_STATEMENT("for (int i = n; i < 8; i++) x += 1.0;", "min(n, 64)");
    REFUSES_STATEMENT("for (int i = 0; i < 8; i++) { x += 1.0; i -= k--; }", "no constant bound");
    REFUSES_STATEMENT("while (x > 1.0) x = sqrt(x) - 0.5;", "; write it as a for loop");
    REFUSES_STATEMENT("do { x = sin(x); } while (x > 0.5);", "no constant bound");
}

TEST(refusal_points_into_an_inlined_function)
{
    REFUSES("@inline int low(int x) {\n  return x & 1;\n}\nfloat process() { return "
            "float(low(int(A()))); }",
            2, "'&'");
}

TEST(what_folds_away_or_is_never_reached_is_not_refused)
{
    EXPECT_LOWERED(.source = "const uint mask = (1u << 4) - 1u;\n"
                             "uniform uint unused;\n"
                             "uint hash(uint x) { while (x > 9u) x >>= 1; return x; }\n"
                             "float process() {\n"
                             "  const mat2x3 m = mat2x3(2.0);\n"
                             "  if (RANK_A > 1) return float(hash(uint(A())));\n"
                             "  return A() * float(mask & 6u) + m[1].y;\n"
                             "}",
                   .settings = {{"unused", NUMBERS(0)}}, .inputs = {{FLOATS(1, 2)}},
                   .outputs = {{FLOATS(8, 14)}});
}

/* Without this, the checks of our own shaders could pass for want of the limits. */
TEST(validator_enforces_appendix_a)
{
    const char *start = "#version 100\nprecision highp float; uniform int n; uniform vec4 v;\n";
    assert_null(glslang_complaints(test_format("%svoid main() { gl_FragColor = v; }", start)));
    assert_non_null(
        glslang_complaints(test_format("%svoid main() { for (int i = 0; i < n; i++) {} }", start)));
    assert_non_null(
        glslang_complaints(test_format("%svoid main() { gl_FragColor = vec4(v[n]); }", start)));
}

SUITE(cmocka_unit_test(bit_operations), cmocka_unit_test(missing_types),
      cmocka_unit_test(loops_without_a_constant_bound),
      cmocka_unit_test(refusal_points_into_an_inlined_function),
      cmocka_unit_test(what_folds_away_or_is_never_reached_is_not_refused),
      cmocka_unit_test(validator_enforces_appendix_a))

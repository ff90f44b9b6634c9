/* The lexer, macros and directives, judged by the tokens that they leave. */
#include "glsl/tokens.h"

#define EXPECT_SYNTAX(line, message, ...) EXPECT_FAULT(FK_ERROR_SYNTAX, line, message, __VA_ARGS__)
#define DEFINES(...) .preprocess = {.defines = FK_NAMES(__VA_ARGS__)}

TEST(takes_the_longest_token)
{
    EXPECT_TOKENS("a ++ + b <<= c >>= d ^^ ^= == = && &= || | -- -= -",
                  "a+++b<<=c>>=d^^^====&&&=|||---=-");
    EXPECT_TOKENS("1.5e-3 + .5 - 2. * 0xE + 1 / 1e + a . b", "1.5e-3+.5-2.*0xE+1/1e +a.b");
    EXPECT_TOKENS("@ inline @ shape ( 1 )", "@inline @shape(1)");
    EXPECT_TOKENS("", "");
}

TEST(drops_comments)
{
    EXPECT_TOKENS("a b c", "a/* x /* y */b/*/ z */c// \xC3\xA9 \xFF /* \"");
    EXPECT_TOKENS("1 2", "#define A 1 /* one\ntwo */ 2\nA");
    EXPECT_TOKENS("b", "/* a */ # /* b */ define A b\nA");
    EXPECT_SYNTAX(2, "comment has no end", "a\n/* b\n\n");
    EXPECT_SYNTAX(2, "comment has no end", "#if 0\n/*\n#endif");
}

TEST(continues_lines_anywhere)
{
    EXPECT_TOKENS("foo += 12.5", "f\\\no\\\r\no +\\\r= 1\\\n\\\n2.5\\\n");
    EXPECT_TOKENS("a c", "a // b \\\n b\nc");
    EXPECT_TOKENS("a c", "a /\\\n* b *\\\n/ c");
    EXPECT_TOKENS("( 3 ) 5", "#def\\\nine F\\\n(x) \\\n(x)\nF(3) __LINE__");
    EXPECT_SYNTAX(3, "stray '$'", "a\\\nb \\\n$");
    EXPECT_SYNTAX(1, "last character", "a \\ \nb");
}

TEST(counts_every_kind_of_line_end)
{
    EXPECT_TOKENS("1 2 3 4 7",
                  "\xEF\xBB\xBF__LINE__\r\n__LINE__\r__LINE__\n__LINE__/*\r\n\r*/\n__LINE__");
    EXPECT_TOKENS("b", "#define A b\r#if 1\r\n\tA\f\v\r\n#endif");
}

TEST(refuses_what_is_not_glsl_text)
{
    EXPECT_SYNTAX(2, "NUL byte", "a\nb\0c", .size = 5);
    EXPECT_SYNTAX(1, "UTF-16", "\xFF\xFEv\0o\0", .size = 6);
    EXPECT_SYNTAX(1, "UTF-16", "\0v\0o", .size = 4);
    EXPECT_SYNTAX(1, "U+2212", "a \xE2\x88\x92 b");
    EXPECT_SYNTAX(1, "byte 0xE9", "caf\xE9");
    EXPECT_SYNTAX(1, "byte 0x01", "\x01");
    EXPECT_SYNTAX(1, "no strings", "f(\"a\")");
    EXPECT_SYNTAX(1, "must start its line", "a #define B");
    EXPECT_SYNTAX(2, "stray '#'", "#define S(x) #x\nS(a)");
    EXPECT_SYNTAX(1, "stray '##'", "a ## b");
    EXPECT_TOKENS("a", "#define UNUSED $ '\n#if 0\ndon't `\n#nonsense\n#endif\na");
}

TEST(expands_macros)
{
    EXPECT_TOKENS("( x + 1.0 )", "#define W (x+1.0)\nW");
    EXPECT_TOKENS("( 1 , 2 ) - 3", "#define F(a, b) a - b\nF((1, 2),\n3)");
    EXPECT_TOKENS("F + F 7", "#define F() 7\nF + F F\n/**/ ( )");
    EXPECT_TOKENS("[ ] [ ]", "#define F(a, b) [a b]\n#define G(a) [a]\nF(,) G()");
    EXPECT_TOKENS("- - 1", "#define N -1\n-N");
    EXPECT_TOKENS("1 A 2", "#define A 1\nA\n#undef A\nA\n#define A 2\nA");
    EXPECT_TOKENS("< 1 | 2 >", "#define G(a, b) <a|b>\n#define F(a) G(a)\n#define P 1, 2\nF(P)");
    EXPECT_TOKENS("[ 2 ]", "#define F(a) [a]\nF(\n#if 0\n1\n#else\n2\n#endif\n)");
    EXPECT_TOKENS("@ unroll 4", "#define unroll 4\n@unroll unroll");
}

TEST(never_expands_a_macro_within_itself)
{
    EXPECT_TOKENS("A + 1", "#define A A + 1\nA");
    EXPECT_TOKENS("A B", "#define A B\n#define B A\nA B");
    EXPECT_TOKENS("A 1", "#define A A 1\n#define ID(x) x\nID(ID(A))");
    EXPECT_TOKENS("F ( F ( 1 ) )", "#define F(x) F(x)\nF(F(1))");
    EXPECT_TOKENS("1 + 2 + 3 + Q", "#define P(x) x + Q\n#define Q(x) x + P\nP(1)(2)(3)");
}

TEST(pastes_tokens)
{
    const char *macros = "#define CAT(a, b) a ## b\n#define XCAT(a, b) CAT(a, b)\n#define N 4\n"
                         "#define THREE(a, b, c) [a##b##c]\n#define xy 9\n";
    EXPECT_TOKENS("vecN vec4 9", test_format("%sCAT(vec, N) XCAT(vec, N) CAT(x, y)", macros));
    EXPECT_TOKENS("4.0 <<= 1u", test_format("%sXCAT(N, .0) CAT(<<, =) CAT(1, u)", macros));
    EXPECT_TOKENS("a bc d", test_format("%sCAT(a b, c d)", macros));
    EXPECT_TOKENS("[ ac ] [ c ] [ a ] [ ]",
                  test_format("%sTHREE(a,,c) THREE(,,c) THREE(a,,) THREE(,,)", macros));
    EXPECT_TOKENS("ab", "#define AB a ## b\nAB");
    EXPECT_SYNTAX(6, "one token", test_format("%sCAT(a, +)", macros));
    EXPECT_SYNTAX(6, "one token", test_format("%sCAT(/, *)", macros));
    EXPECT_SYNTAX(1, "each side", "#define A ## b");
    EXPECT_SYNTAX(1, "each side", "#define A(b) b ##");
}

TEST(checks_definitions_and_uses)
{
    EXPECT_TOKENS("", "#define F(a,b) a  + b\n#define F( a, b )a /**/ + b ");
    EXPECT_SYNTAX(2, "differently, at kernel:1", "#define A a + b\n#define A a+b");
    EXPECT_SYNTAX(2, "differently", "#define F(a) 1\n#define F(b) 1");
    EXPECT_SYNTAX(2, "differently", "#define F() 1\n#define F 1");
    EXPECT_SYNTAX(1, "two parameters", "#define F(a, a)");
    EXPECT_SYNTAX(1, "parameter's name", "#define F(a,)");
    EXPECT_SYNTAX(1, "',' or ')'", "#define F(a");
    EXPECT_SYNTAX(1, "macro's name", "#define 1");
    EXPECT_SYNTAX(1, "reserved", "#define GL_MINE");
    EXPECT_SYNTAX(1, "predefined", "#undef __LINE__");
    EXPECT_SYNTAX(2, "takes 2 arguments, not 1", "#define F(a, b)\nF(1)");
    EXPECT_SYNTAX(2, "takes 0 arguments, not 1", "#define F()\nF(1)");
    EXPECT_SYNTAX(2, "no closing", "#define F(a)\nF((1)\n\n");
}

TEST(takes_the_callers_defines)
{
    EXPECT_TOKENS("1 ( 2 ) a == b 3 * 3", "A B C D SQUARE(3)",
                  DEFINES("A", "B=(2)", "C=a==b", "D=", "SQUARE(x)=x*x"));
    EXPECT_TOKENS("8", "#version 100\n#ifndef N\n#define N 4\n#endif\nN", DEFINES("N=8"));
    EXPECT_SYNTAX(1, "#ifndef", "#define N 4", DEFINES("N=8"));
    EXPECT_SYNTAX(1, "is not NAME", "", DEFINES("A B=1"));
    EXPECT_SYNTAX(1, "is not NAME", "", DEFINES("=A"));
    EXPECT_SYNTAX(1, "macro's name", "", DEFINES("2=1"));
    EXPECT_FAULT(FK_ERROR_ARGUMENT, 0, "NULL", "", DEFINES(NULL));
}

TEST(predefines_macros)
{
    EXPECT_TOKENS("1 1 300 0", "GL_ES GL_FRAGMENT_PRECISION_HIGH __VERSION__ __FILE__");
    EXPECT_TOKENS("100", "// first\n#version 100\n__VERSION__");
    EXPECT_TOKENS("__mine GLOW", "__mine GLOW");
    EXPECT_TOKENS("4 2 3", "#define F(a, b) __LINE__ a b\nF(__LINE__,\n__LINE__\n)");
    EXPECT_TOKENS("20 7 21", "#define N 10\n#line N * 2 (7)\n__LINE__ __FILE__\n__LINE__");
    EXPECT_SYNTAX(2, "stray", "#line 100\n$");
    EXPECT_SYNTAX(1, "from 0", "#line -1");
}

TEST(selects_one_arm)
{
    EXPECT_TOKENS("c", "#if 0\na\n#elif 0\nb\n#elif 1\nc\n#elif 1 / 0\nd\n#else\ne\n#endif");
    EXPECT_TOKENS("c", "#if 0\n#if junk(\na\n#else junk\nb\n#endif junk\n#error\n#else\nc\n#endif");
    EXPECT_TOKENS("a RANK_A", "#if RANK_A == 2 && defined RANK_A\na RANK_A\n#endif");
    EXPECT_SYNTAX(2, "no #endif", "\n#if 1\n#if 0\n#endif\n");
    EXPECT_SYNTAX(1, "no #endif", "#ifdef A\n");
    EXPECT_SYNTAX(1, "#endif without #if", "#endif");
    EXPECT_SYNTAX(3, "#elif after #else", "#if 0\n#else\n#elif 1\n#endif");
    EXPECT_SYNTAX(2, "end of the line", "#if 0\n#endif A");
}

static const char *conditional(const char *condition)
{
    return test_format("#define ONE 1\n#define ID(x) x\n#if %s\nyes\n#endif", condition);
}

TEST(computes_conditions)
{
    static const char *const truths[] = {
        "2 + 3 * 4 == 14 && 10 - 2 - 3 == 5",
        "(8 | 3 ^ 2 & 6) == 9 && 1 << 2 + 1 == 8",
        "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "~0 == -1 && !0 && - -1 == +1",
        "010 == 8 && 0x1F == 31 && 3u > 2 && 3000000000 > 0",
        "defined ONE && defined(ID) && !defined TWO && defined GL_ES && ID(ONE)",
        "1 || UNKNOWN / 0",
        "!(0 && 1 << 99) && (0 && UNKNOWN || 1)",
        "(1 << 63) / -1 < 0 && (1 << 63) % -1 == 0",
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        EXPECT_TOKENS("yes", conditional(truths[i]));
        EXPECT_TOKENS("", conditional(test_format("!(%s)", truths[i])));
    }
    EXPECT_SYNTAX(3, "defined(FAST)", conditional("FAST"));
    EXPECT_SYNTAX(3, "does not expand to a number", conditional("ID"));
    EXPECT_SYNTAX(3, "division by zero", conditional("1 % 0"));
    EXPECT_SYNTAX(3, "0 to 63", conditional("1 << -1"));
    EXPECT_SYNTAX(3, "only integers", conditional("1.0"));
    EXPECT_SYNTAX(3, "expected an integer expression", conditional("1 +"));
    EXPECT_SYNTAX(3, "expected ')'", conditional("(1"));
    EXPECT_SYNTAX(3, "found '?'", conditional("1 ? 2 : 3"));
    EXPECT_SYNTAX(2, "come from a macro", "#define D defined(A)\n#if D\n#endif");
}

TEST(checks_the_other_directives)
{
    EXPECT_TOKENS("", "#version 300 es\n#\n#pragma optimize(off) $\n#extension all : warn");
    EXPECT_TOKENS("a", "a\n#extension GL_OES_standard_derivatives : require");
    EXPECT_TOKENS("", "#extension GL_NV_unheard_of : enable");
    EXPECT_FAULT(FK_ERROR_UNSUPPORTED, 1, "GL_NV_unheard_of",
                 "#extension GL_NV_unheard_of : require");
    EXPECT_SYNTAX(1, "warn or disable", "#extension all : enable");
    EXPECT_SYNTAX(3, "before the code", "#version 100\na\n#extension all : warn");
    EXPECT_SYNTAX(1, "not '330 core'", "#version 330 core");
    EXPECT_SYNTAX(1, "not '300'", "#version 300");
    EXPECT_SYNTAX(2, "must come before", "a\n#version 100");
    EXPECT_SYNTAX(2, "must come before", "#define A\n#version 100");
    EXPECT_SYNTAX(1, "#error N isn't set", "#error N  isn't set // why");
    EXPECT_SYNTAX(1, "unknown directive '#defin'", "#defin A");
}

SUITE(cmocka_unit_test(takes_the_longest_token), cmocka_unit_test(drops_comments),
      cmocka_unit_test(continues_lines_anywhere), cmocka_unit_test(counts_every_kind_of_line_end),
      cmocka_unit_test(refuses_what_is_not_glsl_text), cmocka_unit_test(expands_macros),
      cmocka_unit_test(never_expands_a_macro_within_itself), cmocka_unit_test(pastes_tokens),
      cmocka_unit_test(checks_definitions_and_uses), cmocka_unit_test(takes_the_callers_defines),
      cmocka_unit_test(predefines_macros), cmocka_unit_test(selects_one_arm),
      cmocka_unit_test(computes_conditions), cmocka_unit_test(checks_the_other_directives))

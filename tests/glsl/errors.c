/* What the parser says of a faulty kernel, and where it points. */
#include <string.h>

#include "support/support.h"

/* In a source, ` stands before the character that the error must point at. */
typedef struct Fault {
    const char *source, *message;
} Fault;

static void expect_fault(fk_status status, const char *marked, const char *message)
{
    const char *mark = strchr(marked, '`');
    assert_non_null(mark);
    int line = 1, column = 1;
    for (const char *c = marked; c < mark; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + 1;
    }

    Case test = {.source = test_format("%.*s%s", (int)(mark - marked), marked, mark + 1),
                 .inputs = {{.shape = FK_SHAPE(2, 3)}}};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    fk_error error = {0};
    fk_shader_destroy(fk_generate(&desc, &error));
    if (error.status != status || error.line != line || error.column != column ||
        !strstr(error.message, message))
        fail_msg("%s\nshould give status %d and \"%s\", but gives %d and:\n%s", marked, status,
                 message, error.status, error.message);
}

/* Each source stands for the %s of the frame. */
static void expect_faults(fk_status status, const char *frame, const Fault *faults, size_t count)
{
    const char *gap = strstr(frame, "%s");
    for (size_t i = 0; i < count; i++)
        expect_fault(status,
                     test_format("%.*s%s%s", (int)(gap - frame), frame, faults[i].source, gap + 2),
                     faults[i].message);
}

#define EXPECT_FAULTS(status, frame, ...) \
    expect_faults(status, frame, (Fault[]){__VA_ARGS__}, FK_COUNT(Fault, __VA_ARGS__))

#define IN_BODY \
    "float process()\n{\n    float x = A(); int i = 1; vec3 v;\n    %s\n    return x;\n}"
#define AT_TOP "%s\nfloat process() { return A(); }"

TEST(syntax_errors)
{
    EXPECT_FAULTS(
        FK_ERROR_SYNTAX, IN_BODY, {"x = 1.0`", "expected ';'"},
        {"x = (1.0 + 2.0`;", "expected ')'"}, {"x = 1.0 + `;", "expected an expression"},
        {"x = `1.0.0;", "not a valid number"}, {"i = `4294967296;", "32 bits"},
        {"float `for;", "keyword"}, {"float `gl_mine;", "reserved"},
        {"`break;", "outside any loop"}, {"`else x = 1.0;", "follows no 'if'"},
        {"`case 1: x = 1.0;", "inside a switch"}, {"float `f() { return 1.0; }", "inside another"},
        {"`@unroll while (true) {}", "'for'"}, {"`@unrol for (;;) {}", "unknown annotation"});
    EXPECT_FAULTS(FK_ERROR_SYNTAX, "%s", {"float process() { return 1.0;`", "file ends"},
                  {"`@inline float k;", "before a function"},
                  {"highp `const float k = 1.0;", "cannot follow"});
}

TEST(type_errors)
{
    EXPECT_FAULTS(FK_ERROR_TYPE, IN_BODY, {"x = x `* 2;", "converts nothing"},
                  {"x = `1;", "must be float, not int"}, {"x = x `% 2.0;", "mod(x, y)"},
                  {"x = `A + 1.0;", "write A()"}, {"x = A`[0];", "parentheses"},
                  {"if (`i) x = 1.0;", "must be bool"}, {"x = v.`w;", "not a swizzle of vec3"},
                  {"x = v[`3];", "outside vec3"}, {"`v.xx = vec2(1.0);", "repeats"},
                  {"v = `vec3(x, x);", "needs 3 components"}, {"x `*= v;", "does not fit"},
                  {"const float k = `x;", "constant expression"},
                  {"const int k = 1 `/ 0;", "division by zero"},
                  {"const float k = 1.0; `k = 2.0;", "read-only"}, {"float list[`0];", "above 0"},
                  {"float list[`i];", "constant expression"}, {"int `x;", "already declared"},
                  {"switch (i) { case 1: `case 1: break; }", "twice"},
                  {"`return;", "must return a value"});
    EXPECT_FAULTS(FK_ERROR_TYPE, AT_TOP, {"void f() {} void `f() {}", "already defined"},
                  {"int f(); float `f() { return 1.0; }", "another result"},
                  {"void f(out float a) {} void g() { f(`1.0); }", "can be written"},
                  {"uniform float k; void f() { `k = 1.0; }", "read-only"},
                  {"struct S { int a; float `a; };", "already declared"},
                  {"float list[2]`[2];", "arrays of arrays"});
}

TEST(a_version_line_makes_its_rules_strict)
{
    EXPECT_FAULTS(FK_ERROR_SYNTAX, "#version 100\nprecision highp float;\n" IN_BODY,
                  {"i = i `% 2;", "#version 100 has no"}, {"x = `1.0f;", "suffixes"},
                  {"float `half;", "reserved word"});
    EXPECT_FAULTS(FK_ERROR_TYPE, "#version 300 es\nprecision highp float;\n" AT_TOP,
                  {"float `min(float a) { return a; }", "built-in function"},
                  {"uniform float k; float g = `k;", "constant expression"});
}

TEST(an_error_in_a_macro_points_at_its_use)
{
    EXPECT_FAULTS(FK_ERROR_TYPE, "#define TWICE(a) ((a) * 2)\n#define SAME(a) a\n" IN_BODY,
                  {"x = `TWICE(x);", "does not take float and int"},
                  {"x = SAME(\n`i);", "must be float"});
}

TEST(an_axis_must_exist)
{
    EXPECT_FAULTS(FK_ERROR_SHAPE, IN_BODY, {"const int n = `dim_A(2);", "axis 2"},
                  {"x = float(`dim_A(-3));", "axis -3"});
}

TEST(columns_count_characters)
{
    fk_error error = {0};
    Case test = {.source = "/* \xC3\xA9 */\t$", .shape = FK_SHAPE(1)};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    assert_null(fk_generate(&desc, &error));
    assert_string_equal(error.message,
                        "kernel:1:9: error: stray '$'\n/* \xC3\xA9 */\t$\n       \t^");
}

SUITE(cmocka_unit_test(syntax_errors), cmocka_unit_test(type_errors),
      cmocka_unit_test(a_version_line_makes_its_rules_strict),
      cmocka_unit_test(an_error_in_a_macro_points_at_its_use), cmocka_unit_test(an_axis_must_exist),
      cmocka_unit_test(columns_count_characters))

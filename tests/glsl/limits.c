/* Each of the generator's limits gives a refusal, and large sources below them work. */
#include <string.h>

#include "base/limits.h"
#include "glsl/tokens.h"

#define EXPECT_LIMIT(message, ...) EXPECT_FAULT(FK_ERROR_LIMIT, 0, message, __VA_ARGS__)

static const char *nested(const char *open, const char *core, const char *close, int depth)
{
    return test_format("%s%s%s", repeated(open, depth), core, repeated(close, depth));
}

static const char *body(const char *globals, const char *statements)
{
    return test_format("%s\nfloat process() {\nfloat x = A();\n%s\nreturn x;\n}", globals,
                       statements);
}

static void expect_generation(const char *source, Failure failure, Caller caller)
{
    Case test = {.source = source, .inputs = {{.shape = FK_SHAPE(4)}}};
    fk_generate_desc desc = describe_case(&test, FK_TARGET_ES300);
    fk_error error = {0};
    fk_shader_destroy(fk_generate(&desc, &error));
    assert_error(&error, failure, caller);
}

#define EXPECT_ACCEPTED(source) expect_generation(source, (Failure){FK_OK, 0, NULL}, HERE)
#define EXPECT_TOO_MUCH(message, source) \
    expect_generation(source, (Failure){FK_ERROR_LIMIT, 0, message}, HERE)

static bool supply_text(const char *path, const char *from, fk_text *text, void *user)
{
    (void)path, (void)from;
    fk_text_append(text, user, strlen(user));
    return true;
}

typedef struct Tree {
    int width, depth;
} Tree;

/* The length of a file's name is its depth. */
static bool supply_tree(const char *path, const char *from, fk_text *text, void *user)
{
    (void)from;
    const Tree *tree = user;
    for (int i = 0; i < tree->width && (int)strlen(path) < tree->depth; i++)
        fk_text_printf(text, "#include \"%sx\"\n", path);
    return true;
}

#define TREE(width, depth) \
    "#include \"x\"", .preprocess = {.include = supply_tree, .user = &(Tree){width, depth}}

TEST(source_size)
{
    char *blank = memset(test_memory(MAX_SOURCE_BYTES + 2), ' ', MAX_SOURCE_BYTES + 1);
    EXPECT_LIMIT("16 MiB", blank);
    EXPECT_TOKENS("", blank + 1);
    EXPECT_LIMIT("with its includes", "#include \"a\"\n#include \"a\"",
                 .preprocess = {.include = supply_text, .user = blank + MAX_SOURCE_BYTES / 2});
}

TEST(token_count)
{
    EXPECT_LIMIT("tokens", repeated(";", MAX_TOKENS + 1));
    const char *doubling = repeated("#define M$ M~ M~\n", 60);
    EXPECT_LIMIT("tokens", test_format("#define M0 x\n%sM60", doubling));
    EXPECT_LIMIT("tokens", test_format("#define M0\n%s#if M60 1\n#endif", doubling));
    EXPECT_LIMIT("tokens", test_format("#define F(x) x x\n%s", nested("F(", "a", ")", 60)));
}

TEST(token_length)
{
    const char *longest = repeated("1", MAX_NAME_LENGTH);
    EXPECT_TOKENS(longest, longest);
    EXPECT_LIMIT("1024 characters", test_format("a%s", longest));
    EXPECT_LIMIT("1024 characters", test_format("#define CAT(x) x##x\n#define F(x) CAT(x)\n%s",
                                                nested("F(", "a", ")", 11)));
}

TEST(includes)
{
    EXPECT_TOKENS("", TREE(1, MAX_INCLUDE_DEPTH));
    EXPECT_LIMIT("nested deeper", TREE(1, MAX_INCLUDE_DEPTH + 1));
    EXPECT_LIMIT("16384 includes", TREE(2, 40));
}

TEST(nesting_in_directives)
{
    EXPECT_TOKENS("a", nested("#if 1\n", "a\n", "#endif\n", MAX_NESTING));
    EXPECT_LIMIT("conditionals", nested("#if 0\n", "a\n", "#endif\n", MAX_NESTING + 1));
    EXPECT_TOKENS("a", test_format("#define F(x) x\n%s", nested("F(", "a", ")", MAX_NESTING)));
    EXPECT_LIMIT("macro calls",
                 test_format("#define F(x) x\n%s", nested("F(", "a", ")", MAX_NESTING + 1)));
    EXPECT_LIMIT("nested", test_format("#if %s\n#endif", nested("(", "1", ")", 100000)));
    EXPECT_LIMIT("nested", test_format("#if %s\n#endif", nested("!", "1", "", 100000)));
}

TEST(nesting_in_code)
{
    static const char *const forms[][3] = {{"(", "x", ")"},
                                           {"sin(", "x", ")"},
                                           {"- ", "x", ""},
                                           {"x = ", "x", ""},
                                           {"x > 0.0 ? x : ", "x", ""},
                                           {"{", "x++;", "}"},
                                           {"if (x > 0.0) ", "x++", ""},
                                           {"if (x > 0.0) x++; else ", "x++", ""},
                                           {"do ", "x++;", " while (x < 0.0);"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *const *form = forms[i];
        EXPECT_ACCEPTED(
            body("", test_format("%s;", nested(form[0], form[1], form[2], MAX_NESTING - 8))));
        EXPECT_TOO_MUCH("nested",
                        body("", test_format("%s;", nested(form[0], form[1], form[2], 20000))));
    }
    EXPECT_TOO_MUCH("levels", body(test_format("struct S0 { int a; };%s",
                                               repeated("struct S$ { S~ a; };", MAX_NESTING + 1)),
                                   ""));
}

TEST(expression_height)
{
    EXPECT_ACCEPTED(body("", test_format("x = x%s;", repeated(" + x", MAX_TREE_HEIGHT - 16))));
    EXPECT_TOO_MUCH("4096", body("", test_format("x = x%s;", repeated(" + x", MAX_TREE_HEIGHT))));
    EXPECT_ACCEPTED(body("", test_format("x += 0.0%s;", repeated(" + 1.0", 100000))));
}

TEST(type_size)
{
    EXPECT_ACCEPTED(body("", "vec4 list[16384]; x += list[16383].x;"));
    EXPECT_TOO_MUCH("65536", body("", "vec4 list[16385];"));
    EXPECT_TOO_MUCH("65536", body("", "mat4 list[2147483647];"));
    EXPECT_TOO_MUCH(
        "65536",
        body(test_format("struct S0 { int a; };%s", repeated("struct S$ { S~ a, b; };", 40)), ""));
}

TEST(members)
{
    EXPECT_ACCEPTED(body(test_format("struct S {%s};", repeated("int a$;", MAX_MEMBERS)), ""));
    EXPECT_TOO_MUCH("members",
                    body(test_format("struct S {%s};", repeated("int a$;", MAX_MEMBERS + 1)), ""));
}

TEST(overloads)
{
    EXPECT_ACCEPTED(body(repeated("void f(int a[$]) {}\n", MAX_OVERLOADS), ""));
    EXPECT_TOO_MUCH("overloads", body(repeated("void f(int a[$]) {}\n", MAX_OVERLOADS + 1), ""));
}

TEST(growth)
{
    EXPECT_TOO_MUCH("16384", body("", "@unroll for (int i = 0; i < 16385; i++) x += x;"));
    EXPECT_TOO_MUCH(
        "limit", body("", nested("@unroll for (int i$ = 0; i$ < 100; i$++)\n", "x += x;", "", 5)));
    EXPECT_TOO_MUCH(
        "limit",
        body(test_format("float f0(float x) { return sin(x); }\n%s",
                         repeated("@inline float f$(float x) { return f~(x) + f~(-x); }\n", 40)),
             "x = f40(x);"));
}

TEST(memory)
{
    const char *list = test_format("const mat4 m = mat4(1.0); const mat4 a[] = mat4[](m%s);\n"
                                   "struct S { mat4 list[4096]; };",
                                   repeated(", m", 4095));
    EXPECT_TOO_MUCH("1024 MiB", body(list, repeated("S(a);", 4200)));
}

TEST(large_sources_work)
{
    EXPECT_ACCEPTED(body("", repeated("x += $.0;\n", 100000)));
    EXPECT_ACCEPTED(
        body("float y0;", test_format("%s x = y20000;", repeated("float y$ = y~ + x;\n", 20000))));
    EXPECT_ACCEPTED(
        body(test_format("float f0(float x) { return x; }\n%s",
                         repeated("float f$(float x) { return f~(x) + 1.0; }\n", 10000)),
             "x = f10000(x);"));
    EXPECT_TOKENS("end",
                  test_format("#define M0 end\n%sM10000", repeated("#define M$ M~\n", 10000)));
    EXPECT_TOKENS("end", test_format("#define F0(x) x\n%sF10000(end)",
                                     repeated("#define F$(x) F~(x)\n", 10000)));
    EXPECT_TOKENS("a", test_format("#if 0%s == 100000\na\n#endif", repeated(" + 1", 100000)));
}

SUITE(cmocka_unit_test(source_size), cmocka_unit_test(token_count), cmocka_unit_test(token_length),
      cmocka_unit_test(includes), cmocka_unit_test(nesting_in_directives),
      cmocka_unit_test(nesting_in_code), cmocka_unit_test(expression_height),
      cmocka_unit_test(type_size), cmocka_unit_test(members), cmocka_unit_test(overloads),
      cmocka_unit_test(growth), cmocka_unit_test(memory), cmocka_unit_test(large_sources_work))

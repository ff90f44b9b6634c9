/* Includes, from files and from a callback, and the places that errors in them name. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "glsl/tokens.h"
#include "support/system.h"

/* A list of them ends with a zeroed one. One with no text is a folder. */
typedef struct File {
    const char *path, *text;
} File;

static bool supply(const char *path, const char *from, fk_text *text, void *user)
{
    (void)from;
    for (const File *file = user; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            fk_text_append(text, file->text, strlen(file->text));
            return true;
        }
    }
    return false;
}

#define SUPPLYING(...) .preprocess = {.include = supply, .user = (File[]){__VA_ARGS__, {0}}}

TEST(includes_a_guarded_file_once)
{
    EXPECT_TOKENS("d b c a", "#include \"b\"\n#include \"c\"\na",
                  SUPPLYING({"b", "#include \"d\"\nb"}, {"c", "#include \"d\"\nc"},
                            {"d", "#ifndef D\n#define D\nd\n#endif"}));
    EXPECT_TOKENS("d d", "#include \"d\"\n#define NAME \"d\"\n#include NAME",
                  SUPPLYING({"d", "d"}));
    EXPECT_TOKENS("a", "#include \"empty\"\na", SUPPLYING({"empty", ""}));
}

TEST(at_include_takes_a_file_once)
{
    EXPECT_TOKENS("d b a", "@include \"b\";\n@include \"./x/../d\" a",
                  SUPPLYING({"b", "@include \"d\"\nb"}, {"d", "d"}));
    EXPECT_TOKENS("y x", "@include \"y\"\nx", .name = "./x", SUPPLYING({"y", "@include \"x\"\ny"}));
    EXPECT_TOKENS("d b", "@include \"d\"\n@include \"lib/b\"",
                  SUPPLYING({"lib/b", "@include \"d\"\nb"}, {"d", "\xEF\xBB\xBF d"}));
}

TEST(pragma_once_takes_a_file_once)
{
    EXPECT_TOKENS("d b a", "#include \"b\"\n#include \"./x/../d\"\n@include \"d\" a",
                  SUPPLYING({"b", "#include \"d\"\nb"}, {"d", " # pragma once // why\r\nd"}));
    EXPECT_TOKENS("d b", "#include \"d\"\n#include \"lib/b\"",
                  SUPPLYING({"lib/b", "#include \"d\"\nb"}, {"d", "\xEF\xBB\xBF#pragma once\nd"}));
    EXPECT_TOKENS("y x", "#pragma once\n#include \"y\"\nx", .name = "x",
                  SUPPLYING({"y", "#include \"x\"\ny"}));
    EXPECT_TOKENS("y", "#include \"y\"",
                  SUPPLYING({"y", "#include \"x\"\n#ifndef Y\n#define Y\ny\n#endif"},
                            {"x", "#pragma once\n#include \"y\""}));
}

TEST(only_a_pragma_once_that_is_read_counts)
{
    const char *twice = "#include \"d\"\n#include \"d\"";
    EXPECT_TOKENS("d d", twice, SUPPLYING({"d", "#if 0\n#pragma once\n#endif\nd"}));
    EXPECT_TOKENS("d d", twice, SUPPLYING({"d", "// #pragma once\n#pragma onces\n#pragma\nd"}));
    EXPECT_TOKENS("e d d", twice, SUPPLYING({"d", "#include \"e\"\nd"}, {"e", "#pragma once\ne"}));
}

TEST(ignores_includes_in_a_skipped_arm)
{
    EXPECT_TOKENS("a", "#if 0\n#include \"missing\"\n@include \"missing\"\n#endif\na");
}

TEST(shows_a_cycle)
{
    EXPECT_FAULT(FK_ERROR_FILE, 2, "cycle: x -> y -> x", "#include \"x\"",
                 SUPPLYING({"x", "#include \"y\""}, {"y", "\n#include \"x\""}));
    EXPECT_FAULT(FK_ERROR_FILE, 3, "cycle: x -> x", "#include \"x\"",
                 SUPPLYING({"x", "#undef A\n#define A\n#include \"x\""}));
    EXPECT_TOKENS("y x", "#include \"x\"",
                  SUPPLYING({"x", "#ifndef X\n#define X\n#include \"y\"\nx\n#endif"},
                            {"y", "#ifndef Y\n#define Y\n#include \"x\"\ny\n#endif"}));
}

TEST(refuses_bad_includes)
{
    EXPECT_FAULT(FK_ERROR_FILE, 2, "'b'", "\n@include \"b\"", SUPPLYING({"a", ""}));
    EXPECT_FAULT(FK_ERROR_SYNTAX, 1, "double quotes", "#include <a>");
    EXPECT_FAULT(FK_ERROR_SYNTAX, 1, "double quotes", "@include \"a\n\"");
    EXPECT_FAULT(FK_ERROR_SYNTAX, 1, "empty", "#include \"\"");
    EXPECT_FAULT(FK_ERROR_SYNTAX, 1, "no #endif", "#include \"a\"\n#endif",
                 SUPPLYING({"a", "#if 1"}));
    EXPECT_FAULT(FK_ERROR_SYNTAX, 1, "without #if", "#if 1\n#include \"a\"",
                 SUPPLYING({"a", "#endif"}));
    EXPECT_FAULT(FK_ERROR_SYNTAX, 1, "included file", "#include \"a\"",
                 SUPPLYING({"a", "#version 100"}));
}

static bool echo_request(const char *path, const char *from, fk_text *text, void *user)
{
    (void)user;
    if (strcmp(path, "lib/outer") == 0)
        fk_text_printf(text, "#include \"inner\"");
    else
        fk_text_printf(text, "%s from %s", path, from);
    return true;
}

TEST(tells_the_callback_who_asks)
{
    EXPECT_TOKENS("inner from top / lib / outer", "#include \"lib/outer\"", .name = "top/main",
                  .preprocess = {.include = echo_request});
}

static const File tree[] = {
    {"src", NULL},
    {"first", NULL},
    {"second", NULL},
    {"src/near", "beside"},
    {"src/far", NULL},
    {"first/near", "wrong"},
    {"first/far", "first\n@include \"../src/near\""},
    {"second/far", "wrong"},
    {"second/last", "#include \"next\""},
    {"second/next", "second"},
    {"first/once", "#pragma once\n#include \"near\""},
    {"src/once", "#pragma once\n#include \"near\""},
    {"once", "#pragma once\ntop"},
};

static int make_tree(void **state)
{
    static char folder[32];
    strcpy(folder, "fragkit-includes-XXXXXX");
    if (!make_unique_folder(folder) || chdir(folder))
        return -1;
    *state = folder;
    for (size_t i = 0; i < COUNT_OF(tree); i++) {
        FILE *file = tree[i].text ? fopen(tree[i].path, "wb") : NULL;
        if (file ? fputs(tree[i].text, file) < 0 || fclose(file) : !make_folder_at(tree[i].path))
            return -1;
    }
    return 0;
}

static int remove_tree(void **state)
{
    remove("link");
    remove("alias");
    for (size_t i = COUNT_OF(tree); i-- > 0;)
        (tree[i].text ? remove : rmdir)(tree[i].path);
    return chdir("..") || rmdir(*state);
}

TEST(searches_beside_the_file_and_then_the_paths)
{
    fk_preprocess paths = {.include_paths = FK_NAMES("first", "second/")};
    EXPECT_TOKENS("beside first second", "@include \"near\"\n@include \"far\"\n@include \"last\"",
                  .name = "src/main", .preprocess = paths);
    EXPECT_FAULT(FK_ERROR_FILE, 1, "tried src/none, first/none, second/none", "#include \"none\"",
                 .name = "src/main", .preprocess = paths);
    EXPECT_FAULT(FK_ERROR_FILE, 1, "'src'", "#include \"src\"");
}

TEST(knows_a_file_by_whatever_path_it_is_reached)
{
    char folder[4096];
    assert_non_null(getcwd(folder, sizeof folder));
    const char *paths[] = {"./src//once", "first/../src/once", test_format("%s/src/once", folder)};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        EXPECT_TOKENS("beside", test_format("#include \"src/once\"\n#include \"%s\"", paths[i]));
    /* The same text does not make the same file. */
    EXPECT_TOKENS("beside wrong", "#include \"src/once\"\n#include \"first/once\"");
}

TEST(knows_a_file_through_links)
{
    if (!make_link("src/far", "link") || !make_link("src/once", "alias"))
        skip_test("links cannot be made here");
    EXPECT_TOKENS("beside", "#include \"src/once\"\n#include \"alias\"");
    EXPECT_TOKENS("beside", "#include \"src/once\"\n#include \"link/../once\"");
    EXPECT_TOKENS("beside", "@include \"src/near\"\n@include \"link/../near\"");
    /* A path that looks the same need not lead to the same file. */
    EXPECT_TOKENS("top beside", "#include \"once\"\n#include \"link/../once\"");
}

static fk_error generation_error(const Case *test)
{
    fk_generate_desc desc = describe_case(test, FK_TARGET_ES300);
    fk_error error = {0};
    fk_shader_destroy(fk_generate(&desc, &error));
    return error;
}

TEST(an_error_names_the_included_file_and_shows_its_line)
{
    static const char *const marks[] = {"", "@inline "};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *included = test_format("%sfloat f()\n{\n    return nowhere;\n}", marks[i]);
        fk_error error = generation_error(
            &(Case){.source = "#line 50\n#include \"b.glsl\"\nfloat process() { return f(); }",
                    .name = "a.glsl",
                    .shape = FK_SHAPE(1),
                    SUPPLYING({"b.glsl", included})});
        assert_string_equal(error.file, "b.glsl");
        ASSERT_CONTAINS(error.message, "b.glsl:3:12: error: ");
        ASSERT_CONTAINS(error.message, "\n    return nowhere;\n           ^\n");
        ASSERT_CONTAINS(error.message, "a.glsl:2:10: note: included from here");
    }
}

TEST(a_file_from_windows_is_the_same_as_a_plain_one)
{
    const char *kernel = "\xEF\xBB\xBF#version 300 es\r\n"
                         "precision highp float; // gr\xC3\xB6\xC3\x9F"
                         "e\r\n"
                         "#include \"scale.glsl\"\r\n"
                         "float process()\r\n"
                         "{\r\n"
                         "\treturn SCALE(A()) + float(__LINE__) + MORE;\r\n"
                         "}";
    const char *included = "\xEF\xBB\xBF#extension GL_OES_standard_derivatives : enable\r\n"
                           "#define SCALE(x) \\\r\n"
                           "\t(float(LAST) * (x)) /* \xE2\x82\xAC */\r\n"
                           "const int LAST = __LINE__;";
    Case test = {.source = kernel,
                 .inputs = {{FLOATS(1, 2)}},
                 .outputs = {{FLOATS(4 + 6, 8 + 6)}},
                 SUPPLYING({"scale.glsl", included})};
    fk_error error = generation_error(&test);
    ASSERT_CONTAINS(error.message, "kernel:6:40: error: ");

    test.preprocess.defines = FK_NAMES("MORE=0.0");
    assert_memory_equal(generate_case(&test, FK_TARGET_ES300, HERE), "#version 300 es\n", 16);
    expect_run(&test, HERE);
    expect_valid(&test, HERE);
}

SUITE(cmocka_unit_test(includes_a_guarded_file_once),
      cmocka_unit_test(at_include_takes_a_file_once),
      cmocka_unit_test(pragma_once_takes_a_file_once),
      cmocka_unit_test(only_a_pragma_once_that_is_read_counts),
      cmocka_unit_test_setup_teardown(knows_a_file_by_whatever_path_it_is_reached, make_tree,
                                      remove_tree),
      cmocka_unit_test_setup_teardown(knows_a_file_through_links, make_tree, remove_tree),
      cmocka_unit_test(ignores_includes_in_a_skipped_arm), cmocka_unit_test(shows_a_cycle),
      cmocka_unit_test(refuses_bad_includes), cmocka_unit_test(tells_the_callback_who_asks),
      cmocka_unit_test_setup_teardown(searches_beside_the_file_and_then_the_paths, make_tree,
                                      remove_tree),
      cmocka_unit_test(an_error_names_the_included_file_and_shows_its_line),
      cmocka_unit_test(a_file_from_windows_is_the_same_as_a_plain_one))

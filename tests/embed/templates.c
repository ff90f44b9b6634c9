/* Each rule and each error of the template format. */
#include <string.h>

#include "base/limits.h"
#include "in_memory.h"

#define BLOCK(name, text) "#define(" name ")\n" text "\n#end(" name ")\n"
#define DECL(name, text) "#decl(" name ")\n" text "\n#enddecl(" name ")\n"

/* If it comes first in a file, the list starts on line 2; after one line of it, the shader on 5. */
#define TEMPLATE(variants, shader) BLOCK("VARIANTS", variants) BLOCK("SHADER", shader)

#define BOM "\xEF\xBB\xBF"

/* The files as Windows may save them. */
static fk_names with_bom_and_crlf(fk_names files)
{
    const char **items = test_memory(files.count * sizeof *items);
    for (size_t i = 0; i < files.count; i += 2) {
        char *text = test_memory(2 * strlen(files.items[i + 1]) + 1), *end = text;
        for (const char *c = files.items[i + 1]; *c; *end++ = *c++)
            if (*c == '\n')
                *end++ = '\r';
        items[i] = files.items[i];
        items[i + 1] = test_format(BOM "%s", text);
    }
    return (fk_names){items, files.count};
}

/* Both of these try the files in both forms. */
#define EXPECT_SHADERS(listing, ...) expect_shaders(listing, FILES(__VA_ARGS__), HERE)
static void expect_shaders(const char *listing, fk_names files, Caller caller)
{
    for (int form = 0; form < 2; form++, files = with_bom_and_crlf(files)) {
        Embedded result = embed_files(files, false);
        assert_error(&result.error, (Failure){FK_OK, 0, NULL}, caller);
        _assert_string_equal(result.listing, listing, caller.file, caller.line);
    }
}

#define EXPECT_MISTAKE(place, text, ...) expect_mistake(place, text, FILES(__VA_ARGS__), HERE)
static void expect_mistake(const char *place, const char *text, fk_names files, Caller caller)
{
    for (int form = 0; form < 2; form++, files = with_bom_and_crlf(files)) {
        Embedded result = embed_files(files, false);
        assert_piece(result.error.message, text, true, caller);
        _assert_string_equal(test_format("%s:%d", result.error.file, result.error.line), place,
                             caller.file, caller.line);
    }
}

TEST(a_file_without_variants_is_one_shader)
{
    EXPECT_SHADERS("a: {{T}} DECLS\nb_frag: 2\nb_vert: 3\nc: 4\nd: 5\n", "d.cl", "5", "c.x.wgsl",
                   "4", "b.vert", "3", "b.frag", "2", "a.glsl", "{{T}} DECLS", "e.txt", "6",
                   "._a.glsl", "7", "f.tmpl", "8");
    EXPECT_SHADERS("a: #define(SHADER) x #end(SHADER)\n", "a.glsl", BLOCK("SHADER", "x"));
    EXPECT_SHADERS("a: // no #define(VARIANTS) here\n", "a.glsl", "// no #define(VARIANTS) here");
    EXPECT_SHADERS("a: \n", "a.glsl", "");
}

TEST(every_stage_is_embedded_and_extensions_may_be_in_any_case)
{
    EXPECT_SHADERS("k_comp: 1\nk_geom: 2\nk_tesc: 3\nk_tese: 4\n", "k.comp", "1", "k.geom", "2",
                   "k.tesc", "3", "k.tese", "4", "k.com", "5", "k.comps", "6", "comp", "7");
    EXPECT_SHADERS("Blur: 1\nb_frag: 2\nc: 3\n", "Blur.GLSL", "1", "b.Frag", "2", "c.TMPL.WGSL",
                   TEMPLATE("[{'DECLS': ['S']}]", "DECLS"), "S.TMPL", DECL("S", "3"));
}

TEST(only_a_template_has_its_line_ends_changed)
{
    Embedded plain =
        embed_files(FILES("a.cl", BOM " a\r\n#include \"i\"\r\n", "i", BOM "b\rc"), false);
    assert_string_equal(plain.first_text, " a\r\nb\rc\r\n");
    Embedded variant = embed_files(
        FILES("a.cl", TEMPLATE("[{}]", " a\r\n#include \"i\"\r\nd"), "i", "b\rc"), false);
    assert_string_equal(variant.first_text, "a\nb\nc\nd");
}

TEST(blocks_stand_anywhere_and_other_text_is_ignored)
{
    EXPECT_SHADERS("a: x\n", "a.glsl",
                   "it's {{T}}\n" BLOCK("SHADER", "x") "#include \"none\"\n" BLOCK("NOTES", "y")
                       BLOCK("VARIANTS", "[{}]") BLOCK("SHADER", "second"));
    EXPECT_SHADERS("a: x\n", "a.glsl",
                   "#define(VARIANTS)[{}]#end(VARIANTS)#define(SHADER)x#end(SHADER)");
    EXPECT_SHADERS("", "a.glsl", TEMPLATE("[]", "x"));
}

TEST(the_list_is_a_python_literal)
{
    EXPECT_SHADERS("a: it's # \"A\" one two \\d 16 1000.0 True (1, 2)\n", "a.glsl",
                   TEMPLATE("# it's a comment ]\n"
                            "[{'REPLS': {'A': \"it's\" ' # ' '\"\\x41\"', # another\n"
                            "            'B': '''one\ntwo''', 'C': (r'\\d'), 'D': 0x10, 'E': 1e3,\n"
                            "            'F': True, 'G': (1, 2,),}, 'NOTE': [{}]},\n]",
                            "{{A}} {{B}} {{C}} {{D}} {{E}} {{F}} {{G}}"));
}

TEST(a_backslash_in_a_value_is_no_second_escape)
{
    EXPECT_SHADERS("a: \\n \\1 \\g<0> \\t\n", "a.cl",
                   TEMPLATE("[{'REPLS': {'A': '\\\\n \\\\1 B'}, 'DECLS': ['S']}]", "{{A}} DECLS")
                       BLOCK("REPL_TEMPLATES", "{'B': r'\\g<0>'}")
                           BLOCK("DECLS", DECL("S", "\\t")));
}

TEST(snippets_replace_the_whole_word_in_order)
{
    EXPECT_SHADERS("a_1: two one two MY_DECLS DECLS2 (two one two )\na_2: MY_DECLS DECLS2 ()\n",
                   "a.wgsl",
                   TEMPLATE("[{'SHADER_SUFFIX': '1', 'DECLS': ['B', 'A', 'B']},"
                            " {'SHADER_SUFFIX': '2'}]",
                            "DECLS MY_DECLS DECLS2 (DECLS)")
                       BLOCK("DECLS", DECL("A", "one") "ignored\n" DECL(" B ", "two")));
    EXPECT_SHADERS("a: // DECLS x\n", "a.wgsl",
                   TEMPLATE("[{'DECLS': ['A']}]", "DECLS x") BLOCK("DECLS", DECL("A", "// DECLS")));
}

TEST(later_tmpl_files_replace_earlier_snippets)
{
    EXPECT_SHADERS("a: own first last\n", "z.tmpl", DECL("C", "last"), "a.wgsl",
                   TEMPLATE("[{'DECLS': ['A', 'B', 'C']}]", "DECLS")
                       BLOCK("DECLS", DECL("A", "own") DECL("B", "own") DECL("C", "own")),
                   "b.tmpl", DECL("B", "first") DECL("C", "first"));
}

TEST(placeholders_are_replaced_key_by_key_and_twice)
{
    EXPECT_SHADERS("a: x x {x} x.y {{0}} { {T} } in x\n", "a.glsl",
                   TEMPLATE("[{'REPLS': {'T': 'x', 'T.U': 'x.y'}, 'DECLS': ['S']}]",
                            "{{T}} {{ \tT  }} {{{T}}} {{T.U}} {{0}} { {T} } DECLS")
                       BLOCK("DECLS", DECL("S", "in {{T}}")));
    EXPECT_SHADERS(
        "a: end\n", "a.glsl",
        TEMPLATE("[{'REPLS': {'D': 'end', 'A': '{{B}}', 'B': '{{C}}', 'C': '{{D}}'}}]", "{{A}}"));
    EXPECT_MISTAKE("d/a.glsl:2", "{{C}} is left over", "a.glsl",
                   TEMPLATE("[{'REPLS': {'C': 'end', 'B': '{{C}}', 'A': '{{B}}'}}]", "{{A}}"));
    EXPECT_SHADERS("a: last\n", "a.glsl", TEMPLATE("[{'REPLS': {'A': 1, 'A': 'last'}}]", "{{A}}"));
}

TEST(repl_templates_replace_whole_words_in_values)
{
    EXPECT_SHADERS(
        "a_f16: f16(2) ABS_X XABS ABS 4\n", "a.wgsl",
        TEMPLATE("[{'REPLS': {'TYPE': 'f16', 'F': 'ABS ABS_X XABS', 'N': 4}}]", "{{F}} ABS {{N}}")
            BLOCK("REPL_TEMPLATES", "{'ABS': '{{TYPE}}(TWO)', 'TWO': 2}"));
    EXPECT_SHADERS("a_f16: f16\n", "a.wgsl",
                   TEMPLATE("[{'REPLS': {'TYPE': 'HALF'}}]", "{{TYPE}}")
                       BLOCK("REPL_TEMPLATES", "{'HALF': 'f16'}"));
}

TEST(includes_are_relative_to_the_folder_and_come_last)
{
    EXPECT_SHADERS("a: 1 2 3 2 4\n", "a.cl", "1\n \t#include \"sub/x.h\" \n#include \"y.h\"\n4",
                   "sub/x.h", "#include \"y.h\"\n3", "y.h", "2", "sub/y.h", "wrong");
    EXPECT_SHADERS("a: DECLS\n", "a.cl",
                   TEMPLATE("[{'REPLS': {'F': 'x'}}]", "#include \"{{F}}.h\""), "x.h", "DECLS");
    EXPECT_SHADERS("a: // #include \"x\" #include \"x\" y #include <x>\n", "a.cl",
                   "// #include \"x\"\n#include \"x\" y\n#include <x>");
}

TEST(an_include_is_also_sought_beside_the_including_file)
{
    EXPECT_SHADERS("a_frag: c b a\n", "a.frag", "#include \"lib/a.inc\"", "lib/a.inc",
                   "#include \"b.inc\"\na", "lib/b.inc", "#include \"deep/c.inc\"\nb",
                   "lib/deep/c.inc", "c");
    EXPECT_MISTAKE("d/lib/a.inc:1", "cannot read d/b.inc or d/lib/b.inc", "a.frag",
                   "#include \"lib/a.inc\"", "lib/a.inc", "#include \"b.inc\"");
}

TEST(an_include_is_a_directive_as_a_compiler_sees_it)
{
    static const char *const spellings[] = {
        "#include \"i\" // helpers", "#include \"i\"/* a\nb */ // \"c\"",
        "#  include\t\"i\"",         "#include\"i\"",
        "#include /* a */ \"i\"",    "#include \\\n\"i\""};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        EXPECT_SHADERS("a: 1 2 // end 3\n", "a.glsl", test_format("1\n%s\n3", spellings[i]), "i",
                       "2 // end");
        EXPECT_SHADERS("a: 2\n", "a.wgsl", spellings[i], "i", "2");
        EXPECT_SHADERS("a: 2\n", "a.cl", test_format(TEMPLATE("[{}]", "%s"), spellings[i]), "i",
                       "2");
    }
    EXPECT_SHADERS("a: /* c */ 2\n", "a.cl", "/* c */ #include \"i\"", "i", "2");
    EXPECT_SHADERS("a: // /* \"/*\" 2\n", "a.cl", "// /*\n\"/*\"\n#include \"i\"", "i", "2");
}

TEST(an_include_in_a_comment_is_left_alone)
{
    EXPECT_SHADERS("a: /* #include \"none\" */ 2\n", "a.glsl",
                   "/*\n#include \"none\"\n*/\n#include \"i\"", "i", "2");
    EXPECT_SHADERS("a: /* #include \"i\" */\n", "a.cl", "#include \"i\"", "i",
                   "/*\n#include \"i\"\n*/");
    EXPECT_SHADERS("a: /* /* */ #include \"none\" */\n", "a.wgsl",
                   "/* /* */\n#include \"none\"\n*/");
}

#define INCLUDE(name) "#include \"" name "\"\n"
#define ONCE "#pragma once\n"

TEST(a_file_with_pragma_once_is_taken_once_in_each_shader)
{
    EXPECT_SHADERS("a: #pragma once h i\nb: #pragma once h\n", "a.glsl",
                   INCLUDE("h") INCLUDE("i") INCLUDE("h"), "b.cl", INCLUDE("h"), "h", ONCE "h", "i",
                   INCLUDE("h") "i");
    EXPECT_SHADERS(
        "a_1: y x\na_2: y x\n", "a.wgsl",
        TEMPLATE("[{'SHADER_SUFFIX': 1}, {'SHADER_SUFFIX': 2}]", INCLUDE("x") INCLUDE("y")), "x",
        ONCE INCLUDE("y") "x", "y", "# pragma once // why\n" INCLUDE("x") "y");
    EXPECT_SHADERS("a: /* #pragma once */ /* #pragma once */\n", "a.wgsl",
                   INCLUDE("h") INCLUDE("h"), "h", "/*\n" ONCE "*/");
    EXPECT_SHADERS("a: #if A h #if B #endif #endif\n", "a.wgsl",
                   "#if A\n" INCLUDE("h") "#if B\n" INCLUDE("h") "#endif\n#endif", "h", ONCE "h");
}

TEST(a_name_comes_from_the_first_rule_that_applies)
{
#define ALL_TYPES \
    "'SRC0_TYPE': 'a', 'SRC1_TYPE': 'b', 'SRC_TYPE': 'c', 'DST_TYPE': 'd', 'TYPE': 'e'"
    EXPECT_SHADERS("m: x\nm_a_b: x\nm_c_d: x\nm_e: x\nm_s: x\nwhole: x\n", "m.tmpl.wgsl",
                   TEMPLATE("[{'SHADER_NAME': 'whole', 'SHADER_SUFFIX': 's'},"
                            " {'SHADER_SUFFIX': 's', 'REPLS': {" ALL_TYPES "}},"
                            " {'REPLS': {" ALL_TYPES "}},"
                            " {'REPLS': {'SRC1_TYPE': 'b', 'SRC_TYPE': 'c', 'DST_TYPE': 'd'}},"
                            " {'REPLS': {'SRC0_TYPE': 'a', 'DST_TYPE': 'd', 'TYPE': 'e'}},"
                            " {'REPLS': {'SRC1_TYPE': 'b', 'DST_TYPE': 'd'}}]",
                            "x"));
    EXPECT_SHADERS("m_frag_2: x\nwhole: y\n", "m.frag", TEMPLATE("[{'SHADER_SUFFIX': 2}]", "x"),
                   "3-d.vert", TEMPLATE("[{'SHADER_NAME': 'whole'}]", "y"));
}

TEST(a_placeholder_left_over_is_shown_where_it_is_written)
{
#define ONE_HAS_U(repls) \
    "[{'REPLS': {" repls "}, 'DECLS': ['S']}, {'REPLS': {'U': 1}, 'SHADER_NAME': 'b'}]"
#define SNIPPET(text) "s.tmpl", DECL("S", text)
    EXPECT_MISTAKE("d/a.cl:6", "6:7: error: the placeholder {{ U }} is left over in the variant a",
                   "a.cl", TEMPLATE(ONE_HAS_U("'T': '\\n\\n'"), "{{T}}\n{{T}} {{ U }}"),
                   SNIPPET(""));
    EXPECT_MISTAKE("d/a.cl:5", "{{U}}", "a.cl", TEMPLATE(ONE_HAS_U(""), "{{HOST}} {{U}}"),
                   SNIPPET(""));
    EXPECT_MISTAKE("d/s.tmpl:3", "{{U}}", "a.cl", TEMPLATE(ONE_HAS_U(""), "DECLS"),
                   SNIPPET("x\n{{U}}"));
    EXPECT_MISTAKE("d/i.h:2", "{{T}}", "a.cl",
                   TEMPLATE("[{'REPLS': {'T': 1}}]", "#include \"i.h\""), "i.h", "\n{{T}}");
    EXPECT_MISTAKE("d/a.cl:8", "{{U}}", "a.cl",
                   TEMPLATE(ONE_HAS_U("'T': 'K'"), "{{T}}")
                       BLOCK("REPL_TEMPLATES", "{'K': '{{U}}'}"),
                   SNIPPET(""));
}

TEST(a_placeholder_that_no_variant_defines_is_kept_for_the_host)
{
    EXPECT_SHADERS("a_1: {{TILE}}u 1 {{ TILE }} {{IN_SNIPPET}} {{IN_FILE}}\n"
                   "a_2: {{TILE}}u {{IN_VALUE}} {{ TILE }} {{IN_FILE}}\nb: 3\n",
                   "a.wgsl",
                   TEMPLATE("[{'SHADER_SUFFIX': 1, 'REPLS': {'T': 1}, 'DECLS': ['S']},"
                            " {'SHADER_SUFFIX': 2, 'REPLS': {'T': '{{IN_VALUE}}'}}]",
                            "{{TILE}}u {{T}} {{ TILE }} DECLS\n" INCLUDE("i")),
                   "s.tmpl", DECL("S", "{{IN_SNIPPET}}"), "i", "{{IN_FILE}}", "b.wgsl",
                   TEMPLATE("[{'REPLS': {'TILE': 3}}]", "{{TILE}}"));
}

TEST(a_missing_snippet_or_include_is_named)
{
    EXPECT_MISTAKE("d/a.cl:3", "no #decl(S)", "a.cl", TEMPLATE("[{'DECLS': [\n'S']}]", "x"));
    EXPECT_MISTAKE("d/a.cl:5", "cannot read d/x.h", "a.cl", TEMPLATE("[{}]", "#include \"x.h\""));
    EXPECT_MISTAKE("d/x.h:2", "cannot read d/y.h", "a.cl", "#include \"x.h\"", "x.h",
                   "\n#include \"y.h\"");
}

TEST(a_cycle_of_includes_is_shown)
{
    EXPECT_MISTAKE("d/y.h:2", "cycle: d/x.h -> d/y.h -> d/x.h", "a.cl", "#include \"x.h\"", "x.h",
                   "#include \"y.h\"", "y.h", "\n#include \"x.h\"");
    EXPECT_MISTAKE("d/a.cl:5", "cycle: d/a.cl -> d/a.cl", "a.cl",
                   TEMPLATE("[{}]", "#include \"a.cl\""));
}

TEST(a_name_must_be_a_free_c_identifier)
{
    EXPECT_MISTAKE("d/a.cl:3", "two shaders are named a; the first comes from d/a.cl:2", "a.cl",
                   TEMPLATE("[{},\n{}]", "x"));
    EXPECT_MISTAKE("d/a.wgsl:1", "the first comes from d/a.cl:1", "a.cl", "", "a.wgsl", "");
    EXPECT_MISTAKE("d/a.cl:2", "'a_vec4<f32>' is no C identifier", "a.cl",
                   TEMPLATE("[{'REPLS': {'TYPE': 'vec4<f32>'}}]", "x"));
    EXPECT_MISTAKE("d/a.cl:2", "'' is no C", "a.cl", TEMPLATE("[{'SHADER_NAME': ''}]", "x"));
    EXPECT_MISTAKE("d/3d.cl:1", "'3d' is no C", "3d.cl", "");
    EXPECT_MISTAKE("d/a-b.cl:1", "'a-b' is no C", "a-b.cl", "");
    EXPECT_MISTAKE("d/entries.cl:1", "s_entries belongs to the table", "entries.cl", "");
}

TEST(a_block_must_be_closed)
{
    EXPECT_MISTAKE("d/a.cl:2", "expected #end(VARIANTS)", "a.cl", "\n#define(VARIANTS)\n[{}]");
    EXPECT_MISTAKE("d/a.cl:4", "expected #end(SHADER)", "a.cl",
                   BLOCK("VARIANTS", "[{}]") "#define(SHADER)\nx\n#end(SHADERS)");
    EXPECT_MISTAKE("d/a.cl:7", "expected #end(DECLS)", "a.cl",
                   TEMPLATE("[{}]", "x") "#define(DECLS)");
    EXPECT_MISTAKE("d/a.cl:8", "expected #enddecl(S)", "a.cl",
                   TEMPLATE("[{}]", "x") BLOCK("DECLS", "#decl(S)") "#enddecl(S)");
    EXPECT_MISTAKE("d/s.tmpl:1", "expected #enddecl(S)", "s.tmpl", "#decl(S)\n#enddecl(T)");
    EXPECT_MISTAKE("d/a.cl:2", "no shader", "a.cl", BLOCK("VARIANTS", "[{}]"));
}

TEST(a_malformed_list_is_explained)
{
    static const char *const lists[][2] = {
        {"", "expected a string, a number, a list or a dictionary"},
        {"[{}", "this '[' is not closed"},
        {"[{} {}]", "expected ',' or ']'"},
        {"[{},,]", "expected a string"},
        {"[{}] x", "expected the end"},
        {"[{'A' 1}]", "expected ':'"},
        {"[{[]: 1}]", "a key must be"},
        {"[{'A': 'x\n'}]", "this string is not closed"},
        {"[{'A': '''x}]", "this string is not closed"},
        {"[{'A': f32}]", "'f32' is no literal"},
        {"[{'A': true}]", "'true' is no literal"},
        {"[{'A': 1.0f}]", "expected a number"},
        {"[{'A': 010}]", "expected a number"},
        {"[{'A': '\\x4'}]", "needs 2 hexadecimal digits"},
        {"[{'A': '\\0'}]", "no character that a shader can hold"},
        {"[{'A': '\\N{DASH}'}]", "cannot be given by name"},
        {"{}", "VARIANTS must be a list"},
        {"['a']", "a variant must be a dictionary"},
        {"[{'REPLS': []}]", "REPLS must be a dictionary"},
        {"[{'DECLS': 'A'}]", "DECLS must be a list"},
        {"[{'REPLS': {'A': {}}}]", "a value must be"},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EXPECT_MISTAKE(*lists[i][0] ? "d/a.cl:2" : "d/a.cl:3", lists[i][1], "a.cl",
                       test_format(TEMPLATE("%s", "x"), lists[i][0]));
    EXPECT_MISTAKE("d/a.cl:8", "REPL_TEMPLATES must be a dictionary", "a.cl",
                   TEMPLATE("[{}]", "x") BLOCK("REPL_TEMPLATES", "[]"));
}

static const char *repeated(const char *piece, size_t count)
{
    char *text = test_memory(count * strlen(piece) + 1);
    for (size_t i = 0; i < count * strlen(piece); i++)
        text[i] = piece[i % strlen(piece)];
    return text;
}

TEST(growth_is_bounded)
{
    EXPECT_MISTAKE("d/a.cl:2", "brackets nest", "a.cl",
                   test_format(TEMPLATE("%s", "x"), repeated("[", MAX_NESTING + 1)));
    EXPECT_MISTAKE(
        "d/a.cl:2", "grows beyond", "a.cl",
        test_format(TEMPLATE("[{'REPLS': {'A': '%s'}}]", "{{A}}"), repeated("{{A}}", 2000)));
    EXPECT_MISTAKE("d/a.cl:129", "includes", "a.cl", repeated("#include \"x\"\n", 129), "x",
                   repeated("#include \"y\"\n", MAX_INCLUDES / 128 - 1), "y", "");
}

SUITE(cmocka_unit_test(every_stage_is_embedded_and_extensions_may_be_in_any_case),
      cmocka_unit_test(an_include_is_also_sought_beside_the_including_file),
      cmocka_unit_test(an_include_is_a_directive_as_a_compiler_sees_it),
      cmocka_unit_test(an_include_in_a_comment_is_left_alone),
      cmocka_unit_test(a_file_with_pragma_once_is_taken_once_in_each_shader),
      cmocka_unit_test(a_placeholder_that_no_variant_defines_is_kept_for_the_host),
      cmocka_unit_test(a_file_without_variants_is_one_shader),
      cmocka_unit_test(only_a_template_has_its_line_ends_changed),
      cmocka_unit_test(blocks_stand_anywhere_and_other_text_is_ignored),
      cmocka_unit_test(the_list_is_a_python_literal),
      cmocka_unit_test(a_backslash_in_a_value_is_no_second_escape),
      cmocka_unit_test(snippets_replace_the_whole_word_in_order),
      cmocka_unit_test(later_tmpl_files_replace_earlier_snippets),
      cmocka_unit_test(placeholders_are_replaced_key_by_key_and_twice),
      cmocka_unit_test(repl_templates_replace_whole_words_in_values),
      cmocka_unit_test(includes_are_relative_to_the_folder_and_come_last),
      cmocka_unit_test(a_name_comes_from_the_first_rule_that_applies),
      cmocka_unit_test(a_placeholder_left_over_is_shown_where_it_is_written),
      cmocka_unit_test(a_missing_snippet_or_include_is_named),
      cmocka_unit_test(a_cycle_of_includes_is_shown),
      cmocka_unit_test(a_name_must_be_a_free_c_identifier),
      cmocka_unit_test(a_block_must_be_closed), cmocka_unit_test(a_malformed_list_is_explained),
      cmocka_unit_test(growth_is_bounded))

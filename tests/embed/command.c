/* What `fragkit embed` reads and writes, and what it leaves alone. */
#include "support/shell.h"

#define EMBED "fragkit embed d -o s.c "

static void make_folder(void)
{
    SHELL(0, "mkdir -p d/sub d/folder.cl");
    write_text("d/a.frag", "// a\n#include \"sub/i.h\"\n");
    write_text("d/b.cl", "#include \"sub/i.h\"\n");
    write_text("d/sub/i.h", "int  i;");
    write_text("d/sub/deeper.cl", "");
    write_text("d/c.tmpl", "");
    write_text("d/notes.txt", "");
}

TEST(dumps_each_shader_as_it_is_embedded)
{
    make_folder();
    ASSERT_PRINTS("", EMBED "--dump x/y/");
    ASSERT_PRINTS("a_frag.frag\nb.cl\n// a\nint  i;\n", "ls x/y; cat x/y/a_frag.frag");
    ASSERT_PRINTS("int i;\n", EMBED "--dump x/y --minify; cat x/y/a_frag.frag");
    SHELL(0, "fragkit embed samples/embed/shaders -o s.c --dump x --minify");
    const char *blend = SHELL(0, "cat x/blend_frag_mask.frag").out;
    assert_null(glslang_complaints(blend));
}

TEST(takes_the_prefix_from_the_option_or_the_file)
{
    make_folder();
    SHELL(0, "fragkit embed d -o my-app.v2.cpp && grep 'char my_app_v2_b\\[' my-app.v2.h");
    SHELL(0, EMBED "--prefix cl && grep 'char cl_b\\[' s.h");
    SHELL(0, EMBED "--prefix wg_ && grep 'char wg_b\\[' s.h");
    ASSERT_FAILS("the name size_t is reserved", "touch d/t.cl;" EMBED "--prefix size");
}

TEST(the_depfile_lists_every_file_read_once)
{
    make_folder();
    ASSERT_PRINTS("s.c: \\\n  d/c.tmpl \\\n  d/a.frag \\\n  d/sub/i.h \\\n  d/b.cl\n"
                  "d/c.tmpl:\nd/a.frag:\nd/sub/i.h:\nd/b.cl:\n",
                  EMBED "--depfile s.d && cat s.d");
    ASSERT_FAILS("would misread the '='", "fragkit embed d -o a=b.c --depfile s.d");
}

TEST(the_depfile_escapes_what_make_would_misread)
{
    skip_on_windows("colon in a name");
    make_folder();
    ASSERT_CONTAINS(SHELL(0, "mv d 'a b#$:'; fragkit embed a\\ b* -o s.c --depfile -").out,
                    "  a\\ b\\#$$\\:/b.cl\n");
}

#define BACKDATE "touch -t 200001010000 s.* x/* old"
#define LIST_NEWER "find s.* x/* -newer old"

TEST(rewrites_only_what_changes)
{
    make_folder();
    SHELL(0, EMBED "--dump x --depfile s.d && " BACKDATE);
    ASSERT_PRINTS("", EMBED "--dump x --depfile s.d && " LIST_NEWER);
    ASSERT_PRINTS("s.c\nx/b.cl\n", "echo 1 >>d/b.cl;" EMBED "--dump x --depfile s.d;" LIST_NEWER);
}

TEST(the_output_does_not_depend_on_where_the_files_are)
{
    make_folder();
    SHELL(0, "cp -R d copy; mkdir o;" EMBED "&& fragkit embed \"$PWD/copy/\" -o o/s.c && "
             "cmp s.c o/s.c && cmp s.h o/s.h");
}

TEST(a_failure_leaves_nothing_and_harms_nothing)
{
    make_folder();
    write_text("s.c", "old");
    ASSERT_FAILS("cannot write none/s.d", EMBED "--dump x/y --depfile none/s.d");
    ASSERT_FAILS("cannot make the folder s.c/x: Not a directory", EMBED "--dump s.c/x");
    ASSERT_FAILS("cannot write s.h twice", EMBED "--depfile ./s.h");
    ASSERT_FAILS("the shaders' own folder", EMBED "--dump ./d/");
    ASSERT_FAILS("d/sub/i.h: it is one of the sources", "fragkit embed d -o d/sub/i.c");
    ASSERT_FAILS("cannot read the folder none", "fragkit embed none -o s.c");
    write_bytes("d/z.cl", "\xFF\xFEx\0", 4);
    ASSERT_FAILS("UTF-16", EMBED "--dump x");
    ASSERT_PRINTS("d\ns.c\nsamples\noldint  i;", "ls -A; cat s.c d/sub/i.h");
}

TEST(a_link_to_nothing_is_an_error)
{
    skip_on_windows("link that ln makes");
    make_folder();
    ASSERT_FAILS("cannot read d/z.cl", "ln -s none d/z.cl;" EMBED "--dump x");
    ASSERT_PRINTS("d\nsamples\n", "ls -A");
}

TEST(finds_a_cycle_however_its_files_are_spelled)
{
    make_folder();
    write_text("d/sub/i.h", "#include \"sub/../b.cl\"");
    ASSERT_FAILS("the includes form a cycle: d/sub/i.h -> d/sub/../b.cl -> d/sub/i.h", EMBED);
}

TEST(knows_a_file_with_pragma_once_by_whatever_path_it_is_reached)
{
    SHELL(0,
          "mkdir -p d/lib; ln -s lib d/link; echo \"#include \\\"$PWD/d/lib/h\\\"\" >d/absolute");
    write_text("d/lib/h", "#pragma once\nh");
    write_text("d/lib/i", "#include \"h\"\n#include \"../lib/h\"\n");
    write_text("d/a.wgsl", "#include \"lib/h\"\n#include \"./lib//h\"\n#include \"link/h\"\n"
                           "#include \"lib/i\"\n#include \"absolute\"\n");
    ASSERT_PRINTS("h\n", EMBED "--dump x --minify && cat x/a.wgsl");
}

/* The C compiler knows #pragma once, and so tells what the shader must mean. */
TEST(pragma_once_holds_whichever_arms_the_host_takes)
{
    SHELL(0, "mkdir d");
    write_text("d/h", "#pragma once\n#include \"i\"\nh // no line end");
    write_text("d/i", "#pragma once\ni\n");
    write_text("d/j", "#ifdef C\n#pragma once\n#endif\nj\n");
    write_text("d/a.cl",
               "#if A\n#include \"h\"\n#elif B\n#include \"i\"\n#else\n#include \"j\"\n#endif\n"
               "between\n#include \"h\"\n#include \"i\"\n#include \"j\"\n#include \"j\"\n");
    SHELL(0, EMBED "--dump x");
    for (int bits = 0; bits < 8; bits++) {
        const char *preprocess =
            test_format("cc -E -P -xc -DA=%d -DB=%d %s", bits & 1, bits & 2, bits & 4 ? "-DC" : "");
        const char *expected = SHELL(0, "%s d/a.cl | xargs", preprocess).out;
        ASSERT_CONTAINS(expected, "between");
        ASSERT_PRINTS(expected, "%s x/a.cl | xargs", preprocess);
    }
}

TEST(says_what_has_had_no_effect)
{
    SHELL(0, "mkdir -p d/sub; touch d/sub/a.frag d/notes.txt");
    ASSERT_CONTAINS(SHELL(0, EMBED).err, "warning: d holds no shader");
    write_text("d/k.comp", "#include \"used.fs\"");
    assert_string_equal(SHELL(0, "touch d/used.fs;" EMBED "--guard _comp=A").err, "");
    ASSERT_CONTAINS(SHELL(0, EMBED "--guard _comp=A --guard _buf=B").err,
                    "warning: --guard _buf=B matches nothing");
    ASSERT_CONTAINS(SHELL(0, "touch d/a.VS;" EMBED).err, "warning: a.VS is passed over");
}

TEST(points_out_what_a_template_ignores)
{
    SHELL(0, "mkdir d");
    write_text("d/a.cl", "#define(VARIANTS)\n[{'REPL': {'T': 1}}]\n#end(VARIANTS)\n"
                         "#define(SHADER)\n{{T}}\n#end(SHADER)\n#define(SHADER)\n#end(SHADER)\n");
    const char *said = SHELL(0, EMBED).err;
    ASSERT_CONTAINS(said, "d/a.cl: the key REPL is ignored");
    ASSERT_CONTAINS(said, "d/a.cl:7: this block is ignored");
    assert_string_equal(SHELL(0, "fragkit embed samples/embed/shaders -o s.c").err, "");
}

TEST(points_out_a_no_break_space_in_code)
{
    SHELL(0, "mkdir d");
    write_text("d/a.cl", "// a\xC2\xA0\n\"\xC2\xA0\"\n#include\xC2\xA0\"i\"");
    ASSERT_CONTAINS(SHELL(0, EMBED).err, "d/a.cl:3 has a no-break space");
}

TEST(a_guard_cannot_reach_beyond_its_line)
{
    make_folder();
    ASSERT_CONTAINS(SHELL(2, EMBED "--guard 'b=A /* why'").err, "has no end");
    ASSERT_CONTAINS(SHELL(2, EMBED "--guard 'b=A // why?\?/'").err, "one line");
    SHELL(0, EMBED "--guard 'b=A /* why */ // /*' && cc -c s.c");
}

SUITE(IN_SCRATCH(dumps_each_shader_as_it_is_embedded),
      IN_SCRATCH(takes_the_prefix_from_the_option_or_the_file),
      IN_SCRATCH(the_depfile_lists_every_file_read_once), IN_SCRATCH(rewrites_only_what_changes),
      IN_SCRATCH(the_output_does_not_depend_on_where_the_files_are),
      IN_SCRATCH(a_failure_leaves_nothing_and_harms_nothing),
      IN_SCRATCH(the_depfile_escapes_what_make_would_misread),
      IN_SCRATCH(a_link_to_nothing_is_an_error),
      IN_SCRATCH(finds_a_cycle_however_its_files_are_spelled),
      IN_SCRATCH(knows_a_file_with_pragma_once_by_whatever_path_it_is_reached),
      IN_SCRATCH(pragma_once_holds_whichever_arms_the_host_takes),
      IN_SCRATCH(says_what_has_had_no_effect), IN_SCRATCH(points_out_what_a_template_ignores),
      IN_SCRATCH(points_out_a_no_break_space_in_code),
      IN_SCRATCH(a_guard_cannot_reach_beyond_its_line))

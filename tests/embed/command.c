/* What `fragkit embed` reads and writes, and what it leaves alone. */
#include "cli/shell.h"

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
    ASSERT_FAILS("cannot read d/z.cl", "ln -s none d/z.cl;" EMBED "--dump x");
    SHELL(0, "rm d/z.cl");
    write_bytes("d/z.cl", "\xFF\xFEx\0", 4);
    ASSERT_FAILS("UTF-16", EMBED "--dump x");
    ASSERT_PRINTS("d\ns.c\nsamples\noldint  i;", "ls -A; cat s.c d/sub/i.h");
}

TEST(finds_a_cycle_however_its_files_are_spelled)
{
    make_folder();
    write_text("d/sub/i.h", "#include \"sub/../b.cl\"");
    ASSERT_FAILS("d/sub/../b.cl:1:1: error: the includes form a cycle", EMBED);
}

SUITE(IN_SCRATCH(dumps_each_shader_as_it_is_embedded),
      IN_SCRATCH(takes_the_prefix_from_the_option_or_the_file),
      IN_SCRATCH(the_depfile_lists_every_file_read_once), IN_SCRATCH(rewrites_only_what_changes),
      IN_SCRATCH(the_output_does_not_depend_on_where_the_files_are),
      IN_SCRATCH(a_failure_leaves_nothing_and_harms_nothing),
      IN_SCRATCH(finds_a_cycle_however_its_files_are_spelled))

/* What the command does only on Windows. `scripts/cross windows` runs it under Wine, whose drive Z:
 * is this machine's root. */
#include "support/shell.h"

#define GEN "fragkit gen --shape 1 "

TEST(a_backslash_separates_folders)
{
    SHELL(0, "mkdir -p d/sub o");
    write_text("d/a.cl", "#include \"sub\\i.h\"");
    write_text("d/sub/i.h", "#include \"j.h\"");
    write_text("d/sub/j.h", "j\n");
    SHELL(0, "fragkit embed 'd\\' -o 'o\\s.c' --dump 'x\\y' --depfile s.d");
    ASSERT_PRINTS("j\n#include \"s.h\"\n", "cat x/y/a.cl; grep '#include \"' o/s.c");
    ASSERT_PRINTS("o/s.c: \\\n  d/a.cl \\\n  d/sub/i.h \\\n  d/sub/j.h\n", "head -n 4 s.d");
}

TEST(a_drive_letter_starts_an_absolute_path)
{
    SHELL(0, "mkdir d lib; echo \"#include \\\"Z:$PWD/lib/a\\\"\" >d/k.glsl");
    write_text("lib/a", "#include \"b\"\n");
    write_text("lib/b", "float process() { return 42.0; }\n");
    ASSERT_CONTAINS(SHELL(0, GEN "'d\\k.glsl'").out, "42.0");
    ASSERT_CONTAINS(SHELL(0, "fragkit embed d -o s.c --dump \"Z:$PWD/x/y\"; cat x/y/*").out,
                    "42.0");
}

TEST(names_need_not_be_in_the_code_page)
{
    const char *name = "\xD0\xB6\xE6\x97\xA5";
    SHELL(0, "mkdir %s; cd %s; echo '#include \"%s\"' >k.glsl", name, name, name);
    write_text(test_format("%s/%s", name, name), "float process() { return 42.0; }\n");
    ASSERT_CONTAINS(SHELL(0, GEN "%s/k.glsl", name).out, "42.0");
    SHELL(0, "fragkit embed %s -o %s/s.c && grep 42.0 %s/s.c", name, name, name);
    ASSERT_FAILS(test_format("cannot read %s.glsl", name), GEN "%s.glsl", name);
}

TEST(the_standard_streams_carry_bytes)
{
    write_text("k.glsl", "// \x1A ends a text\nfloat process() { return 42.0; }\n");
    const char *shader = SHELL(0, GEN "- <k.glsl").out;
    ASSERT_CONTAINS(shader, "42.0");
    ASSERT_LACKS(shader, "\r");
}

TEST(names_that_differ_in_case_are_one_file)
{
    ASSERT_FAILS("cannot write s.h twice", "mkdir d; fragkit embed d -o s.c --depfile S.H");
}

TEST(finds_egl_by_the_name_that_angle_gives_it)
{
    ASSERT_FAILS("libEGL.dll cannot be loaded", "fragkit info");
    ASSERT_FAILS("the default display: ",
                 "cp \"$" COMMAND_FOLDER_VARIABLE
                 "/../bin/libdriverless-egl.dll\" libEGL.dll; fragkit info");
}

SUITE(IN_SCRATCH(a_backslash_separates_folders), IN_SCRATCH(a_drive_letter_starts_an_absolute_path),
      IN_SCRATCH(names_need_not_be_in_the_code_page), IN_SCRATCH(the_standard_streams_carry_bytes),
      IN_SCRATCH(names_that_differ_in_case_are_one_file),
      IN_SCRATCH(finds_egl_by_the_name_that_angle_gives_it))

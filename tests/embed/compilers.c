/* The generated files compile without a warning as C99 and C++11, and give the same bytes back. */
#include <string.h>

#include "support/shell.h"

#define STRICT "-pedantic -Wall -Wextra -Wshadow -Wconversion -Werror"

/* Prints the name and the text of each shader, which it finds by that name. It is C, so linking it
 * shows that a C++ compiler gives the constants C's linkage. */
static const char LISTER[] =
    "#include \"s.h\"\n"
    "#include \"s.h\"\n"
    "#include <stdio.h>\n"
    "int main(void) {\n"
    "    for (size_t i = 0; i < s_entry_count; i++) {\n"
    "        const struct s_entry *entry = s_find_entry(s_entries[i].name);\n"
    "        if (entry != &s_entries[i] || entry->source[entry->size]) return 1;\n"
    "        printf(\"%s:\", entry->name);\n"
    "        fwrite(entry->source, 1, entry->size, stdout);\n"
    "    }\n"
    "    return s_entries[s_entry_count].name || s_find_entry(NULL) || s_find_entry(\"\") ||\n"
    "           s_find_entry(\"b\") || s_find_entry(\"zz\");\n"
    "}\n";

static const char *const COMPILERS[][2] = {{"gcc", "-std=c99"},
                                           {"g++", "-std=c++11 -x c++"},
                                           {"clang", "-std=c99"},
                                           {"clang++", "-std=c++11 -x c++"}};

static bool is_installed(const char *program)
{
    bool found = *SHELL(0, "command -v %s || true", program).out;
    if (!found)
        skip_part("%s is missing", program);
    return found;
}

static void expect_listing(const char *defines, const char *listing)
{
    write_text("list.c", LISTER);
    SHELL(0, "cc -std=c99 " STRICT " %s -c list.c", defines);
    for (size_t i = 0; i < COUNT_OF(COMPILERS); i++)
        if (is_installed(COMPILERS[i][0]))
            ASSERT_PRINTS(listing, "%s %s " STRICT " %s -c s.c && cc s.o list.o && ./a.out",
                          COMPILERS[i][0], COMPILERS[i][1], defines);
}

static const char *add_shader(const char *listing, const char *name, const char *text)
{
    write_text(test_format("d/%s.cl", name), text);
    return test_format("%s%s:%s", listing, name, text);
}

static const char *awkward_text(size_t size)
{
    static const char line[] = "// \"q\" \\ ?\?/ ?\?\?= caf\xC3\xA9"
                               "1 \x01"
                               "7 */ %s @\t\r\n";
    char *text = test_memory(size + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(i < 255 ? (int)i + 1 : line[i % strlen(line)]);
    return text;
}

TEST(any_bytes_of_any_length_come_back)
{
    SHELL(0, "mkdir d");
    static const size_t sizes[] = {0, 4094, 4095, 4096, 70000};
    const char *listing = "";
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        listing = add_shader(listing, test_format("a%zu", sizes[i]), awkward_text(sizes[i]));
    listing = add_shader(listing, "class", "a keyword");
    listing = add_shader(listing, "entry", "as the struct is named");
    listing = add_shader(listing, "marks", memset(test_memory(301), '?', 300));
    SHELL(0, "fragkit embed d -o s.c");
    /* -pedantic refuses a literal of more than 4,095 bytes, which is far below MSVC's limits. */
    expect_listing("", listing);
}

TEST(every_combination_of_guards_compiles)
{
    SHELL(0, "mkdir d; cd d; printf 1 >a_buf.cl; printf 2 >b_sub_buf.cl; printf 3 >c_img.cl");
    SHELL(0, "fragkit embed d -o s.c --guard '_buf=!defined(NO_BUFFERS)' "
             "--guard '_sub_buf=SUBGROUPS==1 || 0' --guard _img=IMAGES --guard _none=1");
    for (int bits = 0; bits < 8; bits++) {
        bool buffers = bits & 1, subgroups = bits & 2, images = bits & 4;
        const char *defines = test_format("%s -DSUBGROUPS=%d -DIMAGES=%d",
                                          buffers ? "" : "-DNO_BUFFERS", subgroups, images);
        expect_listing(defines, test_format("%s%s%s", buffers ? "a_buf:1" : "",
                                            buffers && subgroups ? "b_sub_buf:2" : "",
                                            images ? "c_img:3" : ""));
        for (const char *file = "ch"; *file; file++)
            SHELL(buffers && subgroups ? 0 : 1, "cc -E %s s.%c | grep b_sub_buf", defines, *file);
    }
}

TEST(an_empty_folder_compiles)
{
    SHELL(0, "mkdir d; fragkit embed d -o s.c");
    expect_listing("", "");
}

SUITE(IN_SCRATCH(any_bytes_of_any_length_come_back),
      IN_SCRATCH(every_combination_of_guards_compiles), IN_SCRATCH(an_empty_folder_compiles))

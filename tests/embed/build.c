/* The CMake function fragkit_embed runs the command when it must, and only then. */
#include "support/shell.h"

#define CMAKE "'" CMAKE_PROGRAM "' "

static const char PROJECT[] =
    "cmake_minimum_required(VERSION 3.21)\n"
    "project(user LANGUAGES ${LANGUAGE})\n"
    "add_executable(fragkit::command IMPORTED)\n"
    "set_target_properties(fragkit::command PROPERTIES IMPORTED_LOCATION \"${COMMAND}\")\n"
    "include(\"" SOURCE_DIR "/cmake/FragkitEmbed.cmake\")\n"
    "set_source_files_properties(main.c PROPERTIES LANGUAGE ${LANGUAGE})\n"
    "add_executable(app main.c)\n"
    "fragkit_embed(app \"my shaders\" PREFIX s MINIFY DUMP dump\n"
    "              GUARDS \"_off=defined(A) && !defined(B)\")\n";

static const char MAIN[] = "#include <stdio.h>\n"
                           "#include \"app_shaders.h\"\n"
                           "int main(void) {\n"
                           "    for (size_t i = 0; i < s_entry_count; i++)\n"
                           "        fputs(s_entries[i].source, stdout);\n"
                           "}\n";

static void make_project(const char *builder)
{
    if (!*SHELL(0, "command -v %s || true", builder).out)
        skip_test("%s is missing", builder);
    write_text("CMakeLists.txt", PROJECT);
    write_text("main.c", MAIN);
    SHELL(0, "mkdir 'my shaders' && ln -s 'my shaders' d && touch d/x_off.cl");
    write_text("d/a.cl", "#include \"../i.h\"");
    write_text("i.h", "one // comment");
}

/* Returns what the build printed. A second build must find nothing to do. */
static const char *change_and_build(const char *change, const char *shaders)
{
    /* File times advance in ticks of up to 10 ms. */
    const char *log = SHELL(0, "sleep 0.02; %s; " CMAKE "--build b", change).out;
    ASSERT_PRINTS(shaders, "b/app");
    ASSERT_LACKS(SHELL(0, CMAKE "--build b").out, "Embedding");
    return log;
}

static void follow_changes(const char *generator, const char *builder)
{
    make_project(builder);
    SHELL(0, CMAKE "-B b -G '%s' -DLANGUAGE=C -DCOMMAND=\"$(command -v fragkit)\"", generator);
    change_and_build("true", "one\n");
    ASSERT_PRINTS("one\n", "cat b/dump/a.cl");
    ASSERT_LACKS(change_and_build("echo two >i.h", "two\n"), "main.c");
    ASSERT_CONTAINS(change_and_build("touch i.h", "two\n"), "Embedding");
    change_and_build("echo added >d/b.wgsl; touch -t 200001010000 d/b.wgsl", "two\nadded\n");
    change_and_build("echo three >d/a.cl; rm i.h", "three\nadded\n");
    change_and_build("rm d/a.cl", "added\n");
    change_and_build("echo upper >d/c.Comp", "added\nupper\n");

    /* No depfile can name this build folder. */
    SHELL(0, CMAKE "-B a=b -G '%s' -DLANGUAGE=C -DCOMMAND=\"$(command -v fragkit)\"", generator);
    SHELL(0, CMAKE "--build a=b && sleep 0.02 && echo edited >d/b.wgsl && " CMAKE "--build a=b");
    ASSERT_PRINTS("edited\nupper\n", "./a=b/app");
}

TEST(ninja_follows_changes)
{
    follow_changes("Ninja", "ninja");
}

TEST(make_follows_changes)
{
    follow_changes("Unix Makefiles", "make");
}

TEST(a_cross_build_in_cpp_runs_the_program_of_the_host)
{
    make_project("ninja");
    SHELL(0, CMAKE "-B b -G Ninja -DLANGUAGE=CXX -DCOMMAND=/none -DCMAKE_SYSTEM_NAME=$(uname)");
    change_and_build("true", "one\n");
}

SUITE(IN_SCRATCH(ninja_follows_changes), IN_SCRATCH(make_follows_changes),
      IN_SCRATCH(a_cross_build_in_cpp_runs_the_program_of_the_host))

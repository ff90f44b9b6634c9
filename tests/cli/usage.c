/* Help, the version, and wrong usage. */
#include <string.h>

#include "support/shell.h"

TEST(prints_its_version)
{
    ASSERT_PRINTS("fragkit " FK_VERSION "\n", "fragkit --version");
}

TEST(gives_help_however_it_is_asked)
{
    const char *overview = SHELL(0, "fragkit --help").out;
    ASSERT_PRINTS(overview, "fragkit -h");
    ASSERT_PRINTS(overview, "fragkit help");
    const char *run = SHELL(0, "fragkit run --help").out;
    ASSERT_CONTAINS(run, "--feed OUT=IN");
    ASSERT_PRINTS(run, "fragkit help run");
    ASSERT_PRINTS(run, "fragkit run kernel.glsl --steps none -h");
}

/* An example starts with "$ " and ends at a newline with no backslash before it. */
static void run_examples(const char *help)
{
    int count = 0;
    for (const char *end = help, *start; (start = strstr(end, "\n  $ ")); count++) {
        start += strlen("\n  $ ");
        for (end = start; *end != '\n' || end[-1] == '\\';)
            end++;
        SHELL(0, "%.*s", (int)(end - start), start);
    }
    assert_true(count >= 2);
}

TEST(the_examples_in_the_help_run)
{
    test_device(FK_TARGET_GL330);
    static const char *const commands[] = {"", "run", "gen", "op", "embed", "info", "selftest"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        run_examples(SHELL(0, "fragkit %s --help", commands[i]).out);
}

/* No file that these name exists: usage is judged before anything is read. */
static const char *const WRONG_USAGE[][2] = {
    {"", "no command"},
    {"--safe", "no command"},
    {"walk", "unknown command 'walk'"},
    {"run", "no kernel"},
    {"gen --reflect", "no kernel"},
    {"run k k2", "unexpected argument 'k2'"},
    {"info k", "unexpected argument 'k'"},
    {"run k --frobnicate", "unknown option --frobnicate"},
    {"run k --safe --tar es100", "unknown option --tar; did you mean --target?"},
    {"run k --shap=2", "unknown option --shap=2; did you mean --shape?"},
    {"run k -x", "unknown option -x\nTry 'fragkit run --help'"},
    {"run k --in", "--in needs a value"},
    {"run k -D", "-D needs a value"},
    {"run k --safe=yes", "--safe takes no value"},
    {"run k --reflect", "--reflect is no option of fragkit run"},
    {"gen k --out a.npy", "--out is no option of fragkit gen"},
    {"info --layout packed", "--layout is no option of fragkit info"},
    {"run k --in a.npy", "--in 'a.npy': expected NAME=FILE"},
    {"run k --in A=", "expected NAME=FILE"},
    {"run k --in 2A=a.npy", "expected NAME=FILE"},
    {"run k --in A=1 --in A=2", "the input A is given twice"},
    {"run k --in 'A=[[1],[2,3]]'", "the rows differ in length"},
    {"run - --in A=-", "only one file can be '-'"},
    {"run k --set alpha", "expected NAME=V"},
    {"run k --set alpha=", "expected a number"},
    {"run k --set alpha=1,,2", "expected a number"},
    {"run k --set alpha=1,2x", "not '2x'"},
    {"run k --set alpha=1e999", "not '1e999'"},
    {"run k --shape 2x3", "not '2x3'"},
    {"run k --shape 2,", "expected sizes"},
    {"run k --shape -1", "not '-1'"},
    {"run k --shape 2147483648", "not '2147483648'"},
    {"run k --shape 1,1,1,1,1,1,1,1,1", "at most 8 sizes"},
    {"run k --out a.txt", "must end in .npy or .png"},
    {"run k --out U=", "must end in .npy or .png"},
    {"run k --out U=a.npy --out V=./a.npy", "writes the same file"},
    {"run k --steps 0", "a whole number from 1"},
    {"run k --steps 1.5", "not '1.5'"},
    {"run k --feed out", "expected OUT=IN"},
    {"run k --in A=1 --feed out=B", "no --in is named B"},
    {"run k --in A=1 --feed U=A --feed V=A", "the input A is fed twice"},
    {"run k --target es200", "es100, es300 or gl330"},
    {"run k --layout packed2", "packed4"},
    {"run k --storage f64", "f32-in-rgba8"},
    {"info --adapter first", "a whole number from 1"},
    {"info --renderer pi4", "or one of llvmpipe, softpipe"},
    {"embed d -o s.c --renderer V3D", "--renderer is no option of fragkit embed"},
    {"selftest floats", "unexpected argument 'floats'"},
    {"selftest --only float", "expected addressing, storage, "},
    {"selftest --seconds 0", "a whole number from 1"},
    {"op", "no operator"},
    {"op Add Mul", "the operator is already 'Add'"},
    {"op Add --safe", "--safe is no option of fragkit op"},
    {"op Add --in '[1,'", "expected a number"},
    {"op Add --opset 0", "a whole number from 1"},
    {"op Add --attr axis", "expected NAME=V"},
    {"op Add --attr axes=1,,2", "not ''"},
    {"op Add --attr axes=1,x", "not 'x'"},
    {"op Add --attr 'axes=[1,2'", "not '[1'"},
    {"op Elu --attr alpha=1e39", "not '1e39'"},
    {"op Add --in - --in -", "only one file can be '-'"},
    {"op Add --out a.txt", "must end in .npy or .png"},
    {"run k --minify", "--minify is no option of fragkit run"},
    {"embed -o s.c", "no folder"},
    {"embed d", "no output is given"},
    {"embed d e -o s.c", "the folder is already 'd'"},
    {"embed d -o s.h", "must end in .c, .cc, .cpp or .cxx"},
    {"embed d -o 'a\"b.c'", "an #include cannot name"},
    {"embed d -o 3d.c", "give a --prefix"},
    {"embed d -o s.c --prefix my-app", "--prefix 'my-app': expected a C identifier"},
    {"embed d -o s.c --prefix ''", "expected a C identifier"},
    {"embed d -o s.c --guard _buf", "expected SUFFIX=CONDITION"},
    {"embed d -o s.c --guard =A", "expected SUFFIX=CONDITION"},
    {"embed d -o s.c --guard '_buf= '", "expected SUFFIX=CONDITION"},
    {"embed d -o s.c --guard _buf.cl=A", "expected SUFFIX=CONDITION"},
    {"embed d -o s.c --guard '_buf=A\nB'", "must be one line"},
    {"embed d -o s.c --guard '_buf=A\\'", "must be one line"},
    {"embed d -o s.c --dump ''", "expected a path"},
    {"embed d -o s.c --target es100", "--target is no option of fragkit embed"},
    {"gen k --in 3,4", "expected NAME=SPEC"},
    {"gen k --in A=a.npy", "not 'a.npy'"},
    {"gen k --in A=3:int64", "not 'int64'"},
    {"gen k --in A=3:", "a layout is"},
    {"gen k --in A=3:packed:packed4", "'packed4' is the second of its kind"},
    {"gen k --in A=3:0x4", "not '0x4'"},
    {"gen k --shape 3:4x", "not '4x'"},
};

TEST(wrong_usage_gets_status_2_and_its_cause)
{
    for (size_t i = 0; i < COUNT_OF(WRONG_USAGE); i++) {
        Outcome outcome = SHELL(2, "fragkit %s", WRONG_USAGE[i][0]);
        assert_complaint(outcome, WRONG_USAGE[i][1], HERE);
        assert_ptr_equal(strstr(outcome.err, "fragkit: error: "), outcome.err);
        ASSERT_CONTAINS(outcome.err, "--help'.\n");
    }
}

SUITE(IN_SCRATCH(prints_its_version), IN_SCRATCH(gives_help_however_it_is_asked),
      IN_SCRATCH(the_examples_in_the_help_run), IN_SCRATCH(wrong_usage_gets_status_2_and_its_cause))

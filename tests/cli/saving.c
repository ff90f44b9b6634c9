/* A failed command leaves no partial output and harms no file, whatever stands in its way. */
#include <sys/stat.h>

#include "support/shell.h"

#define RUN "fragkit run k.glsl --shape 200,200 "

static void prepare(void)
{
    test_device(FK_TARGET_ES300);
    write_text("k.glsl", "void process(out float U, out float V) { U = 1.0; V = 2.0; }");
    write_text("old.npy", "precious");
}

static void assert_untouched(void)
{
    ASSERT_PRINTS("k.glsl\nold.npy\nsamples\nprecious", "ls -A; cat old.npy");
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

TEST(a_failed_run_writes_nothing)
{
    prepare();
    ASSERT_FAILS("unknown", RUN "--out U=old.npy --out V=new.npy --set unknown=1");
    assert_untouched();
}

TEST(a_fault_that_shows_after_the_run_writes_and_prints_nothing)
{
    prepare();
    write_text("k.glsl", "void process(out int U, out int V) { U = A() - 1; V = 12 / A(); }");
    const char *run = "fragkit run k.glsl --in 'A=[2,9]:int32' --feed U=A";
    ASSERT_PRINTS("", "%s --steps 2 --out U=/dev/null", run);
    static const char *const endings[] = {"--steps 3", "--steps 3 --out V=old.npy --out U=new.npy",
                                          "--steps 3 --out U=-", "--steps 7 --out V=old.npy"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        ASSERT_FAILS("k.glsl:1:", "%s %s", run, endings[i]);
    ASSERT_FAILS("--check tells which", "%s --steps 7", run);
    assert_untouched();
}

TEST(destinations_are_checked_before_the_first_step)
{
    prepare();
    const char *endless = RUN "--steps 2000000000 --out U=old.npy";
    ASSERT_FAILS("cannot write none/v.npy: No such file", "%s --out V=none/v.npy", endless);
    ASSERT_FAILS("Not a directory", "%s --out V=k.glsl/v.npy", endless);
    ASSERT_FAILS("Is a directory", "mkdir ../v.npy; %s --out V=../v.npy", endless);
    ASSERT_FAILS("symbolic links", "ln -s loop.npy ../loop.npy; %s --out V=../loop.npy", endless);
    ASSERT_FAILS("but the tensor is [5]", "%s --shape 5 --out V=v.png", endless);
    assert_untouched();
}

TEST(one_output_that_fails_holds_back_the_others)
{
    prepare();
    SHELL(0, RUN "--out U=/dev/null"); /* Lets the driver fill its cache without the limit. */
    ASSERT_FAILS("cannot write old.npy: File too large",
                 "ulimit -f 64; " RUN "--out U=small.png --out V=old.npy");
    ASSERT_FAILS("cannot write standard output: No space left",
                 RUN "--out U=old.npy --out V=- >/dev/full");
    ASSERT_CONTAINS(SHELL(0, RUN "--out U=old.npy --out V=- | true").err, "Broken pipe");
    assert_untouched();
}

TEST(an_interrupted_save_tidies_up)
{
    prepare();
    /* Opening the pipe here returns once the command, with its temporary file made, has too. */
    SHELL(128 + 15, "mkfifo ../pipe; " RUN "--out U=old.npy --out V=../pipe &\n"
                    "exec 3<../pipe; kill $!; cat <&3 >/dev/null; wait $!");
    assert_untouched();
}

TEST(a_failure_to_print_is_a_failure)
{
    prepare();
    ASSERT_FAILS("cannot write standard output", RUN ">/dev/full");
    ASSERT_FAILS("cannot write standard output", RUN ">&-");
    ASSERT_FAILS("cannot write standard output", "fragkit gen k.glsl --shape 2 >/dev/full");
}

TEST(links_and_permissions_are_kept)
{
    prepare();
    SHELL(0, "chmod 604 old.npy; mkdir in; ln -s ../old.npy in/u.npy; ln -s made.npy in/v.npy");
    SHELL(0, "umask 027; " RUN "--out U=in/u.npy --out V=in/v.npy");
    assert_true(S_ISLNK(mode_of("in/u.npy")) && S_ISLNK(mode_of("in/v.npy")));
    assert_true(load("old.npy").floats[0] == 1 && load("in/made.npy").floats[0] == 2);
    assert_int_equal(mode_of("old.npy") & 0777, 0604);
    assert_int_equal(mode_of("in/made.npy") & 0777, 0640);
    SHELL(2, RUN "--out U=old.npy --out V=in/u.npy");
}

TEST(standard_output_is_written_in_place)
{
    prepare();
    SHELL(0, RUN "--out V=/dev/stdout >>old.npy");
    ASSERT_PRINTS("precious", "head -c 8 old.npy; tail -c +9 old.npy >v.npy");
    assert_true(load("v.npy").floats[0] == 2);
}

TEST(an_input_file_can_be_replaced)
{
    prepare();
    save_floats("a.npy", FK_SCALAR, (float[]){3});
    SHELL(0,
          "fragkit run samples/kernels/axpy.glsl --in A=a.npy --in B=1 --set alpha=2 --out a.npy");
    assert_true(load("a.npy").floats[0] == 7);
}

SUITE(IN_SCRATCH(a_fault_that_shows_after_the_run_writes_and_prints_nothing),
      IN_SCRATCH(a_failed_run_writes_nothing),
      IN_SCRATCH(destinations_are_checked_before_the_first_step),
      IN_SCRATCH(one_output_that_fails_holds_back_the_others),
      IN_SCRATCH(an_interrupted_save_tidies_up), IN_SCRATCH(a_failure_to_print_is_a_failure),
      IN_SCRATCH(links_and_permissions_are_kept), IN_SCRATCH(standard_output_is_written_in_place),
      IN_SCRATCH(an_input_file_can_be_replaced))

/* The command keeps its programs from one process to the next. */
#include <string.h>

#include "support/shell.h"
#include "support/system.h"

#define AXPY "fragkit run samples/kernels/axpy.glsl --in A=[1,2] --in B=1 --set alpha=2 --stats"

/* Starts a command line for a user whose cache folder lies in the scratch folder. */
#define AS_USER "unset FRAGKIT_CACHE; export XDG_CACHE_HOME=\"$PWD/user\"; "

static void require_binaries(void)
{
    set_variable("MESA_SHADER_CACHE_DISABLE", NULL);
    test_device(FK_TARGET_AUTO);
    if (!strstr(SHELL(0, "fragkit info").out, "program binaries:  yes"))
        skip_test("the driver has no program binaries");
}

static void assert_runs(const char *command, int hits, int rejections, int stores)
{
    Outcome outcome = SHELL(0, "%s", command);
    assert_string_equal(outcome.out, "out: float32 [2]\n[3, 5]\n");
    ASSERT_CONTAINS(outcome.err, test_format("compiles: %d\n", 1 - hits));
    ASSERT_CONTAINS(outcome.err,
                    test_format("cache hits: %d\ncache rejections: %d\ncache stores: %d\n", hits,
                                rejections, stores));
}

TEST(the_option_and_the_variable_move_it_or_turn_it_off)
{
    require_binaries();
    assert_runs(AS_USER AXPY " --cache off", 0, 0, 0);
    assert_runs(AS_USER "FRAGKIT_CACHE=off " AXPY, 0, 0, 0);
    assert_runs(AS_USER "FRAGKIT_CACHE=a/b " AXPY, 0, 0, 1);
    assert_runs(AS_USER "FRAGKIT_CACHE=off " AXPY " --cache a/b", 1, 0, 0);
    assert_runs(AS_USER "touch file && " AXPY " --cache file/below", 0, 0, 0);
    SHELL(0, "test ! -e user/fragkit && test ! -e off");
    assert_runs(AS_USER AXPY, 0, 0, 1);
    assert_runs(AS_USER AXPY, 1, 0, 0);
    SHELL(0, "ls user/fragkit/*.fkprogram");
    ASSERT_CONTAINS(SHELL(2, AXPY " --cache ''").err, "expected a path");
}

TEST(a_truncated_file_is_replaced)
{
    require_binaries();
    assert_runs(AXPY " --cache c", 0, 0, 1);
    assert_runs("truncate -s -1 c/* && " AXPY " --cache c", 0, 1, 1);
    assert_runs("truncate -s 0 c/* && " AXPY " --cache c", 0, 0, 1);
    assert_runs(AXPY " --cache c", 1, 0, 0);
}

TEST(processes_that_start_together_leave_one_entry)
{
    require_binaries();
    ASSERT_PRINTS("6\n", "for i in 1 2 3 4 5 6; do " AXPY " --cache c >$i.txt & done; wait; "
                         "cat ?.txt | grep -cF '[3, 5]'");
    ASSERT_PRINTS("1\n", "ls -A c | wc -l");
    assert_runs(AXPY " --cache c", 1, 0, 0);
}

TEST(operators_and_models_use_it_but_not_the_self_test)
{
    require_binaries();
    SHELL(0, AS_USER "fragkit selftest --only integers --seconds 600 && fragkit info");
    SHELL(0, "FRAGKIT_CACHE=c fragkit selftest --only integers --seconds 600");
    SHELL(0, "test ! -e user/fragkit && test ! -e c");
    SHELL(0, "fragkit op Neg --in [1.5] --cache op && ls op/*.fkprogram");
    SHELL(0, "fragkit model samples/models/hues.onnx --in [[1,0,0]] --cache m && ls m/*.fkprogram");
}

SUITE(IN_SCRATCH(the_option_and_the_variable_move_it_or_turn_it_off),
      IN_SCRATCH(a_truncated_file_is_replaced),
      IN_SCRATCH(processes_that_start_together_leave_one_entry),
      IN_SCRATCH(operators_and_models_use_it_but_not_the_self_test))

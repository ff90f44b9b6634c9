/* fragkit selftest as a command, and --renderer. tests/selftest has the checks themselves. */
#include <string.h>

#include "selftest/selftest.h"
#include "support/shell.h"

TEST(the_report_opens_with_the_version_and_the_device)
{
    test_device(FK_TARGET_GL330);
    const char *info = SHELL(0, "fragkit info --target gl330").out;
    const char *report =
        SHELL(0, "fragkit selftest --target gl330 --only integers --seconds 3600").out;
    const char *head = test_format("fragkit " FK_VERSION " selftest\n\n%s\nintegers\n", info);
    assert_ptr_equal(strstr(report, head), report);
    ASSERT_CONTAINS(report, "\nVerdict on integers alone: PASSED.");
    ASSERT_FAILS("99", "fragkit selftest --adapter 99");
}

/* Planned as another driver, softpipe gets no way around its fault with arrays. */
TEST(a_wrong_answer_gets_status_1)
{
    static const char softpipe[] = "LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe fragkit";
    if (!strstr(SHELL(0, "%s info || true", softpipe).out, "softpipe"))
        skip_test("the test needs Mesa's softpipe");
    SHELL(0, "%s selftest --only control --seconds 3600", softpipe);
    Outcome outcome =
        SHELL(1, "%s selftest --only control --seconds 3600 --renderer llvmpipe", softpipe);
    ASSERT_CONTAINS(outcome.out, "alone: FAILED.");
    ASSERT_CONTAINS(outcome.err, "found wrong answers");
}

TEST(the_help_lists_every_group)
{
    const char *help = SHELL(0, "fragkit selftest --help").out;
    for (size_t i = 0; selftest_group_name(i); i++)
        ASSERT_CONTAINS(help, selftest_group_name(i));
}

/* Branches this deep are flattened where they stand, but through calls softpipe cannot take them.
 */
static void write_deep_kernel(void)
{
    enum { DEPTH = 40 };
    const char *text = "float f0(float x) { return x; }\n";
    for (int i = 1; i <= DEPTH; i++)
        text = test_format("%sfloat f%d(float x) { if (x > %d.0) x = f%d(x + 1.0); return x; }\n",
                           text, i, i, i - 1);
    write_text("deep.glsl", test_format("%sfloat process() { return f%d(A()); }\n", text, DEPTH));
}

TEST(a_renderer_decides_what_is_planned_for)
{
    test_device(FK_TARGET_ES300);
    write_deep_kernel();
    SHELL(0, "fragkit gen deep.glsl --in A= --renderer 'llvmpipe (LLVM 15.0.6, 256 bits)'");
    ASSERT_FAILS("28", "fragkit gen deep.glsl --in A= --renderer softpipe");
    ASSERT_FAILS("28", "fragkit run deep.glsl --in A=1 --renderer softpipe");
}

SUITE(IN_SCRATCH(the_report_opens_with_the_version_and_the_device),
      IN_SCRATCH(a_wrong_answer_gets_status_1), IN_SCRATCH(the_help_lists_every_group),
      IN_SCRATCH(a_renderer_decides_what_is_planned_for))

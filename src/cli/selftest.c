/* fragkit selftest: checks the device against known answers. Only a clean pass succeeds. */
#include "selftest/selftest.h"

#include <time.h>

#include "base/error.h"
#include "commands.h"

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool command_selftest(const Options *options, fk_error *error)
{
    SelftestDesc desc = {.device = create_device(options, error),
                         .report = stdout,
                         .clock = seconds_now,
                         .seconds = options->seconds,
                         .group = options->group};
    SelftestVerdict verdict = selftest_run(&desc, error);
    fk_device_destroy(desc.device);
    return verdict == SELFTEST_PASSED ||
           fk_error_set(error, FK_ERROR_DEVICE, "the self-test %s",
                        verdict == SELFTEST_FAILED ? "found wrong answers" : "is incomplete");
}

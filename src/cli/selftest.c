/* fragkit selftest: checks the device against known answers. Only a clean pass succeeds. */
#include "selftest/selftest.h"

#include "base/error.h"
#include "commands.h"
#include "platform/clock.h"

bool command_selftest(const Options *options, fk_error *error)
{
    SelftestDesc desc = {.device = create_device(options, error),
                         .report = stdout,
                         .clock = fk_seconds,
                         .seconds = options->seconds,
                         .group = options->group};
    SelftestVerdict verdict = selftest_run(&desc, error);
    fk_device_destroy(desc.device);
    return verdict == SELFTEST_PASSED ||
           fk_error_set(error, FK_ERROR_DEVICE, "the self-test %s",
                        verdict == SELFTEST_FAILED ? "found wrong answers" : "is incomplete");
}

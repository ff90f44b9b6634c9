/* A file of its own, since the runtime's inner headers and support.h use some of the same names. */
#include "support/options.h"

#include <stdlib.h>

#include "runtime/device.h"

bool suite_minifies(void)
{
    return getenv(MINIFY_VARIABLE) != NULL;
}

bool suite_has_uniform_sizes(void)
{
    return getenv(UNIFORM_SIZES_VARIABLE) != NULL;
}

void apply_suite_options(fk_device *device)
{
    if (!device)
        return;
    device->generator.minify = suite_minifies();
    device->generator.uniform_sizes = suite_has_uniform_sizes();
}

void force_uniform_sizes(fk_device *device, bool forced)
{
    device->generator.uniform_sizes = forced;
}

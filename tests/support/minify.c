/* A file of its own, since the runtime's inner headers and support.h use some of the same names. */
#include "support/minify.h"

#include <stdlib.h>

#include "gl/device.h"

bool suite_minifies(void)
{
    return getenv(MINIFY_VARIABLE) != NULL;
}

void minify_if_asked(fk_device *device)
{
    if (device)
        device->minify = suite_minifies();
}

/* Running any suite with minified shaders. */
#ifndef FK_TESTS_SUPPORT_MINIFY_H
#define FK_TESTS_SUPPORT_MINIFY_H

#include <fragkit/runtime.h>

/* With this set in the environment, every shader of a suite is minified. */
#define MINIFY_VARIABLE "FRAGKIT_TEST_MINIFY"

bool suite_minifies(void);

/* Makes a new device do as the suite does. It may be NULL. */
void minify_if_asked(fk_device *device);

#endif

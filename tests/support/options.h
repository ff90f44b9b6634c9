/* Running any suite with options of the generator that must not change a result. */
#ifndef FK_TESTS_SUPPORT_OPTIONS_H
#define FK_TESTS_SUPPORT_OPTIONS_H

#include <fragkit/runtime.h>

/* With one of these set in the environment, every shader of a suite has that option. */
#define MINIFY_VARIABLE "FRAGKIT_TEST_MINIFY"
#define UNIFORM_SIZES_VARIABLE "FRAGKIT_TEST_UNIFORM_SIZES"

bool suite_minifies(void);
bool suite_has_uniform_sizes(void);

/* Makes a new device do as the suite does. It may be NULL. */
void apply_suite_options(fk_device *device);

/* Whether every shader of the device has uniform sizes, whatever the suite does. */
void force_uniform_sizes(fk_device *device, bool forced);

#endif

/* A suite whose shaders are all minified. */
#ifndef FK_TESTS_MINIFIED_H
#define FK_TESTS_MINIFIED_H

#include <stdlib.h>

#include "support/options.h"
#include "support/support.h"

#define MINIFIED_SUITE(...)                                   \
    int main(int argc, char **argv)                           \
    {                                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};      \
        setenv(MINIFY_VARIABLE, "1", 1);                      \
        return run_suite(tests, COUNT_OF(tests), argc, argv); \
    }

#endif

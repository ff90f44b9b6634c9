/* A suite whose shaders are all minified. */
#ifndef FK_TESTS_MINIFIED_H
#define FK_TESTS_MINIFIED_H

#include "support/options.h"
#include "support/support.h"
#include "support/system.h"

#define MINIFIED_SUITE(...)                                   \
    int main(int argc, char **argv)                           \
    {                                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};      \
        set_variable(MINIFY_VARIABLE, "1");                   \
        return run_suite(tests, COUNT_OF(tests), argc, argv); \
    }

#endif

/* How a fuzz target reports a fault that no sanitizer sees. */
#ifndef FK_TESTS_FUZZ_PROMISE_H
#define FK_TESTS_FUZZ_PROMISE_H

#include <stdbool.h>
#include <stdlib.h>

static inline void require(bool promise)
{
    if (!promise)
        abort();
}

#endif

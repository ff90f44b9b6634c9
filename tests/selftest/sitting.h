/* Runs the self-test into memory. */
#ifndef FK_TESTS_SELFTEST_SITTING_H
#define FK_TESTS_SELFTEST_SITTING_H

#include "selftest/selftest.h"
#include "support/support.h"

typedef struct Sat {
    SelftestVerdict verdict;
    const char *report; /* with each run of spaces as one, in test_memory */
} Sat;

/* Without a clock in `desc`, every reading is a twentieth of a second later than the last, whatever
 * the machine's load. So all checks have time, and the timed workloads stay small. */
Sat sit(SelftestDesc desc);

/* The last character of the report that has been flushed so far. */
char last_flushed(void);

int occurrences(const char *text, const char *piece);

#endif

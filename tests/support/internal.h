/* What the files of the support library share. */
#ifndef FK_TESTS_SUPPORT_INTERNAL_H
#define FK_TESTS_SUPPORT_INTERNAL_H

#include "support/support.h"

/* Calls `release` once every test has run. */
void at_suite_end(void (*release)(void));

static inline bool applies_to(const Case *test, fk_target target)
{
    return !test->targets || (test->targets & ON(target));
}

/* How many of a case's inputs or outputs are filled in. */
size_t count_data(const Data items[MAX_CASE_ITEMS]);

/* How an error differs from the expected one; NULL if it does not. */
const char *error_mismatch(const fk_error *error, Failure expected);

/* Prints the problem, the kernel and any shader that it gives, and fails the test. */
_Noreturn void fail_case(const Case *test, fk_target target, const char *problem, Caller caller);

_Noreturn void fail_at(Caller caller);

#endif

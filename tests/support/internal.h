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

/* With FRAGKIT_TEST_RECORD set to a folder, a suite uses no device and no validator. It writes what
 * its cases generate into a file there, so that builds for different hosts can be compared. */
bool is_recording(void);
void start_recording(const char *program);
void record(const char *text);

/* Generates the case's shader, or its error, only to record it. */
void record_case(const Case *test, fk_target target);

_Noreturn void fail_at(Caller caller);

#endif

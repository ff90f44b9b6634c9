/* Checks a device against answers that the CPU computes, and writes a report for people. */
#ifndef FK_SELFTEST_SELFTEST_H
#define FK_SELFTEST_SELFTEST_H

#include <stdio.h>

#include <fragkit/runtime.h>

typedef struct SelftestDesc {
    fk_device *device;
    FILE *report;          /* Flushed as each check begins and ends. */
    double (*clock)(void); /* In seconds; it never goes back. */
    double seconds;        /* No check begins that is likely to end later. [60] */
    const char *group;     /* One of selftest_group_name's. [all] */
} SelftestDesc;

typedef enum SelftestVerdict {
    SELFTEST_PASSED,
    SELFTEST_INCOMPLETE, /* No answer was wrong, but some were not given. */
    SELFTEST_FAILED
} SelftestVerdict;

/* Sets the error only if the device cannot be described, and then nothing is checked. */
SelftestVerdict selftest_run(const SelftestDesc *desc, fk_error *error);

/* The groups of checks, in order; NULL past the last. */
const char *selftest_group_name(size_t index);

#endif

/* A device in words: all of `fragkit info`, and the head of a self-test's report. */
#ifndef FK_SELFTEST_DEVICE_INFO_H
#define FK_SELFTEST_DEVICE_INFO_H

#include <stdio.h>

#include <fragkit/runtime.h>

void print_device_info(FILE *out, const fk_device_info *info);

#endif

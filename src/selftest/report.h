/* The text of a self-test's report. */
#ifndef FK_SELFTEST_REPORT_H
#define FK_SELFTEST_REPORT_H

#include "selftest/exam.h"
#include "selftest/selftest.h"

typedef struct Transcript {
    FILE *out;
    const ExamGroup *group; /* of the last line */
    int counts[GRADE_COUNT];
} Transcript;

void transcript_open(Transcript *transcript, const fk_device_info *info);

/* A check's name is out before it runs, so a crash or a hang shows where it was. */
void transcript_begin_line(Transcript *transcript, const ExamGroup *group, size_t index);
void transcript_end_line(Transcript *transcript, Grade grade, const char *remark);

/* `only_group` is NULL if all were to run. */
SelftestVerdict transcript_close(Transcript *transcript, const char *only_group, double seconds);

#endif

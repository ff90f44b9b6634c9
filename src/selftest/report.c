#include "selftest/report.h"

#include <string.h>

#include "selftest/device_info.h"

enum { NAME_WIDTH = 40, MOST_LINES_OF_A_CAUSE = 6 };

void transcript_open(Transcript *transcript, const fk_device_info *info)
{
    fputs("fragkit " FK_VERSION " selftest\n\n", transcript->out);
    print_device_info(transcript->out, info);
}

void transcript_begin_line(Transcript *transcript, const ExamGroup *group, size_t index)
{
    if (group != transcript->group)
        fprintf(transcript->out, "\n%s%s\n", group->name, index ? ", continued" : "");
    transcript->group = group;
    fprintf(transcript->out, "  %-*s ", NAME_WIDTH, group->checks[index].name);
    fflush(transcript->out);
}

static void print_cause(FILE *out, const char *cause)
{
    for (int line = 0; *cause && line < MOST_LINES_OF_A_CAUSE; line++) {
        size_t length = strcspn(cause, "\n");
        fprintf(out, "      %.*s\n", (int)length, cause);
        cause += length + (cause[length] == '\n');
    }
}

void transcript_end_line(Transcript *transcript, Grade grade, const char *remark)
{
    FILE *out = transcript->out;
    if (grade == GRADE_FAILED || grade == GRADE_REFUSED) {
        fputs(grade == GRADE_FAILED ? "FAILED\n" : "refused\n", out);
        print_cause(out, remark);
    } else if (grade == GRADE_OK) {
        fprintf(out, "ok%s%s\n", *remark ? ": " : "", remark);
    } else {
        fprintf(out, "skipped: %s\n", remark);
    }
    fflush(out);
    transcript->counts[grade]++;
}

static SelftestVerdict verdict_of(const int counts[GRADE_COUNT])
{
    if (counts[GRADE_FAILED])
        return SELFTEST_FAILED;
    return counts[GRADE_REFUSED] || counts[GRADE_LEFT_OUT] ? SELFTEST_INCOMPLETE : SELFTEST_PASSED;
}

SelftestVerdict transcript_close(Transcript *transcript, const char *only_group, double seconds)
{
    static const char *const verdicts[] = {
        [SELFTEST_PASSED] = "PASSED. Every answer was right.",
        [SELFTEST_INCOMPLETE] = "INCOMPLETE. No answer was wrong, but not every check gave one.",
        [SELFTEST_FAILED] = "FAILED. Do not rely on fragkit's results on this device."};
    FILE *out = transcript->out;
    const int *counts = transcript->counts;
    SelftestVerdict verdict = verdict_of(counts);
    fprintf(out, "\n%d ok, %d failed, %d refused, %d left out, %d not for this device, in %.1f s\n",
            counts[GRADE_OK], counts[GRADE_FAILED], counts[GRADE_REFUSED], counts[GRADE_LEFT_OUT],
            counts[GRADE_SKIPPED], seconds);
    if (only_group)
        fprintf(out, "Verdict on %s alone: %s\n", only_group, verdicts[verdict]);
    else
        fprintf(out, "Verdict: %s\n", verdicts[verdict]);
    fflush(out);
    return verdict;
}

/* Which check runs when. Taken in plain order, a slow board would spend all its time on the first
 * groups. So each group first gets an equal share, and the rest of its checks wait for what is
 * left. */
#include "selftest/selftest.h"

#include <math.h>
#include <string.h>

#include "selftest/report.h"

static const ExamGroup *const GROUPS[] = {&addressing_group, &storage_group, &integers_group,
                                          &floats_group,     &control_group, &faults_group,
                                          &operators_group,  &speed_group};

static const double DEFAULT_SECONDS = 60;

/* A check cannot be interrupted, and one compile may take far longer than all before it. So no
 * check begins in this last part of the time. */
static const double RESERVE = 0.2;

typedef struct Sitting {
    const SelftestDesc *desc;
    fk_device_info info;
    Transcript transcript;
    double seconds, deadline, longest_check;
    bool has_lost_context;
    size_t next[COUNT_OF(GROUPS)]; /* each group's first check that has no line yet */
} Sitting;

const char *selftest_group_name(size_t index)
{
    return index < COUNT_OF(GROUPS) ? GROUPS[index]->name : NULL;
}

static bool has_more(const Sitting *sitting, size_t group)
{
    const char *only = sitting->desc->group;
    return (!only || strcmp(only, GROUPS[group]->name) == 0) &&
           sitting->next[group] < GROUPS[group]->count;
}

/* Why no further check can begin; NULL if one can. */
static const char *obstacle(const Sitting *sitting)
{
    if (sitting->has_lost_context)
        return "the context was lost";
    double needed = fmax(2 * sitting->longest_check, RESERVE * sitting->seconds);
    return sitting->desc->clock() + needed > sitting->deadline ? "time ran out" : NULL;
}

static void take_next(Sitting *sitting, size_t group)
{
    const SelftestDesc *desc = sitting->desc;
    size_t index = sitting->next[group]++;
    Exam exam = {.device = desc->device,
                 .info = &sitting->info,
                 .clock = desc->clock,
                 .deadline = sitting->deadline - RESERVE * sitting->seconds,
                 .random = (uint32_t)(index * COUNT_OF(GROUPS) + group)};
    transcript_begin_line(&sitting->transcript, GROUPS[group], index);
    double start = desc->clock();
    exam_take(&exam, &GROUPS[group]->checks[index]);
    sitting->longest_check = fmax(sitting->longest_check, desc->clock() - start);
    sitting->has_lost_context = exam.error.status == FK_ERROR_CONTEXT_LOST;
    transcript_end_line(&sitting->transcript, exam.grade, exam.remark);
}

static void take_round(Sitting *sitting, double seconds_a_group)
{
    for (size_t group = 0; group < COUNT_OF(GROUPS); group++) {
        double end = sitting->desc->clock() + seconds_a_group;
        while (has_more(sitting, group) && !obstacle(sitting) && sitting->desc->clock() < end)
            take_next(sitting, group);
    }
}

static void list_the_rest(Sitting *sitting)
{
    for (size_t group = 0; group < COUNT_OF(GROUPS); group++) {
        while (has_more(sitting, group)) {
            transcript_begin_line(&sitting->transcript, GROUPS[group], sitting->next[group]++);
            transcript_end_line(&sitting->transcript, GRADE_LEFT_OUT, obstacle(sitting));
        }
    }
}

SelftestVerdict selftest_run(const SelftestDesc *desc, fk_error *error)
{
    double start = desc->clock(), seconds = desc->seconds > 0 ? desc->seconds : DEFAULT_SECONDS;
    Sitting sitting = {.desc = desc,
                       .transcript.out = desc->report,
                       .seconds = seconds,
                       .deadline = start + seconds};
    if (!fk_device_get_info(desc->device, &sitting.info, error))
        return SELFTEST_INCOMPLETE;
    transcript_open(&sitting.transcript, &sitting.info);
    /* One share more than there are groups, since each overruns its own by a part of a check. */
    size_t shares = COUNT_OF(GROUPS) + 1;
    take_round(&sitting, (1 - RESERVE) * seconds / (double)shares);
    take_round(&sitting, INFINITY);
    list_the_rest(&sitting);
    return transcript_close(&sitting.transcript, desc->group, desc->clock() - start);
}

/* One check in progress. Whatever ends it early jumps back to exam_take, which releases all that it
 * owns, so no check has an error path. */
#ifndef FK_SELFTEST_EXAM_H
#define FK_SELFTEST_EXAM_H

#include <setjmp.h>

#include <fragkit/graph.h>

#include "base/error.h"
#include "base/memory.h"

typedef enum Grade {
    GRADE_OK,
    GRADE_FAILED,
    GRADE_REFUSED,  /* The device gave an error instead of an answer. */
    GRADE_SKIPPED,  /* It says that it lacks the feature. */
    GRADE_LEFT_OUT, /* There was no time, or no context any more. */
    GRADE_COUNT
} Grade;

typedef struct Possession Possession;

typedef struct Exam {
    fk_device *device;
    const fk_device_info *info;
    double (*clock)(void);
    double deadline; /* by that clock */
    uint32_t random; /* The seed; no two checks share one, so stale texels are never right. */

    fk_error error; /* for every call of the library */
    Grade grade;
    char remark[1024];
    Possession *possessions;
    jmp_buf end;
} Exam;

typedef struct ExamCheck {
    const char *name;
    void (*run)(Exam *exam, const void *variant);
    const void *variant;
} ExamCheck;

typedef struct ExamGroup {
    const char *name;
    const ExamCheck *checks;
    size_t count;
} ExamGroup;

extern const ExamGroup addressing_group, storage_group, integers_group, floats_group, control_group,
    faults_group, operators_group, speed_group;

/* Runs a check, and leaves its grade and remark. */
void exam_take(Exam *exam, const ExamCheck *check);

_Noreturn void exam_end(Exam *exam, Grade grade, const char *format, ...) PRINTF_LIKE(3, 4);

/* Ends the check if a call of the library has failed. */
void exam_end_on_error(Exam *exam);

/* What to print beside "ok". */
void exam_remark(Exam *exam, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each takes what a call has just made, ends the check if that failed, and else returns it. */
fk_tensor *exam_own_tensor(Exam *exam, fk_tensor *tensor);
fk_kernel *exam_own_kernel(Exam *exam, fk_kernel *kernel);
fk_graph *exam_own_graph(Exam *exam, fk_graph *graph);

/* Zeroed, and owned likewise. */
void *exam_memory(Exam *exam, size_t count, size_t size);

/* Destroys all that the check owns so far. */
void exam_release(Exam *exam);

/* A whole number from `least` to `most`. */
double exam_random(Exam *exam, double least, double most);

/* By the device's own account. */
double largest_int(const Exam *exam);
bool has_room_for(const Exam *exam, double elements);
void require_nan(Exam *exam);
void require_infinities(Exam *exam);
void require_storage(Exam *exam, fk_storage storage);

#endif

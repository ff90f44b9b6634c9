/* Is a fault reported, at the right element, and is the device sound afterwards? Each kernel here
 * returns its input, unless an element of that is bad. */
#include <stdio.h>
#include <string.h>

#include "selftest/kernels.h"

enum { BAD_ELEMENT = 137, MOST_GOOD_VALUE = 100 };

typedef struct Mishap {
    const char *source;
    double bad_value;
    const char *message; /* a part of it */
    fk_storage storage;  /* of the output */
} Mishap;

static const Mishap READ_OUT_OF_RANGE = {"float process() { return A() + min(A(int(A())), 0.0); }",
                                         300, "A(300) is outside [251]", FK_STORAGE_AUTO};

static const Mishap DIVISION_BY_ZERO = {
    "float process() { return A() + float(1 / (int(A()) + 1)); }", -1, "division by zero",
    FK_STORAGE_AUTO};

static const Mishap BEYOND_F16 = {"float process() { return A(); }", 70000, "beyond 65504",
                                  FK_STORAGE_F16};

static void expect_report(Exam *exam, const char *message)
{
    char place[32];
    snprintf(place, sizeof place, "[%d]", BAD_ELEMENT);
    if (fk_device_finish(exam->device, &exam->error))
        exam_end(exam, GRADE_FAILED, "element %s: expected the fault \"%s\", found none", place,
                 message);
    if (exam->error.status != FK_ERROR_CHECK)
        exam_end_on_error(exam);
    if (!strstr(exam->error.message, message) || !strstr(exam->error.message, place))
        exam_end(exam, GRADE_FAILED, "element %s: expected the fault \"%s\", found\n%s", place,
                 message, exam->error.message);
    exam->error = (fk_error){0};
}

static void check_mishap(Exam *exam, const void *variant)
{
    const Mishap *mishap = variant;
    require_storage(exam, mishap->storage);
    fk_kernel *kernel = kernel_create(exam, mishap->source, 1);
    fk_spec spec = {.shape = SOME_ELEMENTS}, output = {.storage = mishap->storage};
    HostArray bad = array_at_random(exam, spec, 1, MOST_GOOD_VALUE);
    bad.values[BAD_ELEMENT] = mishap->bad_value;
    kernel_run(exam, kernel, ARRAYS(bad), output);
    expect_report(exam, mishap->message);

    HostArray good = array_at_random(exam, spec, 1, MOST_GOOD_VALUE);
    expect_tensor(exam, kernel_run(exam, kernel, ARRAYS(good), output), good, EXACTLY);
}

static void check_cut_loop(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process() {\n"
                                 "    float trips = 0.0;\n"
                                 "    for (int k = 0; k < 1000000; k++) {\n"
                                 "        if (trips >= A()) break;\n"
                                 "        trips += 1.0;\n"
                                 "    }\n"
                                 "    return trips;\n"
                                 "}\n";
    int budget = exam->info->limits.loop_iterations;
    if (!budget)
        exam_end(exam, GRADE_SKIPPED, "the driver cuts no loop");
    check_mishap(exam, &(Mishap){source, 2.0 * budget, "cut short", FK_STORAGE_AUTO});
}

static const ExamCheck CHECKS[] = {
    {"a read out of range", check_mishap, &READ_OUT_OF_RANGE},
    {"an integer divided by zero", check_mishap, &DIVISION_BY_ZERO},
    {"a result too large for f16", check_mishap, &BEYOND_F16},
    {"a loop that the driver cuts short", check_cut_loop, NULL},
};

const ExamGroup faults_group = {"faults", CHECKS, COUNT_OF(CHECKS)};

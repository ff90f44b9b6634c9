/* Do loops make all their trips, do neighbouring fragments go their own ways, and does every input,
 * parameter and output reach its place? */
#include <math.h>

#include "selftest/kernels.h"

static HostArray random_up_to(Exam *exam, double most)
{
    return array_at_random(exam, (fk_spec){.shape = SOME_ELEMENTS}, 1, most);
}

/* Loops and branches ------------------------------------------------------------------------- */

/* Longer than the 255 trips at which some GPUs stop, and shorter than any budget that is known. */
static void check_long_loop(Exam *exam, const void *variant)
{
    (void)variant;
    enum { ROWS = 7, TRIPS = 4001 };
    static const char source[] = "float process(int idx[1]) {\n"
                                 "    float sum = 0.0;\n"
                                 "    for (int k = 0; k < dim_A(1); k++) sum += A(idx[0], k);\n"
                                 "    return sum;\n"
                                 "}\n";
    HostArray a = array_at_random(exam, (fk_spec){.shape = FK_SHAPE(ROWS, TRIPS)}, 1, 1000);
    HostArray expected = array_of_zeros(exam, (fk_spec){.shape = FK_SHAPE(ROWS)});
    for (int i = 0; i < a.count; i++)
        expected.values[i / TRIPS] += a.values[i];
    expect_kernel(exam, source, ARRAYS(a), expected, EXACTLY);
}

static double collatz_steps(double start)
{
    int steps = 0;
    for (int n = (int)start; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

/* From up to 100, no sequence passes 9,232 or has more than 118 steps. */
static void check_break(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process() {\n"
                                 "    float n = A(), steps = 0.0;\n"
                                 "    for (int k = 0; k < 200; k++) {\n"
                                 "        if (n == 1.0) break;\n"
                                 "        n = fract(0.5 * n) > 0.0 ? 3.0 * n + 1.0 : 0.5 * n;\n"
                                 "        steps += 1.0;\n"
                                 "    }\n"
                                 "    return steps;\n"
                                 "}\n";
    expect_each(exam, source, random_up_to(exam, 100), collatz_steps, EXACTLY);
}

static double sum_downward(double a)
{
    int sum = 0;
    for (int i = 9; i > fmin(a, 6); i--)
        for (int j = 0; j < 3; j++)
            sum += j == 1 ? 0 : i + j;
    return sum;
}

static void check_nested_loops(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process() {\n"
                                 "    int sum = 0, least = clamp(int(A()), 0, 6);\n"
                                 "    for (int i = 9; i > least; i--) {\n"
                                 "        for (int j = 0; j < 3; j++) {\n"
                                 "            if (j == 1) continue;\n"
                                 "            sum += i + j;\n"
                                 "        }\n"
                                 "    }\n"
                                 "    return float(sum);\n"
                                 "}\n";
    expect_each(exam, source, random_up_to(exam, 8), sum_downward, EXACTLY);
}

static double add_for_each_tenth(double a)
{
    enum { TRIPS_IN_C = 10 };
    return TRIPS_IN_C * a;
}

static void check_float_counter(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process() {\n"
                                 "    float sum = 0.0;\n"
                                 "    for (float t = 0.0; t <= 1.0; t += 0.1) sum += A();\n"
                                 "    return sum;\n"
                                 "}\n";
    expect_each(exam, source, random_up_to(exam, 1000), add_for_each_tenth, EXACTLY);
}

static double choose_case(double a)
{
    return a == 1 ? 11 : a == 2 ? 10 : a == 3 ? -1 : 100;
}

static void check_switch(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process() {\n"
                                 "    float sum = 0.0;\n"
                                 "    switch (int(A())) {\n"
                                 "    case 1: sum += 1.0;\n"
                                 "    case 2: sum += 10.0; break;\n"
                                 "    case 3: return -1.0;\n"
                                 "    default: sum = 100.0;\n"
                                 "    }\n"
                                 "    return sum;\n"
                                 "}\n";
    expect_each(exam, source, random_up_to(exam, 5), choose_case, EXACTLY);
}

static double write_then_read(double written, double read)
{
    return written == read ? 50 : read;
}

static void check_array(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process() {\n"
                                 "    float items[5] = float[](1.0, 2.0, 3.0, 4.0, 5.0);\n"
                                 "    items[int(A()) - 1] = 50.0;\n"
                                 "    return items[int(B()) - 1];\n"
                                 "}\n";
    HostArray written = random_up_to(exam, 5), read = random_up_to(exam, 5);
    expect_each_pair(exam, source, written, read, write_then_read, EXACTLY);
}

/* Inputs, parameters and outputs ------------------------------------------------------------- */

static void check_parameters(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] =
        "uniform int trips;\n"
        "uniform vec2 line;\n"
        "float process() {\n"
        "    float x = A();\n"
        "    for (int k = 0; k < min(trips, 8); k++) x = line.x * x + line.y;\n"
        "    return x;\n"
        "}\n";
    fk_kernel *kernel = kernel_create(exam, source, 1);
    for (int trips = 2; trips <= 5; trips += 3) {
        const float line[] = {(float)trips, -3};
        HostArray a = random_up_to(exam, 1000);
        fk_kernel_set_int(kernel, "trips", trips, &exam->error);
        fk_kernel_set_floats(kernel, "line", line, COUNT_OF(line), &exam->error);
        fk_tensor *result = kernel_run(exam, kernel, ARRAYS(a), a.spec);
        for (int i = 0; i < a.count; i++)
            for (int k = 0; k < trips; k++)
                a.values[i] = line[0] * a.values[i] + line[1];
        expect_tensor(exam, result, a, EXACTLY);
    }
}

static void check_many_inputs(Exam *exam, const void *variant)
{
    (void)variant;
    static const char source[] = "float process() {\n"
                                 "    return A() + 2.0 * B() + 3.0 * C() + 4.0 * D() +\n"
                                 "           5.0 * E() + 6.0 * F() + 7.0 * G() + 8.0 * H();\n"
                                 "}\n";
    HostArray inputs[MOST_KERNEL_INPUTS];
    HostArray expected = array_of_zeros(exam, (fk_spec){.shape = SOME_ELEMENTS});
    for (int k = 0; k < MOST_KERNEL_INPUTS; k++) {
        inputs[k] = random_up_to(exam, 1000);
        for (int i = 0; i < expected.count; i++)
            expected.values[i] += (k + 1) * inputs[k].values[i];
    }
    expect_kernel(exam, source, (HostArrays){inputs, MOST_KERNEL_INPUTS}, expected, EXACTLY);
}

/* A kernel whose output number k, from 1, is k times its input. */
typedef struct Multiples {
    int count;
    const char *source;
} Multiples;

enum { MOST_MULTIPLES = 9 };

static const Multiples OF_BOTH_TYPES = {3, "void process(out float a, out int b, out float c) {\n"
                                           "    a = A(); b = 2 * int(a); c = 3.0 * a;\n"
                                           "}\n"};

/* More than one draw takes, on any device. */
static const Multiples NINE_FLOATS = {
    MOST_MULTIPLES,
    "void process(out float a, out float b, out float c, out float d, out float e,\n"
    "             out float f, out float g, out float h, out float i) {\n"
    "    a = A(); b = 2.0 * a; c = 3.0 * a; d = 4.0 * a; e = 5.0 * a;\n"
    "    f = 6.0 * a; g = 7.0 * a; h = 8.0 * a; i = 9.0 * a;\n"
    "}\n"};

static void check_outputs(Exam *exam, const void *variant)
{
    const Multiples *multiples = variant;
    HostArray a = random_up_to(exam, 1000);
    fk_kernel *kernel = kernel_create(exam, multiples->source, 1);
    fk_tensor *input = array_upload(exam, a), *outputs[MOST_MULTIPLES] = {0};
    fk_kernel_run_many(kernel, &(fk_run_desc){.inputs = FK_TENSORS(input)}, outputs,
                       (size_t)multiples->count, &exam->error);
    for (int k = 0; k < multiples->count; k++)
        exam_own_tensor(exam, outputs[k]);
    for (int k = 0; k < multiples->count; k++) {
        HostArray found = array_read(exam, outputs[k]);
        for (int i = 0; i < a.count; i++)
            expect_element(exam, found, i, (k + 1) * a.values[i], EXACTLY);
    }
}

/* Nothing waits between the steps, so each draw must see all that the one before has written. */
static void check_steps(Exam *exam, const void *variant)
{
    (void)variant;
    enum { STEPS = 50 };
    HostArray a = random_up_to(exam, 1000), expected = array_of_zeros(exam, a.spec);
    fk_kernel *kernel =
        kernel_create(exam, "float process(int idx[1]) { return A_wrap(idx[0] + 1) + 1.0; }", 1);
    fk_tensor *fields[] = {array_upload(exam, a), array_upload(exam, expected)};
    for (int step = 0; step < STEPS; step++) {
        fk_run_desc run = {.inputs = {&fields[step % 2], 1}, .outputs = {&fields[1 - step % 2], 1}};
        fk_kernel_run_into(kernel, &run, &exam->error);
    }
    for (int i = 0; i < a.count; i++)
        expected.values[i] = a.values[(i + STEPS) % a.count] + STEPS;
    expect_tensor(exam, fields[STEPS % 2], expected, EXACTLY);
}

static const ExamCheck CHECKS[] = {
    {"a loop of 4001 trips", check_long_loop, NULL},
    {"a loop that the data ends", check_break, NULL},
    {"outputs of both types", check_outputs, &OF_BOTH_TYPES},
    {"nine outputs", check_outputs, &NINE_FLOATS},
    {"eight inputs", check_many_inputs, NULL},
    {"parameters that change", check_parameters, NULL},
    {"fifty steps without a read", check_steps, NULL},
    {"nested loops, counting down", check_nested_loops, NULL},
    {"a float counter", check_float_counter, NULL},
    {"switch", check_switch, NULL},
    {"an array with varying indices", check_array, NULL},
};

const ExamGroup control_group = {"control", CHECKS, COUNT_OF(CHECKS)};

/* How fast is the device? Devices differ ten thousandfold, so a workload starts small and grows by
 * what has been measured. Its answers are checked too: a dropped draw would look fast. */
#include <math.h>

#include "selftest/problems.h"

/* A run may grow to the first, and is repeated to fill the second. */
static const double SECONDS_A_RUN = 0.05, SECONDS_OF_REPEATS = 0.15;

/* Below what a clock can tell, so that nothing is divided by zero. */
static const double LEAST_SECONDS = 1e-9;

enum { MOST_REPEATS = 200, CONV_CHANNELS = 32 };

/* A prime, so that the samples fall in every row, lane and layer. */
enum { SAMPLE_STEP = 251 };

/* Something that grows with a side, which is a power of two. */
typedef struct Workload {
    Problem (*pose)(Exam *exam, int side);
    int least_side, most_side;
    int planes; /* Its largest tensor has planes * side^2 elements. */
    int power;  /* Its work is factor * side^power, */
    double factor;
    const char *unit; /* and a thousand million of that a second are one of these. */
} Workload;

static double seconds_since(const Exam *exam, double start)
{
    return fmax(exam->clock() - start, LEAST_SECONDS);
}

static double time_runs(Exam *exam, fk_graph *graph, int count)
{
    double start = exam->clock();
    for (int i = 0; i < count; i++)
        fk_graph_run(graph, &exam->error);
    fk_device_finish(exam->device, &exam->error);
    exam_end_on_error(exam);
    return seconds_since(exam, start) / count;
}

static int repeats_of(double seconds)
{
    return (int)fmin(SECONDS_OF_REPEATS / seconds, MOST_REPEATS);
}

/* The first run is not timed, since some drivers finish compiling only then. */
static double time_problem(Exam *exam, const Problem *problem)
{
    problem_start(exam, problem);
    expect_answers(exam, problem, SAMPLE_STEP);
    double seconds = time_runs(exam, problem->graph, 1);
    return repeats_of(seconds) > 1 ? time_runs(exam, problem->graph, repeats_of(seconds)) : seconds;
}

/* The largest side that should run in SECONDS_A_RUN. */
static int grown_side(const Exam *exam, const Workload *workload, int side, double seconds)
{
    for (; side < workload->most_side; side *= 2) {
        seconds = ldexp(seconds, workload->power);
        if (seconds > SECONDS_A_RUN || !has_room_for(exam, 4.0 * side * side * workload->planes))
            break;
    }
    return side;
}

static void check_workload(Exam *exam, const void *variant)
{
    const Workload *workload = variant;
    for (int side = workload->least_side;;) {
        double start = exam->clock();
        Problem problem = workload->pose(exam, side);
        double seconds = time_problem(exam, &problem);
        exam_remark(exam, "N = %d, %.2f ms, %.3g %s", side, seconds * 1e3,
                    workload->factor * pow(side, workload->power) / seconds * 1e-9, workload->unit);
        int next = grown_side(exam, workload, side, seconds);
        if (next == side || exam->clock() + 2 * seconds_since(exam, start) > exam->deadline)
            return;
        exam_release(exam);
        side = next;
    }
}

static Problem pose_square_matmul(Exam *exam, int side)
{
    return pose_matmul(exam, side, side, side);
}

static Problem pose_dense_conv(Exam *exam, int side)
{
    return pose_conv(exam, (Sliding){.channels = CONV_CHANNELS,
                                     .side = side,
                                     .window = 3,
                                     .stride = 1,
                                     .features = CONV_CHANNELS,
                                     .groups = 1});
}

static const Workload SQUARES = {
    pose_squares, 128, 2048, .planes = 1, .power = 2, .factor = 1, .unit = "Gelement/s"};
static const Workload MATMUL = {pose_square_matmul, 64, 1024, .planes = 1, .power = 3, .factor = 2,
                                .unit = "GFLOP/s"};
static const Workload CONV = {
    pose_dense_conv,         8,          256,
    .planes = CONV_CHANNELS, .power = 2, .factor = 2 * 3 * 3 * CONV_CHANNELS * CONV_CHANNELS,
    .unit = "GFLOP/s"};

static void check_latency(Exam *exam, const void *variant)
{
    (void)variant;
    double start = exam->clock();
    Problem problem = pose_squares(exam, 8);
    problem_start(exam, &problem);
    expect_answers(exam, &problem, 1);
    double first = seconds_since(exam, start), least = time_runs(exam, problem.graph, 1);
    for (int repeats = repeats_of(least); repeats > 0; repeats--)
        least = fmin(least, time_runs(exam, problem.graph, 1));
    exam_remark(exam, "%.3f ms; the first, %.0f ms", least * 1e3, first * 1e3);
}

static void check_transfers(Exam *exam, const void *variant)
{
    (void)variant;
    int side = 512;
    while (!has_room_for(exam, (double)side * side))
        side /= 2;
    HostArray a = array_at_random(exam, (fk_spec){.shape = FK_SHAPE(side, side)}, -1000, 1000);
    size_t bytes = (size_t)a.count * ELEMENT_BYTES;
    void *elements = array_elements(exam, a);
    fk_tensor *tensor = array_upload(exam, a);
    expect_tensor(exam, tensor, a, EXACTLY);

    double start = exam->clock();
    fk_tensor_write(tensor, elements, bytes, &exam->error);
    fk_device_finish(exam->device, &exam->error);
    double writing = seconds_since(exam, start);
    start = exam->clock();
    fk_tensor_read(tensor, elements, bytes, &exam->error);
    double reading = seconds_since(exam, start), megabytes = (double)bytes * 1e-6;
    exam_remark(exam, "%.0f MB/s and %.0f MB/s", megabytes / writing, megabytes / reading);
}

static const ExamCheck CHECKS[] = {
    {"MatMul of NxN", check_workload, &MATMUL},
    {"Mul of NxN", check_workload, &SQUARES},
    {"Conv 3x3 of NxN, 32 channels", check_workload, &CONV},
    {"a tiny run and its wait", check_latency, NULL},
    {"writing and reading a tensor", check_transfers, NULL},
};

const ExamGroup speed_group = {"speed", CHECKS, COUNT_OF(CHECKS)};

/* What looking for faults costs: each subject by default and unchecked, in alternating runs. */
#include <stdlib.h>

#include "bench.h"

enum { SIDE = 1024, COUNT = SIDE * SIDE, INPUTS = 2 };

/* A holds its own offsets, as far as f16 has them exactly if that is its storage. B is ints. */
typedef struct Subject {
    const char *id, *source;
    int rank;
    fk_storage storage;
    int (*b_at)(int offset);
    double (*result_at)(int offset);
} Subject;

static int scattered(int offset)
{
    return (int)((unsigned)offset * 2654435761u % COUNT);
}

static int mirrored(int offset)
{
    return COUNT - 1 - offset;
}

static int small(int offset)
{
    return offset % 7;
}

static double gathered_scattered(int offset)
{
    return scattered(offset);
}

static double gathered_mirrored(int offset)
{
    return mirrored(offset);
}

static double window_maximum(int offset)
{
    int row = offset / SIDE, column = offset % SIDE;
    return (row + 1 < SIDE ? row + 1 : row) * SIDE + (column + 1 < SIDE ? column + 1 : column);
}

static double halved(int offset)
{
    return 0.5 * (offset % 2048);
}

static const char GATHER[] = "float process() { return A(B()); }";

static const Subject subjects[] = {
    {"clamped_window",
     "float process(int idx[2]) { float most = 0.0;\n"
     "  for (int y = -1; y <= 1; y++) for (int x = -1; x <= 1; x++)\n"
     "    most = max(most, A(clamp(idx[0] + y, 0, dim_A(0) - 1),\n"
     "                       clamp(idx[1] + x, 0, dim_A(1) - 1)));\n"
     "  return most; }",
     2, FK_STORAGE_AUTO, small, window_maximum},
    {"gather_scattered", GATHER, 1, FK_STORAGE_AUTO, scattered, gathered_scattered},
    {"gather_in_order", GATHER, 1, FK_STORAGE_AUTO, mirrored, gathered_mirrored},
    {"scale_in_f16", "float process() { return 0.5 * A(); }", 2, FK_STORAGE_F16, small, halved},
};

typedef struct Side {
    fk_device *device;
    fk_kernel *kernel;
    fk_tensor *inputs[INPUTS], *output;
} Side;

static void open_side(Side *side, const Subject *subject, bool unchecked, void *scratch,
                      fk_error *error)
{
    fk_shape shape = subject->rank == 1 ? FK_SHAPE(COUNT) : FK_SHAPE(SIDE, SIDE);
    for (int i = 0; i < COUNT; i++)
        ((float *)scratch)[i] = (float)(subject->storage == FK_STORAGE_F16 ? i % 2048 : i);
    fk_tensor_desc floats = {.shape = shape, .data = scratch, .storage = subject->storage};
    side->inputs[0] = fk_tensor_create(side->device, &floats, error);
    side->output = fk_tensor_create(side->device, &floats, error);
    for (int i = 0; i < COUNT; i++)
        ((int32_t *)scratch)[i] = subject->b_at(i);
    side->inputs[1] = fk_tensor_create(
        side->device, &(fk_tensor_desc){.shape = shape, .dtype = FK_INT32, .data = scratch}, error);
    fk_kernel_desc kernel = {
        .source = subject->source, .inputs = FK_NAMES("A", "B"), .unchecked = unchecked};
    side->kernel = fk_kernel_create(side->device, &kernel, error);
}

static bool run_side(void *subject, fk_error *error)
{
    Side *side = subject;
    fk_run_desc run = {.inputs = {side->inputs, INPUTS}, .outputs = {&side->output, 1}};
    return fk_kernel_run_into(side->kernel, &run, error) && fk_device_finish(side->device, error);
}

static void close_side(Side *side, const Subject *subject, float *scratch, fk_error *error)
{
    bool is_read = fk_tensor_read(side->output, scratch, COUNT * sizeof *scratch, error);
    for (int i = 0; is_read && i < COUNT; i++)
        if (scratch[i] != subject->result_at(i))
            is_read =
                fk_error_set(error, FK_ERROR_CHECK, "element %d of %s is wrong", i, subject->id);
    fk_kernel_destroy(side->kernel);
    fk_tensor_destroy(side->output);
    for (int i = 0; i < INPUTS; i++)
        fk_tensor_destroy(side->inputs[i]);
}

static bool time_subject(const Subject *subject, const Settings *settings, BothWays *figures,
                         fk_error *error)
{
    float *scratch = malloc(COUNT * sizeof *scratch);
    if (!scratch)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    fk_device *device = start_device(error);
    Side sides[2] = {{.device = device}, {.device = device}};
    for (int i = 0; i < 2; i++)
        open_side(&sides[i], subject, i, scratch, error);
    *figures = alternate(device, run_side, &sides[0], &sides[1], settings->budget_ms, error);
    for (int i = 0; i < 2; i++)
        close_side(&sides[i], subject, scratch, error);
    fk_device_destroy(device);
    free(scratch);
    return !fk_has_failed(error);
}

static void add_figures(Report *report, const char *id, BothWays figures)
{
    printf("%-24s %8.3f ms by default %8.3f ms unchecked %5.2f x, %zu more draws\n", id,
           figures.default_ms, figures.unchecked_ms, figures.default_ms / figures.unchecked_ms,
           figures.more_draws);
    report_add(report, id,
               FIELDS({"default_ms", figures.default_ms}, {"unchecked_ms", figures.unchecked_ms},
                      {"more_draws", (double)figures.more_draws}));
}

bool time_checks(const Settings *settings, Report *report, fk_error *error)
{
    BothWays figures;
    for (const Workload *workload = workloads; workload < workloads + workload_count; workload++) {
        if (workload->group != GROUP_PEERS && !(workload->source && workload->op == OP_MATMUL))
            continue;
        if (!time_workload_both_ways(workload, settings, &figures, error))
            return false;
        add_figures(report, workload->id, figures);
    }
    if (settings->model && !time_network_both_ways(settings, &figures, error))
        return false;
    if (settings->model)
        add_figures(report, "network", figures);
    for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++) {
        if (!time_subject(&subjects[i], settings, &figures, error))
            return false;
        add_figures(report, subjects[i].id, figures);
    }
    return true;
}

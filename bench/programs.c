/* Counts the programs that one device compiles for Add on many shapes, each in a graph or kernel
 * of its own. */
#include "bench.h"

enum { SHAPE_COUNT = 50 };

static Dims vector(int n)
{
    return (Dims){{n}};
}

/* Ranks 1 to 4 in turn, with sizes odd and even. */
static Dims assorted(int n)
{
    Dims dims = {{0}};
    for (int axis = 0; axis <= n % MAX_AXES; axis++)
        dims.size[axis] = axis ? 2 + n * (axis + 1) % 11 : n;
    return dims;
}

static Field count(const char *name, Dims (*shape)(int n), const char *source, fk_error *error)
{
    fk_device *device = fk_device_create(NULL, error);
    for (int n = 1; n <= SHAPE_COUNT; n++) {
        Workload add = {.op = OP_ADD, .inputs = {shape(n), shape(n)}, .source = source};
        run_workload(&add, device, error);
    }
    Field compiled = {name, (double)fk_device_get_stats(device).compiles};
    fk_device_destroy(device);
    return compiled;
}

bool count_programs(const Settings *settings, Report *report, fk_error *error)
{
    (void)settings;
    static const char kernel[] = "float process() { return A() + B(); }";
    const Field counts[] = {
        count("graph_vectors", vector, NULL, error),
        count("graph_assorted", assorted, NULL, error),
        count("kernel_vectors", vector, kernel, error),
        count("kernel_assorted", assorted, kernel, error),
    };
    if (fk_has_failed(error))
        return false;
    size_t total = sizeof counts / sizeof *counts;
    for (size_t i = 0; i < total; i++)
        printf("programs: %s\t%.0f\n", counts[i].name, counts[i].value);
    report_add(report, "programs", counts, total);
    return true;
}

#include "support/bench.h"

#include <stdio.h>

#include "support/internal.h"

Bench *open_bench(Config config)
{
    Bench *bench = test_memory(sizeof *bench);
    bench->device = find_device(config.target ? config.target : FK_TARGET_ES300, config.limits);
    if (!bench->device)
        skip_test("the test needs a device");
    bench->graph = create_graph(bench->device, config);
    return bench;
}

void close_bench(Bench *bench)
{
    fk_graph_destroy(bench->graph);
    while (bench->kernel_count)
        fk_kernel_destroy(bench->kernels[--bench->kernel_count]);
    ASSERT_OK(&bench->error);
}

fk_value *put(Bench *bench, const Host *host)
{
    fk_value *value = add_host(bench->graph, host, &bench->error);
    if (!host->constant) {
        assert_true(bench->input_count < MAX_BENCH_ITEMS);
        bench->hosts[bench->input_count] = host;
        bench->inputs[bench->input_count++] = value;
    }
    return value;
}

fk_kernel *make_kernel(Bench *bench, fk_kernel_desc desc, size_t input_count)
{
    static const char *const names[] = {"A", "B", "C", "D"};
    assert_true(input_count <= COUNT_OF(names) && bench->kernel_count < MAX_BENCH_ITEMS);
    desc.inputs = (fk_names){input_count ? names : NULL, input_count};
    return bench->kernels[bench->kernel_count++] =
               fk_kernel_create(bench->device, &desc, &bench->error);
}

fk_value *apply(Bench *bench, fk_kernel *kernel, fk_values inputs)
{
    return fk_graph_kernel(bench->graph, &(fk_node_desc){kernel, .inputs = inputs}, &bench->error);
}

fk_value *view(Bench *bench, fk_value *value, Dims dims, int offset, const int *strides)
{
    return fk_graph_view(bench->graph, value, &(fk_view){fk_dims_shape(&dims), offset, strides},
                         &bench->error);
}

fk_value *reshape(Bench *bench, fk_value *value, Dims dims)
{
    return view(bench, value, dims, 0, NULL);
}

fk_value *result(Bench *bench, fk_value *value)
{
    fk_graph_output(bench->graph, value, &bench->error);
    return value;
}

size_t run_bench(Bench *bench)
{
    fk_graph_prepare(bench->graph, &bench->error);
    for (size_t i = 0; i < bench->input_count; i++)
        write_host(bench->graph, bench->inputs[i], bench->hosts[i], &bench->error);
    fk_device_stats before = fk_device_get_stats(bench->device);
    fk_graph_run(bench->graph, &bench->error);
    ASSERT_OK(&bench->error);

    fk_device_stats after = fk_device_get_stats(bench->device);
    size_t draws = after.draws - before.draws;
    after.draws = before.draws;
    assert_memory_equal(&after, &before, sizeof after);
    return draws;
}

const char *plan_of(Bench *bench)
{
    const char *plan = fk_graph_plan(bench->graph, NULL, &bench->error);
    ASSERT_OK(&bench->error);
    return plan;
}

void assert_result(Bench *bench, fk_value *value, const Host *expected, double tolerance,
                   Caller caller)
{
    const Host *actual = read_host(bench->graph, value, &bench->error);
    assert_error(&bench->error, (Failure){FK_OK, 0, NULL}, caller);
    const char *problem = host_mismatch(actual, expected, tolerance, tolerance);
    if (problem) {
        fprintf(stderr, "%s%s\n", plan_of(bench), problem);
        fail_at(caller);
    }
}

Host *counting(Dims dims)
{
    Host *host = new_host(FK_TYPE_FLOAT32, dims);
    for (size_t i = 0; i < host->count; i++)
        host->values[i] = (double)i + 1;
    return host;
}

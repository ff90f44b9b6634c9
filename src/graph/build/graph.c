/* A graph's life, and what its calls share. */
#include "graph/build/graph.h"

static bool check_layout(fk_layout layout, fk_error *error)
{
    return (fk_layout_name(layout) && layout < FK_LAYOUT_INTERNAL) ||
           fk_error_set(error, FK_ERROR_ARGUMENT, "%d is not a layout", (int)layout);
}

static bool check_desc(const fk_graph_desc *desc, fk_error *error)
{
    if (!check_layout(desc->layout, error) || !check_layout(desc->io_layout, error))
        return false;
    if (!fk_storage_name(desc->storage))
        return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is not a storage", (int)desc->storage);
    return true;
}

/* A compiler that fetches in order keeps the rows' places, which take more registers in a stack
 * than in an array. The figure is fitted to Mesa's for Mali. */
static Tuning tuning_for(const DeviceProfile *profile)
{
    enum { STACK_REGISTERS = 10 };
    Tuning tuning = fk_tuning_of(profile->traits);
    if (tuning.fetches_in_order && profile->target == FK_TARGET_ES100 &&
        profile->limits.outputs > 1)
        tuning.registers -= STACK_REGISTERS;
    return tuning;
}

bool fk_graph_open(fk_graph *graph, Generator *generator, ConstantEvaluator *evaluate,
                   const fk_graph_desc *desc, fk_error *error)
{
    graph->generator = generator;
    graph->evaluate = evaluate;
    if (desc)
        graph->desc = *desc;
    graph->tuning = tuning_for(generator->profile);
    graph->job.arena.allocator = generator->allocator;
    return check_desc(&graph->desc, error) && fk_generator_built_ins(generator, error);
}

bool fk_graph_shares_programs(const fk_graph *graph)
{
    enum { MANY_NODES = 16 };
    return (graph->nodes.count >= MANY_NODES || graph->expected_nodes >= MANY_NODES) &&
           fk_has_spare_registers(graph->generator->profile->traits);
}

void fk_graph_seal(fk_graph *graph)
{
    graph->is_sealed = true;
    for (size_t i = 0; i < graph->values.count; i++) {
        fk_release(&graph->generator->allocator, graph->values.items[i]->data);
        graph->values.items[i]->data = NULL;
    }
}

void fk_graph_close(fk_graph *graph)
{
    fk_graph_seal(graph);
    for (size_t i = 0; i < graph->nodes.count; i++)
        fk_parameters_free(&graph->nodes.items[i]->own_parameters);
    fk_arena_free(&graph->job.arena);
}

typedef struct Work {
    fk_graph *graph;
    Job *scratch;
    void (*run)(void *argument);
    void *argument;
} Work;

static void start_work(void *argument)
{
    const Work *work = argument;
    if (work->scratch) {
        work->scratch->arena.allocator = work->graph->generator->allocator;
        work->scratch->error = work->graph->job.error;
        work->scratch->escape = work->graph->job.escape;
    }
    work->run(work->argument);
}

bool fk_graph_work(fk_graph *graph, Job *scratch, void (*work)(void *argument), void *argument,
                   fk_error *error)
{
    fk_error *outer = graph->job.error;
    graph->job.error = error;
    bool done = fk_job_run(&graph->job, start_work, &(Work){graph, scratch, work, argument});
    graph->job.error = outer;
    return done;
}

void fk_graph_fail(fk_graph *graph, fk_status status, const char *format, ...)
{
    fk_error_set(graph->job.error, status, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(graph->job.error, format, arguments);
    va_end(arguments);
    fk_escape(&graph->job);
}

bool fk_graph_check_open(const fk_graph *graph, fk_error *error)
{
    return fk_check_handle(graph, "graph", error) &&
           (!graph->is_sealed ||
            fk_error_set(error, FK_ERROR_ARGUMENT,
                         "the graph is prepared, so nothing can be added to it"));
}

bool fk_graph_check_value(const fk_graph *graph, const fk_value *value, fk_error *error)
{
    return fk_check_handle(graph, "graph", error) && fk_check_handle(value, "value", error) &&
           (value->graph == graph ||
            fk_error_set(error, FK_ERROR_ARGUMENT, "the value belongs to another graph"));
}

void *fk_graph_keep(fk_graph *graph, const void *items, size_t count, size_t size)
{
    return fk_job_copy(&graph->job, items, count * size);
}

const char *fk_graph_keep_string(fk_graph *graph, const char *string)
{
    return string ? fk_job_copy(&graph->job, string, strlen(string)) : NULL;
}

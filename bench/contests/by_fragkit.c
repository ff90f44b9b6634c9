/* Runs a subject through fragkit with default settings: as kernels, or as the operator ReduceSum.
 */
#include "side.h"

typedef struct Objects {
    fk_tensor *tensors[MAX_BUFFERS];
    fk_kernel *kernels[MAX_STEPS]; /* Steps of one stage share one. */
    int step_count;
    fk_graph *graph;
} Objects;

static bool finish(const Side *side, fk_error *error)
{
    return fk_device_finish(side->device, error);
}

static bool read_tensor(const Side *side, int buffer, float *values, fk_error *error)
{
    const Objects *objects = side->state;
    size_t size = side->problem->arrays[buffer].count * sizeof *values;
    return fk_tensor_read(objects->tensors[buffer], values, size, error);
}

/* Kernels ------------------------------------------------------------------------------------ */

static fk_kernel *create_kernel(const Side *side, const Stage *stage, fk_error *error)
{
    char source[MAX_SHADER_BYTES];
    snprintf(source, sizeof source, "%s%s", stage->defines ? stage->defines : "",
             find_kernel(stage->name, side->entry->name));
    fk_kernel_desc desc = {.source = source,
                           .name = stage->name,
                           .inputs = {stage->inputs, (size_t)read_count(stage)}};
    return fk_kernel_create(side->device, &desc, error);
}

static bool open_kernels(const Side *side, fk_error *error)
{
    Objects *objects = side->state;
    const Problem *problem = side->problem;
    const Subject *subject = problem->subject;
    for (int i = 0; i < problem->array_count; i++) {
        fk_tensor_desc desc = {.shape = shape_of(&problem->arrays[i].dims),
                               .data = subject->buffers[i].fill ? as_floats(problem, i) : NULL};
        objects->tensors[i] = fk_tensor_create(side->device, &desc, error);
    }
    objects->step_count = step_count(subject);
    for (int i = 0; i < objects->step_count; i++) {
        int first = first_like(subject, i);
        objects->kernels[i] = first < i ? objects->kernels[first]
                                        : create_kernel(side, subject->steps[i].stage, error);
    }
    return !fk_has_failed(error);
}

/* The result points into `inputs`. */
static fk_run_desc run_of(const Side *side, int index, fk_tensor *inputs[MAX_READS])
{
    const Objects *objects = side->state;
    const Step *step = &side->problem->subject->steps[index];
    for (int i = 0; i < MAX_READS; i++)
        inputs[i] = objects->tensors[step->inputs[i]];
    return (fk_run_desc){.inputs = {inputs, (size_t)read_count(step->stage)},
                         .outputs = {&objects->tensors[step->output], 1}};
}

static bool run_kernels(const Side *side, fk_error *error)
{
    const Objects *objects = side->state;
    for (int i = 0; i < objects->step_count; i++) {
        fk_tensor *inputs[MAX_READS];
        fk_run_desc run = run_of(side, i, inputs);
        fk_kernel_run_into(objects->kernels[i], &run, error);
    }
    return !fk_has_failed(error);
}

static void show_kernels(const Side *side, const fk_plan_desc *desc)
{
    const Objects *objects = side->state;
    const Subject *subject = side->problem->subject;
    for (int i = 0; i < objects->step_count; i++) {
        if (first_like(subject, i) < i)
            continue;
        fk_tensor *inputs[MAX_READS];
        fk_run_desc run = run_of(side, i, inputs);
        const fk_shader *shader = fk_kernel_prepare(objects->kernels[i], &run, NULL);
        if (!shader)
            continue;
        const fk_spec *output = &shader->outputs[0].spec;
        printf("\n%s, %s: %s into %s, %dx%d texels\n%s", subject->id, side->entry->name,
               subject->steps[i].stage->name, fk_format_name(output->format), output->width,
               output->height, desc->shaders ? shader->fragment : "");
    }
}

static void close_kernels(const Side *side)
{
    const Objects *objects = side->state;
    for (int i = 0; i < objects->step_count; i++)
        if (first_like(side->problem->subject, i) == i)
            fk_kernel_destroy(objects->kernels[i]);
    for (int i = 0; i < MAX_BUFFERS; i++)
        fk_tensor_destroy(objects->tensors[i]);
}

const Runner kernel_runner = {sizeof(Objects), open_kernels, run_kernels,  finish,
                              read_tensor,     show_kernels, close_kernels};

/* A graph ------------------------------------------------------------------------------------ */

static fk_value *add_sum(fk_graph *graph, fk_value *input, const int64_t *axis, fk_error *error)
{
    fk_value_desc axes = {.shape = FK_SHAPE(1), .type = FK_TYPE_INT64, .data = axis};
    fk_value *operands[] = {input, axis ? fk_graph_constant(graph, &axes, error) : NULL};
    fk_attribute drop = {"keepdims", FK_INTS(0)};
    fk_op_desc sum = {.type = "ReduceSum",
                      .inputs = {operands, axis ? 2 : 1},
                      .attributes = &drop,
                      .attribute_count = 1};
    return fk_graph_op(graph, &sum, error);
}

static bool open_graph(const Side *side, fk_error *error)
{
    Objects *objects = side->state;
    const Problem *problem = side->problem;
    const Array *given = &problem->arrays[0];
    fk_graph *graph = objects->graph = fk_graph_create(side->device, NULL, error);
    fk_value *input =
        fk_graph_input(graph, &(fk_value_desc){.shape = shape_of(&given->dims)}, error);
    fk_value *sum = add_sum(graph, input, problem->subject->axis, error);
    fk_graph_output(graph, sum, error);
    fk_graph_prepare(graph, error);
    objects->tensors[0] = fk_graph_tensor(graph, input, error);
    objects->tensors[1] = fk_graph_tensor(graph, sum, error);
    return fk_tensor_write(objects->tensors[0], as_floats(problem, 0), given->count * sizeof(float),
                           error);
}

static bool run_graph(const Side *side, fk_error *error)
{
    const Objects *objects = side->state;
    return fk_graph_run(objects->graph, error);
}

static void show_graph(const Side *side, const fk_plan_desc *desc)
{
    const Objects *objects = side->state;
    const char *plan = fk_graph_plan(objects->graph, desc, NULL);
    if (plan)
        printf("\n%s, %s\n%s", side->problem->subject->id, side->entry->name, plan);
}

static void close_graph(const Side *side)
{
    const Objects *objects = side->state;
    fk_graph_destroy(objects->graph);
}

const Runner graph_runner = {sizeof(Objects), open_graph, run_graph,  finish,
                             read_tensor,     show_graph, close_graph};

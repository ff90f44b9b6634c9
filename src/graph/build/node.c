/* Adding nodes. Each is generated alone at once, which finds its faults while the caller still
 * knows what it was adding, and tells how it can be fused. */
#include "generate/checker.h"
#include "graph/build/graph.h"
#include "layout/layout.h"
#include "runtime/kernel.h"

Node *fk_node_new(fk_graph *graph, const char *label)
{
    fk_device *device = graph->device;
    Node *node = NEW(&graph->job, Node);
    node->label = label;
    node->desc = (fk_generate_desc){.registry = device->registry,
                                    .target = device->gpu.profile.target,
                                    .limits = device->gpu.profile.limits,
                                    .unchecked = graph->desc.unchecked};
    PUSH(&graph->job, graph->nodes, node);
    return node;
}

Parameters *fk_node_parameters(Node *node)
{
    return node->kernel ? &node->kernel->parameters : &node->own_parameters;
}

/* Fusion looks for a node's output itself, and a view that changes nothing would hide it. */
static void drop_idle_views(Node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        fk_value *input = node->inputs[i];
        if (fk_is_reshape(input) && fk_dims_equal(&input->view.dims, &input->base->view.dims))
            node->inputs[i] = input->base;
    }
}

static void make_outputs(fk_graph *graph, Node *node, const fk_type *types, size_t count)
{
    drop_idle_views(node);
    node->outputs = NEW_ARRAY(&graph->job, fk_value *, count);
    node->output_count = count;
    for (size_t i = 0; i < count; i++) {
        node->outputs[i] = fk_value_new(graph, node->dims, types[i]);
        node->outputs[i]->node = node;
        node->outputs[i]->is_constant = node->is_constant;
    }
}

Node *fk_node_copy(fk_value *value)
{
    static const char *const names[] = {"X"};
    fk_graph *graph = value->graph;
    Node *node = fk_node_new(graph, "copy");
    node->desc.source = fk_copy_source(fk_type_dtype(value->type));
    node->input_names = names;
    node->inputs = fk_graph_keep(graph, &value, 1, sizeof value);
    node->input_count = 1;
    node->input_is_indexed = NEW(&graph->job, bool);
    node->dims = value->view.dims;
    node->is_constant = value->is_constant;
    node->hints.is_partial = value->base->node && value->base->node->hints.is_partial;
    node->is_elementwise = true;
    make_outputs(graph, node, &value->type, 1);
    fk_follow_inputs(node);
    return node;
}

static fk_shader *generate_alone(fk_graph *graph, const Node *node, fk_shape shape)
{
    fk_device *device = graph->device;
    fk_binding *inputs =
        fk_device_allocate(device, node->input_count + 1, sizeof *inputs, graph->job.error);
    fk_graph_insist(graph, inputs);
    for (size_t i = 0; i < node->input_count; i++) {
        inputs[i] = (fk_binding){.name = node->input_names[i],
                                 .spec = {.shape = fk_value_shape(node->inputs[i]),
                                          .dtype = fk_type_dtype(node->inputs[i]->type)}};
        if (node->hints.input_quad_axes && node->hints.input_quad_axes[i] >= 0)
            inputs[i].spec.layout = fk_layout_quads(node->hints.input_quad_axes[i], 1);
    }
    fk_generate_desc desc = node->desc;
    desc.inputs = node->input_count ? inputs : NULL;
    desc.input_count = node->input_count;
    desc.output.shape = shape;
    desc.output.layout = node->hints.blocks;
    /* Loops are counted only against a budget, and fusion wants to know of them on any device. */
    if (!desc.limits.loop_iterations)
        desc.limits.loop_iterations = INT32_MAX;
    device->gpu.stats.generations++;
    fk_shader *shader = fk_generate_real(&desc, graph->job.error);
    fk_device_release(device, inputs);
    fk_graph_insist(graph, shader);
    return shader;
}

static bool check_outputs(const fk_shader *shader, const fk_type *types, size_t count,
                          fk_error *error)
{
    if (shader->output_count != count)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "the call has room for %zu output%s, but the kernel has %zu", count,
                            count == 1 ? "" : "s", shader->output_count);
    for (size_t i = 0; types && i < count; i++)
        if (shader->outputs[i].spec.dtype != fk_type_dtype(types[i]))
            return fk_error_set(error, FK_ERROR_TYPE, "the kernel gives %s, where %s is wanted",
                                fk_dtype_name(shader->outputs[i].spec.dtype),
                                fk_type_name(types[i]));
    return true;
}

static void note_traits(Node *node, const fk_shader *shader)
{
    const ShaderTraits *traits = fk_shader_traits(shader);
    fk_shape shape = shader->outputs[0].spec.shape;
    node->dims.rank = shape.rank;
    memcpy(node->dims.sizes, shape.dims, (size_t)shape.rank * sizeof *shape.dims);
    node->is_texel_level = shader->texel_level;
    node->is_elementwise = !traits->takes_indices && !shader->texel_level && !node->hints.blocks;
    node->parameter_count = shader->parameter_count;
    node->loop_iterations = traits->loop_iterations;
    node->is_constant = !node->kernel || !shader->parameter_count;
    for (size_t i = 0; i < node->input_count; i++) {
        node->input_is_indexed[i] = traits->input_is_indexed[i];
        node->is_elementwise &= !traits->input_is_indexed[i];
        node->is_constant &= node->inputs[i]->is_constant;
    }
}

void fk_node_add(fk_graph *graph, Node *node, fk_shape shape, const fk_type *types,
                 fk_value **outputs, size_t count)
{
    node->input_is_indexed = NEW_ARRAY(&graph->job, bool, node->input_count);
    fk_type *output_types = NEW_ARRAY(&graph->job, fk_type, count);

    /* Nothing may leave the job while the shader is held. */
    fk_shader *shader = generate_alone(graph, node, shape);
    bool suits = check_outputs(shader, types, count, graph->job.error);
    for (size_t i = 0; suits && i < count; i++) {
        bool is_int = shader->outputs[i].spec.dtype == FK_INT32;
        output_types[i] = types ? types[i] : is_int ? FK_TYPE_INT32 : FK_TYPE_FLOAT32;
    }
    note_traits(node, shader);
    bool ignores_shapes = node->is_elementwise && !fk_shader_traits(shader)->reads_shapes;
    fk_shader_destroy(shader);
    fk_graph_insist(graph, suits);

    Dims dims = node->dims;
    if (fk_dims_count(&dims) == 0) {
        for (size_t i = 0; i < count; i++)
            outputs[i] = fk_constant_new(graph, dims, output_types[i], NULL);
        return;
    }
    if (ignores_shapes && !graph->desc.no_fusion)
        fk_sink_reshape(graph, node);
    make_outputs(graph, node, output_types, count);
    fk_follow_inputs(node);
    for (size_t i = 0; i < count; i++)
        outputs[i] = fk_dims_equal(&dims, &node->dims)
                         ? node->outputs[i]
                         : fk_view_new(node->outputs[i], fk_view_row_major(dims));
}

/* Users' kernels ----------------------------------------------------------------------------- */

typedef struct KernelAddition {
    fk_graph *graph;
    const fk_node_desc *desc;
    fk_value **outputs;
    size_t count;
} KernelAddition;

static void check_inputs(fk_graph *graph, const fk_kernel *kernel, fk_values inputs)
{
    size_t count = kernel->inputs.count;
    if (inputs.items && !inputs.count)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT, "the list of inputs has items, but no count");
    if (inputs.count != count)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT, "the kernel has %zu input%s, but is given %zu",
                      count, count == 1 ? "" : "s", inputs.count);
    for (size_t i = 0; i < count; i++) {
        const fk_value *input = inputs.items ? inputs.items[i] : NULL;
        if (!input || input->graph != graph)
            fk_graph_fail(graph, FK_ERROR_ARGUMENT, "input %s %s", kernel->inputs.items[i],
                          input ? "belongs to another graph" : "is NULL");
    }
}

static void add_kernel(void *argument)
{
    const KernelAddition *addition = argument;
    fk_graph *graph = addition->graph;
    fk_kernel *kernel = addition->desc->kernel;
    fk_values inputs = addition->desc->inputs;
    if (kernel->device != graph->device)
        fk_graph_fail(graph, FK_ERROR_ARGUMENT, "the kernel belongs to another device");
    check_inputs(graph, kernel, inputs);
    if (addition->desc->shape.rank)
        fk_checked_dims(graph, addition->desc->shape);

    const char *name = kernel->desc.source.name;
    Node *node = fk_node_new(graph, name ? name : "kernel");
    node->kernel = kernel;
    node->desc = kernel->desc;
    node->desc.unchecked |= graph->desc.unchecked;
    node->desc.source.built_ins_only = kernel->desc.registry == graph->device->registry;
    node->input_names = kernel->inputs.items;
    node->inputs = fk_graph_keep(graph, inputs.items, inputs.count, sizeof *inputs.items);
    node->input_count = inputs.count;

    /* The caller may have given one array for the inputs and the outputs. */
    fk_value **outputs = NEW_ARRAY(&graph->job, fk_value *, addition->count);
    fk_node_add(graph, node, addition->desc->shape, NULL, outputs, addition->count);
    memcpy(addition->outputs, outputs, addition->count * sizeof *outputs);
}

bool fk_graph_kernel_many(fk_graph *graph, const fk_node_desc *desc, fk_value **outputs,
                          size_t count, fk_error *error)
{
    return fk_graph_check_open(graph, error) && fk_check_handle(desc, "node's desc", error) &&
           fk_check_handle(desc->kernel, "kernel", error) &&
           fk_check_handle(outputs, "list of outputs", error) &&
           fk_graph_work(graph, NULL, add_kernel, &(KernelAddition){graph, desc, outputs, count},
                         error);
}

fk_value *fk_graph_kernel(fk_graph *graph, const fk_node_desc *desc, fk_error *error)
{
    fk_value *output = NULL;
    fk_graph_kernel_many(graph, desc, &output, 1, error);
    return output;
}

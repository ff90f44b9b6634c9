/* Adding a kernel as a node. It is generated alone at once, which finds its faults while the caller
 * still knows what it was adding, and tells how it can be fused. */
#include "generate/traits.h"
#include "graph/build/quads.h"
#include "layout/layout.h"

static fk_shader *generate_alone(fk_graph *graph, const Node *node, fk_shape shape)
{
    const fk_allocator *allocator = &graph->generator->allocator;
    fk_binding *inputs =
        fk_allocate_zeroed(allocator, node->input_count + 1, sizeof *inputs, graph->job.error);
    fk_graph_insist(graph, inputs);
    for (size_t i = 0; i < node->input_count; i++) {
        inputs[i] = (fk_binding){.name = node->input_names[i],
                                 .spec = {.shape = fk_value_shape(node->inputs[i]),
                                          .dtype = fk_type_dtype(node->inputs[i]->type)}};
        if (node->hints.input_quad_axes && node->hints.input_quad_axes[i] >= 0) {
            inputs[i].spec.layout = fk_layout_quads(node->hints.input_quad_axes[i], 1);
            inputs[i].spec.storage = fk_byte_storage(node->inputs[i]);
        }
    }
    fk_generate_desc desc = node->desc;
    desc.inputs = node->input_count ? inputs : NULL;
    desc.input_count = node->input_count;
    desc.output.shape = shape;
    desc.output.layout = node->hints.blocks;
    /* Without float textures, it is what follows a block that writes its quads. */
    if (node->hints.blocks)
        desc.output.storage = FK_STORAGE_UNORM8;
    /* Loops are counted only against a budget, and fusion wants to know of them on any device. */
    if (!desc.limits.loop_iterations)
        desc.limits.loop_iterations = INT32_MAX;
    fk_shader *shader =
        fk_generator_run(graph->generator, &desc, 0, node->is_users, graph->job.error);
    fk_release(allocator, inputs);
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

/* What is kept of a shader. Nothing may leave the job while that is held. */
typedef struct SeenKernel {
    Dims *dims; /* of each output */
    fk_type *types;
    ShaderTraits traits; /* but for what it points to */
    PhaseRequest request;
} SeenKernel;

static void note_traits(Node *node, const fk_shader *shader)
{
    const ShaderTraits *traits = fk_shader_traits(shader);
    node->dims = fk_dims_from(shader->outputs[0].spec.shape);
    node->domain = traits->outline.domain;
    node->is_texel_level = shader->texel_level;
    node->is_plain = traits->is_plain;
    node->is_elementwise = !traits->takes_indices && !shader->texel_level;
    node->parameter_count = shader->parameter_count;
    node->loop_iterations = traits->loop_iterations;
    node->is_constant = !node->is_users || !shader->parameter_count;
    for (size_t i = 0; i < node->input_count; i++) {
        node->input_specs[i] = shader->inputs[i].spec;
        node->input_specs[i].shape = (fk_shape){0};
        node->input_uses[i] = traits->input_uses[i];
        node->is_elementwise &= !traits->input_uses[i].is_indexed;
        node->is_constant &= node->inputs[i]->is_constant;
    }
}

/* It has room for one more output. */
static SeenKernel look_at(fk_graph *graph, Node *node, fk_shape shape, const fk_type *types,
                          size_t count)
{
    node->input_uses = NEW_ARRAY(&graph->job, InputUse, node->input_count);
    node->input_specs = NEW_ARRAY(&graph->job, fk_spec, node->input_count);
    SeenKernel seen = {NEW_ARRAY(&graph->job, Dims, count + 1),
                       .types = NEW_ARRAY(&graph->job, fk_type, count + 1)};

    fk_shader *shader = generate_alone(graph, node, shape);
    bool suits = check_outputs(shader, types, count, graph->job.error);
    for (size_t i = 0; suits && i < count; i++) {
        bool is_int = shader->outputs[i].spec.dtype == FK_INT32;
        seen.types[i] = types ? types[i] : is_int ? FK_TYPE_INT32 : FK_TYPE_FLOAT32;
        seen.dims[i] = fk_dims_from(shader->outputs[i].spec.shape);
    }
    note_traits(node, shader);
    seen.traits = *fk_shader_traits(shader);
    seen.request = fk_phase_request(node->desc.source, shader);
    fk_shader_destroy(shader);
    fk_graph_insist(graph, suits);
    fk_keep_reading(&graph->job, &node->desc.source, &seen.traits);
    return seen;
}

/* Phases ------------------------------------------------------------------------------------- */

static Node *node_for_phase(fk_graph *graph, const Node *whole, const PlannedPhase *phase,
                            fk_value **const *earlier)
{
    Node *node = fk_node_new(graph, whole->label);
    size_t own = phase->is_kernels ? whole->input_count : 0;
    if (phase->is_kernels) {
        node->desc = whole->desc;
        node->is_users = whole->is_users;
        node->parameters = whole->parameters;
    }
    node->desc.source = phase->source;
    node->desc.unchecked = whole->desc.unchecked;
    node->desc.max_operations = whole->desc.max_operations;
    node->hints.is_partial = whole->hints.is_partial || phase->result == NO_RESULT;
    node->hints.keeps_loops = whole->hints.keeps_loops;
    node->blending = phase->blending;

    node->input_count = own + phase->input_count;
    const char **names = NEW_ARRAY(&graph->job, const char *, node->input_count);
    node->input_names = names;
    node->inputs = NEW_ARRAY(&graph->job, fk_value *, node->input_count);
    for (size_t i = 0; i < node->input_count; i++) {
        const PhaseInput *input = i < own ? NULL : &phase->inputs[i - own];
        names[i] = input ? input->name : whole->input_names[i];
        node->inputs[i] = input ? earlier[input->phase][input->output] : whole->inputs[i];
    }
    return node;
}

static void add_phases(fk_graph *graph, const Node *whole, const SeenKernel *seen,
                       fk_value **outputs)
{
    if (seen->request.outline.primitive == PRIMITIVE_SCATTER && graph->probe_blending)
        fk_graph_insist(graph, graph->probe_blending(graph, graph->job.error));
    Phases phases =
        fk_plan_phases(&graph->job, &seen->request, graph->generator->profile, &graph->tuning);
    fk_value ***values = NEW_ARRAY(&graph->job, fk_value **, phases.count);
    for (size_t i = 0; i < phases.count; i++) {
        const PlannedPhase *phase = &phases.items[i];
        bool is_result = phase->result != NO_RESULT;
        values[i] = is_result ? outputs + phase->result
                              : NEW_ARRAY(&graph->job, fk_value *, phase->output_count + 1);
        fk_node_add(graph, node_for_phase(graph, whole, phase, values), (fk_shape){0},
                    is_result ? &seen->types[phase->result] : NULL, values[i], phase->output_count);
    }
}

/* Any node ----------------------------------------------------------------------------------- */

void fk_node_add(fk_graph *graph, Node *node, fk_shape shape, const fk_type *types,
                 fk_value **outputs, size_t count)
{
    SeenKernel seen = look_at(graph, node, shape, types, count);
    if (seen.traits.is_outline) {
        add_phases(graph, node, &seen, outputs);
        return;
    }
    Dims dims = node->dims;
    if (fk_dims_count(&dims) == 0) {
        for (size_t i = 0; i < count; i++)
            outputs[i] = fk_constant_new(graph, seen.dims[i], seen.types[i], NULL);
        return;
    }
    if (node->blending)
        seen.dims[count++] = fk_dims_from(node->blending->totals.shape);
    if (node->is_elementwise && !seen.traits.reads_shapes && !graph->desc.no_fusion)
        fk_sink_reshape(graph, node);
    bool is_sunk = !fk_dims_equal(&dims, &node->dims);
    for (size_t i = 0; is_sunk && i < count; i++)
        seen.dims[i] = node->domain = node->dims;
    fk_node_connect(graph, node, seen.dims, seen.types, count);
    fk_follow_inputs(node);
    for (size_t i = 0; i < count; i++)
        outputs[i] =
            is_sunk ? fk_view_new(node->outputs[i], fk_view_row_major(dims)) : node->outputs[i];
}

/* Users' kernels ----------------------------------------------------------------------------- */

typedef struct KernelAddition {
    fk_graph *graph;
    KernelDefinition *kernel;
    const fk_node_desc *desc;
    fk_value **outputs;
    size_t count;
} KernelAddition;

static void check_inputs(fk_graph *graph, const KernelDefinition *kernel, fk_values inputs)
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
    KernelDefinition *kernel = addition->kernel;
    fk_values inputs = addition->desc->inputs;
    check_inputs(graph, kernel, inputs);
    if (addition->desc->shape.rank)
        fk_checked_dims(graph, addition->desc->shape);

    const char *name = kernel->desc.source.name;
    Node *node = fk_node_new(graph, name ? name : "kernel");
    node->is_users = true;
    node->parameters = &kernel->parameters;
    node->desc = kernel->desc;
    node->desc.unchecked |= graph->desc.unchecked;
    node->desc.source.built_ins_only = kernel->desc.registry == graph->generator->built_ins;
    node->input_names = kernel->inputs.items;
    node->inputs = fk_graph_keep(graph, inputs.items, inputs.count, sizeof *inputs.items);
    node->input_count = inputs.count;

    /* The caller may have given one array for the inputs and the outputs. */
    fk_value **outputs = NEW_ARRAY(&graph->job, fk_value *, addition->count);
    fk_node_add(graph, node, addition->desc->shape, NULL, outputs, addition->count);
    memcpy(addition->outputs, outputs, addition->count * sizeof *outputs);
}

bool fk_graph_add_kernel(fk_graph *graph, KernelDefinition *kernel, const fk_node_desc *desc,
                         fk_value **outputs, size_t count, fk_error *error)
{
    KernelAddition addition = {graph, kernel, desc, outputs, count};
    return fk_graph_work(graph, NULL, add_kernel, &addition, error);
}

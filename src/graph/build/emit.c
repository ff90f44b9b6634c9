/* What a planner adds to the graph: kernels of glsl-lib/ops, views and constants. */
#include <stdio.h>

#include "graph/build/context.h"
#include "graph/build/dequantising.h"
#include "graph/build/quads.h"
#include "layout/layout.h"
#include "link/embedded.h"

extern const EmbeddedLibrary fk_embedded_ops[];

/* A plan may change these. */
#define ROWS_DEFINE "LAYERS=%d"
#define PARTS_DEFINE "PARTS_IN_USE=%d"

typedef struct OpParameter {
    const char *name;
    ValueKind kind;
    const void *items;
    size_t count;
} OpParameter;

/* Sources ------------------------------------------------------------------------------------ */

static bool include_file(const char *path, const char *from, fk_text *text, void *given)
{
    (void)from;
    fk_source file = fk_embedded_source(fk_embedded_ops, path);
    bool is_given = given && strcmp(path, "given.glsl") == 0;
    if (is_given)
        fk_text_append(text, given, strlen(given));
    else if (file.text)
        fk_text_append(text, file.text, file.size);
    return is_given || file.text;
}

static fk_source source_of(const char *name, fk_names defines)
{
    fk_source source = fk_embedded_source(fk_embedded_ops, name);
    source.preprocess = (fk_preprocess){.defines = defines, .include = include_file};
    return source;
}

/* Setting up a kernel ------------------------------------------------------------------------ */

static const char *glsl_type(fk_type type)
{
    return fk_type_dtype(type) == FK_FLOAT32 ? "float" : "int";
}

void fk_op_bind(OpKernel *kernel, const char *name, fk_value *value)
{
    if (!value)
        return;
    Job *job = kernel->op->job;
    PUSH(job, kernel->input_names, fk_job_copy(job, name, strlen(name)));
    PUSH(job, kernel->inputs, value);
    PUSH(job, kernel->quad_axes, -1);
    fk_op_define(kernel, "T_%s=%s", name, glsl_type(value->type));
}

void fk_op_define(OpKernel *kernel, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *define = fk_job_take(kernel->op->job, size);
    va_start(arguments, format);
    vsnprintf(define, size, format, arguments);
    va_end(arguments);
    PUSH(kernel->op->job, kernel->defines, define);
}

void fk_op_define_ints(OpKernel *kernel, const char *name, const int *items, int count)
{
    Text choices = {.job = kernel->op->job};
    for (int i = 0; i + 1 < count; i++)
        fk_putf(&choices, "(axis) == %d ? %d : ", i, items[i]);
    fk_op_define(kernel, "%s(axis)=(%s%d)", name, fk_text_string(&choices),
                 count ? items[count - 1] : 0);
}

static void set(OpKernel *kernel, const char *name, ValueKind kind, const void *items, int count)
{
    Job *job = kernel->op->job;
    OpParameter *parameter = NEW(job, OpParameter);
    *parameter =
        (OpParameter){fk_job_copy(job, name, strlen(name)), kind,
                      fk_job_copy(job, items, (size_t)count * sizeof(int32_t)), (size_t)count};
    PUSH(job, kernel->parameters, parameter);
}

void fk_op_set_floats(OpKernel *kernel, const char *name, const float *items, int count)
{
    set(kernel, name, VALUE_FLOATS, items, count);
}

void fk_op_set_ints(OpKernel *kernel, const char *name, const int32_t *items, int count)
{
    set(kernel, name, VALUE_INTS, items, count);
}

/* Results ------------------------------------------------------------------------------------ */

static const char **keep_strings(fk_graph *graph, const char *const *strings, size_t count)
{
    const char **kept = NEW_ARRAY(&graph->job, const char *, count);
    for (size_t i = 0; i < count; i++)
        kept[i] = fk_graph_keep_string(graph, strings[i]);
    return kept;
}

/* Every device has quads of bytes. Where it has none of floats, the tensor may lie otherwise. */
static bool fits(const Op *op, const Dims *shape, fk_layout layout)
{
    const DeviceProfile *profile = op->context->graph->generator->profile;
    fk_spec plain = {.shape = fk_dims_shape(shape)};
    fk_spec quads = {plain.shape, .layout = layout, .storage = FK_STORAGE_UNORM8};
    return fk_profile_resolve(profile, &quads, NULL) && fk_profile_resolve(profile, &plain, NULL);
}

/* The host can rearrange a constant in less time than a program takes to compile. */
static void rearrange_constants(Node *node, const int *quad_axes)
{
    for (size_t i = 0; i < node->input_count; i++) {
        fk_value *value = node->inputs[i];
        if (quad_axes[i] >= 0 && value != value->base && fk_is_on_host(value) &&
            fk_axis_in_base(value, quad_axes[i]) < 0)
            node->inputs[i] = fk_copy_of(value);
    }
}

/* The last block's idle rows take room too, so a texture may have none for the height asked. */
static void define_blocks(OpKernel *kernel, const Dims *shape)
{
    int axis = fk_quad_axis(kernel->hints.blocks, fk_dims_shape(shape));
    int rows = fk_layout_layers(kernel->hints.blocks);
    while (rows > 1 && !fits(kernel->op, shape, fk_layout_quads(axis, rows)))
        rows--;
    kernel->hints.blocks = fk_layout_quads(axis, rows);
    fk_op_define(kernel, "BLOCK_AXIS=%d", axis);
    fk_op_define(kernel, "fk_block=fk_block%d", axis);
    fk_op_define(kernel, ROWS_DEFINE, rows);
}

/* A plan names an operator once, so the label of the kernel's input is left out. */
static const char *label_of(const OpKernel *kernel)
{
    const char *own = kernel->op->context->label;
    const Node *replaced = kernel->replaces ? kernel->replaces->base->node : NULL;
    const Node *source = replaced ? replaced->inputs[0]->base->node : NULL;
    if (!replaced || replaced->label == own || (source && replaced->label == source->label))
        return own;
    return fk_format_string(&kernel->op->context->graph->job, "%s + %s", replaced->label, own);
}

fk_value *fk_op_emit(OpKernel *kernel, Dims shape, fk_type type)
{
    fk_graph *graph = kernel->op->context->graph;
    shape = fk_checked_dims(graph, fk_dims_shape(&shape));
    if (fk_dims_count(&shape) == 0)
        return fk_constant_new(graph, shape, type, NULL);
    if (fk_op_suits_host(kernel, shape, type))
        return fk_op_compute(kernel, shape, type);

    fk_op_define(kernel, "T=%s", glsl_type(type));
    if (kernel->hints.blocks)
        define_blocks(kernel, &shape);
    if (kernel->hints.kin)
        fk_op_define(kernel, PARTS_DEFINE, (int)kernel->hints.needed_parts);
    Node *node = fk_node_new(graph, label_of(kernel));
    const char **defines = keep_strings(graph, kernel->defines.items, kernel->defines.count);
    node->desc.source = source_of(kernel->file, (fk_names){defines, kernel->defines.count});
    node->desc.source.preprocess.user = (void *)kernel->given;
    node->input_count = kernel->inputs.count;
    node->input_names = keep_strings(graph, kernel->input_names.items, node->input_count);
    node->inputs =
        fk_graph_keep(graph, kernel->inputs.items, node->input_count, sizeof *node->inputs);
    fk_take_bytes(graph, node);
    rearrange_constants(node, kernel->quad_axes.items);
    node->hints = kernel->hints;
    for (size_t i = 0; i < node->input_count && !node->hints.input_quad_axes; i++)
        if (kernel->quad_axes.items[i] >= 0)
            node->hints.input_quad_axes =
                fk_graph_keep(graph, kernel->quad_axes.items, node->input_count, sizeof(int));
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const OpParameter *p = kernel->parameters.items[i];
        fk_graph_insist(graph, fk_parameters_set(node->parameters, p->name, p->kind, p->items,
                                                 p->count, graph->job.error));
    }
    fk_value *output;
    Dims domain = kernel->steps ? fk_with_first_axis(shape, kernel->steps) : shape;
    fk_node_add(graph, node, fk_dims_shape(&domain), &type, &output, 1);
    return output;
}

/* With a new value for one of its defines. */
static fk_source redefined(Job *job, fk_source source, const char *define)
{
    fk_names *defines = &source.preprocess.defines;
    const char **items = NEW_ARRAY(job, const char *, defines->count);
    size_t length = strcspn(define, "=") + 1;
    for (size_t i = 0; i < defines->count; i++)
        items[i] = strncmp(defines->items[i], define, length) == 0 ? define : defines->items[i];
    defines->items = items;
    return source;
}

fk_source fk_source_with_rows(Job *job, fk_source source, int rows)
{
    return redefined(job, source, fk_format_string(job, ROWS_DEFINE, rows));
}

fk_source fk_source_with_parts(Job *job, fk_source source, unsigned parts)
{
    return redefined(job, source, fk_format_string(job, PARTS_DEFINE, (int)parts));
}

fk_value *fk_op_view(Op *op, fk_value *value, Dims shape, int offset, const int *strides)
{
    (void)op;
    return fk_view_of(value, shape, offset, strides);
}

fk_value *fk_op_declare(Op *op, fk_value *value, fk_type type)
{
    fk_value *view = fk_op_reshape(op, value, value->view.dims);
    view->declared = type;
    return view;
}

fk_value *fk_op_constant(Op *op, Dims shape, fk_type type, const void *data)
{
    fk_graph *graph = op->context->graph;
    return fk_constant_new(graph, fk_checked_dims(graph, fk_dims_shape(&shape)), type, data);
}

/* Tuned kernels ------------------------------------------------------------------------------ */

bool fk_op_may_lie_in_quads(const fk_value *value)
{
    return value->graph->desc.layout == FK_LAYOUT_AUTO &&
           (fk_has_float_quads(value->graph) || fk_op_is_read_as_bytes(value));
}

int fk_op_most_layers(const Op *op)
{
    for (int i = 0; i < 2; i++)
        if (fk_op_input(op, i) && !fk_op_may_lie_in_quads(op->inputs[i]))
            return 0;
    return op->limits.outputs < MAX_LAYERS ? op->limits.outputs : MAX_LAYERS;
}

bool fk_op_fits_quads(const Op *op, Dims shape, int axis)
{
    return fk_dims_count(&shape) > 0 && fits(op, &shape, fk_layout_quads(axis, 1));
}

bool fk_op_is_computed(const fk_value *value)
{
    return value->base->node && !value->is_constant;
}

fk_value *fk_op_uncopied(fk_value *value)
{
    const Node *node = value->base->node;
    bool is_copy = node && node->input_count == 1 && node->inputs[0]->copy == value->base;
    return is_copy && fk_is_reshape(value) ? node->inputs[0] : value;
}

bool fk_op_has_rows_in_layers(const fk_value *value)
{
    return value->base->has_rows_in_layers;
}

bool fk_op_suits_strips(const fk_value *value)
{
    const View *view = &value->view;
    const fk_value *base = value->base;
    const int *sizes = view->dims.sizes;
    if (view->dims.rank != 4 || base->view.dims.rank != 4 || base->has_rows_in_layers)
        return false;
    bool is_dense =
        (sizes[3] == 1 || view->strides[3] == 1) && (sizes[2] == 1 || view->strides[2] == sizes[3]);
    return is_dense && (fk_is_reshape(value) || base->view.dims.sizes[3] == 1);
}

fk_value *fk_op_as_strips(Op *op, fk_value *value)
{
    const int *sizes = value->view.dims.sizes;
    return fk_op_reshape(op, value, (Dims){4, {sizes[0], sizes[1], sizes[2] * sizes[3], 1}});
}

int fk_op_quad_axis(const fk_value *value)
{
    return fk_axis_in_view(value, value->base->quad_axis);
}

int fk_op_choose_quad_axis(const Op *op, const fk_value *value, unsigned axes)
{
    int axis =
        value->base->quad_axis >= 0 ? fk_op_quad_axis(value) : fk_suggest_quad_axis(value, axes);
    bool suits = axis >= 0 && axes >> axis & 1 && value->type == FK_TYPE_FLOAT32 &&
                 fk_op_may_lie_in_quads(value) && fk_op_fits_quads(op, value->view.dims, axis);
    return suits ? axis : -1;
}

void fk_op_bind_quads(OpKernel *kernel, const char *name, fk_value *value, int axis)
{
    bool can_lie_so =
        fk_op_may_lie_in_quads(value) && fk_op_fits_quads(kernel->op, value->view.dims, axis);
    fk_op_bind(kernel, name, value);
    kernel->quad_axes.items[kernel->quad_axes.count - 1] = can_lie_so ? axis : -1;
    fk_op_define(kernel, "fk_quad_%s=fk_quad%d_%s", name, axis, name);
}

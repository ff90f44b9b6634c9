/* Operations on graphs. Their inputs, outputs and uniforms go by name. */
#include "graph.h"

#include <string.h>

#include "graph/run/prepared.h"
#include "kernel.h"
#include "onnx/run/translate.h"
#include "tensor.h"

typedef enum PartKind { PART_INPUT, PART_OUTPUT, PART_UNIFORM, PART_HELD } PartKind;

/* Something that a graph has a name for, or keeps alive. */
typedef struct GraphPart {
    struct GraphPart *next;
    PartKind kind;
    const char *name;
    fk_value *value;
    fk_kernel *kernel; /* that has the uniform; or else, one to destroy */
    const double *numbers;
    size_t count;
    fk_object *held;
} GraphPart;

typedef struct GraphObject {
    fk_object object;
    Arena arena;
    GraphPart *first, *last;
} GraphObject;

static void destroy_graph(fk_object *object)
{
    GraphObject *graph = (GraphObject *)object;
    fk_graph_destroy(object->handle);
    for (const GraphPart *part = graph->first; part; part = part->next) {
        if (part->kind == PART_HELD)
            fk_kernel_destroy(part->kernel);
        fk_object_release(part->held);
    }
    fk_arena_free(&graph->arena);
}

static void *keep(fk_call *call, GraphObject *graph, const void *bytes, size_t size)
{
    void *copy = fk_has_failed(&call->error) ? NULL : fk_arena_take(&graph->arena, size);
    if (!copy)
        FAIL(call, FK_ERROR_MEMORY, "out of memory");
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static GraphPart *add_part(fk_call *call, fk_object *object, GraphPart part)
{
    GraphObject *graph = (GraphObject *)object;
    part.name = part.name ? keep(call, graph, part.name, strlen(part.name) + 1) : NULL;
    part.numbers = keep(call, graph, part.numbers, part.count * sizeof(double));
    GraphPart *added = keep(call, graph, &part, sizeof part);
    if (!added)
        return NULL;
    fk_object_hold(added->held);
    *(graph->last ? &graph->last->next : &graph->first) = added;
    return graph->last = added;
}

static GraphPart *find_part(const fk_object *graph, PartKind kind, const char *name)
{
    GraphPart *part = ((const GraphObject *)graph)->first;
    while (part && (part->kind != kind || strcmp(part->name, name) != 0))
        part = part->next;
    return part;
}

OPERATION(graph_create, OBJECT_DEVICE)
{
    fk_graph_desc desc = fk_read_graph_desc(call);
    fk_call_is_ready(call);
    fk_object *graph = fk_object_new(call, OBJECT_GRAPH, self, sizeof(GraphObject), destroy_graph);
    if (graph) {
        ((GraphObject *)graph)->arena.is_small = true;
        graph->handle = fk_graph_create(self->device, &desc, &call->error);
    }
    fk_give_object(call, "graph", graph);
}

/* Building ----------------------------------------------------------------------------------- */

static void give_value(fk_call *call, fk_object *graph, const char *name, fk_value *value)
{
    fk_object *object = fk_object_new(call, OBJECT_VALUE, graph, sizeof *object, NULL);
    if (!object)
        return;
    object->handle = value;
    object->type = fk_value_type(value);
    object->dims = fk_dims_from(fk_value_shape(value));
    fk_give_object(call, name, object);
}

/* An array becomes a constant. */
static fk_value *value_of(fk_call *call, const fk_object *graph, const Item *item)
{
    if (item->kind == ITEM_ARRAY)
        return fk_add_array(call, graph->handle, &item->array);
    return !fk_is_left_out(call, item) && fk_object_check(call, item->object, OBJECT_VALUE, graph)
               ? item->object->handle
               : NULL;
}

OPERATION(graph_input, OBJECT_GRAPH)
{
    fk_value_desc desc = {.shape = fk_option_shape(call, "shape"),
                          .type = (fk_type)fk_argument_enum(call, "", "dtype", fk_name_type),
                          .name = fk_option_text(call, "name")};
    if (!desc.name || find_part(self, PART_INPUT, desc.name))
        FAIL(call, FK_ERROR_ARGUMENT, "an input needs a name of its own");
    bool is_bool = desc.type == FK_TYPE_BOOL;
    desc.type = is_bool ? FK_TYPE_INT32 : desc.type;
    fk_value *value =
        fk_call_is_ready(call) ? fk_graph_input(self->handle, &desc, &call->error) : NULL;
    add_part(call, self, (GraphPart){.kind = PART_INPUT, .name = desc.name, .value = value});
    if (is_bool)
        value = fk_graph_cast(self->handle, value, FK_TYPE_BOOL, desc.name, &call->error);
    give_value(call, self, "value", value);
}

OPERATION(graph_constant, OBJECT_GRAPH)
{
    const Item *data = fk_argument(call, "", "data", ITEM_ARRAY);
    if (!data)
        FAIL(call, FK_ERROR_ARGUMENT, "a constant needs an array");
    else if (fk_call_is_ready(call))
        give_value(call, self, "value", fk_add_array(call, self->handle, &data->array));
}

OPERATION(graph_op, OBJECT_GRAPH)
{
    size_t count = fk_read_output_count(call), added = 0;
    fk_value **inputs = fk_call_memory(call, fk_count_in(call, "inputs"), sizeof(fk_value *));
    for (Item *item = NULL; inputs && (item = fk_next_in(call, "inputs", item));)
        inputs[added++] = value_of(call, self, item);
    fk_value **outputs =
        fk_add_operator(call, self->handle, fk_option_text(call, "type"), inputs, count);
    for (size_t i = 0; outputs && i < count; i++)
        give_value(call, self, "value", outputs[i]);
}

static fk_object *object_option(fk_call *call, const fk_object *graph, const char *name,
                                ObjectKind kind)
{
    const Item *item = fk_argument(call, "", name, ITEM_OBJECT);
    return fk_object_check(call, item ? item->object : NULL, kind, graph) && item ? item->object
                                                                                  : NULL;
}

/* Each use has a kernel of its own, and so its own uniforms. */
OPERATION(graph_kernel, OBJECT_GRAPH)
{
    fk_object *kernel = object_option(call, self, "kernel", OBJECT_KERNEL);
    size_t count = fk_read_output_count(call);
    fk_node_desc desc = {.shape = fk_option_shape(call, "shape")};
    fk_value **inputs = fk_call_memory(call, fk_count_in(call, "values"), sizeof(fk_value *));
    fk_value **outputs = fk_call_memory(call, count, sizeof(fk_value *));
    fk_call_is_ready(call);
    GraphPart *held = add_part(call, self, (GraphPart){.kind = PART_HELD, .held = kernel});
    if (!held)
        return;
    desc.kernel = held->kernel = fk_kernel_for_values(call, kernel);
    EACH_IN (call, item, "values")
        if (item->kind != ITEM_NUMBERS)
            inputs[desc.inputs.count++] = value_of(call, self, item);
    desc.inputs.items = desc.inputs.count ? inputs : NULL;
    if (!fk_graph_kernel_many(self->handle, &desc, outputs, count, &call->error))
        return;
    EACH_IN (call, item, "values")
        if (item->kind == ITEM_NUMBERS &&
            fk_kernel_set_numbers(desc.kernel, item->name, item->numbers, item->count,
                                  &call->error))
            add_part(call, self,
                     (GraphPart){.kind = PART_UNIFORM,
                                 .name = item->name,
                                 .kernel = desc.kernel,
                                 .numbers = item->numbers,
                                 .count = item->count});
    for (size_t i = 0; i < count; i++)
        give_value(call, self, "value", outputs[i]);
}

OPERATION(graph_model, OBJECT_GRAPH)
{
    fk_object *object = object_option(call, self, "model", OBJECT_MODEL);
    const fk_model *model = object ? object->handle : NULL;
    size_t input_count = 0, count = 0;
    while (fk_model_input(model, input_count))
        input_count++;
    while (fk_model_output(model, count))
        count++;
    fk_value **inputs = fk_call_memory(call, input_count, sizeof(fk_value *));
    fk_value **outputs = fk_call_memory(call, count, sizeof(fk_value *));
    for (Item *item = NULL; inputs && (item = fk_next_in(call, "values", item));) {
        size_t place = 0;
        while (place < input_count && strcmp(fk_model_input(model, place)->name, item->name) != 0)
            place++;
        if (place == input_count)
            FAIL(call, FK_ERROR_ARGUMENT, "the model has no input named '%s'", item->name);
        else
            inputs[place] = value_of(call, self, item);
    }
    if (!fk_call_is_ready(call) ||
        !add_part(call, self, (GraphPart){.kind = PART_HELD, .held = object}) ||
        !fk_graph_model(self->handle, model, (fk_values){input_count ? inputs : NULL, input_count},
                        outputs, count, &call->error))
        return;
    for (size_t i = 0; i < count; i++)
        give_value(call, self, fk_model_output(model, i)->name, outputs[i]);
}

/* Each is a view, so that one value may be an input too, or have two names. */
OPERATION(graph_output, OBJECT_GRAPH)
{
    fk_count_in(call, "values");
    for (Item *item = NULL; fk_call_is_ready(call) && (item = fk_next_in(call, "values", item));) {
        if (find_part(self, PART_OUTPUT, item->name))
            FAIL(call, FK_ERROR_ARGUMENT, "there is already an output named '%s'", item->name);
        fk_value *given = value_of(call, self, item);
        fk_value *value = fk_graph_view(self->handle, given,
                                        &(fk_view){.shape = fk_value_shape(given)}, &call->error);
        fk_graph_output(self->handle, value, &call->error);
        add_part(call, self, (GraphPart){.kind = PART_OUTPUT, .name = item->name, .value = value});
    }
}

/* Running ------------------------------------------------------------------------------------ */

static const Item *value_named(fk_call *call, const char *name)
{
    EACH_IN (call, item, "values")
        if (strcmp(item->name, name) == 0)
            return item;
    return NULL;
}

static void bind_part(fk_call *call, fk_object *graph, GraphPart *part)
{
    const Item *given = part->name ? value_named(call, part->name) : NULL;
    if (part->kind == PART_OUTPUT) {
        fk_give_object(call, part->name,
                       fk_bind_result(call, graph->parent, graph->handle, part->value));
    } else if (part->kind == PART_UNIFORM) {
        bool differs = given && given->kind == ITEM_NUMBERS;
        fk_kernel_set_numbers(part->kernel, part->name, differs ? given->numbers : part->numbers,
                              differs ? given->count : part->count, &call->error);
    } else if (part->kind == PART_INPUT && !given) {
        FAIL(call, FK_ERROR_ARGUMENT, "input '%s' is not given", part->name);
    } else if (part->kind == PART_INPUT &&
               (part->held = fk_tensor_of_item(call, graph->parent, given)) &&
               !fk_graph_bind(graph->handle, part->value, part->held->handle, &call->error)) {
        fk_error_label(&call->error, part->name);
    }
}

/* No tensor stays bound, since its holder may release it. */
static void unbind_part(const fk_object *graph, GraphPart *part)
{
    if (part->kind == PART_INPUT || part->kind == PART_OUTPUT)
        fk_graph_bind(graph->handle, part->value, NULL, NULL);
    if (part->kind == PART_INPUT) {
        fk_object_release(part->held);
        part->held = NULL;
    }
}

OPERATION(graph_prepare, OBJECT_GRAPH)
{
    fk_allow_postponing(call, self->device);
    if (fk_call_is_ready(call))
        fk_graph_prepare_or_postpone(self->handle, &call->error);
    fk_was_postponed(call, self->device);
}

OPERATION(graph_run, OBJECT_GRAPH)
{
    EACH_IN (call, item, "values")
        if (!find_part(self, PART_INPUT, item->name) &&
            !(item->kind == ITEM_NUMBERS && find_part(self, PART_UNIFORM, item->name)))
            FAIL(call, FK_ERROR_ARGUMENT,
                 item->kind == ITEM_NUMBERS ? "the graph has no uniform named '%s'; it has those "
                                              "that its kernels were added with"
                                            : "the graph has no input named '%s'",
                 item->name);
    if (!fk_call_is_ready(call) || !fk_graph_prepare(self->handle, &call->error))
        return;
    GraphPart *first = ((GraphObject *)self)->first;
    for (GraphPart *part = first; part && !fk_has_failed(&call->error); part = part->next)
        bind_part(call, self, part);
    fk_graph_run(self->handle, &call->error);
    for (GraphPart *part = first; part; part = part->next)
        unbind_part(self, part);
}

OPERATION(graph_plan, OBJECT_GRAPH)
{
    fk_plan_desc desc = fk_read_plan_desc(call);
    if (fk_call_is_ready(call))
        fk_give_text(call, "plan", fk_graph_plan(self->handle, &desc, &call->error));
}

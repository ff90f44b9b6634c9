/* Adding an operator to a graph, and running one by itself. */
#include <math.h>

#include "doubt.h"
#include "graph.h"
#include "graph/run/prepared.h"
#include "tensor.h"

fk_graph_desc fk_read_graph_desc(fk_call *call)
{
    return (fk_graph_desc){
        .layout = (fk_layout)fk_argument_enum(call, "", "layout", fk_name_layout),
        .storage = (fk_storage)fk_argument_enum(call, "", "storage", fk_name_storage),
        .io_layout = (fk_layout)fk_argument_enum(call, "", "ioLayout", fk_name_layout),
        .no_fusion = fk_option_int(call, "noFusion"),
        .unchecked = fk_option_int(call, "unchecked")};
}

fk_plan_desc fk_read_plan_desc(fk_call *call)
{
    return (fk_plan_desc){.shaders = fk_option_int(call, "shaders"),
                          .timed = fk_option_int(call, "timed")};
}

size_t fk_read_output_count(fk_call *call)
{
    enum { MOST_OUTPUTS = 1 << 16 };
    int count = fk_option_int(call, "outputs");
    if (count < 0 || count > MOST_OUTPUTS)
        FAIL(call, FK_ERROR_ARGUMENT, "'outputs' is %d, but must be from 1 to %d", count,
             MOST_OUTPUTS);
    return count > 0 && count <= MOST_OUTPUTS ? (size_t)count : 1;
}

void fk_allow_postponing(fk_call *call, fk_device *device)
{
    bool may_postpone = fk_option_int(call, "mayPostpone");
    if (device)
        device->gpu.may_postpone = may_postpone;
}

bool fk_was_postponed(fk_call *call, fk_device *device)
{
    if (!device)
        return false;
    Wait wait = device->gpu.postponed;
    device->gpu.may_postpone = false;
    device->gpu.postponed = WAIT_NONE;
    if (wait) {
        call->error = (fk_error){0};
        fk_give_text(call, "postponed", wait == WAIT_DEVICE ? "device" : "turn");
    }
    return wait != WAIT_NONE;
}

fk_value *fk_add_array(fk_call *call, fk_graph *graph, const fk_array *array)
{
    return fk_graph_constant(
        graph, &(fk_value_desc){array->shape, array->type, .data = array->data}, &call->error);
}

bool fk_is_left_out(fk_call *call, const Item *input)
{
    if (input->kind == ITEM_NUMBERS && input->count)
        FAIL(call, FK_ERROR_ARGUMENT,
             "input '%s' is a plain number or list; give a tensor or a typed array", input->name);
    return input->kind == ITEM_NUMBERS;
}

fk_object *fk_bind_result(fk_call *call, fk_object *device, fk_graph *graph, fk_value *result)
{
    fk_object *tensor = fk_tensor_object(
        call, device, fk_graph_new_tensor(graph, result, &call->error), fk_value_type(result));
    if (tensor && fk_graph_bind(graph, result, tensor->handle, &call->error))
        tensor->is_read_only = tensor->type != fk_tensor_type(tensor->type);
    return fk_put_in_doubt(tensor);
}

/* Whole numbers are integers, which also serve where floats are wanted. */
static void give_numbers(fk_call *call, const Item *item, fk_attribute *attribute)
{
    bool are_whole = true;
    for (size_t i = 0; i < item->count; i++)
        are_whole &=
            item->numbers[i] == floor(item->numbers[i]) && fabs(item->numbers[i]) <= 0x1p63;
    int64_t *ints =
        item->count && are_whole ? fk_call_memory(call, item->count, sizeof *ints) : NULL;
    float *floats = are_whole ? NULL : fk_call_memory(call, item->count, sizeof *floats);
    for (size_t i = 0; i < item->count; i++) {
        if (ints)
            ints[i] = item->numbers[i] == 0x1p63 ? INT64_MAX : (int64_t)item->numbers[i];
        if (floats)
            floats[i] = (float)item->numbers[i];
    }
    *attribute = (fk_attribute){item->name, ints, floats, .count = item->count};
}

fk_value **fk_add_operator(fk_call *call, fk_graph *graph, const char *type, fk_value **inputs,
                           size_t count)
{
    size_t input_count = fk_count_in(call, "inputs");
    fk_op_desc desc = {type, fk_option_int(call, "opset"),
                       .inputs = {input_count ? inputs : NULL, input_count}};
    fk_attribute *attributes =
        fk_call_memory(call, fk_count_in(call, "attributes"), sizeof *attributes);
    for (Item *item = NULL; attributes && (item = fk_next_in(call, "attributes", item));) {
        fk_attribute *attribute = &attributes[desc.attribute_count++];
        *attribute = (fk_attribute){item->name, .text = item->text};
        if (item->kind == ITEM_NUMBERS)
            give_numbers(call, item, attribute);
        else if (item->kind == ITEM_ARRAY)
            attribute->tensor = fk_add_array(call, graph, &item->array);
        else if (item->kind == ITEM_OBJECT)
            FAIL(call, FK_ERROR_ARGUMENT, "attribute '%s' must be numbers, text or an array",
                 item->name);
    }
    desc.attributes = desc.attribute_count ? attributes : NULL;
    fk_value **outputs = fk_call_memory(call, count, sizeof(fk_value *));
    return fk_call_is_ready(call) && fk_graph_op_many(graph, &desc, outputs, count, &call->error)
               ? outputs
               : NULL;
}

/* By itself ---------------------------------------------------------------------------------- */

/* An array is a constant, which spares the checks on its indices. */
static fk_value *add_input(fk_call *call, fk_object *device, fk_graph *graph, const Item *item,
                           bool is_needed)
{
    if (item->kind == ITEM_ARRAY)
        return fk_add_array(call, graph, &item->array);
    if (fk_is_left_out(call, item) || !fk_object_check(call, item->object, OBJECT_TENSOR, device))
        return NULL;
    fk_object *tensor = item->object;
    if (is_needed) {
        fk_array array = fk_array_of_tensor(call, tensor);
        return fk_has_failed(&call->error) ? NULL : fk_add_array(call, graph, &array);
    }
    return fk_graph_input(
        graph, &(fk_value_desc){fk_dims_shape(&tensor->dims), .type = tensor->type}, &call->error);
}

static void run_graph(fk_call *call, fk_object *device, fk_graph *graph, fk_value **inputs,
                      fk_value **outputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fk_graph_output(graph, outputs[i], &call->error);
    EACH_IN (call, item, "inputs") {
        fk_value *input = *inputs++;
        if (input && input->is_input)
            fk_graph_bind(graph, input, item->object->handle, &call->error);
    }
    for (size_t i = 0; i < count; i++)
        fk_give_object(call, "out", fk_bind_result(call, device, graph, outputs[i]));
    fk_graph_run(graph, &call->error);
}

OPERATION(op_run, OBJECT_DEVICE)
{
    const char *type = fk_option_text(call, "type");
    size_t count = fk_read_output_count(call), added = 0;
    fk_graph_desc desc = fk_read_graph_desc(call);
    fk_op_info info = {0};
    fk_op_find_info(type, &info);
    fk_value **inputs = fk_call_memory(call, fk_count_in(call, "inputs"), sizeof(fk_value *));
    fk_graph *graph = fk_graph_create(self->device, &desc, &call->error);
    if (!graph)
        return;
    EACH_IN (call, item, "inputs") {
        inputs[added++] = add_input(call, self, graph, item, info.constant_inputs & 1);
        info.constant_inputs >>= 1;
    }
    fk_value **outputs = fk_add_operator(call, graph, type, inputs, count);
    if (outputs)
        run_graph(call, self, graph, inputs, outputs, count);
    fk_graph_destroy(graph);
}

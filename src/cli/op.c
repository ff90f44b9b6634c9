/* fragkit op: a graph of one operator.
 *
 * A literal such as [2] does not say whether it is a float or an index, and only the operator knows
 * which it takes. So the graph is built with one reading after another, until the types suit it.
 * That costs no GL call. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "commands.h"
#include "graph/build/types.h"
#include "results.h"

/* Which literals of whole numbers are integers: none, all, or from 0 on, the input at that index.
 */
enum { ALL_INTEGERS = -2, NO_INTEGERS = -1 };

typedef struct Operation {
    Options *options;
    unsigned constant_inputs;
    fk_device *device;
    fk_graph *graph;
    int reading;
    fk_value **inputs, **outputs;
    size_t output_count;
    HostTensor *results;
} Operation;

/* Inputs -------------------------------------------------------------------------------------- */

/* Gather and its kin do not need constant indices, but check those without a second shader. */
static unsigned constant_inputs_of(const char *type)
{
    unsigned indices = strncmp(type, "Gather", strlen("Gather")) == 0 ? 1U << 1 : 0;
    fk_op_info info;
    return fk_op_find_info(type, &info) ? info.constant_inputs | indices : 0;
}

static bool is_constant(const Operation *operation, size_t index)
{
    return index < sizeof(unsigned) * CHAR_BIT && (operation->constant_inputs >> index & 1);
}

static bool load_files(const Operation *operation, fk_error *error)
{
    Options *options = operation->options;
    for (size_t i = 0; i < options->inputs.count; i++) {
        Input *input = &options->inputs.items[i];
        if (input->path)
            host_tensor_load_wide(&input->tensor, input->path, error);
    }
    for (size_t i = 0; i < options->attributes.count; i++) {
        Input *input = &options->attributes.items[i].tensor;
        if (input->path)
            host_tensor_load(&input->tensor, input->path, error);
    }
    return !fk_has_failed(error);
}

/* The first of a literal's integers that no float32 is equal to, or 0. */
static int64_t find_rounded(const Input *literal)
{
    for (size_t i = 0; !literal->is_zeros && i < literal->integers.count; i++) {
        float rounded = literal->tensor.floats[i];
        int64_t integer = host_tensor_integer(&literal->integers, i);
        if (rounded >= 0x1p63F || (int64_t)rounded != integer)
            return integer;
    }
    return 0;
}

/* In the present reading. It has no data if the input is left out. */
static const HostTensor *input_tensor(const Operation *operation, size_t index)
{
    const Input *input = &operation->options->inputs.items[index];
    bool as_integers = operation->reading == ALL_INTEGERS || operation->reading == (int)index ||
                       (is_constant(operation, index) && find_rounded(input));
    return as_integers && input->integers.data ? &input->integers : &input->tensor;
}

/* Building ------------------------------------------------------------------------------------ */

static fk_value_desc describe(const HostTensor *tensor)
{
    fk_value_desc desc = {.shape = host_tensor_shape(tensor)};
    desc.type = tensor->dtype == FK_FLOAT32 ? FK_TYPE_FLOAT32
                : tensor->is_int64          ? FK_TYPE_INT64
                                            : FK_TYPE_INT32;
    return desc;
}

static fk_value *add_constant(fk_graph *graph, const HostTensor *tensor, fk_error *error)
{
    fk_value_desc desc = describe(tensor);
    int64_t *integers = tensor->is_int64 ? allocate(tensor->count, sizeof *integers) : NULL;
    for (size_t i = 0; integers && i < tensor->count; i++)
        integers[i] = host_tensor_integer(tensor, i);
    desc.data = integers ? integers : tensor->data;
    fk_value *constant = fk_graph_constant(graph, &desc, error);
    free(integers);
    return constant;
}

static fk_value *add_input(const Operation *operation, size_t index, fk_error *error)
{
    const HostTensor *tensor = input_tensor(operation, index);
    if (!tensor->data)
        return NULL;
    if (is_constant(operation, index))
        return add_constant(operation->graph, tensor, error);
    const char *path = operation->options->inputs.items[index].path;
    host_tensor_check_narrow(tensor, path ? path : "a literal", error);
    fk_value_desc desc = describe(tensor);
    return fk_graph_input(operation->graph, &desc, error);
}

static bool build(Operation *operation, int reading, fk_error *error)
{
    const Options *options = operation->options;
    fk_graph_destroy(operation->graph);
    operation->graph = fk_graph_create(operation->device,
                                       &(fk_graph_desc){.layout = options->layout,
                                                        .storage = options->storage,
                                                        .unchecked = options->unchecked},
                                       error);
    operation->reading = reading;
    for (size_t i = 0; i < options->inputs.count; i++)
        operation->inputs[i] = add_input(operation, i, error);

    fk_attribute *attributes = allocate(options->attributes.count, sizeof *attributes);
    for (size_t i = 0; i < options->attributes.count; i++) {
        const Attribute *attribute = &options->attributes.items[i];
        const HostTensor *tensor = &attribute->tensor.tensor;
        attributes[i] = attribute->fields;
        if (tensor->data)
            attributes[i].tensor = add_constant(operation->graph, tensor, error);
    }
    fk_op_desc desc = {
        .type = options->operand,
        .opset = options->opset,
        .inputs = {options->inputs.count ? operation->inputs : NULL, options->inputs.count},
        .attributes = options->attributes.count ? attributes : NULL,
        .attribute_count = options->attributes.count,
    };
    bool built = fk_graph_op_many(operation->graph, &desc, operation->outputs,
                                  operation->output_count, error);
    free(attributes);
    return built;
}

/* Floats come first, unless the first input is an integer tensor. If no reading has the right
 * types, the complaint is that about the first. */
static bool build_as_types_suit(Operation *operation, fk_error *error)
{
    const Input *inputs = operation->options->inputs.items;
    int count = (int)operation->options->inputs.count;
    fk_error first = {0};
    if (build(operation, count && inputs[0].tensor.dtype == FK_INT32 ? ALL_INTEGERS : NO_INTEGERS,
              &first))
        return true;
    *error = first;
    for (int turn = NO_INTEGERS; turn <= count && error->status == FK_ERROR_TYPE; turn++) {
        *error = (fk_error){0};
        build(operation, turn < count ? turn : ALL_INTEGERS, error);
    }
    if (error->status == FK_ERROR_TYPE)
        *error = first;
    return !fk_has_failed(error);
}

/* Floats are only a guess, which must not change a number that the operator could take as it is. */
static bool check_reading_is_exact(Operation *operation, fk_error *error)
{
    int64_t rounded = 0;
    for (size_t i = 0; !rounded && i < operation->options->inputs.count; i++) {
        const Input *input = &operation->options->inputs.items[i];
        rounded = input_tensor(operation, i) == &input->tensor ? find_rounded(input) : 0;
    }
    if (!rounded)
        return true;
    int reading = operation->reading;
    if (!build(operation, ALL_INTEGERS, &(fk_error){0}))
        return build(operation, reading, error);
    return fk_error_set(error, FK_ERROR_ARGUMENT,
                        "%lld would be rounded as a float32; end its literal with :int32 to keep "
                        "it, or with :float32",
                        (long long)rounded);
}

/* 0 if Split is given no sizes, as an input or as an attribute. */
static size_t count_parts(const Options *options)
{
    for (size_t i = 0; i < options->attributes.count; i++)
        if (strcmp(options->attributes.items[i].fields.name, "split") == 0)
            return options->attributes.items[i].fields.count;
    return options->inputs.count > 1 ? options->inputs.items[1].tensor.count : 0;
}

static bool make_room(Operation *operation, fk_error *error)
{
    const Options *options = operation->options;
    size_t count = options->outputs.count;
    if (count == 0)
        count = strcmp(options->operand, "Split") == 0 ? count_parts(options) : 1;
    operation->output_count = count;
    operation->inputs = allocate(options->inputs.count, sizeof *operation->inputs);
    operation->outputs = allocate(count, sizeof *operation->outputs);
    operation->results = allocate(count, sizeof *operation->results);
    return count || fk_error_set(error, FK_ERROR_ARGUMENT,
                                 "Split: give the sizes of the parts, or an --out for each part");
}

/* Running ------------------------------------------------------------------------------------- */

static bool prepare(const Operation *operation, fk_error *error)
{
    const Options *options = operation->options;
    for (size_t i = 0; i < operation->output_count; i++)
        fk_graph_output(operation->graph, operation->outputs[i], error);
    for (size_t i = 0; i < options->outputs.count; i++)
        check_destination(options->outputs.items[i].file.text,
                          fk_value_shape(operation->outputs[i]), error);
    if (!fk_graph_prepare(operation->graph, error))
        return false;
    const char *plan = options->plan ? fk_graph_plan(operation->graph, NULL, error) : NULL;
    if (plan)
        fputs(plan, stderr);
    return !fk_has_failed(error);
}

static bool run(const Operation *operation, fk_error *error)
{
    fk_graph *graph = operation->graph;
    for (size_t i = 0; i < operation->options->inputs.count; i++) {
        const HostTensor *tensor = input_tensor(operation, i);
        if (tensor->data && !is_constant(operation, i))
            fk_tensor_write(fk_graph_tensor(graph, operation->inputs[i], error), tensor->data,
                            host_tensor_bytes(tensor), error);
    }
    fk_graph_run(graph, error);
    fk_device_finish(operation->device, error);
    for (size_t i = 0; i < operation->output_count; i++) {
        fk_value *output = operation->outputs[i];
        HostTensor *result = &operation->results[i];
        if (host_tensor_create(result, fk_value_shape(output), fk_type_dtype(fk_value_type(output)),
                               error))
            fk_tensor_read(fk_graph_tensor(graph, output, error), result->data,
                           host_tensor_bytes(result), error);
        result->is_mask = fk_value_type(output) == FK_TYPE_BOOL;
    }
    return !fk_has_failed(error);
}

static void print_results(const Operation *operation)
{
    for (size_t i = 0; i < operation->output_count; i++) {
        char name[32] = "out";
        if (operation->output_count > 1)
            snprintf(name, sizeof name, "%sout%zu", i ? "\n" : "", i);
        host_tensor_print(&operation->results[i], name);
    }
}

static bool deliver(const Operation *operation, fk_error *error)
{
    const Options *options = operation->options;
    if (options->outputs.count == 0) {
        print_results(operation);
        return true;
    }
    HostTensor **results = allocate(operation->output_count, sizeof *results);
    for (size_t i = 0; i < operation->output_count; i++)
        results[i] = &operation->results[i];
    bool saved = save_results(&(ResultFiles){.options = options}, results, error);
    free(results);
    return saved;
}

static void release(Operation *operation)
{
    for (size_t i = 0; i < operation->output_count; i++)
        host_tensor_free(&operation->results[i]);
    fk_graph_destroy(operation->graph);
    fk_device_destroy(operation->device);
    free(operation->inputs);
    free(operation->outputs);
    free(operation->results);
}

bool command_op(Options *options, fk_error *error)
{
    Operation operation = {.options = options,
                           .constant_inputs = constant_inputs_of(options->operand)};
    if (load_files(&operation, error) && make_room(&operation, error))
        operation.device = create_device(options, error);
    bool ok = operation.device && build_as_types_suit(&operation, error) &&
              check_reading_is_exact(&operation, error) && prepare(&operation, error) &&
              run(&operation, error) && deliver(&operation, error);
    release(&operation);
    return ok;
}

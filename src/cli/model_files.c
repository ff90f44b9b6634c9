#include "model_files.h"

#include <stdlib.h>

#include "platform/file.h"

/* Protos ------------------------------------------------------------------------------------- */

static void read_proto(void *argument)
{
    ProtoFile *file = argument;
    const uint8_t *bytes = (const uint8_t *)file->bytes.data;
    Wire message = {bytes, bytes + file->bytes.size};
    WireReader reader = fk_wire_reader(&file->job, "an ONNX tensor", message);
    const OnnxTensor *tensor = fk_read_onnx_tensor(&reader, message, NULL);
    if (tensor->lack || tensor->location)
        fk_fail(&file->job, FK_ERROR_UNSUPPORTED, NULL, "%s is not supported",
                tensor->lack ? tensor->lack : "external data");
    file->array = (fk_array){tensor->type, fk_dims_shape(&tensor->dims), tensor->elements,
                             fk_onnx_tensor_size(tensor)};
}

bool proto_file_load(ProtoFile *file, const char *path, fk_error *error)
{
    *file = (ProtoFile){.job.error = error};
    if (!read_file(&file->bytes, path, INT32_MAX, error))
        return false;
    if (!fk_job_run(&file->job, read_proto, file))
        fk_error_label(error, path);
    return !fk_has_failed(error);
}

void proto_file_free(ProtoFile *file)
{
    free(file->bytes.data);
    fk_arena_free(&file->job.arena);
}

typedef struct ProtoEncoding {
    Text message;
    OnnxTensor tensor;
} ProtoEncoding;

static void write_proto(void *argument)
{
    ProtoEncoding *encoding = argument;
    fk_write_onnx_tensor(&encoding->message, &encoding->tensor);
}

bool proto_encode(Bytes *bytes, const fk_array *array, const char *name, fk_error *error)
{
    Job job = {.error = error};
    ProtoEncoding encoding = {
        {.job = &job},
        {name, .type = array->type, .dims = fk_dims_from(array->shape), .elements = array->data}};
    bool is_encoded = fk_job_run(&job, write_proto, &encoding);
    size_t size = encoding.message.size;
    if (is_encoded)
        *bytes = (Bytes){memcpy(allocate(size + 1, 1), encoding.message.bytes, size), size, size};
    fk_arena_free(&job.arena);
    return is_encoded;
}

/* Inputs and outputs ------------------------------------------------------------------------- */

bool host_tensor_of_array(HostTensor *tensor, const fk_array *array, fk_error *error)
{
    if (!host_tensor_create(tensor, array->shape, fk_type_dtype(array->type), error))
        return false;
    tensor->is_mask = array->type == FK_TYPE_BOOL;
    return fk_convert_elements(array->type, array->data, fk_tensor_type(array->type), tensor->data,
                               tensor->count, error);
}

static fk_array array_of(const HostTensor *tensor)
{
    fk_type type = tensor->dtype == FK_FLOAT32 ? FK_TYPE_FLOAT32
                   : tensor->wide              ? FK_TYPE_INT64
                                               : FK_TYPE_INT32;
    return (fk_array){type, host_tensor_shape(tensor), tensor->wide ? tensor->wide : tensor->data,
                      tensor->count * fk_type_size(type)};
}

static const fk_model_port *find_port(const fk_model *model, const char *name, size_t position)
{
    const fk_model_port *port;
    for (size_t i = 0; (port = fk_model_input(model, i)); i++)
        if (name ? strcmp(port->name, name) == 0 : i == position && !port->has_default)
            break;
    return port;
}

bool set_model_input(fk_model *model, Input *input, size_t position, fk_error *error)
{
    const fk_model_port *port = find_port(model, input->name, position);
    if (!port && !input->name)
        return WRONG(error, "the model has no input left for %s",
                     input->path ? input->path : "a literal");
    input->name = port ? port->name : input->name;
    if (input->path && is_proto_path(input->path)) {
        ProtoFile file;
        bool is_set = proto_file_load(&file, input->path, error) &&
                      fk_model_set(model, input->name, &file.array, error);
        proto_file_free(&file);
        return is_set;
    }
    if (!input->tensor.data && !host_tensor_load_wide(&input->tensor, input->path, error))
        return false;
    bool as_integers = port && fk_type_dtype(port->type) == FK_INT32 && input->integers.data;
    fk_array array = array_of(as_integers ? &input->integers : &input->tensor);
    return fk_model_set(model, input->name, &array, error);
}

/* Models ------------------------------------------------------------------------------------- */

/* The library reads no pipe. */
fk_model *load_model(fk_device *device, const char *path, const Options *options, fk_error *error)
{
    fk_model_desc desc = {.graph = {.layout = options->layout,
                                    .storage = options->storage,
                                    .no_fusion = options->model.no_fusion,
                                    .unchecked = options->unchecked},
                          .loop_steps = options->model.loop_steps};
    FileStatus status;
    Bytes piped = {0};
    if (strcmp(path, "-") != 0 && !(fk_file_status(path, &status) && status.kind == KIND_STREAM))
        desc.path = path;
    else if (read_file(&piped, path, INT32_MAX, error) && !piped.size)
        fk_error_set(error, FK_ERROR_FILE, "%s is empty", path);
    desc.data = piped.data;
    desc.size = piped.size;
    fk_model *model = fk_model_load(device, &desc, error);
    free(piped.data);
    return model;
}

bool print_model_plan(fk_model *model, const Options *options, fk_error *error)
{
    const char *plan = options->plan ? fk_model_plan(model, &options->model.plan, error) : "";
    if (plan)
        fputs(plan, stdout);
    return plan != NULL;
}

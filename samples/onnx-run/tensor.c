/* Tensors between ONNX's forms, the host's and the graph's. */
#include "tensor.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    int32_t data_type;
    size_t size; /* of an element in raw_data */
} TYPES[] = {
    [FK_TYPE_FLOAT32] = {ONNX__TENSOR_PROTO__DATA_TYPE__FLOAT, 4},
    [FK_TYPE_INT32] = {ONNX__TENSOR_PROTO__DATA_TYPE__INT32, 4},
    [FK_TYPE_INT64] = {ONNX__TENSOR_PROTO__DATA_TYPE__INT64, 8},
    [FK_TYPE_BOOL] = {ONNX__TENSOR_PROTO__DATA_TYPE__BOOL, 1},
};

bool type_from_onnx(fk_type *type, int32_t data_type, const char *name, fk_error *error)
{
    for (*type = FK_TYPE_FLOAT32; fk_type_name(*type); ++*type)
        if (TYPES[*type].data_type == data_type)
            return true;
    const ProtobufCEnumValue *known =
        protobuf_c_enum_descriptor_get_value(&onnx__tensor_proto__data_type__descriptor, data_type);
    return known ? FAIL(error, "type %s is not supported, in '%s'", known->name, name)
                 : FAIL(error, "type number %d is not supported, in '%s'", data_type, name);
}

bool tensor_create(Tensor *tensor, fk_shape shape, fk_type type, fk_error *error)
{
    tensor->type = type;
    return host_tensor_create(&tensor->host, shape, type == FK_TYPE_FLOAT32 ? FK_FLOAT32 : FK_INT32,
                              error);
}

/* Reading ------------------------------------------------------------------------------------- */

static bool read_shape(int dims[FK_MAX_RANK], const Onnx__TensorProto *proto, const char *name,
                       fk_error *error)
{
    if (proto->n_dims > FK_MAX_RANK)
        return FAIL(error, "rank %zu is beyond the limit of %d, in '%s'", proto->n_dims,
                    FK_MAX_RANK, name);
    for (size_t axis = 0; axis < proto->n_dims; axis++) {
        if (proto->dims[axis] < 0 || proto->dims[axis] > INT32_MAX)
            return FAIL(error, "'%s' has a size of %lld", name, (long long)proto->dims[axis]);
        dims[axis] = (int)proto->dims[axis];
    }
    return true;
}

static bool check_count(const Onnx__TensorProto *proto, fk_type type, const char *name,
                        fk_error *error)
{
    double wanted = 1; /* which cannot overflow */
    for (size_t axis = 0; axis < proto->n_dims; axis++)
        wanted *= (double)proto->dims[axis];
    size_t listed = type == FK_TYPE_FLOAT32 ? proto->n_float_data
                    : type == FK_TYPE_INT64 ? proto->n_int64_data
                                            : proto->n_int32_data;
    double held = proto->raw_data.len ? (double)proto->raw_data.len / (double)TYPES[type].size
                                      : (double)listed;
    return held == wanted ||
           FAIL(error, "'%s' holds %.15g elements, but its shape has %.15g", name, held, wanted);
}

/* The bits of an element. raw_data is little-endian, whatever the host is. */
static uint64_t element_bits(const Onnx__TensorProto *proto, fk_type type, size_t offset)
{
    uint64_t bits = 0;
    if (proto->raw_data.len) {
        for (size_t byte = 0; byte < TYPES[type].size; byte++)
            bits |= (uint64_t)proto->raw_data.data[offset * TYPES[type].size + byte] << 8 * byte;
        return bits;
    }
    if (type != FK_TYPE_FLOAT32)
        return type == FK_TYPE_INT64 ? proto->int64_data[offset] : proto->int32_data[offset];
    uint32_t word;
    memcpy(&word, &proto->float_data[offset], sizeof word);
    return word;
}

bool tensor_from_proto(Tensor *tensor, const Onnx__TensorProto *proto, const char *name,
                       fk_error *error)
{
    *tensor = (Tensor){0};
    if (proto->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL)
        return FAIL(error, "external data is not supported, in '%s'", name);
    if (proto->segment)
        return FAIL(error, "a tensor in segments is not supported, in '%s'", name);
    fk_type type;
    int dims[FK_MAX_RANK];
    if (!type_from_onnx(&type, proto->data_type, name, error) ||
        !read_shape(dims, proto, name, error) || !check_count(proto, type, name, error) ||
        !tensor_create(tensor, (fk_shape){dims, (int)proto->n_dims}, type, error))
        return false;

    for (size_t i = 0; i < tensor->host.count; i++) {
        uint64_t bits = element_bits(proto, type, i);
        uint32_t word = type == FK_TYPE_BOOL ? bits != 0 : (uint32_t)bits;
        if (type != FK_TYPE_INT64)
            memcpy((char *)tensor->host.data + i * sizeof word, &word, sizeof word);
        else if (!host_tensor_set_integer(&tensor->host, i, (int64_t)bits, error))
            return false;
    }
    return true;
}

bool tensor_load_proto(Tensor *tensor, const char *path, fk_error *error)
{
    *tensor = (Tensor){0};
    Onnx__TensorProto *proto =
        message_load(&onnx__tensor_proto__descriptor, "an ONNX tensor", path, error);
    bool ok = proto && tensor_from_proto(tensor, proto, path, error);
    message_free(proto);
    return ok;
}

/* A .npy file's integers serve as any type that can hold them. */
static bool load_array(Tensor *tensor, const char *path, fk_type type, fk_error *error)
{
    HostTensor *host = &tensor->host;
    bool loaded = type == FK_TYPE_INT64 ? host_tensor_load_wide(host, path, error)
                                        : host_tensor_load(host, path, error);
    tensor->type = host->dtype == FK_FLOAT32 ? FK_TYPE_FLOAT32
                   : type == FK_TYPE_FLOAT32 ? FK_TYPE_INT32
                                             : type;
    for (size_t i = 0; tensor->type == FK_TYPE_BOOL && i < host->count; i++)
        host->ints[i] = host->ints[i] != 0;
    return loaded;
}

bool tensor_load(Tensor *tensor, const char *path, fk_type type, fk_error *error)
{
    bool loaded = ends_with(path, ".pb") ? tensor_load_proto(tensor, path, error)
                                         : load_array(tensor, path, type, error);
    return loaded &&
           (tensor->type == type || FAIL(error, "%s holds %s, but the model wants %s", path,
                                         fk_type_name(tensor->type), fk_type_name(type)));
}

/* Writing ------------------------------------------------------------------------------------- */

static int64_t *widen(const HostTensor *host)
{
    int64_t *elements = allocate(host->count, sizeof *elements);
    for (size_t i = 0; i < host->count; i++)
        elements[i] = host_tensor_integer(host, i);
    return elements;
}

Bytes tensor_encode(const Tensor *tensor, const char *name)
{
    const HostTensor *host = &tensor->host;
    int64_t dims[FK_MAX_RANK];
    for (int axis = 0; axis < host->rank; axis++)
        dims[axis] = host->dims[axis];

    Onnx__TensorProto proto = ONNX__TENSOR_PROTO__INIT;
    proto.name = (char *)name;
    proto.dims = dims;
    proto.n_dims = (size_t)host->rank;
    proto.has_data_type = true;
    proto.data_type = TYPES[tensor->type].data_type;
    if (tensor->type == FK_TYPE_FLOAT32) {
        proto.float_data = host->floats;
        proto.n_float_data = host->count;
    } else if (tensor->type == FK_TYPE_INT64) {
        proto.int64_data = widen(host);
        proto.n_int64_data = host->count;
    } else {
        proto.int32_data = host->ints;
        proto.n_int32_data = host->count;
    }
    Bytes file = {.data = allocate(onnx__tensor_proto__get_packed_size(&proto) + 1, 1)};
    file.size = onnx__tensor_proto__pack(&proto, (uint8_t *)file.data);
    free(proto.int64_data);
    return file;
}

static bool *to_bools(const HostTensor *host)
{
    bool *elements = allocate(host->count, sizeof *elements);
    for (size_t i = 0; i < host->count; i++)
        elements[i] = host->ints[i];
    return elements;
}

fk_value *tensor_to_constant(const Tensor *tensor, fk_graph *graph, const char *name,
                             fk_error *error)
{
    const HostTensor *host = &tensor->host;
    void *converted = NULL;
    if (tensor->type == FK_TYPE_INT64)
        converted = widen(host);
    else if (tensor->type == FK_TYPE_BOOL)
        converted = to_bools(host);
    fk_value_desc desc = {.shape = host_tensor_shape(host),
                          .type = tensor->type,
                          .data = converted ? converted : host->data,
                          .name = name};
    fk_value *value = fk_graph_constant(graph, &desc, error);
    free(converted);
    return value;
}

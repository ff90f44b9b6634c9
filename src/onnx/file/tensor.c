#include "onnx/file/tensor.h"

#include <errno.h>
#include <stdlib.h>

#include "base/integers.h"

enum {
    TENSOR_DIMS = 1,
    TENSOR_DATA_TYPE = 2,
    TENSOR_SEGMENT = 3,
    TENSOR_FLOAT_DATA = 4,
    TENSOR_INT32_DATA = 5,
    TENSOR_INT64_DATA = 7,
    TENSOR_NAME = 8,
    TENSOR_RAW_DATA = 9,
    TENSOR_DOUBLE_DATA = 10,
    TENSOR_EXTERNAL_DATA = 13,
    TENSOR_DATA_LOCATION = 14,
    ENTRY_KEY = 1,
    ENTRY_VALUE = 2,
};

static void read_dims(WireReader *reader, Wire message, OnnxTensor *tensor)
{
    int64_t sizes[FK_MAX_RANK];
    tensor->dims.rank =
        (int)fk_wire_numbers(reader, message, TENSOR_DIMS, WIRE_VARINT, sizes, sizeof *sizes);
    int64_t span = 1, most = INT32_MAX / (int64_t)fk_type_size(tensor->type);
    for (int axis = 0; axis < tensor->dims.rank; axis++) {
        if (sizes[axis] < 0)
            fk_fail(reader->job, FK_ERROR_FILE, NULL, "'%.100s' has a size of %lld", tensor->name,
                    (long long)sizes[axis]);
        if (sizes[axis] > most / span)
            fk_fail(reader->job, FK_ERROR_LIMIT, NULL,
                    "'%.100s' has a size of %lld, which takes it beyond the limit of 2 GiB",
                    tensor->name, (long long)sizes[axis]);
        span *= sizes[axis] ? sizes[axis] : 1;
        tensor->dims.sizes[axis] = (int)sizes[axis];
    }
}

static void check_size(Job *job, const OnnxTensor *tensor, uint64_t size)
{
    if (size != fk_onnx_tensor_size(tensor))
        fk_fail(job, FK_ERROR_FILE, NULL, "'%.100s' holds %.15g elements, but its shape has %zu",
                tensor->name, (double)size / (double)fk_type_size(tensor->type),
                fk_dims_count(&tensor->dims));
}

/* Between the host's order and the lowest byte first; its own inverse. */
static const uint8_t *in_other_order(Job *job, const OnnxTensor *tensor, const uint8_t *bytes)
{
    if (fk_is_little_endian())
        return bytes;
    size_t size = fk_onnx_tensor_size(tensor), last = fk_type_size(tensor->type) - 1;
    uint8_t *swapped = NEW_ARRAY(job, uint8_t, size);
    for (size_t i = 0; i < size; i++)
        swapped[i] = bytes[i ^ last];
    return swapped;
}

void fk_adopt_raw_data(Job *job, OnnxTensor *tensor, const uint8_t *bytes)
{
    tensor->elements = in_other_order(job, tensor, bytes);
}

/* The narrow integers, bools and the bits of halves are all listed as int32s. */
static void read_listed_data(WireReader *reader, Wire message, OnnxTensor *tensor)
{
    fk_type type = tensor->type;
    int number = type == FK_TYPE_FLOAT32   ? TENSOR_FLOAT_DATA
                 : type == FK_TYPE_FLOAT64 ? TENSOR_DOUBLE_DATA
                 : type == FK_TYPE_INT64   ? TENSOR_INT64_DATA
                                           : TENSOR_INT32_DATA;
    WireKind kind = type == FK_TYPE_FLOAT32   ? WIRE_FIXED32
                    : type == FK_TYPE_FLOAT64 ? WIRE_FIXED64
                                              : WIRE_VARINT;
    Wire packed = kind == WIRE_VARINT ? (Wire){0} : fk_wire_only_bytes(reader, message, number);
    if (packed.at) {
        check_size(reader->job, tensor, fk_wire_size(packed));
        fk_adopt_raw_data(reader->job, tensor, packed.at);
        return;
    }
    size_t size = fk_type_size(type);
    check_size(reader->job, tensor,
               (uint64_t)fk_wire_numbers(reader, message, number, kind, NULL, 0) * size);
    void *elements = fk_job_take(reader->job, fk_onnx_tensor_size(tensor));
    fk_wire_numbers(reader, message, number, kind, elements, size);
    tensor->elements = elements;
}

static uint64_t parse_extent(Job *job, const OnnxTensor *tensor, const char *key, const char *text)
{
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || *end || end == text || number < 0)
        fk_fail(job, FK_ERROR_FILE, NULL, "the external data of '%.100s' has the %s '%.40s'",
                tensor->name, key, text);
    return (uint64_t)number;
}

static void read_external_place(WireReader *reader, Wire message, OnnxTensor *tensor)
{
    tensor->location = "";
    EACH_FIELD (reader, entry, message, TENSOR_EXTERNAL_DATA) {
        const char *key = fk_wire_string(reader, entry, ENTRY_KEY);
        const char *value = fk_wire_string(reader, entry, ENTRY_VALUE);
        if (strcmp(key, "location") == 0)
            tensor->location = value;
        else if (strcmp(key, "offset") == 0)
            tensor->offset = parse_extent(reader->job, tensor, key, value);
        else if (strcmp(key, "length") == 0)
            check_size(reader->job, tensor, parse_extent(reader->job, tensor, key, value));
    }
}

static const char *find_lack(WireReader *reader, Wire message, fk_type *type)
{
    int64_t data_type = fk_wire_integer(reader, message, TENSOR_DATA_TYPE);
    if (!fk_type_of_onnx(data_type, type))
        return fk_format_string(reader->job, "type %s", fk_onnx_type_name(data_type));
    if (fk_wire_numbers(reader, message, TENSOR_DIMS, WIRE_VARINT, NULL, 0) > FK_MAX_RANK)
        return fk_format_string(reader->job, "a rank above %d", FK_MAX_RANK);
    return fk_wire_has(reader, message, TENSOR_SEGMENT) ? "a tensor in segments" : NULL;
}

OnnxTensor *fk_read_onnx_tensor(WireReader *reader, Wire message, const char *name)
{
    OnnxTensor *tensor = NEW(reader->job, OnnxTensor);
    tensor->name = name ? name : fk_wire_string(reader, message, TENSOR_NAME);
    tensor->lack = find_lack(reader, message, &tensor->type);
    if (tensor->lack)
        return tensor;
    read_dims(reader, message, tensor);
    Wire raw = fk_wire_field(reader, message, TENSOR_RAW_DATA);
    if (fk_wire_integer(reader, message, TENSOR_DATA_LOCATION)) {
        read_external_place(reader, message, tensor);
    } else if (fk_wire_size(raw)) {
        check_size(reader->job, tensor, fk_wire_size(raw));
        fk_adopt_raw_data(reader->job, tensor, raw.at);
    } else {
        read_listed_data(reader, message, tensor);
    }
    return tensor;
}

/* Writing ------------------------------------------------------------------------------------ */

static void put_varint(Text *message, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        fk_put_char(message, (char)(value | 0x80));
    fk_put_char(message, (char)value);
}

static void put_field(Text *message, int number, WireKind kind, uint64_t value_or_size)
{
    put_varint(message, (uint64_t)number << 3 | kind);
    put_varint(message, value_or_size);
}

void fk_write_onnx_tensor(Text *message, const OnnxTensor *tensor)
{
    for (int axis = 0; axis < tensor->dims.rank; axis++)
        put_field(message, TENSOR_DIMS, WIRE_VARINT, (uint64_t)tensor->dims.sizes[axis]);
    put_field(message, TENSOR_DATA_TYPE, WIRE_VARINT,
              (uint64_t)fk_type_info(tensor->type)->onnx_number);
    put_field(message, TENSOR_NAME, WIRE_BYTES, strlen(tensor->name));
    fk_put(message, tensor->name);
    put_field(message, TENSOR_RAW_DATA, WIRE_BYTES, fk_onnx_tensor_size(tensor));
    fk_put_bytes(message, (const char *)in_other_order(message->job, tensor, tensor->elements),
                 fk_onnx_tensor_size(tensor));
}

/* Reading the messages that name no symbol: declared types, weights and attributes' values. */
#include "onnx/file/file.h"

/* Types -------------------------------------------------------------------------------------- */

enum {
    VALUE_NAME = 1,
    VALUE_TYPE = 2,
    TYPE_TENSOR = 1,
    TENSOR_ELEMENT_TYPE = 1,
    TENSOR_SHAPE = 2,
    SHAPE_DIM = 1,
    DIM_VALUE = 1,
    DIM_NAME = 2,
};

static void read_shape(OnnxFile *file, Wire shape, fk_model_port *port)
{
    WireReader *reader = &file->reader;
    int rank = 0;
    EACH_FIELD (reader, dim, shape, SHAPE_DIM)
        rank++;
    if (rank > FK_MAX_RANK) {
        fk_onnx_lack(file, fk_format_string(&file->job, "a rank above %d", FK_MAX_RANK),
                     port->name);
        return;
    }
    int *sizes = NEW_ARRAY(&file->job, int, rank);
    const char **names = NEW_ARRAY(&file->job, const char *, rank);
    port->shape = (fk_shape){sizes, rank};
    port->size_names = names;
    EACH_FIELD (reader, dim, shape, SHAPE_DIM) {
        int64_t size = fk_wire_integer(reader, dim, DIM_VALUE);
        if (size > INT32_MAX)
            fk_fail(&file->job, FK_ERROR_LIMIT, NULL,
                    "'%.100s' has a size of %lld, which is beyond the limit of %d", port->name,
                    (long long)size, INT32_MAX);
        const char *name = fk_wire_string(reader, dim, DIM_NAME);
        /* Exporters also write 0 and -1 for a size that is open. */
        *sizes++ = size > 0 ? (int)size : -1;
        *names++ = *name ? name : NULL;
    }
}

/* NULL for a tensor, and if there is no type. */
static const char *other_kind(WireReader *reader, Wire type)
{
    static const char *const kinds[] = {
        [4] = "sequence", [5] = "map", [7] = "opaque", [8] = "sparse tensor", [9] = "optional"};
    for (size_t number = 0; number < COUNT_OF(kinds); number++)
        if (kinds[number] && fk_wire_has(reader, type, (int)number))
            return kinds[number];
    return NULL;
}

fk_model_port fk_read_onnx_port(OnnxFile *file, Wire message)
{
    WireReader *reader = &file->reader;
    Wire type = fk_wire_field(reader, message, VALUE_TYPE);
    Wire tensor = fk_wire_field(reader, type, TYPE_TENSOR);
    int64_t element_type = fk_wire_integer(reader, tensor, TENSOR_ELEMENT_TYPE);
    fk_model_port port = {.name = fk_wire_string(reader, message, VALUE_NAME),
                          .type_name = element_type ? fk_onnx_type_name(element_type)
                                                    : other_kind(reader, type)};
    if (port.type_name && !fk_type_of_onnx(element_type, &port.type))
        fk_onnx_lack(file, fk_format_string(&file->job, "type %s", port.type_name), port.name);
    Wire shape = fk_wire_field(reader, tensor, TENSOR_SHAPE);
    if (shape.at)
        read_shape(file, shape, &port);
    return port;
}

/* Weights and attributes --------------------------------------------------------------------- */

const OnnxTensor *fk_read_onnx_weight(OnnxFile *file, Wire message, const char *name)
{
    OnnxTensor *tensor = fk_read_onnx_tensor(&file->reader, message, name);
    if (tensor->location)
        PUSH(&file->job, file->externals, tensor);
    return tensor;
}

enum {
    ATTRIBUTE_FLOAT = 2,
    ATTRIBUTE_INT = 3,
    ATTRIBUTE_STRING = 4,
    ATTRIBUTE_TENSOR = 5,
    ATTRIBUTE_FLOATS = 7,
    ATTRIBUTE_INTS = 8,
    ATTRIBUTE_STRINGS = 9,
    ATTRIBUTE_TYPE = 20,
};

/* The field that holds the value. The oldest files give no type, so there it is the one present. */
static int64_t value_field(WireReader *reader, Wire message)
{
    int64_t type = fk_wire_integer(reader, message, ATTRIBUTE_TYPE);
    if (type)
        return type > 0 && type < ATTRIBUTE_STRINGS ? type + 1 : 0;
    for (int number = ATTRIBUTE_FLOAT; number <= ATTRIBUTE_STRINGS; number++)
        if (fk_wire_has(reader, message, number))
            return number;
    return 0;
}

/* A single number that is left out is 0. */
static const void *read_numbers(WireReader *reader, Wire message, int number, size_t *count)
{
    bool are_floats = number == ATTRIBUTE_FLOAT || number == ATTRIBUTE_FLOATS;
    WireKind kind = are_floats ? WIRE_FIXED32 : WIRE_VARINT;
    size_t size = are_floats ? sizeof(float) : sizeof(int64_t);
    *count = fk_wire_numbers(reader, message, number, kind, NULL, 0);
    if (!*count && (number == ATTRIBUTE_FLOAT || number == ATTRIBUTE_INT))
        *count = 1;
    void *items = *count ? fk_job_array(reader->job, *count, size) : NULL;
    fk_wire_numbers(reader, message, number, kind, items, size);
    return items;
}

static const char *join_strings(WireReader *reader, Wire message)
{
    Text list = {.job = reader->job};
    EACH_FIELD (reader, item, message, ATTRIBUTE_STRINGS)
        fk_putf(&list, "%s%s", list.size ? "," : "", fk_wire_text(reader, item));
    return fk_text_string(&list);
}

static void note_named_type(OnnxFile *file, const OnnxNode *node, const fk_attribute *attribute)
{
    static const char *const names[] = {"to", "dtype", "output_dtype", "output_datatype"};
    fk_type type;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(attribute->name, names[i]) == 0 && attribute->ints[0] &&
            !fk_type_of_onnx(attribute->ints[0], &type))
            fk_onnx_lack(
                file,
                fk_format_string(&file->job, "type %s", fk_onnx_type_name(attribute->ints[0])),
                *node->name ? node->name : node->type);
}

void fk_read_onnx_attribute(OnnxFile *file, Wire message, OnnxNode *node, size_t index)
{
    WireReader *reader = &file->reader;
    fk_attribute *attribute = &node->attributes[index];
    const char *where = *node->name ? node->name : node->type;
    int number = (int)value_field(reader, message);
    switch (number) {
    case ATTRIBUTE_FLOAT:
    case ATTRIBUTE_FLOATS:
        attribute->floats = read_numbers(reader, message, number, &attribute->count);
        break;
    case ATTRIBUTE_INT:
    case ATTRIBUTE_INTS:
        attribute->ints = read_numbers(reader, message, number, &attribute->count);
        if (attribute->ints)
            note_named_type(file, node, attribute);
        break;
    case ATTRIBUTE_STRING: attribute->text = fk_wire_string(reader, message, number); break;
    case ATTRIBUTE_STRINGS: attribute->text = join_strings(reader, message); break;
    case ATTRIBUTE_TENSOR:
        node->tensors[index] =
            fk_read_onnx_weight(file, fk_wire_field(reader, message, number), where);
        if (node->tensors[index]->lack)
            fk_onnx_lack(file, node->tensors[index]->lack, where);
        break;
    default:
        fk_onnx_lack(
            file, fk_format_string(&file->job, "attribute '%s' of %s", attribute->name, node->type),
            NULL);
    }
}

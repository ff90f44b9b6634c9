#include "onnx/protos.h"

#include <string.h>

Proto join_protos(const Proto *parts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    char *bytes = test_memory(size + 1), *end = bytes;
    for (size_t i = 0; i < count; end += parts[i++].size)
        if (parts[i].size)
            memcpy(end, parts[i].bytes, parts[i].size);
    return (Proto){bytes, size};
}

static Proto varint(uint64_t value)
{
    char *bytes = test_memory(10);
    size_t size = 0;
    do
        bytes[size++] = (char)((value & 0x7F) | (value > 0x7F ? 0x80 : 0));
    while (value >>= 7);
    return (Proto){bytes, size};
}

static Proto integer(int number, int64_t value)
{
    return JOIN(varint((uint64_t)number << 3), varint((uint64_t)value));
}

static Proto field(int number, Proto contents)
{
    return JOIN(varint((uint64_t)number << 3 | 2), varint(contents.size), contents);
}

static Proto text(int number, const char *string)
{
    return field(number, (Proto){string, strlen(string)});
}

/* Each in a field of this number, within one of the number `outer` unless that is 0. */
static Proto each_name(int outer, int number, const char *names)
{
    Proto all = NOTHING;
    for (; *names; names += strspn(names, " ")) {
        size_t length = strcspn(names, " ");
        Proto one = field(number, (Proto){names, *names == '-' ? 0 : length});
        all = JOIN(all, outer ? field(outer, one) : one);
        names += length;
    }
    return all;
}

Proto input(const char *name, int type, fk_shape shape)
{
    Proto dims = NOTHING;
    for (int axis = 0; axis < shape.rank; axis++)
        dims = JOIN(dims,
                    field(1, shape.dims[axis] < 0 ? text(2, "n") : integer(1, shape.dims[axis])));
    Proto tensor = JOIN(integer(1, type), shape.dims ? field(2, dims) : NOTHING);
    return field(11, JOIN(text(1, name), field(2, field(1, tensor))));
}

Proto outputs(const char *names)
{
    return each_name(12, 1, names);
}

static Proto tensor(const char *name, int type, fk_shape shape, Proto rest)
{
    Proto dims = NOTHING;
    for (int axis = 0; axis < shape.rank; axis++)
        dims = JOIN(dims, integer(1, shape.dims[axis]));
    return field(5, JOIN(dims, integer(2, type), text(8, name), rest));
}

Proto weight(const char *name, int type, fk_shape shape, const void *data, size_t size)
{
    return tensor(name, type, shape, field(9, (Proto){data, size}));
}

Proto external_weight(const char *name, fk_shape shape, const char *location)
{
    return tensor(name, ONNX_FLOAT, shape,
                  JOIN(field(13, JOIN(text(1, "location"), text(2, location))), integer(14, 1)));
}

Proto node(const char *type, const char *inputs, const char *outputs, Proto attributes)
{
    return field(
        1, JOIN(each_name(0, 1, inputs), each_name(0, 2, outputs), text(4, type), attributes));
}

Proto int_attribute(const char *name, int64_t value)
{
    return field(5, JOIN(text(1, name), integer(3, value)));
}

Proto graph_attribute(const char *name, Proto graph)
{
    return field(5, JOIN(text(1, name), field(6, graph)));
}

Proto model_file(Proto graph)
{
    return JOIN(integer(1, 8), field(7, graph), field(8, integer(2, 17)));
}

fk_model *load_graph(fk_device *device, Proto graph)
{
    fk_error error = {0};
    Proto file = model_file(graph);
    fk_model *model =
        fk_model_load(device, &(fk_model_desc){.data = file.bytes, .size = file.size}, &error);
    ASSERT_OK(&error);
    memset((char *)file.bytes, 0xEE, file.size); /* It must not be needed again. */
    return model;
}

void expect_floats(fk_model *model, const char *name, const float *wanted, size_t count,
                   Caller caller)
{
    fk_error error = {0};
    fk_array got = {0};
    fk_model_run(model, &error);
    fk_model_get(model, name, &got, &error);
    assert_error(&error, (Failure){FK_OK, 0, NULL}, caller);
    if (got.type != FK_TYPE_FLOAT32 || got.size != count * sizeof *wanted)
        fail_msg("%s:%d: there are %zu bytes of %s", caller.file, caller.line, got.size,
                 fk_type_name(got.type));
    for (size_t i = 0; i < count; i++)
        if (((const float *)got.data)[i] != wanted[i])
            fail_msg("%s:%d: element %zu is %g, not %g", caller.file, caller.line, i,
                     ((const float *)got.data)[i], wanted[i]);
}

/* Operations on tensors, and reading them. */
#include "tensor.h"

#include <fragkit/transfer.h>

#include "doubt.h"
#include "graph/build/types.h"

static void destroy_tensor(fk_object *object)
{
    fk_tensor_destroy(object->handle);
}

fk_object *fk_tensor_object(fk_call *call, fk_object *device, fk_tensor *tensor, fk_type type)
{
    fk_object *object = fk_object_new(call, OBJECT_TENSOR, device, sizeof *object, destroy_tensor);
    if (!object) {
        fk_tensor_destroy(tensor);
        return NULL;
    }
    object->handle = tensor;
    object->type = type;
    object->dims = fk_dims_from(fk_tensor_spec(tensor)->shape);
    return object;
}

/* Writing ------------------------------------------------------------------------------------ */

const void *fk_tensor_elements(fk_call *call, const fk_array *array, const char *name)
{
    fk_type type = fk_tensor_type(array->type);
    size_t count = fk_shape_count(array->shape);
    if (type == array->type || fk_has_failed(&call->error))
        return array->data;
    void *elements = fk_call_memory(call, count, fk_type_size(type));
    if (elements &&
        !fk_convert_elements(array->type, array->data, type, elements, count, &call->error))
        fk_error_label(&call->error, name);
    return elements;
}

static fk_object *create(fk_call *call, fk_object *device, const fk_tensor_desc *desc)
{
    return fk_tensor_object(call, device, fk_tensor_create(device->device, desc, &call->error),
                            desc->dtype == FK_INT32 ? FK_TYPE_INT32 : FK_TYPE_FLOAT32);
}

fk_object *fk_tensor_of_item(fk_call *call, fk_object *device, const Item *item)
{
    if (item->kind == ITEM_OBJECT)
        return fk_object_check(call, item->object, OBJECT_TENSOR, device)
                   ? fk_object_hold(item->object)
                   : NULL;
    if (item->kind != ITEM_ARRAY)
        FAIL(call, FK_ERROR_ARGUMENT, "'%s' must be a tensor or an array", item->name);
    return create(call, device,
                  &(fk_tensor_desc){item->array.shape, fk_type_dtype(item->array.type),
                                    .data = fk_tensor_elements(call, &item->array, item->name)});
}

/* The array that an operation moves: `data`, or `pixels`. */
typedef struct HostSide {
    const fk_array *array;
    bool is_pixels;
} HostSide;

static HostSide host_side(fk_call *call)
{
    const Item *data = fk_argument(call, "", "data", ITEM_ARRAY);
    const Item *pixels = data ? NULL : fk_argument(call, "", "pixels", ITEM_ARRAY);
    if (pixels && pixels->array.type != FK_TYPE_UINT8)
        FAIL(call, FK_ERROR_TYPE, "pixels must be uint8, but are %s",
             fk_type_name(pixels->array.type));
    return (HostSide){data ? &data->array : pixels ? &pixels->array : NULL, pixels != NULL};
}

/* A flat array serves for any shape of its size. */
static bool check_host_side(fk_call *call, HostSide side, const fk_object *tensor)
{
    fk_shape shape = fk_dims_shape(&tensor->dims);
    if (!side.array) {
        FAIL(call, FK_ERROR_ARGUMENT, "an array is needed");
        return false;
    }
    fk_shape given = side.array->shape;
    if (!fk_shape_equal(given, shape) &&
        (given.rank != 1 || fk_shape_count(given) != fk_shape_count(shape)))
        return FAIL(call, FK_ERROR_SHAPE, "the array is %s, but the tensor is %s",
                    fk_shape_text(given).text, fk_shape_text(shape).text);
    if (!side.is_pixels && fk_type_dtype(side.array->type) != fk_type_dtype(tensor->type))
        return FAIL(call, FK_ERROR_TYPE, "the array is %s, but the tensor is %s",
                    fk_type_name(side.array->type), fk_type_name(tensor->type));
    return fk_call_is_ready(call);
}

static size_t word_bytes(const fk_object *tensor)
{
    return fk_dims_count(&tensor->dims) * sizeof(int32_t);
}

static void write_array(fk_call *call, const fk_object *tensor, HostSide side)
{
    if (!check_host_side(call, side, tensor))
        return;
    if (side.is_pixels)
        fk_tensor_write_pixels(tensor->handle, side.array->data, side.array->size, 0, &call->error);
    else
        fk_tensor_write(tensor->handle, fk_tensor_elements(call, side.array, "data"),
                        word_bytes(tensor), &call->error);
}

OPERATION(tensor_create, OBJECT_DEVICE)
{
    HostSide side = host_side(call);
    fk_tensor_desc desc = {
        .shape = fk_option_shape(call, "shape"),
        .layout = (fk_layout)fk_argument_enum(call, "", "layout", fk_name_layout),
        .storage = (fk_storage)fk_argument_enum(call, "", "storage", fk_name_storage)};
    if (!side.array) {
        desc.dtype = (fk_dtype)fk_argument_enum(call, "", "dtype", fk_name_dtype);
        desc.texture = (unsigned)fk_option_int(call, "texture");
    } else {
        desc.shape = desc.shape.dims ? desc.shape : side.array->shape;
        desc.dtype = side.is_pixels ? FK_FLOAT32 : fk_type_dtype(side.array->type);
        desc.storage = side.is_pixels && !desc.storage ? FK_STORAGE_UNORM8 : desc.storage;
    }
    fk_object *tensor = fk_call_is_ready(call) ? create(call, self, &desc) : NULL;
    if (tensor && side.array)
        write_array(call, tensor, side);
    fk_give_object(call, "tensor", tensor);
}

OPERATION(tensor_write, OBJECT_TENSOR)
{
    if (self->is_read_only)
        FAIL(call, FK_ERROR_ARGUMENT, "the output of a model or a graph cannot be written");
    write_array(call, self, host_side(call));
    if (!fk_has_failed(&call->error))
        fk_forget_doubt(self);
}

/* Reading ------------------------------------------------------------------------------------ */

/* Of a tensor, or of a read, which this ends. */
static void read_into(fk_call *call, fk_object *from, HostSide side)
{
    fk_type type = fk_tensor_type(from->type);
    bool is_direct = side.is_pixels || side.array->type == type;
    size_t size = is_direct ? side.array->size : word_bytes(from);
    void *into = is_direct ? (void *)side.array->data : fk_call_memory(call, size, 1);
    if (fk_has_failed(&call->error) || !fk_check_unspoiled(call, from))
        return;
    if (from->kind == OBJECT_READ) {
        fk_readback_finish(from->handle, into, size, &call->error);
        from->handle = NULL;
    } else if (side.is_pixels) {
        fk_tensor_read_pixels(from->handle, into, size, 0, &call->error);
    } else {
        fk_tensor_read(from->handle, into, size, &call->error);
    }
    fk_settle_doubts(call, from->parent,
                     (from->kind == OBJECT_READ ? from : from->parent)->doubt.run);
    if (!is_direct && !fk_has_failed(&call->error))
        fk_convert_elements(type, into, side.array->type, (void *)side.array->data,
                            fk_dims_count(&from->dims), &call->error);
}

static void read_array(fk_call *call, fk_object *from)
{
    HostSide side = host_side(call);
    if (check_host_side(call, side, from))
        read_into(call, from, side);
}

fk_array fk_array_of_tensor(fk_call *call, fk_object *tensor)
{
    size_t count = fk_dims_count(&tensor->dims), size = fk_type_size(tensor->type);
    fk_array array = {tensor->type, fk_dims_shape(&tensor->dims), fk_call_memory(call, count, size),
                      count * size};
    read_into(call, tensor, (HostSide){&array, false});
    return array;
}

OPERATION(tensor_read, OBJECT_TENSOR)
{
    read_array(call, self);
}

static void destroy_read(fk_object *object)
{
    fk_readback_cancel(object->handle);
}

OPERATION(read_begin, OBJECT_TENSOR)
{
    bool as_pixels = fk_option_int(call, "asPixels");
    if (!fk_call_is_ready(call) || !fk_check_unspoiled(call, self))
        return;
    fk_object *read = fk_object_new(call, OBJECT_READ, self->parent, sizeof *read, destroy_read);
    if (read) {
        read->handle = as_pixels ? fk_readback_begin_pixels(self->handle, 0, &call->error)
                                 : fk_readback_begin(self->handle, &call->error);
        read->type = self->type;
        read->dims = self->dims;
        read->doubt.run = self->parent->doubt.run;
        if (self->doubt.previous)
            fk_put_in_doubt(read);
    }
    fk_give_object(call, "read", read);
}

OPERATION(read_poll, OBJECT_READ)
{
    fk_give_number(call, "hasArrived", fk_readback_poll(self->handle));
}

OPERATION(read_finish, OBJECT_READ)
{
    read_array(call, self);
}

/* Textures ----------------------------------------------------------------------------------- */

OPERATION(tensor_describe, OBJECT_TENSOR)
{
    const fk_spec *spec = fk_tensor_spec(self->handle);
    fk_give_text(call, "layout", fk_layout_name(spec->layout));
    fk_give_text(call, "storage", fk_storage_name(spec->storage));
    fk_give_text(call, "format", fk_format_name(spec->format));
    fk_give_number(call, "width", spec->width);
    fk_give_number(call, "height", spec->height);
}

OPERATION(tensor_texture, OBJECT_TENSOR)
{
    unsigned name = fk_tensor_texture(self->handle);
    if (!name)
        FAIL(call, FK_ERROR_DEVICE, "the tensor cannot be laid out for sampling");
    fk_give_number(call, "texture", name);
}

OPERATION(tensor_show, OBJECT_TENSOR)
{
    fk_show_desc desc = {(unsigned)fk_option_int(call, "framebuffer"), fk_option_int(call, "x"),
                         fk_option_int(call, "y"), fk_option_int(call, "width"),
                         fk_option_int(call, "height")};
    if (fk_call_is_ready(call))
        fk_tensor_show(self->handle, &desc, &call->error);
}

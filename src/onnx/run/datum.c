#include "onnx/run/datum.h"

#include "runtime/device.h"

Datum *fk_datum_new(fk_device *device, fk_type type, Dims dims, fk_error *error)
{
    Datum *datum = fk_allocate_zeroed(&device->gpu.allocator, 1, sizeof *datum, error);
    if (datum)
        *datum = (Datum){.device = device, .holders = 1, .type = type, .dims = dims};
    return datum;
}

static void *allocate_as(const Datum *datum, fk_type type, fk_error *error)
{
    return fk_allocate_zeroed(&datum->device->gpu.allocator, fk_dims_count(&datum->dims),
                              fk_type_size(type), error);
}

Datum *fk_datum_blank(fk_device *device, fk_type type, Dims dims, fk_error *error)
{
    Datum *datum = fk_datum_new(device, type, dims, error);
    if (datum)
        datum->elements = allocate_as(datum, type, error);
    if (datum && datum->elements)
        return datum;
    fk_datum_release(datum);
    return NULL;
}

Datum *fk_datum_copy(fk_device *device, fk_type type, const fk_array *array, fk_error *error)
{
    Datum *datum = fk_datum_blank(device, type, fk_dims_from(array->shape), error);
    if (datum && fk_convert_elements(array->type, array->data, type, datum->elements,
                                     fk_dims_count(&datum->dims), error))
        return datum;
    fk_datum_release(datum);
    return NULL;
}

Datum *fk_datum_hold(Datum *datum)
{
    if (datum)
        datum->holders++;
    return datum;
}

void fk_datum_release(Datum *datum)
{
    if (!datum || --datum->holders)
        return;
    if (!datum->is_borrowed)
        fk_tensor_destroy(datum->tensor);
    fk_release(&datum->device->gpu.allocator, datum->elements);
    fk_release(&datum->device->gpu.allocator, datum);
}

/* Between the tensor and elements of the datum's own type, which a float32 and an int32 are in. */
static bool transfer(const Datum *datum, fk_tensor *tensor, void *own, bool reads, fk_error *error)
{
    fk_type type = fk_tensor_type(datum->type);
    size_t count = fk_dims_count(&datum->dims), size = count * fk_type_size(type);
    if (type == datum->type)
        return reads ? fk_tensor_read(tensor, own, size, error)
                     : fk_tensor_write(tensor, own, size, error);
    void *words = allocate_as(datum, type, error);
    bool is_done =
        words && (reads ? fk_tensor_read(tensor, words, size, error) &&
                              fk_convert_elements(type, words, datum->type, own, count, error)
                        : fk_convert_elements(datum->type, own, type, words, count, error) &&
                              fk_tensor_write(tensor, words, size, error));
    fk_release(&datum->device->gpu.allocator, words);
    return is_done;
}

const void *fk_datum_elements(Datum *datum, fk_error *error)
{
    if (datum->elements)
        return datum->elements;
    if (datum->device->gpu.may_postpone && !datum->is_awaited) {
        datum->is_awaited = true;
        fk_postpone(&datum->device->gpu, WAIT_DEVICE, error);
        return NULL;
    }
    void *elements = allocate_as(datum, datum->type, error);
    if (elements && transfer(datum, datum->tensor, elements, true, error))
        return datum->elements = elements;
    fk_release(&datum->device->gpu.allocator, elements);
    return NULL;
}

bool fk_datum_upload(Datum *datum, fk_tensor *tensor, fk_error *error)
{
    if (tensor && transfer(datum, tensor, datum->elements, false, error))
        datum->tensor = tensor;
    else
        fk_tensor_destroy(tensor);
    return datum->tensor != NULL;
}

/* A host tensor's memory. */
#include <stdlib.h>
#include <string.h>

#include "formats.h"

size_t count_elements(fk_shape shape)
{
    uint64_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++) {
        count *= (uint32_t)shape.dims[axis];
        /* Saturate and go on, since a later size may be zero. */
        if (count > INT32_MAX)
            count = (uint64_t)INT32_MAX + 1;
    }
    return count > INT32_MAX ? SIZE_MAX : (size_t)count;
}

bool host_tensor_create(HostTensor *tensor, fk_shape shape, fk_dtype dtype, fk_error *error)
{
    *tensor = (HostTensor){0};
    if (fk_has_failed(error))
        return false;
    size_t count = shape.rank > FK_MAX_RANK ? SIZE_MAX : count_elements(shape);
    if (count == SIZE_MAX)
        return fk_error_set(error, FK_ERROR_LIMIT, "a tensor has at most %d axes and %d elements",
                            FK_MAX_RANK, INT32_MAX);
    void *data = calloc(count ? count : 1, sizeof(float));
    if (!data)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory for %zu elements", count);
    *tensor = (HostTensor){.dtype = dtype, .rank = shape.rank, .count = count, .data = data};
    for (int axis = 0; axis < shape.rank; axis++)
        tensor->dims[axis] = shape.dims[axis];
    return true;
}

void host_tensor_free(HostTensor *tensor)
{
    free(tensor->data);
    free(tensor->wide);
    memset(tensor, 0, sizeof *tensor);
}

static bool fits_int32(int64_t value)
{
    return value >= INT32_MIN && value <= INT32_MAX;
}

bool host_tensor_set_integer(HostTensor *tensor, size_t offset, int64_t value, fk_error *error)
{
    if (!tensor->wide && !fits_int32(value)) {
        tensor->wide = calloc(tensor->count, sizeof *tensor->wide);
        if (!tensor->wide)
            return fk_error_set(error, FK_ERROR_MEMORY, "out of memory for %zu elements",
                                tensor->count);
        for (size_t i = 0; i < tensor->count; i++)
            tensor->wide[i] = tensor->ints[i];
    }
    if (tensor->wide)
        tensor->wide[offset] = value;
    else
        tensor->ints[offset] = (int32_t)value;
    return true;
}

bool host_tensor_check_narrow(const HostTensor *tensor, const char *name, fk_error *error)
{
    for (size_t i = 0; tensor->wide && i < tensor->count; i++)
        if (!fits_int32(tensor->wide[i]))
            return fk_error_set(error, FK_ERROR_FILE, "%s holds %lld" DOES_NOT_FIT, name,
                                (long long)tensor->wide[i]);
    return !fk_has_failed(error);
}

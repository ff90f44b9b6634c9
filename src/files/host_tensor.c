/* Making host tensors, empty or from a file. */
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

static const char *describe_other_file(const Bytes *start)
{
    static const struct {
        const char *signature, *description;
    } known[] = {
        {"PK\3\4", "is a zip archive, such as .npz; save one array with numpy.save"},
        {"\xFF\xD8\xFF", "is a JPEG; convert it to PNG"},
        {"\x1F\x8B", "is compressed with gzip; unpack it first"},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strncmp(start->data, known[i].signature, strlen(known[i].signature)) == 0)
            return known[i].description;
    return start->size ? "is neither a .npy nor a .png file" : "is empty";
}

static bool decode(HostTensor *tensor, Bytes *bytes, FILE *file, const char *path, fk_error *error)
{
    if (!bytes_read(bytes, file, SIGNATURE_BYTES, path, error))
        return false;
    if (!is_npy(bytes) && !is_picture(bytes))
        return fk_error_set(error, FK_ERROR_FILE, "%s %s", path, describe_other_file(bytes));
    if (!bytes_read(bytes, file, SIZE_MAX, path, error))
        return false;
    return is_npy(bytes) ? npy_decode(tensor, bytes, path, error)
                         : picture_decode(tensor, bytes, path, error);
}

bool host_tensor_load_wide(HostTensor *tensor, const char *path, fk_error *error)
{
    *tensor = (HostTensor){0};
    FILE *file = open_input(path, error);
    if (!file)
        return false;
    Bytes bytes = {0};
    bool ok = decode(tensor, &bytes, file, path, error);
    close_input(file);
    free(bytes.data);
    if (!ok)
        host_tensor_free(tensor);
    return ok;
}

bool host_tensor_load(HostTensor *tensor, const char *path, fk_error *error)
{
    if (!host_tensor_load_wide(tensor, path, error))
        return false;
    if (host_tensor_check_narrow(tensor, path, error))
        return true;
    host_tensor_free(tensor);
    return false;
}

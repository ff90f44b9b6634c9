/* Loading a tensor from a file, whose format is told by its contents. */
#include <stdlib.h>
#include <string.h>

#include "formats.h"

static const char *describe_other_file(const Bytes *start)
{
    static const struct {
        size_t offset;
        const char *signature, *description;
    } known[] = {
        {0, "PK\3\4", "is a zip archive, such as .npz; save one array with numpy.save"},
        {0, "\x1F\x8B", "is compressed with gzip; unpack it first"},
        {0, "GIF8", "is a GIF picture; convert it to PNG"},
        {0, "BM", "is a BMP picture; convert it to PNG"},
        {0, "II*", "is a TIFF picture; convert it to PNG"},
        {8, "WEBP", "is a WebP picture; convert it to PNG"},
        {4, "ftyphei", "is a HEIC picture; convert it to PNG"},
        {4, "ftypavi", "is an AVIF picture; convert it to PNG"},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        size_t size = strlen(known[i].signature);
        if (known[i].offset + size <= start->size &&
            memcmp(start->data + known[i].offset, known[i].signature, size) == 0)
            return known[i].description;
    }
    return start->size ? "is not a .npy, PNG or JPEG file" : "is empty";
}

static bool decode(HostTensor *tensor, Bytes *bytes, FILE *file, const char *path, fk_error *error)
{
    static const struct {
        bool (*is_of_format)(const Bytes *);
        bool (*decode)(HostTensor *, const Bytes *, const char *, fk_error *);
    } formats[] = {{is_npy, npy_decode}, {is_png, png_decode}, {is_jpeg, jpeg_decode}};

    if (!bytes_read(bytes, file, SIGNATURE_BYTES, path, error))
        return false;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (formats[i].is_of_format(bytes))
            return bytes_read(bytes, file, SIZE_MAX, path, error) &&
                   formats[i].decode(tensor, bytes, path, error);
    return fk_error_set(error, FK_ERROR_FILE, "%s %s", path, describe_other_file(bytes));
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

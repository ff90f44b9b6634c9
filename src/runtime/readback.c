/* Reads that do not block. Beginning one copies the texels and notes how they lie, so nothing
 * refers to the tensor afterwards. It runs no probe, and beyond ES 2.0 no layout copy, as those
 * read back. */
#include <string.h>

#include <fragkit/transfer.h>

#include "gl/download.h"
#include "gl/host_texture.h"
#include "gl/transfer.h"
#include "runtime/pictures.h"

struct fk_readback {
    fk_device *device;
    Download download;
    DrawMark mark; /* of the draws before it */
    fk_spec spec;  /* of the tensor's texels, as a read gives them */
    int dims[FK_MAX_RANK];
    bool gives_pixels;
    PixelRows rows;
};

/* Beginning ---------------------------------------------------------------------------------- */

static bool download(fk_readback *readback, fk_tensor *tensor, fk_error *error)
{
    Gpu *gpu = &tensor->device->gpu;
    bool waits_anyway = !fk_driver_has(&gpu->driver, HAS_VERSION_3);
    if (!readback->gives_pixels || !(waits_anyway || fk_holds_numbers_in_order(&tensor->spec)))
        return fk_download_begin(gpu, &readback->download, &tensor->texture, readback->spec.format,
                                 error);
    Texture scratch = {0},
            *texture = fk_texture_of_pixels(tensor, &scratch, &readback->rows, error);
    bool has_begun = texture && fk_download_begin_bytes(gpu, &readback->download, texture, error);
    fk_texture_destroy(&gpu->pool, &scratch);
    return has_begun;
}

static void destroy(fk_readback *readback)
{
    Gpu *gpu = &readback->device->gpu;
    fk_download_free(gpu, &readback->download);
    fk_release(&gpu->allocator, readback);
}

/* `rows` is NULL for elements. */
static fk_readback *create(fk_tensor *tensor, const PixelRows *rows, fk_error *error)
{
    Gpu *gpu = &tensor->device->gpu;
    fk_readback *readback = fk_allocate_zeroed(&gpu->allocator, 1, sizeof *readback, error);
    if (!readback)
        return NULL;
    *readback = (fk_readback){.device = tensor->device,
                              .spec = fk_spec_as_read(gpu, tensor->spec),
                              .gives_pixels = rows != NULL,
                              .rows = rows ? *rows : (PixelRows){0}};
    memcpy(readback->dims, tensor->dims, sizeof readback->dims);
    readback->spec.shape.dims = readback->dims;
    if (!fk_host_texture_check(gpu, &tensor->texture, false, error) ||
        !download(readback, tensor, error)) {
        destroy(readback);
        return NULL;
    }
    readback->mark = fk_mark_draws(&gpu->queries);
    return readback;
}

static fk_readback *begin(fk_tensor *tensor, const PixelRows *rows, fk_error *error)
{
    if (!fk_gpu_enter(&tensor->device->gpu, error))
        return NULL;
    fk_readback *readback = create(tensor, rows, error);
    fk_gpu_leave(&tensor->device->gpu);
    if (!readback)
        fk_blame_tensor(error, &tensor->spec, "a tensor");
    return readback;
}

fk_readback *fk_readback_begin(fk_tensor *tensor, fk_error *error)
{
    return fk_check_movable(tensor, error) ? begin(tensor, NULL, error) : NULL;
}

fk_readback *fk_readback_begin_pixels(fk_tensor *tensor, size_t stride, fk_error *error)
{
    PixelRows rows = {0};
    return fk_find_pixel_rows(tensor, stride, &rows, error) ? begin(tensor, &rows, error) : NULL;
}

/* Ending ------------------------------------------------------------------------------------- */

bool fk_readback_poll(fk_readback *readback)
{
    if (!readback || !fk_gpu_enter(&readback->device->gpu, NULL))
        return true;
    bool has_arrived = fk_download_has_arrived(&readback->device->gpu, &readback->download);
    fk_gpu_leave(&readback->device->gpu);
    return has_arrived;
}

typedef struct Delivery {
    const fk_readback *readback;
    void *data;
} Delivery;

/* For a picture that only a layout copy could have turned into pixels on the device. */
static bool convert_on_host(const fk_readback *readback, const void *texels, uint8_t *pixels,
                            fk_error *error)
{
    const Gpu *gpu = &readback->device->gpu;
    PixelRows rows = readback->rows;
    rows.per_texel = 4;
    fk_spec bytes = {readback->spec.shape, .layout = FK_LAYOUT_PACKED4,
                     .storage = FK_STORAGE_UNORM8};
    if (!fk_profile_resolve(&gpu->profile, &bytes, error))
        return false;
    float *elements =
        fk_allocate_zeroed(&gpu->allocator, rows.count * rows.size, sizeof(float), error);
    uint8_t *packed = fk_allocate_zeroed(&gpu->allocator, 1, fk_spec_texture_bytes(&bytes), error);
    bool is_converted = elements && packed && fk_unpack(&readback->spec, texels, elements, error) &&
                        fk_pack(&bytes, elements, packed, error);
    if (is_converted)
        fk_extract_pixels(rows, packed, 4, pixels);
    fk_release(&gpu->allocator, packed);
    fk_release(&gpu->allocator, elements);
    return is_converted;
}

static bool deliver(const void *texels, void *user, fk_error *error)
{
    const Delivery *delivery = user;
    const fk_readback *readback = delivery->readback;
    if (fk_shape_count(readback->spec.shape) == 0)
        return true;
    if (!readback->gives_pixels)
        return fk_extract_elements(&readback->spec, texels, delivery->data, error);
    if (!readback->download.channels)
        return convert_on_host(readback, texels, delivery->data, error);
    fk_extract_pixels(readback->rows, texels, readback->download.channels, delivery->data);
    return true;
}

static bool check_buffer(const fk_readback *readback, const void *data, size_t size,
                         fk_error *error)
{
    return readback->gives_pixels
               ? fk_check_pixel_buffer(readback->rows, data, size, error)
               : fk_check_element_buffer(readback->spec.shape, data, size, error);
}

bool fk_readback_finish(fk_readback *readback, void *data, size_t size, fk_error *error)
{
    if (!fk_check_handle(readback, "readback", error) ||
        !check_buffer(readback, data, size, error) ||
        !fk_gpu_enter(&readback->device->gpu, error)) {
        fk_readback_cancel(readback);
        return false;
    }
    fk_device *device = readback->device;
    bool is_read = fk_download_finish(&device->gpu, &readback->download, deliver,
                                      &(Delivery){readback, data}, error) &&
                   fk_confirm_runs_before(&device->executor.watches, readback->mark, error);
    destroy(readback);
    fk_gpu_leave(&device->gpu);
    return is_read;
}

void fk_readback_cancel(fk_readback *readback)
{
    if (!readback)
        return;
    Gpu *gpu = &readback->device->gpu;
    fk_gpu_enter(gpu, NULL);
    destroy(readback);
    fk_gpu_leave(gpu);
}

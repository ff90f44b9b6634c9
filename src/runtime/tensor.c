#include "runtime/tensor.h"

#include <string.h>

#include "gl/blit.h"
#include "gl/host_texture.h"
#include "gl/probe.h"
#include "gl/texels.h"
#include "gl/transfer.h"
#include "layout/layout.h"

bool fk_spec_is_flexible(const fk_spec *spec)
{
    return spec->layout == FK_LAYOUT_AUTO && spec->format == FK_FORMAT_AUTO && !spec->width;
}

static void set_spec(fk_tensor *tensor, const fk_spec *spec)
{
    memcpy(tensor->dims, spec->shape.dims, (size_t)spec->shape.rank * sizeof *tensor->dims);
    tensor->spec = *spec;
    tensor->spec.shape.dims = tensor->dims;
}

static fk_tensor *allocate_bare(fk_device *device, fk_error *error)
{
    fk_tensor *tensor = fk_allocate_zeroed(&device->gpu.allocator, 1, sizeof *tensor, error);
    if (tensor)
        tensor->device = device;
    return tensor;
}

static bool create_texture(fk_tensor *tensor, const fk_spec *spec, fk_error *error)
{
    set_spec(tensor, spec);
    return fk_texture_create(&tensor->device->gpu.pool, &tensor->texture, spec, error);
}

fk_tensor *fk_tensor_allocate(fk_device *device, const fk_spec *resolved, fk_error *error)
{
    fk_tensor *tensor = allocate_bare(device, error);
    if (tensor && create_texture(tensor, resolved, error))
        return tensor;
    fk_tensor_free(tensor);
    return NULL;
}

void fk_tensor_free(fk_tensor *tensor)
{
    if (!tensor)
        return;
    fk_tensor_free(tensor->spare);
    fk_texture_destroy(&tensor->device->gpu.pool, &tensor->texture);
    fk_release(&tensor->device->gpu.allocator, tensor);
}

bool fk_tensor_provide_spare(fk_tensor *tensor, const fk_spec *resolved, fk_error *error)
{
    if (tensor->spare && fk_spec_equal(&tensor->spare->spec, resolved))
        return true;
    fk_tensor_free(tensor->spare);
    tensor->spare = fk_tensor_allocate(tensor->device, resolved, error);
    return tensor->spare != NULL;
}

void fk_tensor_become_spare(fk_tensor *tensor)
{
    fk_tensor *spare = tensor->spare;
    Texture old = tensor->texture;
    set_spec(tensor, &spare->spec);
    tensor->texture = spare->texture;
    spare->texture = old;
    fk_tensor_free(spare);
    tensor->spare = NULL;
    tensor->is_settled = true;
}

bool fk_tensor_copy(fk_tensor *from, fk_tensor *to, fk_error *error)
{
    return fk_copy_in_passing(&from->device->copier, &from->spec, &from->texture, &to->spec,
                              &to->texture, error);
}

/* Creation ----------------------------------------------------------------------------------- */

static bool check_desc(const fk_tensor_desc *desc, fk_error *error)
{
    if ((desc->data != NULL) + (desc->texels != NULL) + (desc->texture != 0) > 1)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "a tensor takes only one of `data`, `texels` and `texture`");
    if (fk_layout_is_general(desc->layout))
        return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is not a layout", (int)desc->layout);
    if (desc->texture && fk_layout_layers(desc->layout) > 1)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "a texture of the host's has no layers");
    if (desc->external && !desc->texture)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "`external` needs the host's `texture`");
    return fk_check_list(desc->texels, desc->texels_size, "`texels`", error);
}

static bool fill(fk_tensor *tensor, const fk_tensor_desc *desc, fk_error *error)
{
    fk_device *device = tensor->device;
    Texture *texture = &tensor->texture;
    if (desc->texels)
        return fk_texture_upload(&device->gpu, texture,
                                 (Rows){0, texture->height * texture->layers}, desc->texels, error);
    if (desc->data)
        return fk_upload_elements(&device->gpu, texture, &tensor->spec, desc->data, error);
    return fk_texture_clear(&device->gpu, texture, error);
}

/* The size and the format that are left to us depend on the device. */
static bool check_texels(const fk_tensor_desc *desc, const fk_spec *spec, fk_error *error)
{
    size_t size = fk_spec_texture_bytes(spec);
    return !desc->texels || desc->texels_size == size ||
           fk_error_set(error, FK_ERROR_ARGUMENT,
                        "the texture is %dx%d in %s and has %zu bytes, but `texels_size` is %zu",
                        spec->width, spec->height, fk_format_name(spec->format), size,
                        desc->texels_size);
}

static bool initialise(fk_tensor *tensor, const fk_tensor_desc *desc, fk_error *error)
{
    fk_device *device = tensor->device;
    fk_spec spec = {.shape = desc->shape,
                    .dtype = desc->dtype,
                    .layout = desc->layout,
                    .storage = desc->storage,
                    .width = desc->width,
                    .height = desc->height,
                    .format = desc->format,
                    .external = desc->external};
    if (desc->texture) {
        if (!fk_host_texture_adopt(&device->gpu, &tensor->texture, desc->texture, &spec, error))
            return false;
        set_spec(tensor, &spec);
        return true;
    }
    tensor->flexible = fk_spec_is_flexible(&spec) && !desc->texels;
    return fk_profile_resolve(&device->gpu.profile, &spec, error) &&
           fk_probe_and_settle_format(&device->gpu, &spec, desc->format || desc->texels, error) &&
           check_texels(desc, &spec, error) &&
           ((create_texture(tensor, &spec, error) && fill(tensor, desc, error)) ||
            fk_blame_tensor(error, &spec, "a tensor"));
}

fk_tensor *fk_tensor_create(fk_device *device, const fk_tensor_desc *desc, fk_error *error)
{
    if (!fk_check_handle(device, "device", error) ||
        !fk_check_handle(desc, "tensor's desc", error) || !check_desc(desc, error) ||
        !fk_gpu_enter(&device->gpu, error))
        return NULL;
    fk_tensor *tensor = allocate_bare(device, error);
    bool created = tensor && initialise(tensor, desc, error);
    fk_gpu_leave(&device->gpu);
    if (created)
        return tensor;
    fk_tensor_destroy(tensor);
    return NULL;
}

void fk_tensor_destroy(fk_tensor *tensor)
{
    if (!tensor)
        return;
    Gpu *gpu = &tensor->device->gpu;
    fk_gpu_enter(gpu, NULL);
    fk_tensor_free(tensor);
    fk_gpu_leave(gpu);
}

/* Access ------------------------------------------------------------------------------------- */

const fk_spec *fk_tensor_spec(const fk_tensor *tensor)
{
    return tensor ? &tensor->spec : NULL;
}

/* A graph that uses the tensor notices the change when it next runs. The copy is not waited for,
 * since nothing here could report what the wait finds; the next read or finish does. */
static bool leave_internal_layout(fk_tensor *tensor)
{
    fk_device *device = tensor->device;
    if (!fk_gpu_enter(&device->gpu, NULL))
        return false;
    fk_spec spec = {tensor->spec.shape, tensor->spec.dtype, .storage = tensor->spec.storage};
    bool is_copied = fk_profile_resolve(&device->gpu.profile, &spec, NULL) &&
                     fk_tensor_provide_spare(tensor, &spec, NULL) &&
                     fk_tensor_copy(tensor, tensor->spare, &(fk_error){0});
    if (is_copied)
        fk_tensor_become_spare(tensor);
    fk_gpu_leave(&device->gpu);
    return is_copied;
}

/* The host is promised the format of the spec. */
static bool regain_channels(fk_tensor *tensor)
{
    Gpu *gpu = &tensor->device->gpu;
    Texture whole = {0};
    bool is_copied = fk_gpu_enter(gpu, NULL) &&
                     fk_texture_create(&gpu->pool, &whole, &tensor->spec, NULL) &&
                     fk_blit_bytes(gpu, &tensor->texture, &whole, NULL);
    fk_texture_destroy(&gpu->pool, is_copied ? &tensor->texture : &whole);
    if (is_copied)
        tensor->texture = whole;
    fk_gpu_leave(gpu);
    return is_copied;
}

unsigned fk_tensor_texture(fk_tensor *tensor)
{
    if (!tensor || (fk_layout_is_quads(tensor->spec.layout) && !leave_internal_layout(tensor)) ||
        (tensor->texture.channels && !regain_channels(tensor)))
        return 0;
    tensor->is_settled = tensor->texture.exposed = true;
    return tensor->texture.name;
}

bool fk_check_movable(const fk_tensor *tensor, fk_error *error)
{
    return fk_check_handle(tensor, "tensor", error) &&
           (!tensor->spec.external ||
            fk_error_set(error, FK_ERROR_UNSUPPORTED,
                         "an external texture can only be the input of a kernel"));
}

bool fk_check_element_buffer(fk_shape shape, const void *data, size_t size, fk_error *error)
{
    size_t needed = fk_shape_count(shape) * sizeof(float);
    if (size != needed)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "a tensor of shape %s has %zu bytes, but the buffer has %zu",
                            fk_shape_text(shape).text, needed, size);
    return size == 0 || fk_check_handle(data, "buffer", error);
}

static bool check_transfer(const fk_tensor *tensor, const void *data, size_t size, fk_error *error)
{
    return fk_check_movable(tensor, error) &&
           fk_check_element_buffer(tensor->spec.shape, data, size, error);
}

bool fk_tensor_write(fk_tensor *tensor, const void *data, size_t size, fk_error *error)
{
    if (!check_transfer(tensor, data, size, error) || !fk_gpu_enter(&tensor->device->gpu, error))
        return false;
    fk_device *device = tensor->device;
    bool written = fk_host_texture_check(&device->gpu, &tensor->texture, false, error) &&
                   fk_upload_elements(&device->gpu, &tensor->texture, &tensor->spec, data, error);
    fk_gpu_leave(&device->gpu);
    return written || fk_blame_tensor(error, &tensor->spec, "a tensor");
}

bool fk_tensor_read(fk_tensor *tensor, void *data, size_t size, fk_error *error)
{
    if (!check_transfer(tensor, data, size, error) || !fk_gpu_enter(&tensor->device->gpu, error))
        return false;
    fk_device *device = tensor->device;
    /* A format of the host's may not have been tried, and the probe finds how it is read. */
    fk_format format = tensor->spec.format;
    bool read = fk_probe_format(&device->gpu, format, error) &&
                fk_host_texture_check(&device->gpu, &tensor->texture, false, error) &&
                fk_read_elements(&device->gpu, &tensor->texture, &tensor->spec, data, error) &&
                fk_confirm_runs(&device->executor.watches, error);
    fk_gpu_leave(&device->gpu);
    return read || fk_blame_tensor(error, &tensor->spec, "a tensor");
}

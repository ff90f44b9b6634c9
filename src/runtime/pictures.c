/* A picture in storage unorm8 and a plain layout holds its pixels as they are. Any other is drawn
 * to or from such a texture. */
#include "runtime/pictures.h"

#include <fragkit/transfer.h>

#include "gl/blit.h"
#include "gl/host_texture.h"
#include "gl/texels.h"
#include "layout/layout.h"

/* Checks ------------------------------------------------------------------------------------- */

static int count_channels(const fk_spec *spec)
{
    return spec->shape.rank == 3 ? spec->shape.dims[2] : 1;
}

static bool check_picture(const fk_tensor *tensor, fk_error *error)
{
    if (!fk_check_handle(tensor, "tensor", error))
        return false;
    const fk_spec *spec = &tensor->spec;
    int rank = spec->shape.rank;
    if (rank < 2 || rank > 3 || count_channels(spec) < 1 || count_channels(spec) > 4)
        return fk_error_set(
            error, FK_ERROR_SHAPE,
            "a picture is [H, W], or [H, W, C] with C from 1 to 4, but the tensor is %s",
            fk_shape_text(spec->shape).text);
    return spec->dtype == FK_FLOAT32 ||
           fk_error_set(error, FK_ERROR_ARGUMENT,
                        "a picture is float32, from 0 to 1, but the tensor is %s",
                        fk_dtype_name(spec->dtype));
}

bool fk_find_pixel_rows(const fk_tensor *tensor, size_t stride, PixelRows *rows, fk_error *error)
{
    if (!check_picture(tensor, error) || !fk_check_movable(tensor, error))
        return false;
    const int *dims = tensor->spec.shape.dims;
    size_t size = (size_t)dims[1] * (size_t)count_channels(&tensor->spec);
    *rows = (PixelRows){.count = (size_t)dims[0], .size = size, .stride = stride ? stride : size};
    if (rows->stride < size || (rows->count && stride > SIZE_MAX / rows->count))
        return fk_error_set(
            error, FK_ERROR_ARGUMENT,
            "a picture of shape %s has rows of %zu bytes, so its stride cannot be %zu",
            fk_shape_text(tensor->spec.shape).text, size, stride);
    return true;
}

bool fk_check_pixel_buffer(PixelRows rows, const void *pixels, size_t size, fk_error *error)
{
    size_t most = rows.count * rows.stride, least = rows.count ? most - rows.stride + rows.size : 0;
    if (size < least || size > most)
        return fk_error_set(
            error, FK_ERROR_ARGUMENT,
            "%zu rows of %zu bytes, %zu apart, take %zu bytes, but the buffer has %zu", rows.count,
            rows.size, rows.stride, size < least ? least : most, size);
    return size == 0 || fk_check_handle(pixels, "buffer", error);
}

/* Converting --------------------------------------------------------------------------------- */

bool fk_holds_numbers_in_order(const fk_spec *spec)
{
    return spec->storage != FK_STORAGE_F32_IN_RGBA8 &&
           (spec->layout == FK_LAYOUT_UNPACKED || spec->layout == FK_LAYOUT_PACKED4 ||
            spec->layout == FK_LAYOUT_IMAGE);
}

static bool holds_pixels(const fk_spec *spec)
{
    return spec->storage == FK_STORAGE_UNORM8 && fk_holds_numbers_in_order(spec);
}

static int count_per_texel(const fk_spec *spec)
{
    return spec->layout == FK_LAYOUT_IMAGE ? count_channels(spec) : fk_tiling(spec).lanes;
}

/* A texture that holds a picture's pixels, and where it can lies as the picture does. */
static bool create_scratch(const fk_tensor *tensor, fk_spec *spec, Texture *scratch,
                           fk_error *error)
{
    Gpu *gpu = &tensor->device->gpu;
    *spec = tensor->spec;
    if (!fk_holds_numbers_in_order(spec))
        *spec = (fk_spec){spec->shape, .layout = FK_LAYOUT_PACKED4};
    spec->storage = FK_STORAGE_UNORM8;
    spec->format = FK_FORMAT_RGBA8;
    return fk_profile_resolve(&gpu->profile, spec, error) &&
           fk_texture_create(&gpu->pool, scratch, spec, error);
}

static bool convert(fk_device *device, const fk_spec *from_spec, Texture *from,
                    const fk_spec *to_spec, Texture *to, fk_error *error)
{
    if (fk_holds_numbers_in_order(from_spec) && fk_holds_numbers_in_order(to_spec))
        return fk_blit_bytes(&device->gpu, from, to, error);
    return fk_copy_in_passing(&device->copier, from_spec, from, to_spec, to, error);
}

/* With one or two channels in use, padding would take most of a transfer's time, so the texture
 * sheds it. Three are no faster than four: drivers pad them. */
static bool shed_padding(fk_tensor *tensor, bool keeps_texels, fk_error *error)
{
    Gpu *gpu = &tensor->device->gpu;
    Texture *texture = &tensor->texture;
    int channels = count_per_texel(&tensor->spec);
    return channels > 2 || texture->channels || texture->hosts || texture->exposed ||
           !fk_driver_has(&gpu->driver, HAS_RED_AND_GREEN) ||
           fk_texture_set_channels(gpu, texture, channels, keeps_texels, error);
}

Texture *fk_texture_of_pixels(fk_tensor *tensor, Texture *scratch, PixelRows *rows, fk_error *error)
{
    fk_spec spec = tensor->spec;
    if (holds_pixels(&spec)) {
        /* Shedding takes a copy, which only a tensor that is read again and again repays. */
        bool is_ready = !tensor->has_given_pixels || shed_padding(tensor, true, error);
        tensor->has_given_pixels = true;
        rows->per_texel = count_per_texel(&spec);
        return is_ready ? &tensor->texture : NULL;
    }
    if (!create_scratch(tensor, &spec, scratch, error) ||
        !convert(tensor->device, &tensor->spec, &tensor->texture, &spec, scratch, error))
        return NULL;
    rows->per_texel = count_per_texel(&spec);
    return scratch;
}

/* Pixels ------------------------------------------------------------------------------------- */

static bool write_pixels(fk_tensor *tensor, PixelRows rows, const uint8_t *pixels, fk_error *error)
{
    Gpu *gpu = &tensor->device->gpu;
    fk_spec spec = tensor->spec;
    if (holds_pixels(&spec) && !fk_host_texture_is_unlike_ours(&tensor->texture)) {
        rows.per_texel = count_per_texel(&spec);
        return shed_padding(tensor, false, error) &&
               fk_upload_pixels(gpu, &tensor->texture, rows, pixels, error);
    }
    Texture scratch = {0};
    if (!create_scratch(tensor, &spec, &scratch, error))
        return false;
    rows.per_texel = count_per_texel(&spec);
    bool is_written =
        fk_upload_pixels(gpu, &scratch, rows, pixels, error) &&
        convert(tensor->device, &spec, &scratch, &tensor->spec, &tensor->texture, error);
    fk_texture_destroy(&gpu->pool, &scratch);
    return is_written;
}

bool fk_tensor_write_pixels(fk_tensor *tensor, const uint8_t *pixels, size_t size, size_t stride,
                            fk_error *error)
{
    PixelRows rows = {0};
    if (!fk_find_pixel_rows(tensor, stride, &rows, error) ||
        !fk_check_pixel_buffer(rows, pixels, size, error) ||
        !fk_gpu_enter(&tensor->device->gpu, error))
        return false;
    Gpu *gpu = &tensor->device->gpu;
    bool is_written = fk_host_texture_check(gpu, &tensor->texture, false, error) &&
                      write_pixels(tensor, rows, pixels, error);
    fk_gpu_leave(gpu);
    return is_written || fk_blame_tensor(error, &tensor->spec, "a tensor");
}

static bool read_pixels(fk_tensor *tensor, PixelRows rows, uint8_t *pixels, fk_error *error)
{
    Gpu *gpu = &tensor->device->gpu;
    Texture scratch = {0}, *texture = fk_texture_of_pixels(tensor, &scratch, &rows, error);
    bool is_read = texture && fk_read_pixels(gpu, texture, rows, pixels, error);
    fk_texture_destroy(&gpu->pool, &scratch);
    return is_read;
}

bool fk_tensor_read_pixels(fk_tensor *tensor, uint8_t *pixels, size_t size, size_t stride,
                           fk_error *error)
{
    PixelRows rows = {0};
    if (!fk_find_pixel_rows(tensor, stride, &rows, error) ||
        !fk_check_pixel_buffer(rows, pixels, size, error) ||
        !fk_gpu_enter(&tensor->device->gpu, error))
        return false;
    fk_device *device = tensor->device;
    bool is_read = fk_host_texture_check(&device->gpu, &tensor->texture, false, error) &&
                   read_pixels(tensor, rows, pixels, error) &&
                   fk_confirm_runs(&device->executor.watches, error);
    fk_gpu_leave(&device->gpu);
    return is_read || fk_blame_tensor(error, &tensor->spec, "a tensor");
}

/* Showing ------------------------------------------------------------------------------------ */

static bool find_box(const Gpu *gpu, const fk_show_desc *desc, Box *box, fk_error *error)
{
    *box = (Box){desc->x, desc->y, desc->width, desc->height};
    if (gpu->state.mode == STATE_OWN && !gpu->driver.remote)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "only a device on the host's context can show a tensor");
    if (box->x || box->y || box->width || box->height)
        return (box->width > 0 && box->height > 0) ||
               fk_error_set(
                   error, FK_ERROR_ARGUMENT,
                   "the rectangle is %dx%d; give a positive width and height, or no rectangle",
                   box->width, box->height);
    if (gpu->state.mode == STATE_OVERWRITE)
        return fk_error_set(
            error, FK_ERROR_ARGUMENT,
            "with `host_manages_state` the viewport is not kept, so give a rectangle");
    GLint viewport[4] = {0};
    gpu->driver.gl.GetIntegerv(GL_VIEWPORT, viewport);
    *box = (Box){viewport[0], viewport[1], viewport[2], viewport[3]};
    return true;
}

static bool has_a_pixel_a_texel(const fk_spec *spec)
{
    return fk_holds_numbers_in_order(spec) && !spec->external &&
           count_per_texel(spec) == count_channels(spec) && spec->height == spec->shape.dims[0] &&
           spec->width == spec->shape.dims[1];
}

static bool show(fk_tensor *tensor, GLuint framebuffer, Box box, fk_error *error)
{
    fk_device *device = tensor->device;
    Gpu *gpu = &device->gpu;
    fk_shape shape = tensor->spec.shape;
    int channels = count_channels(&tensor->spec);
    if (fk_shape_count(shape) == 0)
        return true;
    if (has_a_pixel_a_texel(&tensor->spec))
        return fk_blit_to_host(gpu, &tensor->texture, channels, framebuffer, box, error);
    fk_spec spec = {shape, .layout = shape.rank == 3 ? FK_LAYOUT_IMAGE : FK_LAYOUT_UNPACKED,
                    .storage = FK_STORAGE_UNORM8, .width = shape.dims[1], .height = shape.dims[0]};
    Texture scratch = {0};
    bool is_shown = fk_profile_resolve(&gpu->profile, &spec, error) &&
                    fk_texture_create(&gpu->pool, &scratch, &spec, error) &&
                    fk_copy_in_passing(&device->copier, &tensor->spec, &tensor->texture, &spec,
                                       &scratch, error) &&
                    fk_blit_to_host(gpu, &scratch, channels, framebuffer, box, error);
    fk_texture_destroy(&gpu->pool, &scratch);
    return is_shown;
}

bool fk_tensor_show(fk_tensor *tensor, const fk_show_desc *desc, fk_error *error)
{
    if (!check_picture(tensor, error) || !fk_gpu_enter(&tensor->device->gpu, error))
        return false;
    Gpu *gpu = &tensor->device->gpu;
    fk_show_desc given = desc ? *desc : (fk_show_desc){0};
    Box box;
    bool is_shown = find_box(gpu, &given, &box, error) &&
                    fk_host_texture_check(gpu, &tensor->texture, false, error) &&
                    show(tensor, given.framebuffer, box, error);
    fk_gpu_leave(gpu);
    return is_shown;
}

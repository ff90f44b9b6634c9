#include "gl/texels.h"

#include <string.h>

#include "base/memory.h"
#include "layout/format.h"

bool fk_texture_fill(Gpu *gpu, Texture *texture, const Box *box, float level, fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    if (!fk_framebuffer_bind(&gpu->framebuffers, &texture, 1, error))
        return false;
    fk_state_scissor(&gpu->state, box);
    if (fk_format_info(texture->format)->integer) {
        GLint value = (GLint)((double)level * INT32_MAX);
        for (int layer = 0; layer < texture->layers; layer++)
            gl->ClearBufferiv(GL_COLOR, layer, (const GLint[]){value, value, value, value});
    } else {
        fk_state_set(&gpu->state, &(GlSetting){SET_CLEAR_COLOR, GL_COLOR_CLEAR_VALUE,
                                               .floats = {level, level, level, level}});
        gl->Clear(GL_COLOR_BUFFER_BIT);
    }
    return fk_driver_check(&gpu->driver, "clearing a texture", error);
}

bool fk_texture_clear(Gpu *gpu, Texture *texture, fk_error *error)
{
    return fk_texture_fill(gpu, texture, NULL, 0, error);
}

/* Some rows that lie in one layer, and where their texels start among those of a transfer. */
typedef struct Slice {
    int layer;
    Rows rows;
    size_t offset;
} Slice;

static Slice slice_of(const Texture *texture, Rows all, int rows_done, fk_format format)
{
    int row = all.first + rows_done, first = row % texture->height;
    int left = all.count - rows_done, room = texture->height - first;
    return (Slice){.layer = row / texture->height,
                   .rows = {first, left < room ? left : room},
                   .offset = fk_texels_size(texture->width, rows_done, format)};
}

static bool upload_aligned(Gpu *gpu, Texture *texture, Rows rows, const void *texels,
                           fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    PixelFormat format = fk_pixel_format(&gpu->driver, texture->format);
    if (texture->channels && !fk_texture_set_channels(gpu, texture, 0, false, error))
        return false;
    fk_texture_bind(&gpu->state, texture, 0);
    fk_state_neutralise(&gpu->state, FOR_UPLOADING);
    for (int done = 0; done < rows.count;) {
        Slice slice = slice_of(texture, rows, done, texture->format);
        const char *from = (const char *)texels + slice.offset;
        if (texture->is_array)
            gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, slice.rows.first, slice.layer,
                              texture->width, slice.rows.count, 1, format.channels, format.type,
                              from);
        else
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, slice.rows.first, texture->width,
                              slice.rows.count, format.channels, format.type, from);
        done += slice.rows.count;
    }
    gpu->stats.bytes_uploaded += fk_texels_size(texture->width, rows.count, texture->format);
    return fk_driver_check(&gpu->driver, "uploading a tensor", error);
}

bool fk_texture_upload(Gpu *gpu, Texture *texture, Rows rows, const void *texels, fk_error *error)
{
    if (fk_texels_are_aligned(texels))
        return upload_aligned(gpu, texture, rows, texels, error);
    size_t size = fk_texels_size(texture->width, rows.count, texture->format);
    void *copy = fk_allocate_zeroed(&gpu->allocator, 1, size, error);
    bool is_done = copy && upload_aligned(gpu, texture, rows, memcpy(copy, texels, size), error);
    fk_release(&gpu->allocator, copy);
    return is_done;
}

/* Some ES 2.0 drivers read half floats only under the later name of their type. */
static PixelFormat gl_read_format(const Driver *driver, fk_format format)
{
    PixelFormat result = fk_pixel_format(driver, format);
    if (result.type == GL_HALF_FLOAT_OES &&
        fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_TYPE) == GL_HALF_FLOAT)
        result.type = GL_HALF_FLOAT;
    return result;
}

static bool offers_read(const Driver *driver, PixelFormat stored)
{
    return fk_driver_has(driver, HAS_DESKTOP) ||
           (fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_FORMAT) ==
                (GLint)stored.channels &&
            fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_TYPE) == (GLint)stored.type);
}

bool fk_offers_read_as_stored(const Driver *driver, fk_format format)
{
    return offers_read(driver, gl_read_format(driver, format));
}

static bool read_layer(Gpu *gpu, Texture *texture, int layer, Box box, fk_format format,
                       void *texels, fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    if (!fk_framebuffer_bind(&gpu->framebuffers, &texture, 1, error))
        return false;
    if (texture->layers > 1)
        gl->ReadBuffer(GL_COLOR_ATTACHMENT0 + layer);
    PixelFormat wanted = gl_read_format(&gpu->driver, format);
    fk_state_neutralise(&gpu->state, FOR_READING);
    gl->ReadPixels(box.x, box.y, box.width, box.height, wanted.channels, wanted.type, texels);
    gpu->stats.bytes_read += fk_texels_size(box.width, box.height, format);
    return fk_driver_check(&gpu->driver, "reading a tensor", error);
}

bool fk_texture_read(Gpu *gpu, Texture *texture, Rows rows, fk_format format, void *texels,
                     fk_error *error)
{
    for (int done = 0; done < rows.count;) {
        Slice slice = slice_of(texture, rows, done, format);
        Box box = {0, slice.rows.first, texture->width, slice.rows.count};
        /* GL takes an offset in a buffer as a pointer. */
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        void *to = (void *)((uintptr_t)texels + slice.offset);
        if (!read_layer(gpu, texture, slice.layer, box, format, to, error))
            return false;
        done += slice.rows.count;
    }
    return true;
}

bool fk_texture_read_box(Gpu *gpu, Texture *texture, Box box, fk_format format, void *texels,
                         fk_error *error)
{
    return read_layer(gpu, texture, 0, box, format, texels, error);
}

bool fk_texture_copy(Gpu *gpu, Texture *from, Texture *to, Rows rows, fk_error *error)
{
    if (!fk_framebuffer_bind(&gpu->framebuffers, &from, 1, error))
        return false;
    fk_texture_bind(&gpu->state, to, 0);
    fk_state_neutralise(&gpu->state, FOR_UPLOADING);
    gpu->driver.gl.CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.first, 0, 0, from->width,
                                     rows.count);
    return fk_driver_check(&gpu->driver, "copying a texture", error);
}

/* Bytes -------------------------------------------------------------------------------------- */

bool fk_texture_set_channels(Gpu *gpu, Texture *texture, int channels, bool keeps_texels,
                             fk_error *error)
{
    Texture other = *texture;
    other.name = 0;
    other.channels = channels;
    bool is_ready =
        fk_texture_provide(&gpu->pool, &other, error) &&
        (!keeps_texels || fk_texture_copy(gpu, texture, &other, (Rows){0, texture->height}, error));
    fk_texture_destroy(&gpu->pool, is_ready ? texture : &other);
    if (is_ready)
        *texture = other;
    return is_ready;
}

static void set_pitch(Gpu *gpu, GLenum name, int pitch)
{
    fk_state_set(&gpu->state, &(GlSetting){SET_PIXEL_STORE, name, .ints = {pitch}});
}

bool fk_texture_upload_bytes(Gpu *gpu, Texture *texture, Rows rows, int pitch, const void *texels,
                             fk_error *error)
{
    int channels = texture->channels ? texture->channels : 4;
    PixelFormat format = fk_byte_format(&gpu->driver, channels);
    fk_texture_bind(&gpu->state, texture, 0);
    fk_state_neutralise(&gpu->state, FOR_UPLOADING);
    if (pitch)
        set_pitch(gpu, GL_UNPACK_ROW_LENGTH, pitch);
    gpu->driver.gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.first, texture->width, rows.count,
                                 format.channels, format.type, texels);
    if (pitch)
        set_pitch(gpu, GL_UNPACK_ROW_LENGTH, 0);
    gpu->stats.bytes_uploaded += (size_t)texture->width * (size_t)rows.count * (size_t)channels;
    return fk_driver_check(&gpu->driver, "uploading a tensor", error);
}

int fk_texture_bind_for_bytes(Gpu *gpu, Texture *texture, fk_error *error)
{
    if (!fk_framebuffer_bind(&gpu->framebuffers, &texture, 1, error))
        return 0;
    int channels = texture->channels;
    return channels && offers_read(&gpu->driver, fk_byte_format(&gpu->driver, channels)) ? channels
                                                                                         : 4;
}

bool fk_texture_read_bytes(Gpu *gpu, const Texture *texture, Rows rows, int channels, int pitch,
                           void *texels, fk_error *error)
{
    PixelFormat format = fk_byte_format(&gpu->driver, channels);
    fk_state_neutralise(&gpu->state, FOR_READING);
    if (pitch)
        set_pitch(gpu, GL_PACK_ROW_LENGTH, pitch);
    gpu->driver.gl.ReadPixels(0, rows.first, texture->width, rows.count, format.channels,
                              format.type, texels);
    if (pitch)
        set_pitch(gpu, GL_PACK_ROW_LENGTH, 0);
    gpu->stats.bytes_read += (size_t)texture->width * (size_t)rows.count * (size_t)channels;
    return fk_driver_check(&gpu->driver, "reading a tensor", error);
}

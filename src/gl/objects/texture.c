#include "gl/objects/texture.h"

#include "layout/format.h"
#include "layout/layout.h"
#include "runtime/device.h"

typedef struct PixelFormat {
    GLenum internal, channels, type;
} PixelFormat;

static PixelFormat gl_format(const Driver *driver, fk_format format)
{
    static const PixelFormat formats[] = {
        [FK_FORMAT_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
        [FK_FORMAT_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
        [FK_FORMAT_R16F] = {GL_R16F, GL_RED, GL_HALF_FLOAT},
        [FK_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
        [FK_FORMAT_R32I] = {GL_R32I, GL_RED_INTEGER, GL_INT},
        [FK_FORMAT_RGBA32I] = {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
        [FK_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    };
    PixelFormat result = formats[format];
    if (!fk_driver_has(driver, HAS_VERSION_3)) {
        result.internal = result.channels;
        result.type = result.type == GL_HALF_FLOAT ? GL_HALF_FLOAT_OES : result.type;
    }
    return result;
}

fk_format fk_with_four_channels(fk_format format)
{
    switch (format) {
    case FK_FORMAT_R32F: return FK_FORMAT_RGBA32F;
    case FK_FORMAT_R16F: return FK_FORMAT_RGBA16F;
    case FK_FORMAT_R32I: return FK_FORMAT_RGBA32I;
    default: return format;
    }
}

GLenum fk_texture_target(const Texture *texture)
{
    if (texture->external)
        return GL_TEXTURE_EXTERNAL_OES;
    return texture->layers > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

static size_t count_bytes(int width, int height, fk_format format)
{
    return fk_spec_texture_bytes(&(fk_spec){.width = width, .height = height, .format = format});
}

size_t fk_texture_size(const Texture *texture)
{
    return count_bytes(texture->width, texture->height, texture->format) * (size_t)texture->layers;
}

static void allocate_storage(fk_device *device, const Texture *texture)
{
    const GladGLContext *gl = &device->driver.gl;
    PixelFormat format = gl_format(&device->driver, texture->format);
    fk_state_neutralise(&device->state, FOR_UPLOADING);
    if (texture->layers > 1)
        gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)format.internal, texture->width,
                       texture->height, texture->layers, 0, format.channels, format.type, NULL);
    else
        gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, texture->width, texture->height, 0,
                       format.channels, format.type, NULL);
}

static bool create(fk_device *device, Texture *texture, fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    GLenum target = fk_texture_target(texture);
    gl->GenTextures(1, &texture->name);
    fk_texture_bind(device, texture, 0);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    allocate_storage(device, texture);
    if (!fk_driver_check(&device->driver, "creating a texture", error)) {
        gl->DeleteTextures(1, &texture->name);
        texture->name = 0;
        return false;
    }

    fk_device_stats *stats = &device->stats;
    stats->textures_created++;
    stats->texture_bytes += fk_texture_size(texture);
    if (stats->peak_texture_bytes < stats->texture_bytes + stats->pooled_bytes)
        stats->peak_texture_bytes = stats->texture_bytes + stats->pooled_bytes;
    return true;
}

bool fk_texture_create(fk_device *device, Texture *texture, const fk_spec *spec, fk_error *error)
{
    *texture = (Texture){.width = spec->width,
                         .height = spec->height,
                         .layers = fk_layout_layers(spec->layout),
                         .format = spec->format};
    if (fk_pool_take(device, texture))
        return true;
    /* The pool may hold the memory that is lacking. */
    if (device->pool.count && create(device, texture, NULL))
        return true;
    fk_pool_empty(device);
    return create(device, texture, error);
}

void fk_texture_delete(fk_device *device, Texture *texture)
{
    if (!texture->name)
        return;
    fk_framebuffers_forget(device, texture);
    if (!texture->hosts) {
        device->driver.gl.DeleteTextures(1, &texture->name);
        device->stats.texture_bytes -= fk_texture_size(texture);
    }
    texture->name = 0;
}

void fk_texture_destroy(fk_device *device, Texture *texture)
{
    if (texture->name && !texture->hosts && !texture->exposed && fk_pool_put(device, texture))
        texture->name = 0;
    else
        fk_texture_delete(device, texture);
}

void fk_texture_bind(fk_device *device, Texture *texture, int unit)
{
    GLenum target = fk_texture_target(texture);
    fk_state_bind_texture(&device->state, unit, texture->name, target);
    if (texture->hosts || (texture->exposed && fk_context_is_hosts(&device->context)))
        fk_state_borrow_texture(&device->state, texture->name, target, &texture->loan);
}

bool fk_texture_fill(fk_device *device, Texture *texture, const Box *box, float level,
                     fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    if (!fk_framebuffer_bind(device, &texture, 1, error))
        return false;
    fk_state_scissor(&device->state, box);
    if (fk_format_info(texture->format)->integer) {
        GLint value = (GLint)((double)level * INT32_MAX);
        for (int layer = 0; layer < texture->layers; layer++)
            gl->ClearBufferiv(GL_COLOR, layer, (const GLint[]){value, value, value, value});
    } else {
        fk_state_set(&device->state, &(GlSetting){SET_CLEAR_COLOR, GL_COLOR_CLEAR_VALUE,
                                                  .floats = {level, level, level, level}});
        gl->Clear(GL_COLOR_BUFFER_BIT);
    }
    return fk_driver_check(&device->driver, "clearing a texture", error);
}

bool fk_texture_clear(fk_device *device, Texture *texture, fk_error *error)
{
    return fk_texture_fill(device, texture, NULL, 0, error);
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
                   .offset = count_bytes(texture->width, rows_done, format)};
}

bool fk_texture_upload(fk_device *device, Texture *texture, Rows rows, const void *texels,
                       fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    PixelFormat format = gl_format(&device->driver, texture->format);
    fk_texture_bind(device, texture, 0);
    fk_state_neutralise(&device->state, FOR_UPLOADING);
    for (int done = 0; done < rows.count;) {
        Slice slice = slice_of(texture, rows, done, texture->format);
        const char *from = (const char *)texels + slice.offset;
        if (texture->layers > 1)
            gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, slice.rows.first, slice.layer,
                              texture->width, slice.rows.count, 1, format.channels, format.type,
                              from);
        else
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, slice.rows.first, texture->width,
                              slice.rows.count, format.channels, format.type, from);
        done += slice.rows.count;
    }
    device->stats.bytes_uploaded += count_bytes(texture->width, rows.count, texture->format);
    return fk_driver_check(&device->driver, "uploading a tensor", error);
}

/* Some ES 2.0 drivers read half floats only under the later name of their type. */
static PixelFormat gl_read_format(const Driver *driver, fk_format format)
{
    PixelFormat result = gl_format(driver, format);
    if (result.type == GL_HALF_FLOAT_OES &&
        fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_TYPE) == GL_HALF_FLOAT)
        result.type = GL_HALF_FLOAT;
    return result;
}

bool fk_offers_read_as_stored(const Driver *driver, fk_format format)
{
    PixelFormat stored = gl_read_format(driver, format);
    return fk_driver_has(driver, HAS_DESKTOP) ||
           (fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_FORMAT) ==
                (GLint)stored.channels &&
            fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_TYPE) == (GLint)stored.type);
}

static bool read_layer(fk_device *device, Texture *texture, int layer, Box box, fk_format format,
                       void *texels, fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    if (!fk_framebuffer_bind(device, &texture, 1, error))
        return false;
    if (texture->layers > 1)
        gl->ReadBuffer(GL_COLOR_ATTACHMENT0 + layer);
    PixelFormat wanted = gl_read_format(&device->driver, format);
    fk_state_neutralise(&device->state, FOR_READING);
    gl->ReadPixels(box.x, box.y, box.width, box.height, wanted.channels, wanted.type, texels);
    device->stats.bytes_read += count_bytes(box.width, box.height, format);
    return fk_driver_check(&device->driver, "reading a tensor", error);
}

bool fk_texture_read(fk_device *device, Texture *texture, Rows rows, fk_format format, void *texels,
                     fk_error *error)
{
    for (int done = 0; done < rows.count;) {
        Slice slice = slice_of(texture, rows, done, format);
        Box box = {0, slice.rows.first, texture->width, slice.rows.count};
        if (!read_layer(device, texture, slice.layer, box, format, (char *)texels + slice.offset,
                        error))
            return false;
        done += slice.rows.count;
    }
    return true;
}

bool fk_texture_read_box(fk_device *device, Texture *texture, Box box, fk_format format,
                         void *texels, fk_error *error)
{
    return read_layer(device, texture, 0, box, format, texels, error);
}

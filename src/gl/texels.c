#include "gl/texels.h"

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

bool fk_texture_upload(Gpu *gpu, Texture *texture, Rows rows, const void *texels, fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    PixelFormat format = fk_pixel_format(&gpu->driver, texture->format);
    fk_texture_bind(&gpu->state, texture, 0);
    fk_state_neutralise(&gpu->state, FOR_UPLOADING);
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
    gpu->stats.bytes_uploaded += fk_texels_size(texture->width, rows.count, texture->format);
    return fk_driver_check(&gpu->driver, "uploading a tensor", error);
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

bool fk_offers_read_as_stored(const Driver *driver, fk_format format)
{
    PixelFormat stored = gl_read_format(driver, format);
    return fk_driver_has(driver, HAS_DESKTOP) ||
           (fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_FORMAT) ==
                (GLint)stored.channels &&
            fk_driver_integer(driver, GL_IMPLEMENTATION_COLOR_READ_TYPE) == (GLint)stored.type);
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
        if (!read_layer(gpu, texture, slice.layer, box, format, (char *)texels + slice.offset,
                        error))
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

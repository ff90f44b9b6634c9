#include "gl/objects/texture.h"

PixelFormat fk_pixel_format(const Driver *driver, fk_format format)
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

PixelFormat fk_byte_format(const Driver *driver, int channels)
{
    if (channels == 4)
        return fk_pixel_format(driver, FK_FORMAT_RGBA8);
    GLenum sized = channels == 1 ? GL_R8 : GL_RG8, plain = channels == 1 ? GL_RED : GL_RG;
    return (PixelFormat){fk_driver_has(driver, HAS_VERSION_3) ? sized : plain, plain,
                         GL_UNSIGNED_BYTE};
}

GLenum fk_texture_target(const Texture *texture)
{
    if (texture->external)
        return GL_TEXTURE_EXTERNAL_OES;
    return texture->is_array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

size_t fk_texels_size(int width, int height, fk_format format)
{
    return fk_spec_texture_bytes(&(fk_spec){.width = width, .height = height, .format = format});
}

size_t fk_texture_size(const Texture *texture)
{
    if (texture->channels)
        return (size_t)texture->width * (size_t)texture->height * (size_t)texture->channels;
    return fk_texels_size(texture->width, texture->height, texture->format) *
           (size_t)texture->layers;
}

void fk_texture_bind(GlState *state, Texture *texture, int unit)
{
    GLenum target = fk_texture_target(texture);
    fk_state_bind_texture(state, unit, texture->name, target);
    if (texture->hosts || (texture->exposed && state->mode != STATE_OWN))
        fk_state_borrow_texture(state, texture->name, target, &texture->loan);
}

static void allocate_storage(GlState *state, const Texture *texture)
{
    const GladGLContext *gl = &state->driver->gl;
    PixelFormat format = texture->channels ? fk_byte_format(state->driver, texture->channels)
                                           : fk_pixel_format(state->driver, texture->format);
    fk_state_neutralise(state, FOR_UPLOADING);
    if (texture->is_array)
        gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)format.internal, texture->width,
                       texture->height, texture->layers, 0, format.channels, format.type, NULL);
    else
        gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, texture->width, texture->height, 0,
                       format.channels, format.type, NULL);
}

static bool allocate(GlState *state, Texture *texture, fk_error *error)
{
    const GladGLContext *gl = &state->driver->gl;
    GLenum target = fk_texture_target(texture);
    gl->GenTextures(1, &texture->name);
    fk_texture_bind(state, texture, 0);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    allocate_storage(state, texture);
    if (!fk_driver_check(state->driver, "creating a texture", error)) {
        gl->DeleteTextures(1, &texture->name);
        texture->name = 0;
        return false;
    }
    return true;
}

/* A browser refuses a texture that is too large with an error that a host could also have caused,
 * so that one is not deferred. */
bool fk_texture_allocate(GlState *state, Texture *texture, fk_error *error)
{
    enum { SURELY_ALLOWED_BYTES = 16 << 20 };
    Driver *driver = state->driver;
    size_t size = fk_texture_size(texture);
    if (size <= SURELY_ALLOWED_BYTES || size <= driver->largest_texture)
        return allocate(state, texture, error);
    bool deferred = fk_driver_stop_deferring(driver);
    bool is_allocated = allocate(state, texture, error);
    driver->defers_errors = deferred;
    if (is_allocated)
        driver->largest_texture = size;
    return is_allocated;
}

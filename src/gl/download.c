#include "gl/download.h"

#include "base/error.h"
#include "base/memory.h"
#include "gl/texels.h"

/* Neutralising comes first, or a later read would take the buffer off again. */
static void bind_buffer(Gpu *gpu, GLuint buffer)
{
    fk_state_neutralise(&gpu->state, FOR_READING);
    fk_state_set(&gpu->state,
                 &(GlSetting){SET_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, .ints = {(GLint)buffer}});
}

static bool provide_copy(Gpu *gpu, Download *download, fk_error *error)
{
    download->copy = fk_allocate(&gpu->allocator, download->size);
    return download->copy || fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
}

/* Afterwards `copy` is what a read takes: memory, or NULL for the start of the bound buffer. */
static bool provide_room(Gpu *gpu, Download *download, fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    if (!fk_driver_has(&gpu->driver, HAS_VERSION_3))
        return provide_copy(gpu, download, error);
    gl->GenBuffers(1, &download->buffer);
    bind_buffer(gpu, download->buffer);
    gl->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)download->size, NULL, GL_STREAM_READ);
    return fk_driver_check(&gpu->driver, "creating a buffer", error);
}

/* Without the flush, the fence might never be reached. */
static bool send_off(Gpu *gpu, Download *download, bool is_read, fk_error *error)
{
    if (!download->buffer)
        return is_read;
    bind_buffer(gpu, 0);
    if (!is_read)
        return false;
    download->fence = gpu->driver.gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gpu->driver.gl.Flush();
    return fk_driver_check(&gpu->driver, "reading a tensor", error);
}

bool fk_download_begin(Gpu *gpu, Download *download, Texture *texture, fk_format format,
                       fk_error *error)
{
    Rows all = {0, texture->height * texture->layers};
    download->size = fk_texels_size(texture->width, all.count, format);
    bool is_read = provide_room(gpu, download, error) &&
                   fk_texture_read(gpu, texture, all, format, download->copy, error);
    return send_off(gpu, download, is_read, error);
}

bool fk_download_begin_bytes(Gpu *gpu, Download *download, Texture *texture, fk_error *error)
{
    int channels = download->channels = fk_texture_bind_for_bytes(gpu, texture, error);
    download->size = (size_t)texture->width * (size_t)texture->height * (size_t)channels;
    bool is_read = channels && provide_room(gpu, download, error) &&
                   fk_texture_read_bytes(gpu, texture, (Rows){0, texture->height}, channels, 0,
                                         download->copy, error);
    return send_off(gpu, download, is_read, error);
}

bool fk_download_has_arrived(Gpu *gpu, const Download *download)
{
    GLint status = GL_SIGNALED;
    if (download->fence)
        gpu->driver.gl.GetSynciv(download->fence, GL_SYNC_STATUS, 1, NULL, &status);
    return !fk_gpu_check(gpu, "polling a read", NULL) || status != GL_UNSIGNALED;
}

static bool use_mapped(Gpu *gpu, const Download *download, UseTexels *use, void *user,
                       fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    const void *texels =
        gl->MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)download->size, GL_MAP_READ_BIT);
    bool is_used = texels && use(texels, user, error);
    bool is_intact = texels && gl->UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    return fk_driver_check(&gpu->driver, "reading a tensor", error) &&
           (is_intact ||
            fk_error_set(error, FK_ERROR_DEVICE, "the driver lost the data of a read")) &&
           is_used;
}

/* WebGL maps nothing. */
static bool use_copied(Gpu *gpu, Download *download, UseTexels *use, void *user, fk_error *error)
{
    if (!provide_copy(gpu, download, error))
        return false;
    gpu->driver.gl.GetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)download->size,
                                    download->copy);
    return fk_driver_check(&gpu->driver, "reading a tensor", error) &&
           use(download->copy, user, error);
}

bool fk_download_finish(Gpu *gpu, Download *download, UseTexels *use, void *user, fk_error *error)
{
    if (!download->buffer)
        return use(download->copy, user, error);
    bind_buffer(gpu, download->buffer);
    bool is_used = fk_driver_has(&gpu->driver, HAS_WEBGL)
                       ? use_copied(gpu, download, use, user, error)
                       : use_mapped(gpu, download, use, user, error);
    bind_buffer(gpu, 0);
    return is_used;
}

void fk_download_free(Gpu *gpu, Download *download)
{
    if (download->fence && gpu->state.is_open)
        gpu->driver.gl.DeleteSync(download->fence);
    if (download->buffer && gpu->state.is_open)
        gpu->driver.gl.DeleteBuffers(1, &download->buffer);
    fk_release(&gpu->allocator, download->copy);
}

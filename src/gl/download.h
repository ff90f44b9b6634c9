/* A texture's texels on their way to the host: in a pixel buffer behind a fence, or on ES 2.0,
 * which has neither, read at once. */
#ifndef FK_GL_DOWNLOAD_H
#define FK_GL_DOWNLOAD_H

#include "gl/gpu.h"

typedef struct Download {
    size_t size;
    int channels; /* of a texel as it is read, if it is of bytes */
    GLuint buffer;
    GLsync fence;
    void *copy; /* on the host, where no buffer can be mapped */
} Download;

/* `download` starts zeroed, and is freed even if these fail. The first takes the texels as
 * `format`, and the second those of an 8-bit texture with the fewest channels that the driver
 * offers. */
bool fk_download_begin(Gpu *gpu, Download *download, Texture *texture, fk_format format,
                       fk_error *error);
bool fk_download_begin_bytes(Gpu *gpu, Download *download, Texture *texture, fk_error *error);

/* Never waits. It is also true once the context is lost. */
bool fk_download_has_arrived(Gpu *gpu, const Download *download);

/* Waits, and hands the texels to `use`. They last only for that call. */
typedef bool UseTexels(const void *texels, void *user, fk_error *error);
bool fk_download_finish(Gpu *gpu, Download *download, UseTexels *use, void *user, fk_error *error);

/* The GPU need not be entered. */
void fk_download_free(Gpu *gpu, Download *download);

#endif

/* Moving texels into and out of a texture. Nothing here knows of shapes or layouts. */
#ifndef FK_GL_TEXELS_H
#define FK_GL_TEXELS_H

#include "gl/gpu.h"

bool fk_texture_clear(Gpu *gpu, Texture *texture, fk_error *error);

/* Gives every channel in `box`, or everywhere if that is NULL, a `level` from 0 to 1 of its range.
 */
bool fk_texture_fill(Gpu *gpu, Texture *texture, const Box *box, float level, fk_error *error);

/* Those of a layer follow those of the layer before. */
typedef struct Rows {
    int first, count;
} Rows;

/* WebGL takes an index into a typed array, so Emscripten rounds any other address down. */
static inline bool fk_texels_are_aligned(const void *texels)
{
    return (uintptr_t)texels % sizeof(float) == 0;
}

/* A texture that has shed channels gets them back, and loses its other rows. */
bool fk_texture_upload(Gpu *gpu, Texture *texture, Rows rows, const void *texels, fk_error *error);

/* Whether the driver offers to read the bound framebuffer, of this format, as it is stored. */
bool fk_offers_read_as_stored(const Driver *driver, fk_format format);

/* `format` is what the texels are wanted as. With a pixel buffer bound, `texels` is NULL. */
bool fk_texture_read(Gpu *gpu, Texture *texture, Rows rows, fk_format format, void *texels,
                     fk_error *error);

/* Likewise, from the first layer. */
bool fk_texture_read_box(Gpu *gpu, Texture *texture, Box box, fk_format format, void *texels,
                         fk_error *error);

/* The first rows of `from` into those of `to`. Neither has layers. ES 2.0 promises it only for
 * bytes. */
bool fk_texture_copy(Gpu *gpu, Texture *from, Texture *to, Rows rows, fk_error *error);

/* Replaces an RGBA8 texture of ours by one with 1 or 2 channels, which may keep the texels; or
 * with 0 by one with all four. */
bool fk_texture_set_channels(Gpu *gpu, Texture *texture, int channels, bool keeps_texels,
                             fk_error *error);

/* For an 8-bit texture, with the channels that it has. Rows start `pitch` texels apart, or with 0
 * leave no gaps. */
bool fk_texture_upload_bytes(Gpu *gpu, Texture *texture, Rows rows, int pitch, const void *texels,
                             fk_error *error);

/* Likewise. The first binds the texture for the second, and returns the fewest channels that it
 * can be read with, or 0 on failure. */
int fk_texture_bind_for_bytes(Gpu *gpu, Texture *texture, fk_error *error);
bool fk_texture_read_bytes(Gpu *gpu, const Texture *texture, Rows rows, int channels, int pitch,
                           void *texels, fk_error *error);

#endif

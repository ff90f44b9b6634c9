/* Moving rows of bytes into and out of an 8-bit texture whose texels hold them in order. */
#ifndef FK_GL_PIXELS_H
#define FK_GL_PIXELS_H

#include "gl/gpu.h"

/* How the bytes lie. The texture's rows need not be those on the host. */
typedef struct PixelRows {
    size_t count, size, stride; /* of the rows on the host */
    int per_texel;              /* The other channels are padding. */
} PixelRows;

/* The texture is RGBA8, with all its channels or with `per_texel`. */
bool fk_upload_pixels(Gpu *gpu, Texture *texture, PixelRows rows, const uint8_t *pixels,
                      fk_error *error);
bool fk_read_pixels(Gpu *gpu, Texture *texture, PixelRows rows, uint8_t *pixels, fk_error *error);

/* Takes the pixels out of all the texels of a texture, of `channels` bytes each. */
void fk_extract_pixels(PixelRows rows, const uint8_t *texels, int channels, uint8_t *pixels);

#endif

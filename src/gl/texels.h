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

bool fk_texture_upload(Gpu *gpu, Texture *texture, Rows rows, const void *texels, fk_error *error);

/* Whether the driver offers to read the bound framebuffer, of this format, as it is stored. */
bool fk_offers_read_as_stored(const Driver *driver, fk_format format);

/* `format` is what the texels are wanted as. */
bool fk_texture_read(Gpu *gpu, Texture *texture, Rows rows, fk_format format, void *texels,
                     fk_error *error);

/* Likewise, from the first layer. */
bool fk_texture_read_box(Gpu *gpu, Texture *texture, Box box, fk_format format, void *texels,
                         fk_error *error);

#endif

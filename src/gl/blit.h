/* Drawing a texture as it lies, with shaders so small that they need no trial and no tiles. So
 * nothing here waits for the GPU. The textures have no layers, and are not external. */
#ifndef FK_GL_BLIT_H
#define FK_GL_BLIT_H

#include "gl/gpu.h"

/* Between textures of one size. Each channel becomes the nearest of 0 / 255 to 255 / 255. */
bool fk_blit_bytes(Gpu *gpu, Texture *from, Texture *to, fk_error *error);

/* Stretches a picture, a pixel a texel, over a box of the host's framebuffer, with row 0 on top. */
bool fk_blit_to_host(Gpu *gpu, Texture *picture, int channels, GLuint framebuffer, Box box,
                     fk_error *error);

#endif

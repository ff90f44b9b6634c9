/* Finding out what a texture of the host's is, before anything is drawn with it. */
#ifndef FK_GL_HOST_TEXTURE_H
#define FK_GL_HOST_TEXTURE_H

#include "gl/gpu.h"

/* Checks the host's texture against `spec`, which it resolves; what the spec leaves open follows
 * the texture where that is safe. */
bool fk_host_texture_adopt(Gpu *gpu, Texture *texture, GLuint name, fk_spec *spec, fk_error *error);

/* Checks that the host has not since deleted it, or given it another size or format. Before ES 3.1
 * the second takes GL calls that fail, which `unchecked` leaves out. True for one of our own. */
bool fk_host_texture_check(Gpu *gpu, Texture *texture, bool unchecked, fk_error *error);

/* Whether an 8-bit texture is the host's, and has other channels than RGBA. */
bool fk_host_texture_is_unlike_ours(const Texture *texture);

#endif

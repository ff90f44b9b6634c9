/* Shadertoy shaders, as vector kernels. */
#ifndef FK_LINK_SHADERTOY_SHADERTOY_H
#define FK_LINK_SHADERTOY_SHADERTOY_H

#include "link/linker.h"

/* Adds what Shadertoy defines for conditionals, if the text may be such a shader. There must be
 * room for one more value. Returns their count. */
size_t fk_add_shadertoy_values(Names *names, const Source *source, KnownValue *values,
                               size_t count);

/* Whether the form that was read has a mainImage, and no other entry. */
bool fk_is_shadertoy(const Kernel *kernel);

/* Gives such a kernel a `process`, and clears its form to be read again. Unless it is a phase, it
 * gets its domain too, from the shape that is stated, if one is. */
void fk_wrap_shadertoy(Kernel *kernel, fk_shape stated);

/* For a kernel that was wrapped, once it is linked and its layouts are settled. */
void fk_finish_shadertoy(Kernel *kernel);

#endif

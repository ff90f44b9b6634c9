/* Moving a tensor's row-major elements into and out of its texture. */
#ifndef FK_GL_TRANSFER_H
#define FK_GL_TRANSFER_H

#include "base/integers.h"
#include "gl/gpu.h"

/* The format in which GL promises to read a texture back, if it can read it at all. */
fk_format fk_promised_read_format(fk_format format);

/* The format in which this device reads it. */
fk_format fk_read_format(const Gpu *gpu, fk_format format);

/* The spec of the texels that a read gives; and the elements in all the texels of such a spec. */
fk_spec fk_spec_as_read(const Gpu *gpu, fk_spec spec);
bool fk_extract_elements(const fk_spec *read, const void *texels, void *elements, fk_error *error);

/* `spec` is resolved, and agrees with the texture. A read also confirms the draws before it. */
bool fk_upload_elements(Gpu *gpu, Texture *texture, const fk_spec *spec, const void *elements,
                        fk_error *error);
bool fk_read_elements(Gpu *gpu, Texture *texture, const fk_spec *spec, void *elements,
                      fk_error *error);

/* For a probe, whose failure must not be confused with that of an earlier draw. */
bool fk_read_unconfirmed(Gpu *gpu, Texture *texture, const fk_spec *spec, void *elements,
                         fk_error *error);

#endif

/* Reading and writing texels: through an input's view, and in any storage. */
#ifndef FK_CODEGEN_TEXELS_H
#define FK_CODEGEN_TEXELS_H

#include "codegen/address.h"
#include "link/linker.h"

static inline Expr *fk_sample(Code *code, const KernelInput *input, Expr *coordinates)
{
    return BUILTIN(TEXTURE, VAR(input->sampler), coordinates);
}

/* The element that the texture holds, whatever accessor a user has given the input. */
Expr *fk_fetch_element(Code *code, const KernelInput *input, const Indices *indices);

/* Likewise all of the last axis, for which there is no index. */
Expr *fk_fetch_vector(Code *code, const KernelInput *input, const Indices *indices);

/* The element at a row-major offset, of an input that is in packed4 and no strided view. */
Expr *fk_fetch_by_offset(Code *code, const KernelInput *input, Expr *offset);

/* A texel of an input that has an fk_input_quad_axis. The index on that axis counts quads. Lanes
 * beyond the end of the axis may hold anything. */
Expr *fk_fetch_quad(Code *code, const KernelInput *input, const Indices *indices);

/* Likewise from two texels, where an axis of the view takes every other element of the tensor's
 * quads, as after a shuffle of channels. */
bool fk_takes_every_other(const KernelInput *input, int axis);
Expr *fk_fetch_every_other(Code *code, const KernelInput *input, const Indices *indices, int axis);

/* What the kernel sees for numbers of the input's tensor or stage: see link/quantisation.h. */
Expr *fk_as_seen(Code *code, const KernelInput *input, Expr *stored);

/* The numbers that some channels of a texel stand for, where each holds one. Integers may come as
 * floats. */
Expr *fk_channel_values(Code *code, const KernelInput *input, Expr *channels);

/* An element's value from the texel that holds it. */
Expr *fk_decoded(Code *code, const KernelInput *input, Expr *texel, Expr *lane);

/* The texel to write for a vec4 or an ivec4 of elements. */
Expr *fk_encoded(Code *code, const fk_spec *spec, Expr *elements);

#endif

/* Tensors as pictures of 8-bit pixels, inside the runtime. */
#ifndef FK_RUNTIME_PICTURES_H
#define FK_RUNTIME_PICTURES_H

#include "gl/pixels.h"
#include "runtime/tensor.h"

/* Checks that pixels can be moved to and from a tensor, and tells how they lie on the host. */
bool fk_find_pixel_rows(const fk_tensor *tensor, size_t stride, PixelRows *rows, fk_error *error);
bool fk_check_pixel_buffer(PixelRows rows, const void *pixels, size_t size, fk_error *error);

/* Whether each texel holds the next elements, as plain numbers. Then they become pixels without a
 * layout copy, which may wait for the GPU. */
bool fk_holds_numbers_in_order(const fk_spec *spec);

/* An 8-bit texture that has a picture's pixels: its own, or else `scratch`, which starts zeroed and
 * is the caller's to destroy. Sets how many a texel holds. The GPU is entered. */
Texture *fk_texture_of_pixels(fk_tensor *tensor, Texture *scratch, PixelRows *rows,
                              fk_error *error);

#endif

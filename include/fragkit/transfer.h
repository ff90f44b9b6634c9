/* Getting pictures into and out of tensors: 8-bit pixels, reads that do not block, and showing.
 *
 * A picture is a float tensor of shape [H, W], or [H, W, C] with C from 1 to 4, in any layout and
 * storage. Row 0 is its top. */
#ifndef FRAGKIT_TRANSFER_H
#define FRAGKIT_TRANSFER_H

#include "runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Pixels ------------------------------------------------------------------------------------- */

/* A byte for each element, row-major; b stands for b / 255, and reading clamps and rounds.
 * Rows start `stride` bytes apart, or with 0 leave no gaps. Gaps are neither read nor written.
 * `size` is that of all the rows, with or without the last gap. They are fastest in storage unorm8.
 */
FK_API bool fk_tensor_write_pixels(fk_tensor *tensor, const uint8_t *pixels, size_t size,
                                   size_t stride, fk_error *error);
FK_API bool fk_tensor_read_pixels(fk_tensor *tensor, uint8_t *pixels, size_t size, size_t stride,
                                  fk_error *error);

/* Reading without waiting -------------------------------------------------------------------- */

/* A read that is under way. Finish or cancel each before its device is destroyed. */
typedef struct fk_readback fk_readback;

/* Begins to read any tensor's elements, or a picture's pixels, as they are after the runs so far.
 * The tensor may then be written or destroyed. Only on ES 2.0 and WebGL 1 does this wait. */
FK_API fk_readback *fk_readback_begin(fk_tensor *tensor, fk_error *error);
FK_API fk_readback *fk_readback_begin_pixels(fk_tensor *tensor, size_t stride, fk_error *error);

/* Whether the data has arrived, or finishing would fail at once, as it does for NULL. It never
 * waits. In a browser the answer changes only after a return to the event loop. */
FK_API bool fk_readback_poll(fk_readback *readback);

/* Waits if need be, and gives what fk_tensor_read or fk_tensor_read_pixels would have, failures of
 * earlier runs included. It destroys the readback, whether or not it succeeds. */
FK_API bool fk_readback_finish(fk_readback *readback, void *data, size_t size, fk_error *error);

/* Destroys it without waiting, and leaves any failure to the next read. Accepts NULL. */
FK_API void fk_readback_cancel(fk_readback *readback);

/* Showing ------------------------------------------------------------------------------------ */

typedef struct fk_show_desc {
    unsigned framebuffer; /* The GL name of one of the host's. [the window's] */
    /* The rectangle to fill, from the lower left as in glViewport. With `host_manages_state` it
     * must be given. [the host's viewport] */
    int x, y, width, height;
} fk_show_desc;

/* Draws a picture upright, on a device in the host's context. One channel is grey, two are red and
 * green, and alpha is the fourth or 1. Nothing is blended or filtered. `desc` may be NULL. */
FK_API bool fk_tensor_show(fk_tensor *tensor, const fk_show_desc *desc, fk_error *error);

#ifdef __cplusplus
}
#endif

#endif

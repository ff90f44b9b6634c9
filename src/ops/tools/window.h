/* Windows that slide over a tensor: those of convolutions and pooling, and also of a reduction,
 * whose window spans whole axes. */
#ifndef FK_OPS_TOOLS_WINDOW_H
#define FK_OPS_TOOLS_WINDOW_H

#include "graph/build/op.h"

/* An image is [batch, channels, spatial axes...]. */
enum { BATCH_AXIS, CHANNEL_AXIS, FIRST_SPATIAL_AXIS };

/* Everything in it has an entry for each axis of the input. */
typedef struct Window {
    Dims input;
    Dims size;   /* in taps */
    Dims places; /* how many there are for the window */
    int strides[FK_MAX_RANK], dilations[FK_MAX_RANK];
    int before[FK_MAX_RANK], after[FK_MAX_RANK]; /* the padding */
    unsigned dropped; /* a bit for each axis, of one place, that the result lacks */
} Window;

typedef enum AutoPad { PAD_EXPLICIT, PAD_SAME_UPPER, PAD_SAME_LOWER, PAD_VALID } AutoPad;

/* One tap, at every element. */
Window fk_unit_window(Dims input);

/* Spans the axes whose bits are set. */
Window fk_axes_window(Dims input, unsigned axes, bool keeps_axes);

Dims fk_window_result(const Window *window);

/* From the first tap to the last, both included. */
int64_t fk_window_span(const Window *window, int axis);

/* The shape of input 0, which must be an image with at least `spatial_axes` of those: of floats,
 * or of these types. */
Dims fk_op_image(Op *op, int spatial_axes);
Dims fk_op_image_of(Op *op, unsigned types, int spatial_axes);

/* Reads an attribute that has a number from `least` up for each spatial axis of an image of this
 * rank, into those axes' entries. False if it is left out. */
bool fk_op_spatial_ints(Op *op, const char *name, int rank, int least, int *entries);

/* Reads strides, dilations, pads and auto_pad. */
AutoPad fk_op_read_window(Op *op, Window *window);

/* Settles the padding and the places on the spatial axes. */
void fk_op_slide_window(Op *op, Window *window, AutoPad auto_pad, bool rounds_up);

/* Defines what glsl-lib/ops/window.glsl needs. */
void fk_op_define_window(OpKernel *kernel, const Window *window);

#endif

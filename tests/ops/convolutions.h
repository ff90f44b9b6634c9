/* Conv in a graph, and in plain loops. */
#ifndef FK_TESTS_OPS_CONVOLUTIONS_H
#define FK_TESTS_OPS_CONVOLUTIONS_H

#include "ops/blocks.h"

static const Config network = {FK_TARGET_ES300, .network = true};
static const Config networks[] = {
    {FK_TARGET_ES300, .network = true},
    {FK_TARGET_ES100, .network = true},
    {FK_TARGET_GL330, .limits = {.outputs = 3}, .network = true},
    {FK_TARGET_ES300, .limits = {.texture_size = 256, .loop_iterations = 25}, .network = true},
    {FK_TARGET_ES100, .limits = {.outputs = 1}, .network = true}};

typedef struct Conv {
    Dims x, w;
    Path path;
    const Config *config; /* [es300] */
    int pads[4];          /* top, left, bottom, right */
    int strides[2], dilations[2];
} Conv;

#define PADS(size) .pads = {size, size, size, size}

static inline Conv with_defaults(Conv conv)
{
    for (int axis = 0; axis < 2; axis++) {
        conv.strides[axis] = conv.strides[axis] ? conv.strides[axis] : 1;
        conv.dilations[axis] = conv.dilations[axis] ? conv.dilations[axis] : 1;
    }
    return conv;
}

/* An image of one spatial axis is a single column. */
static inline Dims as_image(Dims dims)
{
    return dims.rank == 4 ? dims : DIMS(dims.sizes[0], dims.sizes[1], dims.sizes[2], 1);
}

static inline double window_sum(const Host *x, const Host *w, const Conv *conv, const int *place)
{
    Dims image = as_image(x->dims), filters = as_image(w->dims);
    const int *size = image.sizes, *taps = filters.sizes;
    int first_channel = place[1] / (taps[0] / (size[1] / taps[1])) * taps[1];
    const double *weight = w->values + offset_at(filters, (int[]){place[1], 0, 0, 0});
    double sum = 0;
    for (int channel = first_channel; channel < first_channel + taps[1]; channel++) {
        const double *plane = x->values + offset_at(image, (int[]){place[0], channel, 0, 0});
        for (int tap = 0; tap < taps[2] * taps[3]; tap++) {
            int row =
                place[2] * conv->strides[0] + tap / taps[3] * conv->dilations[0] - conv->pads[0];
            int column =
                place[3] * conv->strides[1] + tap % taps[3] * conv->dilations[1] - conv->pads[1];
            bool is_inside = row >= 0 && row < size[2] && column >= 0 && column < size[3];
            sum += (is_inside ? plane[row * size[3] + column] : 0) * *weight++;
        }
    }
    return sum;
}

static inline Host *convolved(const Host *x, const Host *w, Conv conv)
{
    conv = with_defaults(conv);
    Dims shape = x->dims;
    shape.sizes[1] = w->dims.sizes[0];
    for (int axis = 0; axis < shape.rank - 2; axis++) {
        int padded = x->dims.sizes[2 + axis] + conv.pads[axis] + conv.pads[2 + axis];
        int span = (w->dims.sizes[2 + axis] - 1) * conv.dilations[axis] + 1;
        shape.sizes[2 + axis] = (padded - span) / conv.strides[axis] + 1;
    }
    Host *y = new_host(F32, shape);
    for (size_t i = 0; i < y->count; i++) {
        int place[FK_MAX_RANK] = {0};
        index_at(shape, i, place);
        y->values[i] = window_sum(x, w, &conv, place);
    }
    return y;
}

/* `bias` may be NULL. */
static inline fk_value *add_conv(Trial *trial, fk_value *x, const Host *w, const Host *bias,
                                 Conv conv)
{
    conv = with_defaults(conv);
    int axes = w->dims.rank - 2, ends[] = {conv.pads[0], conv.pads[2]};
    ASSERT_OK(&trial->bench->error);
    fk_attribute attributes[] = {ints_attribute("pads", axes == 1 ? ends : conv.pads, 2 * axes),
                                 ints_attribute("strides", conv.strides, axes),
                                 ints_attribute("dilations", conv.dilations, axes),
                                 int_attribute("group", fk_dims_of(x).sizes[1] / w->dims.sizes[1])};
    fk_value *inputs[] = {x, put(trial->bench, w), bias ? put(trial->bench, bias) : NULL};
    return add_op(trial, (fk_op_desc){"Conv", .inputs = {inputs, 3}, .attributes = attributes,
                                      .attribute_count = 4});
}

static inline fk_value *with_number(Trial *trial, const char *type, fk_value *x, double number)
{
    fk_value *constant = put(trial->bench, as_constant(filled(DIMS(1), number)));
    return add_op(trial, (fk_op_desc){type, .inputs = FK_VALUES(x, constant)});
}

#endif

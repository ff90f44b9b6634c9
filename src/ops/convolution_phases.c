#include "ops/convolution_phases.h"

#include <math.h>

#include "base/integers.h"
#include "ops/tools/convolution.h"
#include "ops/tools/epilogue.h"
#include "ops/tools/notes.h"
#include "ops/tools/shapes.h"

enum {
    MOST_SEPARATE_PHASES = 16,
    FEW_TERMS = 16 /* With so many in each of few elements, one plain draw is quicker. */
};

/* What belongs to the rows, and to the columns. A line has one row. */
typedef struct PhasedAxis {
    int input, taps, stride, before;
    int places; /* of each phase */
} PhasedAxis;

typedef struct Phasing {
    Op *op;
    fk_value *x;
    int groups, channels, features;
    PhasedAxis rows, columns;
} Phasing;

static PhasedAxis phased_axis(const Window *window, Dims shape, int axis)
{
    if (axis < FIRST_SPATIAL_AXIS)
        return (PhasedAxis){1, 1, 1, .places = 1};
    int input = window->input.sizes[axis], stride = window->strides[axis];
    int64_t places = fk_divide_up((int64_t)shape.sizes[axis] + window->before[axis], stride);
    return (PhasedAxis){input, window->size.sizes[axis], stride, window->before[axis],
                        (int)fk_larger(places, input)};
}

static int count_taps(const PhasedAxis *axis, int phase)
{
    return (int)fk_divide_up(axis->taps - phase, axis->stride);
}

/* `count` phases each way from this one on, which have as many taps, as the features of one Conv.
 */
static fk_value *convolve(const Phasing *phasing, int row, int column, int down, int across)
{
    Op *op = phasing->op;
    const PhasedAxis *rows = &phasing->rows, *columns = &phasing->columns;
    int height = count_taps(rows, row), width = count_taps(columns, column);
    int taps = rows->taps * columns->taps, features = phasing->features / phasing->groups;
    int channels = phasing->channels / phasing->groups;

    /* W is [C, M / groups, ...], and its taps meet the input backwards. */
    Dims dims = {7, {down, across, phasing->groups, features, channels, height, width}};
    int strides[] = {columns->taps,
                     1,
                     channels * features * taps,
                     taps,
                     features * taps,
                     -rows->stride * columns->taps,
                     -columns->stride};
    int last_tap = (row + (height - 1) * rows->stride) * columns->taps + column +
                   (width - 1) * columns->stride;
    fk_value *w =
        fk_op_reshape(op, fk_op_view(op, op->inputs[1], dims, last_tap, strides),
                      (Dims){4, {down * across * phasing->features, channels, height, width}});
    return APPLY_WITH(op, "Conv",
                      ATTRIBUTES({"group", FK_INTS(phasing->groups)},
                                 {"pads", FK_INTS(height - 1, width - 1, rows->places - rows->input,
                                                  columns->places - columns->input)}),
                      phasing->x, w);
}

static bool are_phases_alike(const Phasing *phasing)
{
    return phasing->groups == 1 && phasing->rows.taps % phasing->rows.stride == 0 &&
           phasing->columns.taps % phasing->columns.stride == 0;
}

/* One after the other, along the channels. */
static fk_value *convolve_all(const Phasing *phasing)
{
    int down = phasing->rows.stride, across = phasing->columns.stride;
    if (are_phases_alike(phasing))
        return convolve(phasing, 0, 0, down, across);
    fk_value *phases[MOST_SEPARATE_PHASES];
    for (int i = 0; i < down * across; i++)
        phases[i] = convolve(phasing, i / across, i % across, 1, 1);
    return fk_op_apply(phasing->op,
                       &(fk_op_desc){"Concat", .inputs = {phases, (size_t)down * (size_t)across},
                                     ATTRIBUTES({"axis", FK_INTS(CHANNEL_AXIS)})});
}

static fk_value *interleave(const Phasing *phasing, fk_value *phases, Dims shape)
{
    Op *op = phasing->op;
    const PhasedAxis *rows = &phasing->rows, *columns = &phasing->columns;
    int count = rows->stride * columns->stride, pixels = rows->places * columns->places;
    Dims dims = {5, {shape.sizes[0], phasing->features, count, rows->places, columns->places}};
    int strides[] = {count * phasing->features * pixels, pixels, phasing->features * pixels,
                     columns->places, 1};
    OpKernel kernel = {.op = op, .file = "interleave.glsl"};
    fk_op_define_ints(&kernel, "STRIDE", (int[]){1, 1, rows->stride, columns->stride}, IMAGE_RANK);
    fk_op_define_ints(&kernel, "BEFORE", (int[]){0, 0, rows->before, columns->before}, IMAGE_RANK);
    return fk_op_emit_lanewise(&kernel, fk_op_view(op, phases, dims, 0, strides), shape,
                               ~(1U << CHANNEL_AXIS));
}

/* A convolution multiplies its padding by the weights, where a transposed one has no such terms. */
static bool are_finite(Floats weights)
{
    for (int i = 0; i < weights.count; i++)
        if (!isfinite(weights.items[i]))
            return false;
    return weights.items != NULL;
}

static bool suits_phases(const Phasing *phasing, const Window *window)
{
    Op *op = phasing->op;
    const PhasedAxis *rows = &phasing->rows, *columns = &phasing->columns;
    for (int axis = FIRST_SPATIAL_AXIS; axis < window->input.rank; axis++)
        if (window->dilations[axis] != 1 || window->before[axis] < 0 ||
            window->size.sizes[axis] < window->strides[axis])
            return false;
    double count = (double)rows->stride * columns->stride;
    double features = count * phasing->features, pixels = (double)rows->places * columns->places;
    double products = (double)fk_dims_count(&window->input) * rows->taps * columns->taps *
                      phasing->features / phasing->groups;
    return (count <= MOST_SEPARATE_PHASES || are_phases_alike(phasing)) &&
           products >= (double)op->tuning.few_elements * FEW_TERMS &&
           window->input.sizes[BATCH_AXIS] * features * pixels <= INT32_MAX &&
           fk_op_fits_quads(op,
                            (Dims){4,
                                   {window->input.sizes[BATCH_AXIS], (int)features, rows->places,
                                    columns->places}},
                            CHANNEL_AXIS) &&
           are_finite(fk_host_floats(op->inputs[1]));
}

static Dims as_image(Dims dims)
{
    return dims.rank == IMAGE_RANK
               ? dims
               : (Dims){IMAGE_RANK, {dims.sizes[0], dims.sizes[1], 1, dims.sizes[2]}};
}

fk_value *fk_op_convolve_by_phases(Op *op, const Window *window, int groups, Dims shape)
{
    if (shape.rank > IMAGE_RANK || !fk_op_most_layers(op) || fk_dims_are_empty(shape))
        return NULL;
    Phasing phasing = {op,
                       fk_op_reshape(op, op->inputs[0], as_image(window->input)),
                       groups,
                       window->input.sizes[CHANNEL_AXIS],
                       shape.sizes[CHANNEL_AXIS],
                       phased_axis(window, shape, shape.rank - 2),
                       .columns = phased_axis(window, shape, shape.rank - 1)};
    if (!suits_phases(&phasing, window))
        return NULL;
    fk_value *y = interleave(&phasing, convolve_all(&phasing), as_image(shape));
    fk_begin_epilogue(op, y, FORM_INTERLEAVED);
    return fk_op_reshape(op, y, shape);
}

/* Signal processing: DFT and STFT, and the tables that go with them. */
#include <math.h>

#include "ops/families.h"
#include "ops/layers/fourier.h"
#include "ops/tools/shapes.h"

static void check_one_number(Op *op, int index, const char *name, unsigned types)
{
    fk_value *input = fk_op_require(op, index, types);
    if (fk_shape_count(fk_value_shape(input)) != 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' is %s, but must have one element", name,
                   SHAPE_TEXT(input));
}

static int64_t integer_input(Op *op, int index, const char *name)
{
    check_one_number(op, index, name, INTEGER_TYPES);
    return fk_op_input_ints(op, index).items[0];
}

static int64_t at_least(Op *op, const char *name, int64_t number, int least)
{
    if (number < least)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'%s' is %lld, but must be at least %d", name,
                   (long long)number, least);
    return number;
}

static int checked_length(Op *op, const char *name, int64_t length, int least)
{
    if (at_least(op, name, length, least) > LONGEST_TRANSFORM)
        fk_op_fail(op, FK_ERROR_LIMIT, "'%s' is %lld, which is beyond the limit of %d", name,
                   (long long)length, LONGEST_TRANSFORM);
    return (int)length;
}

static int length_input(Op *op, int index, const char *name, int least)
{
    return checked_length(op, name, integer_input(op, index, name), least);
}

/* Transforms --------------------------------------------------------------------------------- */

/* The shape of input 0. */
static Dims signal_dims(Op *op)
{
    Dims dims = fk_dims_of(fk_op_require(op, 0, FLOAT_TYPES));
    int parts = dims.rank > 1 ? dims.sizes[dims.rank - 1] : 0;
    if (parts != 1 && parts != 2)
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "the signal is %s, but needs a further, last axis of size 1 or 2, for real or "
                   "complex numbers",
                   DIMS_TEXT(dims));
    return dims;
}

static int transformed_axis(Op *op, int rank)
{
    enum { IN_AXIS = 2 };
    if (op->opset < 20 && fk_op_input(op, IN_AXIS))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'axis' is not an input before opset 20");
    int64_t given = op->opset < 20             ? fk_op_int(op, "axis", 1)
                    : fk_op_input(op, IN_AXIS) ? integer_input(op, IN_AXIS, "axis")
                                               : -2;
    int axis = fk_op_axis(op, given, rank);
    if (axis == rank - 1)
        fk_op_fail(op, FK_ERROR_SHAPE, "axis %lld is the last, which holds the parts of a number",
                   (long long)given);
    return axis;
}

static void plan_dft(Op *op)
{
    Dims dims = signal_dims(op);
    Fourier fourier = {.axis = transformed_axis(op, dims.rank),
                       .is_inverse = fk_op_int(op, "inverse", 0) != 0,
                       .is_onesided = fk_op_int(op, "onesided", 0) != 0};
    int64_t length = dims.sizes[fourier.axis];
    if (fourier.is_inverse && fourier.is_onesided)
        length = 2 * (length - 1);
    if (fk_op_input(op, 1))
        length = integer_input(op, 1, "dft_length");
    fourier.length = checked_length(op, "dft_length", length, 1);
    op->outputs[0] = fk_op_fourier(op, op->inputs[0], fourier);
}

/* A view of the signal as [batch, frames, length, parts]. */
static fk_value *frames_of(Op *op, int length, int64_t step)
{
    Selection signal = fk_select_all(op, fk_dims_of(op->inputs[0]));
    int samples = signal.dims.sizes[1], parts = signal.dims.sizes[2];
    if (length > samples)
        fk_op_fail(op, FK_ERROR_SHAPE, "a frame of %d is longer than the signal of %d", length,
                   samples);
    int count = (int)((samples - length) / step) + 1;
    Selection frames = {
        {4, {signal.dims.sizes[0], count, length, parts}},
        .strides = {signal.strides[0], count > 1 ? (int)step * parts : 0, parts, 1}};
    return fk_selection_view(op, op->inputs[0], &frames);
}

static void plan_stft(Op *op)
{
    enum { IN_STEP = 1, IN_WINDOW, IN_LENGTH };
    /* PyTorch exports a real signal without its last axis. */
    Dims dims = fk_dims_of(op->inputs[0]);
    if (dims.rank == 2)
        op->inputs[0] =
            fk_op_reshape(op, op->inputs[0], (Dims){3, {dims.sizes[0], dims.sizes[1], 1}});
    if (signal_dims(op).rank != 3)
        fk_op_fail(op, FK_ERROR_SHAPE, "the signal is %s, but must have rank 2 or 3",
                   DIMS_TEXT(dims));
    fk_value *window =
        fk_op_input(op, IN_WINDOW) ? fk_op_require(op, IN_WINDOW, FLOAT_TYPES) : NULL;
    int64_t length = fk_op_input(op, IN_LENGTH) ? integer_input(op, IN_LENGTH, "frame_length")
                     : window                   ? (int64_t)fk_shape_count(fk_value_shape(window))
                                                : dims.sizes[1];
    Fourier fourier = {.axis = 2,
                       .length = checked_length(op, "frame_length", length, 1),
                       .is_onesided = fk_op_int(op, "onesided", 1) != 0};
    if (window && !fk_shape_equal(fk_value_shape(window), FK_SHAPE(fourier.length)))
        fk_op_fail(op, FK_ERROR_SHAPE, "the window is %s, but must be [%d], as long as a frame",
                   SHAPE_TEXT(window), fourier.length);
    if (window)
        fourier.window = fk_op_reshape(op, window, (Dims){2, {fourier.length, 1}});
    int64_t step = at_least(op, "frame_step", integer_input(op, IN_STEP, "frame_step"), 1);
    op->outputs[0] = fk_op_fourier(op, frames_of(op, fourier.length, step), fourier);
}

/* Tables ------------------------------------------------------------------------------------- */

static float *new_table(Op *op, Dims dims)
{
    fk_op_check_size(op, dims);
    return NEW_ARRAY(op->job, float, fk_dims_count(&dims) + 1);
}

static void give_table(Op *op, Dims dims, const float *table)
{
    fk_type type = fk_op_type(op, "output_datatype", FK_TYPE_FLOAT32);
    if (type == FK_TYPE_BOOL)
        fk_op_fail(op, FK_ERROR_TYPE, "'output_datatype' is bool, but must be a type of number");
    op->outputs[0] = fk_op_cast(op, fk_op_constant(op, dims, FK_TYPE_FLOAT32, table), type);
}

/* mean - first * cos(x) + second * cos(2 x), over one turn. */
static void plan_cosine_window(Op *op, double mean, double first, double second)
{
    Dims dims = {1, {length_input(op, 0, "size", 0)}};
    int period = dims.sizes[0] - !fk_op_int(op, "periodic", 1);
    /* ONNX's formula divides by zero for a symmetric window of one point. */
    double step = period ? 4 * acos(0) / period : NAN;
    float *table = new_table(op, dims);
    for (int i = 0; i < dims.sizes[0]; i++)
        table[i] = (float)(mean - first * cos(i * step) + second * cos(2 * i * step));
    give_table(op, dims, table);
}

static void plan_blackman_window(Op *op)
{
    plan_cosine_window(op, 0.42, 0.5, 0.08);
}

static void plan_hamming_window(Op *op)
{
    plan_cosine_window(op, 25.0 / 46, 21.0 / 46, 0);
}

static void plan_hann_window(Op *op)
{
    plan_cosine_window(op, 0.5, 0.5, 0);
}

static double mel_input(Op *op, int index, const char *name)
{
    check_one_number(op, index, name, FLOAT_TYPES);
    double hertz = fk_op_input_floats(op, index).items[0];
    if (!(hertz >= 0 && isfinite(hertz)))
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'%s' is %g, which is no frequency", name, hertz);
    return 2595 * log10(1 + hertz / 700);
}

/* The bins at which the bands start, peak and end: a band's peak is the start of the next. */
static const int *band_edges(Op *op, int bands, int length)
{
    enum { IN_RATE = 2, IN_LOWER, IN_UPPER };
    double rate = (double)at_least(op, "sample_rate", integer_input(op, IN_RATE, "sample_rate"), 1);
    double lower = mel_input(op, IN_LOWER, "lower_edge_hertz");
    double upper = mel_input(op, IN_UPPER, "upper_edge_hertz");
    if (lower > upper)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'lower_edge_hertz' is above 'upper_edge_hertz'");
    int count = bands + 2, last_bin = length / 2, *edges = NEW_ARRAY(op->job, int, count);
    double step = (upper - lower) / count;
    for (int i = 0; i < count; i++) {
        double hertz = 700 * (pow(10, (lower + i * step) / 2595) - 1);
        double bin = floor((length + 1) * hertz / rate);
        /* A band's end has no weight, so the last may lie just outside. */
        if (bin > last_bin + (i == count - 1))
            fk_op_fail(op, FK_ERROR_ARGUMENT, "a band reaches %g Hz, beyond half the sample rate",
                       hertz);
        edges[i] = (int)bin;
    }
    return edges;
}

static void plan_mel_weight_matrix(Op *op)
{
    int bands = length_input(op, 0, "num_mel_bins", 0);
    int length = length_input(op, 1, "dft_length", 0);
    Dims dims = {2, {length / 2 + 1, bands}};
    float *table = new_table(op, dims);
    const int *edges = band_edges(op, bands, length);
    for (int band = 0; band < bands; band++) {
        int start = edges[band], peak = edges[band + 1], end = edges[band + 2];
        for (int bin = start; bin < peak; bin++)
            table[bin * bands + band] = (float)(bin - start) / (float)(peak - start);
        table[peak * bands + band] = 1;
        for (int bin = peak + 1; bin < end; bin++)
            table[bin * bands + band] = (float)(end - bin) / (float)(end - peak);
    }
    give_table(op, dims, table);
}

const OpRow fk_signal_ops[] = {
    {"BlackmanWindow", 17, 1, 1, plan_blackman_window, .constant_inputs = INPUT(0),
     .typed_like = OWN_TYPES},
    {"DFT", 17, 1, 3, plan_dft, .constant_inputs = INPUT(1) | INPUT(2),
     .note = "At most 2^24 points. With onesided, a complex signal gives its first bins too."},
    {"HammingWindow", 17, 1, 1, plan_hamming_window, .constant_inputs = INPUT(0),
     .typed_like = OWN_TYPES},
    {"HannWindow", 17, 1, 1, plan_hann_window, .constant_inputs = INPUT(0),
     .typed_like = OWN_TYPES},
    {"MelWeightMatrix", 17, 5, 5, plan_mel_weight_matrix,
     .constant_inputs = INPUT(0) | INPUT(1) | INPUT(2) | INPUT(3) | INPUT(4),
     .typed_like = OWN_TYPES},
    {"STFT", 17, 2, 4, plan_stft, .constant_inputs = INPUT(1) | INPUT(3),
     .note = "A real signal may lack its last axis, as PyTorch exports it."},
    {0},
};

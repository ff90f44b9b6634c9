/* Operators on regions of images: RoiAlign, AffineGrid, CenterCropPad and Col2Im. */
#include "ops/families.h"
#include "ops/places/counting.h"
#include "ops/reduce/reduce.h"
#include "ops/tools/shapes.h"

static const char *bool_text(bool holds)
{
    return holds ? "true" : "false";
}

/* The elements of an input that is a list of `least` to `most` sizes. */
static Dims read_sizes(Op *op, int index, const char *name, int least, int most)
{
    Dims list = fk_dims_of(fk_op_require(op, index, INTEGER_TYPES)), sizes = {0};
    if (list.rank != 1 || list.sizes[0] < least || list.sizes[0] > most)
        fk_op_fail(op, FK_ERROR_SHAPE, "'%s' is %s, but must be a list of %s%d sizes", name,
                   DIMS_TEXT(list), least < most ? fk_format_string(op->job, "%d to ", least) : "",
                   most);
    Ints items = fk_op_input_ints(op, index);
    for (int i = 0; i < items.count; i++)
        fk_dims_append(op, &sizes, items.items[i]);
    return sizes;
}

/* RoiAlign */

enum {
    LARGEST_RATIO = 4096,
    /* Adaptive samples lie about a pixel apart. So many more than an axis has pixels cover it,
     * with its margins and with room for rounding. */
    SPARE_SAMPLES = 8
};

typedef struct RoiSampling {
    Dims image, result;
    int ratio; /* 0 adapts it to each region */
    float scale;
    bool is_half_pixel, takes_max;
    int parts, part_length; /* of a bin's samples */
    bool may_run_out;       /* A bin can have more samples than the parts take. */
} RoiSampling;

static int count_attribute(Op *op, const char *name, int least, int most)
{
    int64_t count = fk_op_int(op, name, least);
    if (count < least || count > most)
        fk_op_fail(op, FK_ERROR_ARGUMENT, "'%s' is %lld, but must be from %d to %d", name,
                   (long long)count, least, most);
    return (int)count;
}

static RoiSampling read_roi_sampling(Op *op)
{
    Dims image = fk_dims_of(fk_op_require(op, 0, FLOAT_TYPES));
    Dims rois = fk_dims_of(fk_op_require(op, 1, FLOAT_TYPES));
    Dims indices = fk_dims_of(fk_op_require(op, 2, INTEGER_TYPES));
    if (image.rank != 4)
        fk_op_fail(op, FK_ERROR_SHAPE, "the input is %s, but must have rank 4", DIMS_TEXT(image));
    if (indices.rank != 1 || !fk_dims_equal(&rois, &(Dims){2, {indices.sizes[0], 4}}))
        fk_op_fail(op, FK_ERROR_SHAPE,
                   "'rois' is %s and 'batch_indices' is %s, but they must be [regions, 4] and "
                   "[regions]",
                   DIMS_TEXT(rois), DIMS_TEXT(indices));

    RoiSampling sampling = {image, .result = {4, {rois.sizes[0], image.sizes[CHANNEL_AXIS]}}};
    sampling.result.sizes[2] = count_attribute(op, "output_height", 1, INT32_MAX);
    sampling.result.sizes[3] = count_attribute(op, "output_width", 1, INT32_MAX);
    sampling.ratio = count_attribute(op, "sampling_ratio", 0, LARGEST_RATIO);
    sampling.scale = fk_op_float(op, "spatial_scale", 1);
    sampling.takes_max = fk_op_choice(op, "mode", FK_NAMES("avg", "max")) == 1;
    sampling.is_half_pixel =
        op->opset >= 16 && fk_op_choice(op, "coordinate_transformation_mode",
                                        FK_NAMES("half_pixel", "output_half_pixel")) == 0;
    return sampling;
}

/* A bin may cover all of the image. But parts for that would multiply the work of a detector, so
 * there are only enough for a region of twice the image's height and width. */
static void split_samples(Op *op, RoiSampling *sampling)
{
    int64_t most = 1, provided = 1;
    for (int axis = FIRST_SPATIAL_AXIS; axis < 4; axis++) {
        int64_t size = sampling->image.sizes[axis];
        int64_t across = sampling->ratio ? sampling->ratio : size + SPARE_SAMPLES;
        int64_t in_a_bin = fk_divide_up(2 * size, sampling->result.sizes[axis]);
        most *= across;
        provided *= sampling->ratio ? across : fk_smaller(across, in_a_bin);
    }
    fk_op_check_places(op, most);
    sampling->part_length = (int)fk_smaller(most, fk_longest_loop(&op->limits));
    sampling->parts = (int)fk_divide_up(provided, sampling->part_length);
    sampling->may_run_out = (int64_t)sampling->parts * sampling->part_length < most;
}

static OpKernel roi_kernel(Op *op, const char *file, const RoiSampling *sampling)
{
    OpKernel kernel = {.op = op, .file = file};
    fk_op_bind(&kernel, "Rois", op->inputs[1]);
    fk_op_define_ints(&kernel, "IMAGE_SIZE", sampling->image.sizes + FIRST_SPATIAL_AXIS, 2);
    fk_op_define_ints(&kernel, "BIN_COUNT", sampling->result.sizes + FIRST_SPATIAL_AXIS, 2);
    fk_op_define(&kernel, "RATIO=%d", sampling->ratio);
    fk_op_define(&kernel, "SPARE_SAMPLES=%d", SPARE_SAMPLES);
    fk_op_define(&kernel, "HALF_PIXEL=%s", bool_text(sampling->is_half_pixel));
    fk_op_set_floats(&kernel, "spatial_scale", &sampling->scale, 1);
    return kernel;
}

static fk_value *checked_images(Op *op, const RoiSampling *sampling)
{
    OpKernel kernel = roi_kernel(op, "roi_images.glsl", sampling);
    fk_op_bind(&kernel, "Indices", op->inputs[2]);
    fk_op_define(&kernel, "IMAGES=%d", sampling->image.sizes[BATCH_AXIS]);
    Dims dims = {4, {sampling->result.sizes[0], 1, 1, 1}};
    if (sampling->may_run_out) {
        fk_op_define(&kernel, "MOST_SAMPLES=%d", sampling->parts * sampling->part_length);
        dims = sampling->result;
        dims.sizes[CHANNEL_AXIS] = 1;
    }
    return fk_op_emit(&kernel, dims, FK_TYPE_INT32);
}

static void plan_roi_align(Op *op)
{
    RoiSampling sampling = read_roi_sampling(op);
    Dims dims = sampling.result;
    if (fk_dims_are_empty(dims)) {
        op->outputs[0] = fk_op_constant(op, dims, FK_TYPE_FLOAT32, NULL);
        return;
    }
    if (fk_dims_are_empty(sampling.image))
        fk_op_fail(op, FK_ERROR_SHAPE, "there is nothing to sample in %s",
                   DIMS_TEXT(sampling.image));
    split_samples(op, &sampling);

    OpKernel kernel = roi_kernel(op, "roi_align.glsl", &sampling);
    fk_op_bind(&kernel, "X", op->inputs[0]);
    fk_op_bind(&kernel, "Images", checked_images(op, &sampling));
    fk_op_define(&kernel, "TAKES_MAX=%s", bool_text(sampling.takes_max));
    fk_op_define(&kernel, "PARTS=%d", sampling.parts);
    fk_op_define(&kernel, "PART_LENGTH=%d", sampling.part_length);
    if (sampling.parts == 1) {
        op->outputs[0] = fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32);
        return;
    }
    fk_dims_append(op, &dims, sampling.parts);
    Window window = fk_axes_window(dims, 1U << (dims.rank - 1), false);
    Reduction merging = {.combiner = sampling.takes_max ? &fk_combine_max : &fk_combine_sum};
    op->outputs[0] = fk_op_reduce(op, fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32), &window, merging);
}

/* AffineGrid */

static void plan_affine_grid(Op *op)
{
    fk_value *theta = fk_op_require(op, 0, FLOAT_TYPES);
    Dims image = read_sizes(op, 1, "size", 4, 5), given = fk_dims_of(theta);
    int axes = image.rank - FIRST_SPATIAL_AXIS;
    Dims wanted = {3, {image.sizes[BATCH_AXIS], axes, axes + 1}};
    if (!fk_dims_equal(&given, &wanted))
        fk_op_fail(op, FK_ERROR_SHAPE, "'theta' is %s, but must be %s for images of %s",
                   DIMS_TEXT(given), DIMS_TEXT(wanted), DIMS_TEXT(image));
    Dims dims = {1, {image.sizes[BATCH_AXIS]}};
    for (int axis = FIRST_SPATIAL_AXIS; axis < image.rank; axis++)
        fk_dims_append(op, &dims, image.sizes[axis]);
    fk_dims_append(op, &dims, axes);

    OpKernel kernel = {.op = op, .file = "affine_grid.glsl"};
    fk_op_bind(&kernel, "Theta", theta);
    fk_op_define(&kernel, "ALIGN_CORNERS=%s", bool_text(fk_op_int(op, "align_corners", 0) != 0));
    op->outputs[0] = fk_op_emit(&kernel, dims, FK_TYPE_FLOAT32);
}

/* CenterCropPad */

static void plan_center_crop_pad(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]);
    Ints axes = fk_op_ints(op, "axes");
    int count = axes.items ? axes.count : from.rank;
    if (count > from.rank)
        fk_op_fail(op, FK_ERROR_SHAPE, "'axes' has %d numbers, but the input has rank %d", count,
                   from.rank);
    Dims sizes = read_sizes(op, 1, "shape", count, count);
    int64_t pads[2 * FK_MAX_RANK] = {0};
    bool is_named[FK_MAX_RANK] = {false};
    for (int i = 0; i < count; i++) {
        int axis = axes.items ? fk_op_axis(op, axes.items[i], from.rank) : i;
        if (is_named[axis])
            fk_op_fail(op, FK_ERROR_ARGUMENT, "'axes' has axis %d twice", axis);
        is_named[axis] = true;
        /* An odd element is added at the end, or dropped there. */
        int growth = sizes.sizes[i] - from.sizes[axis];
        pads[axis] = growth / 2;
        pads[from.rank + axis] = growth - growth / 2;
    }
    op->outputs[0] = APPLY(op, "Pad", op->inputs[0],
                           fk_op_constant(op, (Dims){1, {2 * from.rank}}, FK_TYPE_INT64, pads));
}

/* Col2Im */

/* The blocks are the places of a window over the result. */
static Window read_blocks(Op *op)
{
    Dims from = fk_dims_of(op->inputs[0]);
    if (from.rank != 3)
        fk_op_fail(op, FK_ERROR_SHAPE, "the input is %s, but must have rank 3", DIMS_TEXT(from));
    Dims image = read_sizes(op, 1, "image_shape", 1, FK_MAX_RANK - FIRST_SPATIAL_AXIS);
    Dims block = read_sizes(op, 2, "block_shape", image.rank, image.rank);
    int taps = fk_op_product(op, &block, 0, block.rank);
    if (!taps || from.sizes[1] % taps)
        fk_op_fail(op, FK_ERROR_SHAPE, "axis 1 of %s does not hold whole blocks of %s",
                   DIMS_TEXT(from), DIMS_TEXT(block));

    Dims dims = {2, {from.sizes[0], from.sizes[1] / taps}};
    for (int axis = 0; axis < image.rank; axis++)
        fk_dims_append(op, &dims, image.sizes[axis]);
    Window window = fk_unit_window(dims);
    for (int axis = 0; axis < block.rank; axis++)
        window.size.sizes[FIRST_SPATIAL_AXIS + axis] = block.sizes[axis];
    if (fk_op_has(op, "auto_pad"))
        fk_op_fail(op, FK_ERROR_UNSUPPORTED, "there is no attribute 'auto_pad'");
    fk_op_slide_window(op, &window, fk_op_read_window(op, &window), false);
    int blocks = fk_op_product(op, &window.places, FIRST_SPATIAL_AXIS, dims.rank);
    if (blocks != from.sizes[2])
        fk_op_fail(op, FK_ERROR_SHAPE, "the input is %s, but an image of %s has %d blocks",
                   DIMS_TEXT(from), DIMS_TEXT(image), blocks);
    return window;
}

/* Returns the number of steps. */
static int define_blocks(OpKernel *kernel, const Window *window)
{
    Dims trips = window->size;
    int tap_steps[FK_MAX_RANK], rank = trips.rank;
    for (int axis = 0; axis < rank; axis++) {
        bool skips = window->dilations[axis] == 1;
        tap_steps[axis] = skips ? window->strides[axis] : 1;
        trips.sizes[axis] = (int)fk_divide_up(trips.sizes[axis], tap_steps[axis]);
    }
    fk_op_define_window(kernel, window);
    fk_op_define_ints(kernel, "TAPS", window->size.sizes, rank);
    fk_op_define_ints(kernel, "BLOCKS", window->places.sizes, rank);
    fk_op_define_ints(kernel, "TAP_STEP", tap_steps, rank);
    fk_op_define_ints(kernel, "TRIPS", trips.sizes, rank);
    return fk_op_product(kernel->op, &trips, 0, rank);
}

static void plan_col2im(Op *op)
{
    fk_value *x = op->inputs[0];
    Window window = read_blocks(op);
    Dims dims = window.input, planes = {1, {fk_op_product(op, &dims, 0, FIRST_SPATIAL_AXIS)}};
    for (int axis = FIRST_SPATIAL_AXIS; axis < dims.rank; axis++)
        fk_dims_append(op, &planes, dims.sizes[axis]);
    Dims columns = {
        3,
        {planes.sizes[0], fk_op_product(op, &window.size, 0, dims.rank), fk_dims_of(x).sizes[2]}};
    OpKernel kernel = {.op = op, .file = "col2im.glsl"};
    fk_op_bind(&kernel, "X", fk_op_reshape(op, x, columns));
    int steps = define_blocks(&kernel, &window);

    fk_value *sums;
    fk_type type = fk_type_of(x);
    if (type == FK_TYPE_FLOAT32) {
        fk_op_define(&kernel, "ADDS_UP");
        kernel.steps = steps;
        sums = fk_op_emit(&kernel, planes, type);
    } else {
        /* The reduction of integers sees to it that their sums fit. */
        Dims terms = fk_with_first_axis(planes, steps);
        Window first_axis = fk_axes_window(terms, 1U << 0, false);
        sums = fk_op_emit(&kernel, terms, type == FK_TYPE_BOOL ? FK_TYPE_INT32 : type);
        sums = fk_op_cast(op, fk_op_reduce(op, sums, &first_axis, (Reduction){0}), type);
    }
    op->outputs[0] = fk_op_reshape(op, sums, dims);
}

const OpRow fk_region_ops[] = {
    {"AffineGrid", 20, 2, 2, plan_affine_grid, .constant_inputs = INPUT(1),
     .note = "With align_corners, an axis of size 1 lies at 1, as in ONNX Runtime."},
    {"CenterCropPad", 18, 2, 2, plan_center_crop_pad, .constant_inputs = INPUT(1)},
    {"Col2Im", 18, 3, 3, plan_col2im, .constant_inputs = INPUT(1) | INPUT(2)},
    {"RoiAlign", 10, 3, 3, plan_roi_align,
     .note = "With sampling_ratio 0, a region of over twice a large image's height or width may "
             "be a fault."},
    {0},
};

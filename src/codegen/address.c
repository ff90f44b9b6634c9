#include "codegen/address.h"

#include "layout/format.h"
#include "layout/layout.h"

static const char zero[] = "0";

const Type *fk_texel_type(const fk_spec *spec)
{
    return fk_vector_type(fk_format_info(spec->format)->integer ? BASE_INT : BASE_FLOAT, 4);
}

Indices fk_numbered_indices(Code *code, const char *format, int rank)
{
    Indices indices = {{zero}};
    for (int axis = 0; axis < rank; axis++)
        indices.axes[axis] = FORMAT(code, format, axis);
    return indices;
}

const char *fk_joined(Code *code, const Indices *indices, int count)
{
    Text text = {.job = code->text.job};
    for (int axis = 0; axis < count; axis++)
        fk_putf(&text, "%s%s", axis ? ", " : "", indices->axes[axis]);
    return fk_text_string(&text);
}

void fk_put_indices(Code *code, const char *array, const Indices *indices, int count)
{
    for (int axis = 0; axis < count; axis++)
        fk_putf(&code->text, "%s[%d] = %s;\n", array, axis, indices->axes[axis]);
}

static const char *temporary(Code *code, const char *stem, const char *value)
{
    const char *name = FORMAT(code, "%s%d", stem, code->temporaries++);
    fk_putf(&code->text, "int %s = %s;\n", name, value);
    return name;
}

/* The power that 2 must be raised to; -1 if there is none. */
static int exponent_of(int divisor)
{
    int exponent = 0;
    while (divisor % 2 == 0) {
        divisor /= 2;
        exponent++;
    }
    return divisor == 1 ? exponent : -1;
}

/* Indices are not negative, which a compiler cannot know, so shifts save it work. */
static const char *quotient(Code *code, const char *value, int divisor)
{
    int exponent = exponent_of(divisor);
    bool has_integers = code->module->target->has_es300_language;
    if (divisor == 1)
        return value;
    if (exponent > 0 && has_integers)
        return FORMAT(code, "(%s >> %d)", value, exponent);
    if (exponent > 0 || has_integers)
        return FORMAT(code, "(%s / %d)", value, divisor);
    return FORMAT(code, "fk_quotient(%s, %d)", value, divisor);
}

static const char *remainder_of(Code *code, const char *value, const char *whole, int divisor)
{
    if (exponent_of(divisor) > 0 && code->module->target->has_es300_language)
        return FORMAT(code, "(%s & %d)", value, divisor - 1);
    return FORMAT(code, "(%s - %s * %d)", value, whole, divisor);
}

/* For a value below `limit`. Few devices divide integers quickly by anything but a constant. The
 * exact quotient of value + 0.5 is at least 0.5 / size from a whole number, and for small values
 * that is more than a reciprocal and a product can be off by. */
static const char *quotient_by_size(Code *code, const char *value, const int *size, size_t limit)
{
    enum { EXACT_IN_FLOATS = 1 << 20 };
    if (!code->module->uniform_sizes)
        return quotient(code, value, *size);
    if (!code->module->target->has_es300_language)
        return FORMAT(code, "fk_quotient(%s, %s)", value, fk_size_text(code, size));
    if (limit > EXACT_IN_FLOATS)
        return FORMAT(code, "(%s / %s)", value, fk_size_text(code, size));
    return FORMAT(code, "int((float(%s) + 0.5) * %s)", value, fk_inverse_text(code, size));
}

static const char *remainder_by_size(Code *code, const char *value, const char *whole,
                                     const int *size)
{
    if (!code->module->uniform_sizes)
        return remainder_of(code, value, whole, *size);
    return FORMAT(code, "(%s - %s * %s)", value, whole, fk_size_text(code, size));
}

/* Some axes of a shape or of a grid. */
typedef struct Span {
    const int *sizes;
    int from, to;
    const Grid *grid; /* if the sizes are its texels */
} Span;

static Span texels_of(const Grid *grid, int from, int to)
{
    return (Span){grid->texels, from, to, grid};
}

static bool drops_out(const Code *code, Span span, int axis)
{
    return span.sizes[axis] == 1 && (!span.grid || fk_is_fixed_axis(code, span.grid, axis));
}

static size_t count_from(Span span, int axis)
{
    size_t count = 1;
    for (; axis < span.to; axis++)
        count *= (size_t)span.sizes[axis];
    return count;
}

/* Multiplies what `sum` ends in by the stride of the axis. */
static void put_stride(Code *code, Text *sum, Span span, int axis)
{
    if (!code->module->uniform_sizes) {
        int stride = (int)count_from(span, axis + 1);
        if (stride != 1)
            fk_putf(sum, " * %d", stride);
        return;
    }
    int factors = 0;
    while (++axis < span.to) {
        if (!drops_out(code, span, axis))
            fk_putf(sum, factors++ ? " * %s" : " * (%s", fk_size_text(code, &span.sizes[axis]));
    }
    fk_put(sum, factors ? ")" : "");
}

static const char *flatten(Code *code, const Indices *indices, Span span)
{
    Text sum = {.job = code->text.job};
    for (int axis = span.from; axis < span.to; axis++) {
        if (drops_out(code, span, axis))
            continue;
        fk_putf(&sum, "%s%s", sum.size ? " + " : "", indices->axes[axis]);
        put_stride(code, &sum, span, axis);
    }
    return sum.size ? fk_text_string(&sum) : zero;
}

static void unflatten(Code *code, const char *offset, Span span, Indices *indices)
{
    while (span.from < span.to && drops_out(code, span, span.from))
        indices->axes[span.from++] = zero;
    size_t limit = count_from(span, span.from);
    for (int axis = span.to - 1; axis > span.from; axis--) {
        if (drops_out(code, span, axis)) {
            indices->axes[axis] = zero;
            continue;
        }
        const int *size = &span.sizes[axis];
        const char *rest = temporary(code, "rest", quotient_by_size(code, offset, size, limit));
        indices->axes[axis] = remainder_by_size(code, offset, rest, size);
        offset = rest;
    }
    if (span.from < span.to)
        indices->axes[span.from] = offset;
}

void fk_unflatten(Code *code, const char *offset, const int *sizes, int from, int to,
                  Indices *indices)
{
    unflatten(code, offset, (Span){sizes, from, to, NULL}, indices);
}

/* Only a picture's rows are the texture's for every shape. */
static int split_of(const Code *code, const Grid *grid)
{
    if (!code->module->uniform_sizes)
        return grid->split;
    return grid->layout == FK_LAYOUT_IMAGE && grid->texel_count ? 1 : -1;
}

const char *fk_number_texel(Code *code, const Grid *grid, const char *coordinates)
{
    const char *width = fk_size_text(code, &grid->width);
    fk_putf(&code->text, "ivec2 pixel = ivec2(%s * vec2(%s, %s));\n", coordinates, width,
            fk_size_text(code, &grid->height));
    const char *number = FORMAT(code, "pixel.y * %s + pixel.x", width);
    return split_of(code, grid) < 0 ? temporary(code, "texel", number) : number;
}

Indices fk_locate_texel(Code *code, const Grid *grid, const char *coordinates, const char **number)
{
    Indices texel = {{zero}};
    const char *offset = fk_number_texel(code, grid, coordinates);
    int split = split_of(code, grid);
    if (split < 0) {
        unflatten(code, offset, texels_of(grid, 0, grid->rank), &texel);
    } else {
        unflatten(code, "pixel.y", texels_of(grid, 0, split), &texel);
        unflatten(code, "pixel.x", texels_of(grid, split, grid->rank), &texel);
    }
    if (number)
        *number = offset;
    return texel;
}

static const char *scaled(Code *code, const char *index, int factor, int addend)
{
    if (index == zero)
        return addend ? FORMAT(code, "%d", addend) : zero;
    if (addend)
        return FORMAT(code, "(%s * %d + %d)", index, factor, addend);
    return factor == 1 ? index : FORMAT(code, "(%s * %d)", index, factor);
}

Indices fk_slot_indices(Code *code, const Grid *grid, fk_shape shape, const Indices *texel,
                        int slot)
{
    Indices element = *texel;
    for (int axis = 0; axis < grid->rank; axis++)
        element.axes[axis] =
            scaled(code, texel->axes[axis], grid->blocks[axis], fk_slot_offset(grid, slot, axis));
    if (grid->is_flat && grid->texel_count)
        fk_unflatten(code, temporary(code, "offset", element.axes[0]), shape.dims, 0, shape.rank,
                     &element);
    for (int axis = 0; axis < shape.rank && !grid->texel_count; axis++)
        element.axes[axis] = zero;
    return element;
}

Indices fk_broadcast_indices(fk_shape input, fk_shape output, const Indices *indices)
{
    Indices own = {{zero}};
    for (int axis = 0; axis < input.rank; axis++)
        own.axes[axis] =
            input.dims[axis] == 1 ? zero : indices->axes[axis + output.rank - input.rank];
    return own;
}

/* Counts an index in the blocks of its axis, and returns what is left over. */
static const char *take_from_block(Code *code, const Grid *grid, int axis, Indices *indices)
{
    const char *element = indices->axes[axis];
    if (grid->texels[axis] == 1 && fk_is_fixed_axis(code, grid, axis))
        return element;
    indices->axes[axis] = quotient(code, element, grid->blocks[axis]);
    return remainder_of(code, element, indices->axes[axis], grid->blocks[axis]);
}

/* The column and the row of a texel, as "x, y". */
static const char *place_of(Code *code, const Grid *grid, const Indices *texel)
{
    int split = split_of(code, grid);
    if (split >= 0)
        return FORMAT(code, "%s, %s", flatten(code, texel, texels_of(grid, split, grid->rank)),
                      flatten(code, texel, texels_of(grid, 0, split)));
    const char *number =
        temporary(code, "texel", flatten(code, texel, texels_of(grid, 0, grid->rank)));
    /* The width of quads is a power of two for nearly every shape. */
    if (code->module->uniform_sizes && code->module->target->has_es300_language &&
        fk_layout_is_quads(grid->layout) && exponent_of(grid->width) >= 0) {
        const char *x =
            temporary(code, "column",
                      FORMAT(code, "%s & (%s - 1)", number, fk_size_text(code, &grid->width)));
        return FORMAT(code, "%s, float(%s - %s) * %s", x, number, x,
                      fk_inverse_text(code, &grid->width));
    }
    const char *y = temporary(
        code, "row", quotient_by_size(code, number, &grid->width, (size_t)grid->texel_count));
    return FORMAT(code, "%s, %s", remainder_by_size(code, number, y, &grid->width), y);
}

static const char *centre_of(Code *code, const Grid *grid, const Indices *texel)
{
    bool is_lone = fk_grid_elements(grid) == 1;
    const char *place = is_lone ? zero : place_of(code, grid, texel);
    if (is_lone || !code->module->uniform_sizes)
        return FORMAT(code, "(vec2(%s) + 0.5) / vec2(%d, %d)", place, grid->width, grid->height);
    const char *across = fk_inverse_text(code, &grid->width);
    return FORMAT(code, "(vec2(%s) + 0.5) * vec2(%s, %s)", place, across,
                  fk_inverse_text(code, &grid->height));
}

const char *fk_texel_coordinates(Code *code, const Grid *grid, const Indices *indices)
{
    Indices texel = *indices;
    const char *layer =
        grid->layers > 1 ? take_from_block(code, grid, grid->rank - 2, &texel) : NULL;
    const char *point = centre_of(code, grid, &texel);
    return layer ? FORMAT(code, "vec3(%s, %s)", point, layer) : point;
}

const char *fk_element_coordinates(Code *code, const Grid *grid, fk_shape shape,
                                   const Indices *indices, const char **lane)
{
    Indices texel = *indices;
    if (grid->is_flat && grid->texel_count)
        texel.axes[0] = temporary(code, "offset",
                                  flatten(code, indices, (Span){shape.dims, 0, shape.rank, NULL}));
    const char *sum = NULL;
    for (int axis = grid->rank - 1; axis >= 0; axis--) {
        if (!fk_is_lane_axis(grid, axis) || grid->sizes[axis] == 1)
            continue;
        const char *within = take_from_block(code, grid, axis, &texel);
        if (grid->steps[axis] > 1)
            within = FORMAT(code, "%s * %d", within, grid->steps[axis]);
        sum = sum ? FORMAT(code, "%s + %s", within, sum) : within;
    }
    if (lane)
        *lane = sum;
    return fk_texel_coordinates(code, grid, &texel);
}

/* ES 1.00 has no access to a float's bits. */
static const char *codec_suffix(const Code *code)
{
    return code->module->target->has_es300_language ? "" : "_arithmetic";
}

const char *fk_decoded(Code *code, const fk_spec *spec, const char *texel, const char *lanes)
{
    bool is_int = spec->dtype == FK_INT32;
    if (spec->storage == FK_STORAGE_F32_IN_RGBA8)
        return is_int ? FORMAT(code, "fk_rgba8_to_int(%s)", texel)
                      : FORMAT(code, "fk_rgba8_to_float%s(%s)", codec_suffix(code), texel);
    const char *value = lanes[0] == '.' ? FORMAT(code, "%s%s", texel, lanes)
                                        : FORMAT(code, "fk_lane(%s, %s)", texel, lanes);
    return is_int && fk_texel_type(spec)->base != BASE_INT ? FORMAT(code, "int(%s)", value) : value;
}

const char *fk_encoded(Code *code, const fk_spec *spec, const char *elements)
{
    if (spec->storage == FK_STORAGE_F32_IN_RGBA8)
        return spec->dtype == FK_INT32
                   ? FORMAT(code, "fk_int_to_rgba8(%s.x)", elements)
                   : FORMAT(code, "fk_float_to_rgba8%s(%s.x)", codec_suffix(code), elements);
    const char *type = fk_texel_type(spec)->spelling;
    /* Read back, a lone value is what a texture of one channel gives; and a picture is opaque. */
    static const char *const padded[] = {"x, 0, 0, 1", "xy, 0, 1", "xyz, 1"};
    int channels = fk_channel_count(spec);
    if (channels < QUAD && fk_format_info(spec->format)->channels == QUAD)
        return FORMAT(code, "%s(%s.%s)", type, elements, padded[channels - 1]);
    bool converts = spec->dtype == FK_INT32 && fk_texel_type(spec)->base != BASE_INT;
    return converts ? FORMAT(code, "vec4(%s)", elements) : elements;
}

#include "link/address.h"

#include "layout/format.h"
#include "layout/layout.h"

static const char zero[] = "0";

static int at_least_1(int size)
{
    return size > 0 ? size : 1;
}

static void number_slots(Grid *grid, const fk_spec *spec)
{
    for (int axis = grid->rank - 1, step = 1; axis >= 0; axis--) {
        bool has_all_lanes = grid->is_flat || !spec->shape.rank;
        int block = grid->blocks[axis] = has_all_lanes ? grid->lanes : fk_block_size(spec, axis);
        bool counts_layers = grid->layers > 1 && axis == grid->rank - 2;
        grid->steps[axis] = counts_layers ? grid->lanes : step;
        step *= counts_layers ? 1 : block;
        if (block == QUAD && !counts_layers)
            grid->quad_axis = axis;
    }
}

Grid fk_grid(const fk_spec *spec)
{
    Tiling tiling = fk_tiling(spec);
    Grid grid = {.lanes = tiling.lanes,
                 .layers = fk_layout_layers(spec->layout),
                 .quad_axis = -1,
                 .texel_count = tiling.texels,
                 .width = spec->width,
                 .height = spec->height,
                 .split = -1};
    grid.rank = fk_texel_shape(spec, grid.texels);
    grid.is_flat = grid.rank == 0;
    for (int axis = 0; axis < grid.rank; axis++) {
        /* An empty tensor's other sizes may be too large to multiply. */
        grid.sizes[axis] = tiling.texels && spec->shape.rank ? spec->shape.dims[axis] : 1;
        grid.texels[axis] = tiling.texels ? grid.texels[axis] : 1;
    }
    if (grid.is_flat) {
        grid.rank = 1;
        grid.sizes[0] = at_least_1(tiling.columns);
        grid.texels[0] = at_least_1(tiling.texels);
    }
    number_slots(&grid, spec);
    for (int axis = grid.rank, row = 1; axis >= 0;
         row *= axis ? grid.texels[axis - 1] : 1, axis--) {
        if (row == grid.width)
            grid.split = axis;
    }
    return grid;
}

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
    bool has_integers = code->target->has_es300_language;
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
    if (exponent_of(divisor) > 0 && code->target->has_es300_language)
        return FORMAT(code, "(%s & %d)", value, divisor - 1);
    return FORMAT(code, "(%s - %s * %d)", value, whole, divisor);
}

const char *fk_flatten(Code *code, const Indices *indices, const int *sizes, int from, int to)
{
    int strides[FK_MAX_RANK];
    for (int axis = to - 1; axis >= from; axis--)
        strides[axis] = axis == to - 1 ? 1 : strides[axis + 1] * sizes[axis + 1];
    Text sum = {.job = code->text.job};
    for (int axis = from; axis < to; axis++) {
        if (sizes[axis] == 1)
            continue;
        fk_putf(&sum, "%s%s", sum.size ? " + " : "", indices->axes[axis]);
        if (strides[axis] != 1)
            fk_putf(&sum, " * %d", strides[axis]);
    }
    return sum.size ? fk_text_string(&sum) : zero;
}

void fk_unflatten(Code *code, const char *offset, const int *sizes, int from, int to,
                  Indices *indices)
{
    while (from < to && sizes[from] == 1)
        indices->axes[from++] = zero;
    for (int axis = to - 1; axis > from; axis--) {
        if (sizes[axis] == 1) {
            indices->axes[axis] = zero;
            continue;
        }
        const char *rest = temporary(code, "rest", quotient(code, offset, sizes[axis]));
        indices->axes[axis] = remainder_of(code, offset, rest, sizes[axis]);
        offset = rest;
    }
    if (from < to)
        indices->axes[from] = offset;
}

Indices fk_locate_texel(Code *code, const Grid *grid, const char *coordinates, const char **number)
{
    Indices texel = {{zero}};
    fk_putf(&code->text, "ivec2 pixel = ivec2(%s * vec2(%d, %d));\n", coordinates, grid->width,
            grid->height);
    const char *offset = FORMAT(code, "pixel.y * %d + pixel.x", grid->width);
    if (grid->split < 0) {
        offset = temporary(code, "texel", offset);
        fk_unflatten(code, offset, grid->texels, 0, grid->rank, &texel);
    } else {
        fk_unflatten(code, "pixel.y", grid->texels, 0, grid->split, &texel);
        fk_unflatten(code, "pixel.x", grid->texels, grid->split, grid->rank, &texel);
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
    if (grid->texels[axis] == 1)
        return element;
    indices->axes[axis] = quotient(code, element, grid->blocks[axis]);
    return remainder_of(code, element, indices->axes[axis], grid->blocks[axis]);
}

const char *fk_texel_coordinates(Code *code, const Grid *grid, const Indices *indices)
{
    Indices texel = *indices;
    const char *x, *y;
    const char *layer =
        grid->layers > 1 ? take_from_block(code, grid, grid->rank - 2, &texel) : NULL;
    if (grid->split >= 0) {
        x = fk_flatten(code, &texel, grid->texels, grid->split, grid->rank);
        y = fk_flatten(code, &texel, grid->texels, 0, grid->split);
    } else {
        const char *number =
            temporary(code, "texel", fk_flatten(code, &texel, grid->texels, 0, grid->rank));
        y = temporary(code, "row", quotient(code, number, grid->width));
        x = remainder_of(code, number, y, grid->width);
    }
    const char *point =
        FORMAT(code, "(vec2(%s, %s) + 0.5) / vec2(%d, %d)", x, y, grid->width, grid->height);
    return layer ? FORMAT(code, "vec3(%s, %s)", point, layer) : point;
}

const char *fk_element_coordinates(Code *code, const Grid *grid, fk_shape shape,
                                   const Indices *indices, const char **lane)
{
    Indices texel = *indices;
    if (grid->is_flat && grid->texel_count)
        texel.axes[0] =
            temporary(code, "offset", fk_flatten(code, indices, shape.dims, 0, shape.rank));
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
    return code->target->has_es300_language ? "" : "_arithmetic";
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
    if (fk_tiling(spec).lanes == 1 && fk_format_info(spec->format)->channels == 4)
        return FORMAT(code, "%s(%s.x, 0, 0, 1)", type, elements);
    if (spec->layout == FK_LAYOUT_IMAGE && spec->shape.dims[2] < 4)
        return FORMAT(code, "%s(%s.xyz, 1)", type, elements);
    bool converts = spec->dtype == FK_INT32 && fk_texel_type(spec)->base != BASE_INT;
    return converts ? FORMAT(code, "vec4(%s)", elements) : elements;
}

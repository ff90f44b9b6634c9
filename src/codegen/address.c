#include "codegen/address.h"

enum { EXACT_IN_FLOATS = 1 << 20 };

/* Indices ------------------------------------------------------------------------------------ */

Indices fk_zero_indices(Code *code)
{
    Indices indices;
    Expr *zero = INT(0);
    for (int axis = 0; axis < FK_MAX_RANK; axis++)
        indices.axes[axis] = zero;
    return indices;
}

Indices fk_items(Code *code, Expr *array)
{
    Indices items = {0};
    for (int axis = 0; axis < array->type->length; axis++)
        items.axes[axis] = ITEM(array, axis);
    return items;
}

void fk_set_items(Code *code, Expr *array, const Indices *values)
{
    for (int axis = 0; axis < array->type->length; axis++)
        SET(ITEM(array, axis), values->axes[axis]);
}

Indices fk_broadcast_indices(Code *code, fk_shape input, fk_shape output, const Indices *indices)
{
    Indices own = fk_zero_indices(code);
    for (int axis = 0; axis < input.rank; axis++) {
        if (input.dims[axis] != 1)
            own.axes[axis] = indices->axes[axis + output.rank - input.rank];
    }
    return own;
}

Expr *fk_scaled(Code *code, Expr *index, int factor, int addend)
{
    Expr *product = factor == 1 ? index : OP(index, STAR, INT(factor));
    return addend ? OP(product, PLUS, INT(addend)) : product;
}

static Expr *temporary(Code *code, const char *stem, Expr *value)
{
    return fk_local(code, NAMED("%s%d", stem, code->temporaries++), value);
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
Expr *fk_quotient(Code *code, Expr *index, int divisor)
{
    int exponent = exponent_of(divisor);
    bool has_integers = code->module->target->has_es300_language;
    if (divisor == 1)
        return index;
    if (exponent > 0 && has_integers)
        return OP(index, SHIFT_RIGHT, INT(exponent));
    if (exponent > 0 || has_integers)
        return OP(index, SLASH, INT(divisor));
    return ROUTINE("fk_quotient", index, INT(divisor));
}

static Expr *remainder_of(Code *code, Expr *value, Expr *whole, int divisor)
{
    if (exponent_of(divisor) > 0 && code->module->target->has_es300_language)
        return OP(value, BIT_AND, INT(divisor - 1));
    return OP(value, MINUS, OP(whole, STAR, INT(divisor)));
}

/* For a value below `limit`. Few devices divide integers quickly by anything but a constant. The
 * exact quotient of value + 0.5 is at least 0.5 / size from a whole number, and for small values
 * that is more than a reciprocal and a product can be off by. */
static Expr *quotient_by_size(Code *code, Expr *value, const int *size, size_t limit)
{
    if (!code->module->uniform_sizes)
        return fk_quotient(code, value, *size);
    if (limit > EXACT_IN_FLOATS)
        return code->module->target->has_es300_language
                   ? OP(value, SLASH, fk_size(code, size))
                   : ROUTINE("fk_quotient", value, fk_size(code, size));
    Expr *middle = OP(MAKE(TYPE_FLOAT, value), PLUS, FLOAT(0.5F));
    return MAKE(TYPE_INT, OP(middle, STAR, fk_inverse_size(code, size)));
}

static Expr *remainder_by_size(Code *code, Expr *value, Expr *whole, const int *size)
{
    if (!code->module->uniform_sizes)
        return remainder_of(code, value, whole, *size);
    return OP(value, MINUS, OP(whole, STAR, fk_size(code, size)));
}

/* Some consecutive axes of a shape or of a grid. */
typedef struct AxisRun {
    const int *sizes;
    int from, to;
    const Grid *grid; /* if the sizes are its texels */
} AxisRun;

static AxisRun texels_of(const Grid *grid, int from, int to)
{
    return (AxisRun){grid->texels, from, to, grid};
}

static bool drops_out(const Code *code, AxisRun run, int axis)
{
    return run.sizes[axis] == 1 && (!run.grid || fk_is_fixed_axis(code, run.grid, axis));
}

static size_t count_from(AxisRun run, int axis)
{
    size_t count = 1;
    for (; axis < run.to; axis++)
        count *= (size_t)run.sizes[axis];
    return count;
}

static Expr *times_stride(Code *code, Expr *index, AxisRun run, int axis)
{
    if (!code->module->uniform_sizes)
        return fk_scaled(code, index, (int)count_from(run, axis + 1), 0);
    Expr *stride = NULL;
    while (++axis < run.to) {
        if (!drops_out(code, run, axis))
            stride = CHAIN(stride, STAR, fk_size(code, &run.sizes[axis]));
    }
    return stride ? OP(index, STAR, stride) : index;
}

static Expr *flatten(Code *code, const Indices *indices, AxisRun run)
{
    Expr *sum = NULL;
    for (int axis = run.from; axis < run.to; axis++) {
        if (!drops_out(code, run, axis))
            sum = CHAIN(sum, PLUS, times_stride(code, indices->axes[axis], run, axis));
    }
    return sum ? sum : INT(0);
}

/* Each quotient is taken of the offset itself, so that none waits for another, or is computed only
 * to reach another. */
static Expr *quotient_in_floats(Code *code, Expr *offset, int divisor)
{
    if (exponent_of(divisor) >= 0)
        return fk_quotient(code, offset, divisor);
    Expr *middle = OP(MAKE(TYPE_FLOAT, offset), PLUS, FLOAT(0.5F));
    return MAKE(TYPE_INT, OP(middle, STAR, FLOAT(1 / (float)divisor)));
}

/* Leaves the indices of the axes that drop out as they are. */
static void unflatten(Code *code, Expr *offset, AxisRun run, Indices *indices)
{
    while (run.from < run.to && drops_out(code, run, run.from))
        run.from++;
    size_t limit = count_from(run, run.from);
    bool is_direct =
        code->divides_in_floats && !code->module->uniform_sizes && limit <= EXACT_IN_FLOATS;
    Expr *whole = offset;
    for (int axis = run.to - 1; axis > run.from; axis--) {
        if (drops_out(code, run, axis))
            continue;
        const int *size = &run.sizes[axis];
        Expr *rest =
            temporary(code, "rest",
                      is_direct ? quotient_in_floats(code, whole, (int)count_from(run, axis))
                                : quotient_by_size(code, offset, size, limit));
        indices->axes[axis] = remainder_by_size(code, offset, rest, size);
        offset = rest;
    }
    if (run.from < run.to)
        indices->axes[run.from] = offset;
}

Indices fk_unflatten(Code *code, Expr *offset, fk_shape shape)
{
    Indices indices = fk_zero_indices(code);
    unflatten(code, offset, (AxisRun){shape.dims, 0, shape.rank, NULL}, &indices);
    return indices;
}

/* From a texel to its elements ---------------------------------------------------------------- */

const Grid *fk_grid_of_elements(Code *code, const Grid *grid)
{
    if (!code->module->uniform_sizes || grid->layout != FK_LAYOUT_PACKED4 || grid->is_flat)
        return grid;
    Grid *flat = NEW(code->module->job, Grid);
    *flat = fk_flat_grid(grid);
    return flat;
}

/* Only a picture's rows are the texture's for every shape. */
static int split_of(const Code *code, const Grid *grid)
{
    if (!code->module->uniform_sizes)
        return grid->split;
    return grid->layout == FK_LAYOUT_IMAGE && grid->texel_count ? 1 : -1;
}

Expr *fk_grid_size(Code *code, const Grid *grid)
{
    Expr *width = fk_size(code, &grid->width);
    return MAKE(TYPE_VEC2, width, fk_size(code, &grid->height));
}

Pixel fk_locate_pixel(Code *code, const Grid *grid, Expr *coordinates)
{
    Expr *scaled = OP(coordinates, STAR, fk_grid_size(code, grid));
    Expr *place = fk_local(code, "pixel", MAKE(fk_vector_type(BASE_INT, 2), scaled));
    Expr *above = OP(fk_components(code, place, 1, 1), STAR, fk_size(code, &grid->width));
    Expr *number = OP(above, PLUS, fk_components(code, place, 0, 1));
    return (Pixel){place, split_of(code, grid) < 0 ? temporary(code, "texel", number) : number};
}

Indices fk_texel_indices(Code *code, const Grid *grid, Pixel pixel)
{
    Indices texel = fk_zero_indices(code);
    int split = split_of(code, grid);
    if (split < 0) {
        unflatten(code, pixel.number, texels_of(grid, 0, grid->rank), &texel);
    } else {
        Expr *x = fk_components(code, pixel.place, 0, 1);
        Expr *y = fk_components(code, pixel.place, 1, 1);
        unflatten(code, y, texels_of(grid, 0, split), &texel);
        unflatten(code, x, texels_of(grid, split, grid->rank), &texel);
    }
    return texel;
}

Indices fk_slot_indices(Code *code, const Grid *grid, fk_shape shape, const Indices *texel,
                        int slot)
{
    if (!grid->texel_count)
        return fk_zero_indices(code);
    Indices element = *texel;
    for (int axis = 0; axis < grid->rank; axis++)
        element.axes[axis] = fk_scaled(code, texel->axes[axis], grid->blocks[axis],
                                       fk_slot_offset(grid, slot, axis));
    return grid->is_flat ? fk_unflatten(code, temporary(code, "offset", element.axes[0]), shape)
                         : element;
}

/* From an element to its texel ---------------------------------------------------------------- */

/* Counts an index in the blocks of its axis, and returns what is left over. */
static Expr *take_from_block(Code *code, const Grid *grid, int axis, Indices *indices)
{
    Expr *element = indices->axes[axis];
    if (grid->texels[axis] == 1 && fk_is_fixed_axis(code, grid, axis))
        return element;
    indices->axes[axis] = fk_quotient(code, element, grid->blocks[axis]);
    return remainder_of(code, element, indices->axes[axis], grid->blocks[axis]);
}

/* The column and the row of a texel, as a vec2 or an ivec2. */
static Expr *place_of(Code *code, const Type *type, const Grid *grid, const Indices *texel)
{
    int split = split_of(code, grid);
    if (split >= 0) {
        Expr *x = flatten(code, texel, texels_of(grid, split, grid->rank));
        return MAKE(type, x, flatten(code, texel, texels_of(grid, 0, split)));
    }
    Expr *number = temporary(code, "texel", flatten(code, texel, texels_of(grid, 0, grid->rank)));
    Expr *y = temporary(code, "row",
                        quotient_by_size(code, number, &grid->width, (size_t)grid->texel_count));
    return MAKE(type, remainder_by_size(code, number, y, &grid->width), y);
}

/* The width of quads is a power of two for nearly every shape. A texel's number over that is exact
 * in a float: its whole part is the row, and the rest is the coordinate across. */
static bool splits_in_floats(const Code *code, const Grid *grid)
{
    enum { EXACT_WITH_A_HALF = 1 << 22 };
    return code->module->uniform_sizes && fk_layout_is_quads(grid->layout) &&
           exponent_of(grid->width) >= 0 && grid->texel_count < EXACT_WITH_A_HALF;
}

static Expr *rows_before(Code *code, const Grid *grid, const Indices *texel)
{
    Expr *number = MAKE(TYPE_FLOAT, flatten(code, texel, texels_of(grid, 0, grid->rank)));
    return OP(OP(number, PLUS, FLOAT(0.5F)), STAR, fk_inverse_size(code, &grid->width));
}

static Expr *centre_after(Code *code, const Grid *grid, Expr *rows)
{
    rows = temporary(code, "rows", rows);
    Expr *row = temporary(code, "row", BUILTIN(FLOOR, rows));
    return MAKE(TYPE_VEC2, OP(rows, MINUS, row),
                OP(OP(row, PLUS, FLOAT(0.5F)), STAR, fk_inverse_size(code, &grid->height)));
}

static Expr *centre_of(Code *code, const Grid *grid, const Indices *texel)
{
    bool is_lone = fk_grid_elements(grid) == 1;
    if (!is_lone && splits_in_floats(code, grid))
        return centre_after(code, grid, rows_before(code, grid, texel));
    Expr *centre =
        OP(is_lone ? ZERO(TYPE_VEC2) : place_of(code, TYPE_VEC2, grid, texel), PLUS, FLOAT(0.5F));
    if (is_lone || !code->module->uniform_sizes)
        return OP(centre, SLASH, MAKE(TYPE_VEC2, INT(grid->width), INT(grid->height)));
    Expr *across = fk_inverse_size(code, &grid->width);
    return OP(centre, STAR, MAKE(TYPE_VEC2, across, fk_inverse_size(code, &grid->height)));
}

Expr *fk_in_layer(Code *code, const Grid *grid, Expr *point, Expr *layer)
{
    if (fk_layout_is_array(grid->layout, code->module->target->id))
        return MAKE(fk_vector_type(BASE_FLOAT, 3), point, layer);
    if (grid->layers == 1)
        return point;
    Expr *in_stack = OP(point, PLUS, MAKE(TYPE_VEC2, INT(0), layer));
    return OP(in_stack, STAR, MAKE(TYPE_VEC2, INT(1), FLOAT(1.0F / (float)grid->layers)));
}

bool fk_has_general_address(const Code *code, const Grid *grid)
{
    int row_axis = grid->rank - 2;
    return fk_layout_is_general(grid->layout) && code->module->target->has_es300_language &&
           splits_in_floats(code, grid) && (grid->layers == 1 || grid->layers == MAX_LAYERS) &&
           grid->quad_axis < row_axis && grid->sizes[row_axis] > 1 &&
           grid->sizes[row_axis + 1] == 1;
}

/* The rows of a block lie in one texel of all the layers, or else in texels that follow each other.
 * The place of the first is worked out alone, so that a compiler shares it among them. GL
 * clamps the layer to those that there are. */
static Expr *general_coordinates(Code *code, const Grid *grid, Indices texel)
{
    Expr *is_flat = fk_size(code, &grid->is_one_layer), **row = &texel.axes[grid->rank - 2];
    Expr *within =
        temporary(code, "within", MAKE(TYPE_FLOAT, OP(*row, BIT_AND, INT(MAX_LAYERS - 1))));
    Expr *step = OP(MAKE(TYPE_FLOAT, is_flat), STAR, fk_inverse_size(code, &grid->width));
    *row =
        OP(fk_quotient(code, *row, MAX_LAYERS), STAR, fk_scaled(code, is_flat, MAX_LAYERS - 1, 1));
    Expr *rows = OP(rows_before(code, grid, &texel), PLUS, OP(within, STAR, step));
    return fk_in_layer(code, grid, centre_after(code, grid, rows), within);
}

static Expr *take_layer(Code *code, const Grid *grid, Indices *texel)
{
    return grid->layers > 1 ? take_from_block(code, grid, grid->rank - 2, texel) : INT(0);
}

Expr *fk_texel_coordinates(Code *code, const Grid *grid, const Indices *indices)
{
    if (fk_has_general_address(code, grid))
        return general_coordinates(code, grid, *indices);
    Indices texel = *indices;
    Expr *layer = take_layer(code, grid, &texel);
    return fk_in_layer(code, grid, centre_of(code, grid, &texel), layer);
}

Expr *fk_texel_place(Code *code, const Grid *grid, const Indices *indices)
{
    Indices texel = *indices;
    Expr *layer = take_layer(code, grid, &texel);
    Expr *place = place_of(code, fk_vector_type(BASE_INT, 2), grid, &texel);
    bool is_array = fk_layout_is_array(grid->layout, code->module->target->id);
    return is_array ? MAKE(fk_vector_type(BASE_INT, 3), place, layer) : place;
}

Expr *fk_element_coordinates(Code *code, const Grid *grid, fk_shape shape, const Indices *indices,
                             Expr **lane)
{
    Indices texel = *indices;
    if (grid->is_flat && grid->texel_count)
        texel.axes[0] = temporary(
            code, "offset", flatten(code, indices, (AxisRun){shape.dims, 0, shape.rank, NULL}));
    Expr *sum = NULL;
    for (int axis = grid->rank - 1; axis >= 0; axis--) {
        if (!fk_is_lane_axis(grid, axis) || grid->sizes[axis] == 1)
            continue;
        Expr *within = take_from_block(code, grid, axis, &texel);
        within = fk_scaled(code, within, grid->steps[axis], 0);
        sum = sum ? OP(within, PLUS, sum) : within;
    }
    if (lane)
        *lane = sum ? sum : INT(0);
    return fk_texel_coordinates(code, grid, &texel);
}

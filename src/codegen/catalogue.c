/* The routines of ONNX Runtime Web's catalogue that depend on the layouts. An option of 1 is the
 * transposed or the MatMul form.
 *
 * Their order of indices is not uniform, and real kernels rely on it: an unpacked getA takes
 * (..., column, row), and a packed getOutputCoords gives (..., column, row). */
#include "codegen/accessors.h"

static void exchange_last_two(Indices *indices, int rank)
{
    if (rank < 2)
        return;
    Expr *last = indices->axes[rank - 1];
    indices->axes[rank - 1] = indices->axes[rank - 2];
    indices->axes[rank - 2] = last;
}

/* The items of a new parameter, from the last if `reversed`. */
static Indices items_of_param(Code *code, Storage storage, int rank, const char *name,
                              bool reversed)
{
    Expr *array = fk_array_param(code, storage, rank, name);
    Indices items = {0};
    for (int axis = 0; axis < rank; axis++)
        items.axes[axis] = ITEM(array, reversed ? rank - 1 - axis : axis);
    return items;
}

static Expr *read_float(Code *code, const RoutineOrder *order, const Indices *indices)
{
    Expr *element = fk_read_element(code, order->input, indices);
    return element->type == TYPE_FLOAT ? element : MAKE(TYPE_FLOAT, element);
}

static void write_read_float(Code *code, const RoutineOrder *order)
{
    Indices indices = items_of_param(code, VAR_IN, order->shape.rank, "m", order->option);
    RETURN(read_float(code, order, &indices));
}

static bool reads_whole_texels(const RoutineOrder *order)
{
    return order->input->binding->spec.layout == FK_LAYOUT_PACKED;
}

static Expr *read_texel(Code *code, const RoutineOrder *order, const Indices *indices)
{
    KernelInput *input = order->input;
    if (fk_user_accessor(input))
        fk_fail(order->kernel->job, FK_ERROR_UNSUPPORTED, order->call->at,
                "%s reads a whole texel, which would bypass the accessor that a library gives %s",
                order->call->name->text, input->name->text);
    Expr *coordinates = fk_element_coordinates(code, &input->grid, order->shape, indices, NULL);
    Expr *texel = fk_sample(code, input, coordinates);
    return fk_convert(code->module, TYPE_VEC4, fk_channel_values(code, input, texel));
}

static void write_get(Code *code, const RoutineOrder *order)
{
    Indices indices = fk_index_params(code, order->shape);
    if (reads_whole_texels(order)) {
        fk_guard_indices(code, order->shape, &indices);
        RETURN(read_texel(code, order, &indices));
    } else {
        exchange_last_two(&indices, order->shape.rank);
        RETURN(read_float(code, order, &indices));
    }
}

/* The indices of the element in this fragment's first lane. */
static Indices locate_output(Code *code, const LeadOutput *output)
{
    const Grid *grid = &output->grid;
    Indices texel = fk_texel_indices(code, grid, fk_locate_pixel(code, grid, GLOBAL("fk_centre")));
    return fk_slot_indices(code, grid, output->spec.shape, &texel, 0);
}

static void write_get_at_output(Code *code, const RoutineOrder *order)
{
    fk_require_broadcast(order);
    fk_shape own = order->shape, output = fk_output_spec(order->kernel, order->call->at)->shape;
    Indices element = locate_output(code, &order->kernel->output);
    Indices indices = fk_broadcast_indices(code, own, output, &element);
    if (!reads_whole_texels(order)) {
        RETURN(read_float(code, order, &indices));
        return;
    }
    /* A row or a column that is broadcast fills the other one of the texel too. */
    uint8_t down = fk_size_from_end(own, 2) == fk_size_from_end(output, 2) ? 2 : 0;
    uint8_t across = fk_size_from_end(own, 1) == fk_size_from_end(output, 1);
    Expr *texel = read_texel(code, order, &indices);
    RETURN(down && across
               ? texel
               : fk_swizzle(code, texel, (uint8_t[]){0, across, down, down + across}, QUAD));
}

static void write_broadcast_indices(Code *code, const RoutineOrder *order)
{
    fk_shape own = order->shape, output = fk_domain(order->kernel, order->call->at);
    int rank = fk_index_rank(own), output_rank = fk_index_rank(output);
    int copied = order->option ? 2 : 0;
    if (rank > output_rank || own.rank < copied)
        fk_fail(order->kernel->job, FK_ERROR_SHAPE, order->call->at,
                "there is no %s for an input of %s and an output of %s", order->call->name->text,
                fk_shape_text(own).text, fk_shape_text(output).text);

    Expr *given = fk_array_param(code, VAR_IN, output_rank, "i");
    Indices indices = fk_zero_indices(code);
    for (int axis = 0; axis < own.rank; axis++) {
        Expr *index = ITEM(given, axis + output_rank - rank);
        if (axis >= rank - copied)
            indices.axes[axis] = index;
        else if (own.dims[axis] > 1)
            indices.axes[axis] = ROUTINE("fk_wrap", index, fk_size(code, &own.dims[axis]));
    }
    fk_set_items(code, fk_array_param(code, VAR_OUT, rank, "a"), &indices);
}

/* The grid of the input, or else of the output, for a routine that counts in texels. */
static const Grid *texel_grid(const RoutineOrder *order)
{
    const KernelInput *input = order->input;
    const Call *call = order->call;
    const fk_spec *spec = input ? &input->binding->spec : fk_output_spec(order->kernel, call->at);
    fk_require_texel_shape(order->kernel->job, spec, call->name->text, call->at);
    return input ? &input->grid : &order->kernel->output.grid;
}

static void write_offset_to_indices(Code *code, const RoutineOrder *order)
{
    const Grid *grid = texel_grid(order);
    Expr *offset = fk_param(code, VAR_IN, TYPE_INT, "offset");
    Indices targets = items_of_param(code, VAR_OUT, grid->rank, "a", order->option);
    Indices values = fk_unflatten(code, offset, (fk_shape){grid->texels, grid->rank});
    for (int axis = 0; axis < grid->rank; axis++)
        SET(targets.axes[axis], values.axes[axis]);
}

/* Pure arithmetic: kernels step past the end of an axis of size 1, too. */
static void write_indices_to_offset(Code *code, const RoutineOrder *order)
{
    const Grid *grid = texel_grid(order);
    Indices indices = items_of_param(code, VAR_IN, grid->rank, "a", order->option);
    Expr *sum = NULL;
    for (int axis = grid->rank - 1, stride = 1; axis > 0; axis--) {
        stride *= grid->texels[axis];
        sum = CHAIN(sum, PLUS, OP(indices.axes[axis - 1], STAR, fk_derived_size(code, stride)));
    }
    RETURN(CHAIN(sum, PLUS, indices.axes[grid->rank - 1]));
}

static void write_increment_indices(Code *code, const RoutineOrder *order)
{
    const Grid *grid = texel_grid(order);
    Expr *last = fk_param(code, VAR_IN, TYPE_INT, "axis");
    Indices indices = items_of_param(code, VAR_INOUT, grid->rank, "a", false);
    for (int axis = grid->rank - 1; axis >= 0; axis--) {
        Expr *index = indices.axes[axis];
        Stmt *branch = fk_begin_if(code, OP(last, GREATER_EQUAL, INT(axis)));
        SET(index, INT(1))->expr->op = TOKEN_PLUS;
        fk_put_if(code, OP(index, LESS, fk_size(code, &grid->texels[axis])), STMT_RETURN, NULL);
        SET(index, INT(0));
        fk_end(code, branch);
    }
}

static void write_to_vec(Code *code, const RoutineOrder *order)
{
    const Grid *grid = texel_grid(order);
    Pixel pixel = fk_locate_pixel(code, grid, fk_param(code, VAR_IN, TYPE_VEC2, "coords"));
    Indices texel = fk_texel_indices(code, grid, pixel);
    fk_set_items(code, fk_array_param(code, VAR_OUT, grid->rank, "a"), &texel);
}

static void write_output_coords(Code *code, const RoutineOrder *order)
{
    const fk_spec *output = fk_output_spec(order->kernel, order->call->at);
    int rank = fk_index_rank(output->shape);
    if (rank > 6)
        fk_fail(order->kernel->job, FK_ERROR_SHAPE, order->call->at,
                "getOutputCoords goes up to rank 6, and the output has rank %d; use "
                "process(int idx[RANK])",
                rank);
    Indices indices = locate_output(code, &order->kernel->output);
    if (output->layout == FK_LAYOUT_PACKED)
        exchange_last_two(&indices, rank);
    const Type *type = rank <= QUAD ? fk_vector_type(BASE_INT, rank)
                                    : fk_link_type(code->module, NAMED("ivec%d", rank));
    RETURN(rank == 1 ? indices.axes[0] : fk_construct(code, type, indices.axes, rank));
}

static void write_set_output(Code *code, const RoutineOrder *order)
{
    fk_output_spec(order->kernel, order->call->at);
    bool is_lone = order->kernel->output.grid.lanes == 1;
    Expr *value = fk_param(code, VAR_IN, is_lone ? TYPE_FLOAT : TYPE_VEC4, "value");
    SET(GLOBAL("fk_fragment"), is_lone ? ROUTINE("encode", value) : value);
}

/* What stands in for gl_FragCoord in ES 1.00. */
static void write_frag_coord(Code *code, const RoutineOrder *order)
{
    Expr *size = fk_grid_size(code, &order->kernel->output.grid);
    Expr *corner = BUILTIN(FLOOR, OP(GLOBAL("fk_centre"), STAR, size));
    RETURN(MAKE(TYPE_VEC4, OP(corner, PLUS, FLOAT(0.5F)), FLOAT(0.5F), FLOAT(1)));
}

const Recipe fk_reference_recipes[] = {
    {"_", "", ANY_FORM, write_read_float, 0, REFERENCE | CAN_FAULT, NULL},
    {"_", "_T", ANY_FORM, write_read_float, 1, REFERENCE | CAN_FAULT, NULL},
    {"get", "", ANY_FORM, write_get, 0, CAPITALISES | TEXEL_LEVEL | CAN_FAULT, NULL},
    {"get", "AtOutCoords", ANY_FORM, write_get_at_output, 0, CAPITALISES | TEXEL_LEVEL, NULL},
    {"bcastIndices_", "", ANY_FORM, write_broadcast_indices, 0, REFERENCE, NULL},
    {"bcastMatmulIndices_", "", ANY_FORM, write_broadcast_indices, 1, REFERENCE, NULL},
    {"offsetToIndices_", "", ANY_FORM, write_offset_to_indices, 0, TEXEL_LEVEL, NULL},
    {"offsetToIndices_", "_T", ANY_FORM, write_offset_to_indices, 1, TEXEL_LEVEL, NULL},
    {"indicesToOffset_", "", ANY_FORM, write_indices_to_offset, 0, TEXEL_LEVEL, NULL},
    {"indicesToOffset_", "_T", ANY_FORM, write_indices_to_offset, 1, TEXEL_LEVEL, NULL},
    {"incrementIndices_", "", ANY_FORM, write_increment_indices, 0, TEXEL_LEVEL, NULL},
    {"getOutputCoords", NULL, ANY_FORM, write_output_coords, 0, TEXEL_LEVEL, NULL},
    {"toVec", NULL, COORDINATES, write_to_vec, 0, TEXEL_LEVEL, NULL},
    {"toVec", NULL, ANY_FORM, write_offset_to_indices, 0, TEXEL_LEVEL, NULL},
    {"setOutput", NULL, ANY_FORM, write_set_output, 0, TEXEL_LEVEL, NULL},
    {"fk_frag_coord", NULL, ANY_FORM, write_frag_coord, 0, 0, NULL},
    {0},
};

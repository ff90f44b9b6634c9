#include "codegen/accessors.h"

static void write_read(Code *code, const RoutineOrder *order);
static void write_quad(Code *code, const RoutineOrder *order);

/* A call of the input's routine that `write` makes, which takes an int for each axis. */
static Expr *call_own(Code *code, KernelInput *input, void (*write)(Code *, const RoutineOrder *),
                      int option, unsigned variant, const Indices *indices)
{
    const Recipe *recipe = fk_accessor_recipes;
    while (recipe->write != write || recipe->option != option)
        recipe++;
    return CALL(fk_routine_of(input->kernel, recipe, input, NULL, variant), indices->axes);
}

Expr *fk_read(Code *code, KernelInput *input, EdgeRule edge, bool is_vector, const Indices *indices)
{
    Function *accessor = edge == EDGE_NONE && !is_vector ? fk_user_accessor(input) : NULL;
    return accessor
               ? CALL(accessor, indices->axes)
               : call_own(code, input, write_read, edge, is_vector ? GIVES_VECTOR : 0, indices);
}

Expr *fk_read_quad(Code *code, KernelInput *input, int axis, const Indices *indices)
{
    return call_own(code, input, write_quad, axis, 0, indices);
}

Indices fk_index_params(Code *code, fk_shape shape)
{
    Indices indices = fk_zero_indices(code);
    for (int axis = 0; axis < shape.rank; axis++)
        indices.axes[axis] = fk_param(code, VAR_IN, TYPE_INT, NAMED("i%d", axis));
    return indices;
}

Expr *fk_array_param(Code *code, Storage storage, int rank, const char *name)
{
    return fk_param(code, storage, ARRAY_OF(TYPE_INT, rank ? rank : 1), name);
}

/* Elements ------------------------------------------------------------------------------------ */

static const Type *stored_type(const KernelInput *input)
{
    return input->binding->spec.dtype == FK_INT32 ? TYPE_INT : TYPE_FLOAT;
}

static int width_of(const RoutineOrder *order)
{
    return order->variant & GIVES_VECTOR ? order->shape.dims[order->shape.rank] : 1;
}

static const Type *read_type(const RoutineOrder *order, const Type *element)
{
    return fk_vector_type(element->base, width_of(order));
}

Expr *fk_is_outside(Code *code, fk_shape shape, const Indices *indices)
{
    Expr *any = NULL;
    for (int axis = 0; axis < shape.rank; axis++) {
        Expr *index = indices->axes[axis];
        any = CHAIN(any, OR, OP(index, LESS, INT(0)));
        any = OP(any, OR, OP(index, GREATER_EQUAL, fk_size(code, &shape.dims[axis])));
    }
    return any;
}

static Expr *clamped(Code *code, Expr *index, Expr *size)
{
    return BUILTIN(CLAMP, index, INT(0), OP(size, MINUS, INT(1)));
}

Expr *fk_within_edges(Code *code, EdgeRule edge, Expr *index, Expr *size)
{
    return edge == EDGE_CLAMP ? clamped(code, index, size) : ROUTINE("fk_wrap", index, size);
}

static bool clamps_reads(const Code *code)
{
    return code->module->safe || code->module->check;
}

void fk_guard_indices(Code *code, fk_shape shape, const Indices *indices)
{
    if ((code->module->reports & FAULT_BIT(FAULT_TENSOR_INDEX)) && shape.rank) {
        Expr *args[1 + FK_MAX_RANK] = {fk_is_outside(code, shape, indices)};
        memcpy(args + 1, indices->axes, sizeof indices->axes);
        DO(fk_link_call(code->module, "fk_note_index", args, COUNT_OF(args), NULL));
    }
    for (int axis = 0; axis < shape.rank && clamps_reads(code); axis++) {
        Expr *index = indices->axes[axis];
        if (shape.dims[axis] > 1)
            SET(index, clamped(code, index, fk_size(code, &shape.dims[axis])));
    }
}

static Expr *read_as_ordered(Code *code, const RoutineOrder *order, EdgeRule edge,
                             const Indices *indices)
{
    return fk_read(code, order->input, edge, order->variant & GIVES_VECTOR, indices);
}

static void write_edge(Code *code, const RoutineOrder *order, Indices indices)
{
    const Function *accessor = fk_user_accessor(order->input);
    Expr *zero = ZERO(read_type(order, accessor ? accessor->result : stored_type(order->input)));
    if (!fk_shape_count(order->shape)) {
        RETURN(zero);
        return;
    }
    if (order->option == EDGE_ZERO && order->shape.rank)
        fk_put_if(code, fk_is_outside(code, order->shape, &indices), STMT_RETURN, zero);
    for (int axis = 0; axis < order->shape.rank && order->option != EDGE_ZERO; axis++)
        indices.axes[axis] = fk_within_edges(code, (EdgeRule)order->option, indices.axes[axis],
                                             fk_size(code, &order->shape.dims[axis]));
    RETURN(read_as_ordered(code, order, EDGE_NONE, &indices));
}

static Expr *vector_from_accessor(Code *code, const RoutineOrder *order, Indices indices)
{
    Expr *components[QUAD];
    for (int i = 0; i < width_of(order); i++) {
        indices.axes[order->shape.rank] = INT(i);
        components[i] = fk_read_element(code, order->input, &indices);
    }
    return fk_vector_of(code, components, width_of(order));
}

/* A(i, j), A_clamp(i, j) and so on. The option is an EdgeRule. */
static void write_read(Code *code, const RoutineOrder *order)
{
    Indices indices = fk_index_params(code, order->shape);
    bool is_vector = order->variant & GIVES_VECTOR;
    if (order->option != EDGE_NONE && order->option != EDGE_STORED) {
        write_edge(code, order, indices);
    } else if (is_vector && order->option == EDGE_NONE && fk_user_accessor(order->input)) {
        RETURN(vector_from_accessor(code, order, indices));
    } else {
        fk_guard_indices(code, order->shape, &indices);
        RETURN(!fk_shape_count(order->shape) ? ZERO(read_type(order, stored_type(order->input)))
               : is_vector                   ? fk_fetch_vector(code, order->input, &indices)
                                             : fk_fetch_element(code, order->input, &indices));
    }
}

static void write_read_by_offset(Code *code, const RoutineOrder *order)
{
    RETURN(fk_fetch_by_offset(code, order->input, fk_param(code, VAR_IN, TYPE_INT, "offset")));
}

Expr *fk_read_by_offset(Code *code, KernelInput *input, Expr *offset)
{
    static const Recipe recipe = {"", "_by_offset", ANY_FORM, write_read_by_offset,
                                  0,  CAN_FAULT,    NULL};
    const Module *module = code->module;
    if (!input->grid.is_flat || !input->grid.texel_count || input->strides ||
        fk_user_accessor(input) || fk_has_guards(module) || module->check)
        return NULL;
    return CALL(fk_routine_of(input->kernel, &recipe, input, NULL, 0), &offset);
}

/* A(idx), A_clamp(idx) and so on */
static void write_read_array(Code *code, const RoutineOrder *order)
{
    Indices indices = fk_items(code, fk_array_param(code, VAR_IN, order->shape.rank, "index"));
    RETURN(read_as_ordered(code, order, (EdgeRule)order->option, &indices));
}

void fk_require_broadcast(const RoutineOrder *order)
{
    Kernel *kernel = order->kernel;
    fk_shape own = order->input->binding->spec.shape, domain = fk_domain(kernel, order->call->at);
    if (fk_broadcasts(order->shape, domain))
        return;
    bool is_too_wide = own.rank == domain.rank + 1 && own.dims[domain.rank] > QUAD &&
                       (kernel->outline.width > 1 || kernel->form.length);
    fk_fail(kernel->job, FK_ERROR_SHAPE, order->call->at,
            "%s is %s, which does not broadcast to the %s %s%s", order->input->name->text,
            fk_shape_text(own).text, kernel->outline.width > 1 ? "leading axes" : "output's",
            fk_shape_text(domain).text,
            is_too_wide ? "; a last axis is read as a vector only if its size is 1 to 4" : "");
}

/* The type of A() is nowhere in the text, so an error beside it says where that comes from. */
static void explain_type(const RoutineOrder *order)
{
    Job *job = order->kernel->job;
    const KernelInput *input = order->input;
    fk_shape shape = input->binding->spec.shape;
    bool is_picture = shape.rank == 3 && fk_has_components(shape) && shape.dims[2] > 1;
    if (!input->is_vector && (!is_picture || order->kernel->form.length))
        return;
    job->remark_at = order->call->at;
    job->remark = fk_format_string(
        job, "%s is %s, so %s() is %s%s", input->name->text, fk_shape_text(shape).text,
        input->name->text, read_type(order, stored_type(input))->spelling,
        input->is_vector ? "" : ", unless process takes 'int idx[2]' or returns a vector");
}

/* A() */
static void write_read_here(Code *code, const RoutineOrder *order)
{
    Kernel *kernel = order->kernel;
    KernelInput *input = order->input;
    fk_require_broadcast(order);
    input->broadcast_at = order->call->at;
    input->is_vector = order->variant & GIVES_VECTOR;
    kernel->style.reads_vectors |= input->is_vector;
    explain_type(order);
    if (!fk_user_accessor(input)) {
        Expr *value = fk_private_global(code, read_type(order, stored_type(input)),
                                        NAMED("%s_value", input->name->text));
        input->value = value->var;
        code->function->is_inline = true;
        RETURN(value);
        return;
    }
    /* A user's accessor may do anything, so it is called just when the kernel asks. */
    fk_shape domain = fk_domain(kernel, order->call->at);
    if (!kernel->element)
        kernel->element =
            fk_private_global(code, ARRAY_OF(TYPE_INT, fk_index_rank(domain)), "element")->var;
    Indices element = fk_items(code, VAR(kernel->element));
    Indices own = fk_broadcast_indices(code, order->shape, domain, &element);
    RETURN(read_as_ordered(code, order, EDGE_NONE, &own));
}

static fk_shape shape_of_output(Kernel *kernel, Location at)
{
    if (kernel->form.primitive != PRIMITIVE_SCATTER)
        return fk_process_shape(kernel, at);
    Dims *dims = NEW(kernel->job, Dims);
    *dims = fk_dims_from(fk_scatter_cells(kernel, at));
    *dims = fk_with_width(*dims, kernel->outline.width);
    return fk_dims_shape(dims);
}

/* dim_A and dim_out */
static void write_dim(Code *code, const RoutineOrder *order)
{
    static const int one[] = {1};
    fk_shape *shape = NEW(code->module->job, fk_shape);
    *shape = order->input ? order->shape : shape_of_output(order->kernel, order->call->at);
    /* As RANK is 1 for a scalar, so is its size. */
    if (!order->input && !shape->rank)
        *shape = (fk_shape){one, 1};
    code->function->sizes = shape;

    Expr *asked = fk_param(code, VAR_IN, TYPE_INT, "axis"), *size = INT(0);
    Expr *sizes[FK_MAX_RANK] = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        sizes[axis] = fk_size(code, &shape->dims[axis]);
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        Expr *from_end = OP(asked, EQUAL, INT(axis - shape->rank));
        size = SELECT(OP(OP(asked, EQUAL, INT(axis)), OR, from_end), sizes[axis], size);
    }
    RETURN(size);
}

/* Quads (link/block.h) ------------------------------------------------------------------------ */

/* The lanes as a vec4, with zeros in those that lie beyond the end of the axis. */
static Expr *without_tail(Code *code, const int *size, Expr *quad, Expr *lanes[QUAD])
{
    int tail = *size % QUAD;
    bool has_any_tail = code->module->uniform_sizes && *size > 1 && tail;
    for (int lane = 1; lane < QUAD; lane++) {
        Expr *within = NULL;
        if (has_any_tail)
            within = OP(fk_scaled(code, quad, QUAD, lane), LESS, fk_size(code, size));
        else if (lane >= *size)
            lanes[lane] = INT(0);
        else if (tail && lane >= tail)
            within = OP(quad, LESS, INT(*size / QUAD));
        if (within)
            lanes[lane] = SELECT(within, MAKE(TYPE_FLOAT, lanes[lane]), FLOAT(0));
    }
    return fk_construct(code, TYPE_VEC4, lanes, QUAD);
}

static void require_axis(const RoutineOrder *order)
{
    if (order->option >= order->shape.rank)
        fk_fail(order->kernel->job, FK_ERROR_SHAPE, order->call->at, "%s has no axis %d",
                order->input->name->text, order->option);
}

/* fk_quad1_A(i, j) and so on. The option is the axis. */
static void write_quad(Code *code, const RoutineOrder *order)
{
    KernelInput *input = order->input;
    const int *dims = order->shape.dims;
    int axis = order->option;
    require_axis(order);
    Indices indices = fk_index_params(code, order->shape);
    if (!fk_shape_count(order->shape)) {
        RETURN(ZERO(TYPE_VEC4));
        return;
    }
    for (int i = 0; i < order->shape.rank && clamps_reads(code); i++) {
        Expr *size = i == axis ? fk_derived_size(code, (dims[i] + QUAD - 1) / QUAD)
                               : fk_size(code, &dims[i]);
        SET(indices.axes[i], clamped(code, indices.axes[i], size));
    }

    Expr *quad = indices.axes[axis], *lanes[QUAD], *texel = NULL;
    if (fk_input_quad_axis(input) == axis && !fk_user_accessor(input)) {
        texel = fk_fetch_quad(code, input, &indices);
        texel = MAKE(TYPE_VEC4, fk_channel_values(code, input, texel));
        bool has_zeros =
            fk_layout_is_quads(input->tensor.layout) && !input->map && !input->quantisation;
        if (has_zeros || dims[axis] % QUAD == 0) {
            RETURN(texel); /* It has no padding, or one of zeros. */
            return;
        }
    } else if (fk_takes_every_other(input, axis) && !fk_user_accessor(input)) {
        texel = fk_fetch_every_other(code, input, &indices, axis);
        texel = MAKE(TYPE_VEC4, fk_channel_values(code, input, texel));
    }
    if (texel)
        texel = fk_local(code, "texel", texel);
    for (int lane = 0; lane < QUAD; lane++) {
        indices.axes[axis] = fk_scaled(code, quad, QUAD, lane);
        lanes[lane] =
            texel ? fk_components(code, texel, lane, 1) : fk_read_element(code, input, &indices);
    }
    RETURN(without_tail(code, &dims[axis], quad, lanes));
}

/* fk_quad1_A(idx) */
static void write_quad_array(Code *code, const RoutineOrder *order)
{
    Indices indices = fk_items(code, fk_array_param(code, VAR_IN, order->shape.rank, "index"));
    require_axis(order);
    RETURN(fk_read_quad(code, order->input, order->option, &indices));
}

/* clang-format off */
#define EDGE_RECIPES(suffix, edge, flags) \
    {"", suffix, INDEX_ARRAY, write_read_array, edge, (flags) | READS_VECTORS, "_index"}, \
    {"", suffix, ANY_FORM, write_read, edge, (flags) | READS_VECTORS, NULL}
#define QUAD_RECIPES(axis) \
    {"fk_quad" #axis "_", "", INDEX_ARRAY, write_quad_array, axis, 0, "_index"}, \
    {"fk_quad" #axis "_", "", ANY_FORM, write_quad, axis, 0, NULL}

const Recipe fk_accessor_recipes[] = {
    {"", "", INDEX_ARRAY, write_read_array, EDGE_NONE, CAN_FAULT | READS_VECTORS, "_at_index"},
    {"", "", NO_INDICES, write_read_here, 0, READS_VECTORS, "_here"},
    {"", "", ANY_FORM, write_read, EDGE_NONE, CAN_FAULT | READS_VECTORS, "_at"},
    {"dim_", "", ANY_FORM, write_dim, 0, READS_NOTHING, NULL},
    {"dim_out", NULL, ANY_FORM, write_dim, 0, READS_NOTHING, NULL},
    EDGE_RECIPES("_clamp", EDGE_CLAMP, 0),
    EDGE_RECIPES("_wrap", EDGE_WRAP, 0),
    EDGE_RECIPES("_zero", EDGE_ZERO, 0),
    EDGE_RECIPES("_stored", EDGE_STORED, CAN_FAULT),
    QUAD_RECIPES(0), QUAD_RECIPES(1), QUAD_RECIPES(2), QUAD_RECIPES(3),
    QUAD_RECIPES(4), QUAD_RECIPES(5), QUAD_RECIPES(6), QUAD_RECIPES(7),
    {0},
};
/* clang-format on */

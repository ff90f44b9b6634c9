/* Fusion by linking: what A() gives is usually read from a texture, but it may as well be the
 * result of another kernel. A stage is computed once for a point, however many read it.
 *
 * A kernel may give vectors where its reader takes elements, or the other way round. It is then
 * computed for the vector that holds the element, or for each of the vector's. */
#include "codegen/fusion.h"

typedef struct StageValue {
    const Kernel *stage;
    Indices indices;
    Expr *value;
} StageValue;

static Point broadcast(Code *code, fk_shape shape, const Point *point)
{
    return (Point){shape, fk_broadcast_indices(code, shape, point->shape, &point->indices),
                   fk_shape_equal(shape, point->shape) ? point->offset : NULL};
}

static fk_shape without_last(fk_shape shape)
{
    return (fk_shape){shape.dims, shape.rank - 1};
}

/* Calling a kernel ---------------------------------------------------------------------------- */

Expr *fk_input_at(Fusion *fusion, KernelInput *input, const Point *point, bool is_vector)
{
    Code *code = fusion->code;
    fk_shape shape = input->binding->spec.shape;
    Point own = broadcast(code, is_vector ? without_last(shape) : shape, point);
    if (input->stage)
        return fk_as_seen(code, input,
                          (is_vector ? fk_vector_at : fk_element_at)(fusion, input->stage, &own));
    Expr *read = own.offset && !is_vector ? fk_read_by_offset(code, input, own.offset) : NULL;
    return read ? read : fk_read(code, input, EDGE_NONE, is_vector, &own.indices);
}

static void set_inputs(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    Code *code = fusion->code;
    for (size_t i = 0; i < kernel->input_count; i++) {
        KernelInput *input = &kernel->inputs[i];
        if (fk_is_reached(input->value) && (input->stage || !fusion->is_fed))
            SET(VAR(input->value), fk_input_at(fusion, input, point, input->is_vector));
    }
}

Expr *fk_call_process(Fusion *fusion, const Kernel *kernel, const Point *point, Expr *const *outs)
{
    Code *code = fusion->code;
    int number = kernel->scope.front.stage;
    Function *entry = fusion->entries[number];
    entry->is_repeated = !fusion->is_fed;
    set_inputs(fusion, kernel, point);
    /* For the last kernel of a plain shader, `main` has done it. */
    if (fk_is_reached(kernel->element) && (kernel->name || !fusion->is_fed))
        fk_set_items(code, VAR(kernel->element), &point->indices);

    Expr **args = NEW_ARRAY(code->module->job, Expr *, entry->param_count);
    int count = 0;
    if (fk_takes_indices(entry)) {
        args[count++] =
            fk_local_array(code, TYPE_INT, fk_index_rank(point->shape), NAMED("idx%d", number));
        fk_set_items(code, args[0], &point->indices);
    }
    while (count < entry->param_count)
        args[count++] = *outs++;
    return CALL(entry, args);
}

/* Its results --------------------------------------------------------------------------------- */

static bool is_same_index(const Expr *a, const Expr *b)
{
    return a == b || (fk_value_of(a) && fk_value_of(b) && fk_value_of(a)->i == fk_value_of(b)->i);
}

static Expr *known_value(const Fusion *fusion, const Kernel *stage, const Point *point)
{
    for (size_t i = 0; i < fusion->values.count; i++) {
        const StageValue *known = &fusion->values.items[i];
        bool is_same = known->stage == stage;
        for (int axis = 0; is_same && axis < point->shape.rank; axis++)
            is_same = point->shape.dims[axis] == 1 ||
                      is_same_index(known->indices.axes[axis], point->indices.axes[axis]);
        if (is_same)
            return known->value;
    }
    return NULL;
}

Expr *fk_result_at(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    Code *code = fusion->code;
    Expr *value = known_value(fusion, kernel, point);
    if (value)
        return value;
    value = fusion->compute(fusion, kernel, point);
    value = fk_local(code, NAMED("value%d", kernel->scope.front.stage), value);
    PUSH(code->module->job, fusion->values, ((StageValue){kernel, point->indices, value}));
    return value;
}

Expr *fk_component(Code *code, Expr *vector, Expr *index)
{
    const Scalar *known = fk_value_of(index);
    if (known)
        return fk_components(code, vector, known->i, 1);
    uint8_t last = (uint8_t)(vector->type->rows - 1);
    const uint8_t padded[QUAD] = {0, 1, last < 2 ? last : 2, last};
    return ROUTINE("fk_lane", fk_swizzle(code, vector, padded, QUAD), index);
}

Expr *fk_element_at(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    if (kernel->outline.width == 1)
        return fk_result_at(fusion, kernel, point);
    Point leading = {without_last(point->shape), point->indices, NULL};
    return fk_component(fusion->code, fk_result_at(fusion, kernel, &leading),
                        point->indices.axes[leading.shape.rank]);
}

Expr *fk_vector_at(Fusion *fusion, const Kernel *kernel, const Point *point)
{
    Code *code = fusion->code;
    if (kernel->outline.width > 1)
        return fk_result_at(fusion, kernel, point);
    Point element = {kernel->output.spec.shape, point->indices, NULL};
    int last = element.shape.rank - 1, width = element.shape.dims[last];
    Expr *components[QUAD];
    for (int i = 0; i < width; i++) {
        element.indices.axes[last] = INT(i);
        components[i] = fk_result_at(fusion, kernel, &element);
    }
    return fk_vector_of(code, components, width);
}

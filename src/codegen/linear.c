/* A_linear and its kin. They compute what a sampler's linear filter would, since few devices have
 * one for float textures, its weights may have only 8 bits, and it knows no layout but a picture's.
 *
 * The option of a recipe is an EdgeRule. */
#include <math.h>

#include "codegen/accessors.h"

enum { MOST_BLENDED_AXES = 3 };

/* The two elements on either side of a coordinate, and the weight of the second. At a whole
 * coordinate they are the same one, with half the weight each: no weight is zero, which would turn
 * an infinity into NaN. */
typedef struct Neighbours {
    Expr *low, *high, *weight; /* An int has only `low`. */
} Neighbours;

unsigned fk_linear_variant(const KernelInput *input, const Call *call)
{
    Job *job = input->kernel->job;
    fk_shape shape = input->binding->spec.shape;
    const Type *packed =
        call->count == 1 && fk_is_vector(call->args[0]->type) ? call->args[0]->type : NULL;
    int count = packed ? packed->rows : call->count, blended = 0;
    bool is_vector = count == shape.rank - 1 && fk_has_components(shape);
    if (!count || (count != shape.rank && !is_vector))
        fk_fail(
            job, FK_ERROR_SHAPE, call->at, "%s is %s, so %s takes %s; but it is given %d",
            input->name->text, fk_shape_text(shape).text, call->name->text,
            !shape.rank ? "nothing to interpolate along"
            : fk_has_components(shape) && shape.rank > 1
                ? fk_format_string(job, "%d coordinates, or %d for a vector", shape.rank,
                                   shape.rank - 1)
                : fk_format_string(job, "%d coordinate%s", shape.rank, shape.rank == 1 ? "" : "s"),
            count);

    unsigned variant = (is_vector ? GIVES_VECTOR : 0) | (packed ? TAKES_VECTOR : 0);
    for (int axis = 0; axis < count; axis++) {
        const Expr *coordinate = call->args[packed ? 0 : axis];
        if (coordinate->type != TYPE_INT && coordinate->type != TYPE_FLOAT &&
            !(packed && packed->base == BASE_FLOAT))
            fk_fail(job, FK_ERROR_TYPE, coordinate->at,
                    "a coordinate of %s is a float, or an int to take one element, and not %s",
                    call->name->text, fk_type_text(job, coordinate->type));
        variant |= coordinate->type == TYPE_INT ? 0 : 1U << axis;
        blended += coordinate->type != TYPE_INT;
    }
    if (blended > MOST_BLENDED_AXES)
        fk_fail(job, FK_ERROR_SHAPE, call->at,
                "%s interpolates along up to %d axes, and is given %d floats; give the others as "
                "ints",
                call->name->text, MOST_BLENDED_AXES, blended);
    return variant;
}

/* A float may be beyond any int, so it is brought into range first. */
static Expr *to_index(Code *code, Expr *whole, Expr *least, Expr *most)
{
    return MAKE(TYPE_INT, BUILTIN(CLAMP, whole, least, most));
}

static Neighbours find_neighbours(Code *code, EdgeRule edge, Expr *coordinate, Expr *size)
{
    if (coordinate->type == TYPE_INT)
        return (Neighbours){
            .low = edge == EDGE_ZERO
                       ? coordinate
                       : fk_local(code, "at", fk_within_edges(code, edge, coordinate, size))};
    Expr *whole = fk_local(code, "whole", BUILTIN(FLOOR, coordinate));
    Expr *fraction = fk_local(code, "fraction", OP(coordinate, MINUS, whole));
    Expr *is_whole = OP(fraction, EQUAL, FLOAT(0));
    Neighbours pair = {.weight = fk_local(code, "weight", SELECT(is_whole, FLOAT(0.5F), fraction))};
    if (edge == EDGE_CLAMP) {
        Expr *last = MAKE(TYPE_FLOAT, OP(size, MINUS, INT(1)));
        pair.low = fk_local(code, "low", to_index(code, whole, FLOAT(0), last));
        pair.high =
            fk_local(code, "high", to_index(code, BUILTIN(CEIL, coordinate), FLOAT(0), last));
        return pair;
    }
    float far = (float)(1 << (code->module->limits.int_bits - 1));
    Expr *index = to_index(code, whole, FLOAT(-far), FLOAT(far));
    pair.low =
        fk_local(code, "low", edge == EDGE_WRAP ? fk_within_edges(code, edge, index, size) : index);
    Expr *next = OP(pair.low, PLUS, INT(1));
    if (edge == EDGE_WRAP) {
        next = SELECT(OP(next, LESS, size), next, INT(0));
        SET(pair.weight,
            SELECT(OP(BUILTIN(ABS, whole), GREATER, FLOAT(far)), FLOAT(NAN), pair.weight));
    }
    pair.high = fk_local(code, "high", SELECT(is_whole, pair.low, next));
    return pair;
}

/* With the indices before `axis` chosen. */
static Expr *blend(Code *code, const RoutineOrder *order, const Neighbours *pairs, Indices *indices,
                   int axis)
{
    if (axis == order->shape.rank) {
        Expr *value =
            fk_read(code, order->input, order->option == EDGE_ZERO ? EDGE_ZERO : EDGE_NONE,
                    order->variant & GIVES_VECTOR, indices);
        return fk_convert(code->module, fk_vector_type(BASE_FLOAT, value->type->rows), value);
    }
    indices->axes[axis] = pairs[axis].low;
    Expr *low = blend(code, order, pairs, indices, axis + 1);
    if (!pairs[axis].high)
        return low;
    low = fk_local(code, "first", low);
    indices->axes[axis] = pairs[axis].high;
    Expr *high = blend(code, order, pairs, indices, axis + 1);
    Expr *weight = pairs[axis].weight;
    return OP(OP(OP(FLOAT(1), MINUS, weight), STAR, low), PLUS, OP(weight, STAR, high));
}

static void write_linear(Code *code, const RoutineOrder *order)
{
    int rank = order->shape.rank;
    Expr *packed = order->variant & TAKES_VECTOR
                       ? fk_param(code, VAR_IN, fk_vector_type(BASE_FLOAT, rank), "at")
                       : NULL;
    Neighbours pairs[FK_MAX_RANK] = {0};
    Indices indices = fk_zero_indices(code);
    for (int axis = 0; axis < rank; axis++) {
        const Type *type = order->variant >> axis & 1 ? TYPE_FLOAT : TYPE_INT;
        Expr *coordinate = packed ? fk_components(code, packed, axis, 1)
                                  : fk_param(code, VAR_IN, type, NAMED("x%d", axis));
        /* An empty input reads as zero. */
        pairs[axis] = fk_shape_count(order->shape)
                          ? find_neighbours(code, (EdgeRule)order->option, coordinate,
                                            fk_size(code, &order->shape.dims[axis]))
                          : (Neighbours){.low = INT(0)};
    }
    RETURN(blend(code, order, pairs, &indices, 0));
}

const Recipe fk_linear_recipes[] = {
    {"", "_linear", ANY_FORM, write_linear, EDGE_CLAMP, INTERPOLATES, NULL},
    {"", "_linear_wrap", ANY_FORM, write_linear, EDGE_WRAP, INTERPOLATES, NULL},
    {"", "_linear_zero", ANY_FORM, write_linear, EDGE_ZERO, INTERPOLATES, NULL},
    {0},
};

/* Computing operators, constructors and selections on constants, as a GPU would: floats in single
 * precision and integers that wrap. Nothing here is undefined in C, whatever the operands. */
#include "glsl/tree/evaluate.h"

#include <math.h>

#include "glsl/tree/compute.h"

/* Constants never change, so a part of one is shared and not copied. */
static Expr *constant_at(Module *module, const Expr *expr, const Scalar *value)
{
    Expr *constant = fk_expr_new(module, EXPR_CONSTANT, expr->type, expr->at, NULL, 0);
    constant->value = value;
    return constant;
}

/* Comparisons -------------------------------------------------------------------------------- */

/* By type and not by bits, for the sake of NaN and negative zero. */
static bool are_equal(const Type *type, const Scalar *left, const Scalar *right)
{
    bool equal = true;
    if (type->base == BASE_STRUCT) {
        for (int i = 0; equal && i < type->record->field_count; i++) {
            const Field *field = &type->record->fields[i];
            equal = are_equal(field->type, left + field->offset, right + field->offset);
        }
    } else if (type->base == BASE_ARRAY) {
        for (int i = 0; equal && i < type->scalars; i += type->element->scalars)
            equal = are_equal(type->element, left + i, right + i);
    } else {
        for (int i = 0; equal && i < type->scalars; i++)
            equal = fk_compare_scalars(TOKEN_EQUAL, type->base, left[i], right[i]);
    }
    return equal;
}

/* Operators ---------------------------------------------------------------------------------- */

static Scalar unary(TokenKind op, BaseType base, Scalar operand)
{
    switch (op) {
    case TOKEN_NOT: return (Scalar){.i = !operand.i};
    case TOKEN_COMPLEMENT: return (Scalar){.u = ~operand.u};
    default: return base == BASE_FLOAT ? (Scalar){.f = -operand.f} : (Scalar){.u = 0 - operand.u};
    }
}

static float float_arithmetic(TokenKind op, float left, float right)
{
    switch (op) {
    case TOKEN_PLUS: return left + right;
    case TOKEN_MINUS: return left - right;
    case TOKEN_STAR: return left * right;
    default: return left / right;
    }
}

/* In 64 bits INT_MIN / -1 is defined, and wraps to INT_MIN. */
static uint32_t divide(TokenKind op, BaseType base, Scalar left, Scalar right)
{
    int64_t dividend = (int64_t)fk_widen(base, left), divisor = (int64_t)fk_widen(base, right);
    if (divisor == 0)
        return op == TOKEN_SLASH ? left.u : 0;
    return (uint32_t)(op == TOKEN_SLASH ? dividend / divisor : dividend % divisor);
}

/* Serves for bools too, which are 0 or 1. */
static uint32_t integer_arithmetic(TokenKind op, BaseType base, Scalar left, Scalar right)
{
    uint32_t shift = right.u & 31;
    switch (op) {
    case TOKEN_PLUS: return left.u + right.u;
    case TOKEN_MINUS: return left.u - right.u;
    case TOKEN_STAR: return left.u * right.u;
    case TOKEN_AND:
    case TOKEN_BIT_AND: return left.u & right.u;
    case TOKEN_OR:
    case TOKEN_BIT_OR: return left.u | right.u;
    case TOKEN_XOR:
    case TOKEN_BIT_XOR: return left.u ^ right.u;
    case TOKEN_SHIFT_LEFT: return left.u << shift;
    case TOKEN_SHIFT_RIGHT:
        return base == BASE_INT && left.i < 0 ? ~(~left.u >> shift) : left.u >> shift;
    default: return divide(op, base, left, right);
    }
}

/* A vector is one row on the left, and one column on the right. */
static void multiply_matrices(const Expr *left, const Expr *right, Scalar *result)
{
    const Scalar *a = fk_value_of(left), *b = fk_value_of(right);
    int rows = fk_is_matrix(left->type) ? left->type->rows : 1;
    int inner = right->type->rows;
    for (int column = 0; column < right->type->columns; column++) {
        for (int row = 0; row < rows; row++) {
            float sum = a[row].f * b[column * inner].f;
            for (int k = 1; k < inner; k++)
                sum += a[k * rows + row].f * b[column * inner + k].f;
            result[column * rows + row].f = sum;
        }
    }
}

static void binary(const Expr *expr, Scalar *result)
{
    const Expr *left = expr->args[0], *right = expr->args[1];
    BaseType base = left->type->base;
    if (expr->op == TOKEN_EQUAL || expr->op == TOKEN_NOT_EQUAL) {
        bool equal = are_equal(left->type, fk_value_of(left), fk_value_of(right));
        result->i = equal == (expr->op == TOKEN_EQUAL);
        return;
    }
    if (expr->op == TOKEN_STAR && fk_multiply_as_matrices(left->type, right->type)) {
        multiply_matrices(left, right, result);
        return;
    }
    for (int i = 0; i < expr->type->scalars; i++) {
        Scalar a = fk_component(left, i), b = fk_component(right, i);
        if (expr->type->base != base)
            result[i].i = fk_compare_scalars(expr->op, base, a, b);
        else if (base == BASE_FLOAT)
            result[i].f = float_arithmetic(expr->op, a.f, b.f);
        else
            result[i].u = integer_arithmetic(expr->op, base, a, b);
    }
}

/* Constructors ------------------------------------------------------------------------------- */

static double saturate(double value, double low, double high)
{
    return isnan(value) ? 0 : fmin(fmax(value, low), high);
}

static Scalar convert(BaseType to, BaseType from, Scalar value)
{
    if (to == from)
        return value;
    if (to == BASE_BOOL)
        return (Scalar){.i = fk_widen(from, value) != 0};
    if (to == BASE_FLOAT)
        return (Scalar){.f = (float)fk_widen(from, value)};
    if (from != BASE_FLOAT)
        return value;
    if (to == BASE_INT)
        return (Scalar){.i = (int32_t)saturate(value.f, INT32_MIN, INT32_MAX)};
    return (Scalar){.u = (uint32_t)saturate(value.f, 0, UINT32_MAX)};
}

/* From a scalar, which fills the diagonal, or from a matrix, which the identity extends. */
static void construct_matrix(const Type *type, const Expr *argument, Scalar *result)
{
    const Type *from = argument->type;
    const Scalar *value = fk_value_of(argument);
    float diagonal = fk_is_scalar(from) ? convert(BASE_FLOAT, from->base, *value).f : 1;
    for (int column = 0; column < type->columns; column++) {
        for (int row = 0; row < type->rows; row++, result++) {
            if (fk_is_matrix(from) && column < from->columns && row < from->rows)
                *result = value[column * from->rows + row];
            else
                result->f = column == row ? diagonal : 0;
        }
    }
}

static void construct_basic(const Expr *expr, Scalar *result)
{
    const Type *type = expr->type;
    if (fk_is_matrix(type) && expr->count == 1 && !fk_is_vector(expr->args[0]->type)) {
        construct_matrix(type, expr->args[0], result);
        return;
    }
    int filled = 0;
    for (int i = 0; i < expr->count; i++) {
        const Expr *argument = expr->args[i];
        int count = expr->count == 1 ? type->scalars : argument->type->scalars;
        for (int k = 0; k < count && filled < type->scalars; k++)
            result[filled++] = convert(type->base, argument->type->base, fk_component(argument, k));
    }
}

static Expr *construct_aggregate(Module *module, const Expr *expr)
{
    Scalar *value = NEW_ARRAY(module->job, Scalar, expr->type->scalars);
    Scalar *next = value;
    for (int i = 0; i < expr->count; i++) {
        size_t count = (size_t)expr->args[i]->type->scalars;
        memcpy(next, fk_value_of(expr->args[i]), count * sizeof *next);
        next += count;
    }
    return constant_at(module, expr, value);
}

/* Selections --------------------------------------------------------------------------------- */

static Expr *element(Module *module, Expr *expr)
{
    const Expr *base = expr->args[0];
    /* A negative index is a large one here. */
    uint32_t index = fk_value_of(expr->args[1])->u;
    if (index >= (uint32_t)fk_index_count(base->type))
        return expr;
    return constant_at(module, expr, fk_value_of(base) + (int)index * expr->type->scalars);
}

static Expr *field(Module *module, const Expr *expr)
{
    const Expr *base = expr->args[0];
    int offset = base->type->record->fields[expr->field].offset;
    return constant_at(module, expr, fk_value_of(base) + offset);
}

static Expr *size_of_axis(Module *module, Expr *call)
{
    const fk_shape *shape = call->function->sizes;
    if (!shape || call->count != 1)
        return call;
    int axis = fk_value_of(call->args[0])->i;
    if (axis < 0)
        axis += shape->rank;
    if (axis < 0 || axis >= shape->rank)
        return call;
    Expr *size = constant_at(module, call, (const Scalar *)&shape->dims[axis]);
    size->is_size = module->uniform_sizes;
    return size;
}

/* The NaN that arithmetic makes is negative on x86 and positive on Arm, and its bits can be read.
 */
static void settle_nans(const Type *type, Scalar *values)
{
    for (int i = 0; type->base == BASE_FLOAT && i < type->scalars; i++)
        if (isnan(values[i].f))
            values[i].u = 0x7FC00000;
}

static Expr *compute(Module *module, Expr *expr)
{
    Scalar result[MAX_BASIC_SCALARS];
    switch (expr->kind) {
    case EXPR_CALL: return size_of_axis(module, expr);
    case EXPR_INDEX: return element(module, expr);
    case EXPR_FIELD: return field(module, expr);
    case EXPR_SELECT:
        return constant_at(module, expr,
                           fk_value_of(expr->args[fk_value_of(expr->args[0])->i ? 1 : 2]));
    case EXPR_SWIZZLE:
        for (int i = 0; i < expr->type->rows; i++)
            result[i] = fk_component(expr->args[0], expr->swizzle[i]);
        break;
    case EXPR_UNARY:
        for (int i = 0; i < expr->type->scalars; i++)
            result[i] = unary(expr->op, expr->type->base, fk_component(expr->args[0], i));
        break;
    case EXPR_BINARY:
        if (fk_may_divide_by_zero(expr) && (!module->safe || module->check))
            return expr;
        binary(expr, result);
        settle_nans(expr->type, result);
        break;
    case EXPR_CONSTRUCT:
        if (!fk_is_basic(expr->type))
            return construct_aggregate(module, expr);
        construct_basic(expr, result);
        break;
    case EXPR_BUILTIN:
        if (!fk_compute_builtin(expr, result))
            return expr;
        if (expr->args[0]->type->base == BASE_FLOAT)
            settle_nans(expr->type, result);
        break;
    default: return expr;
    }
    return fk_constant(module, expr->type, result, expr->at);
}

Expr *fk_evaluate(Module *module, Expr *expr)
{
    bool has_size = false;
    for (int i = 0; i < expr->count; i++) {
        if (!fk_value_of(expr->args[i]))
            return expr;
        has_size |= fk_is_size(expr->args[i]);
    }
    Expr *result = compute(module, expr);
    if (has_size && result != expr)
        result->is_size = true;
    return result;
}

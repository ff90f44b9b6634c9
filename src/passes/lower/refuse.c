/* Refusing, by name, what ES 1.00 cannot be made to say. Constants are folded by now, so `1 << 4`
 * or `float(3u)` never gets here. */
#include "passes/lower/parts.h"

/* The first type within this one that ES 1.00 lacks; NULL if there is none. */
static const Type *find_missing_type(const Type *type)
{
    if (type->base == BASE_ARRAY)
        return find_missing_type(type->element);
    if (type->base == BASE_STRUCT) {
        const Type *missing = NULL;
        for (int i = 0; !missing && i < type->record->field_count; i++)
            missing = find_missing_type(type->record->fields[i].type);
        return missing;
    }
    bool is_missing = type->base == BASE_UINT || type == &fk_isampler2d_type ||
                      (fk_is_matrix(type) && type->rows != type->columns);
    return is_missing ? type : NULL;
}

void fk_refuse_type_beyond_es100(Module *module, const Type *type, Location at)
{
    const Type *missing = find_missing_type(type);
    if (!missing)
        return;
    const char *kind = missing->base == BASE_UINT ? "unsigned integers"
                       : fk_is_matrix(missing)    ? "non-square matrices"
                                                  : "integer textures";
    fk_fail(module->job, FK_ERROR_UNSUPPORTED, at, "the type '%s' cannot be used: %s has no %s",
            missing->spelling, module->target->title, kind);
}

static bool is_bit_operator(TokenKind op)
{
    return op == TOKEN_COMPLEMENT || op == TOKEN_SHIFT_LEFT || op == TOKEN_SHIFT_RIGHT ||
           op == TOKEN_BIT_AND || op == TOKEN_BIT_XOR || op == TOKEN_BIT_OR;
}

static bool works_on_bits(Builtin builtin)
{
    return builtin >= BUILTIN_FLOAT_BITS_TO_INT && builtin <= BUILTIN_UNPACK_HALF;
}

static _Noreturn void refuse_bits(Module *module, const Expr *expr, const char *name)
{
    fk_fail(module->job, FK_ERROR_UNSUPPORTED, expr->at,
            "'%s%s' cannot be used: %s has no bit operations", name,
            expr->kind == EXPR_ASSIGN ? "=" : "", module->target->title);
}

void fk_refuse_beyond_es100(Module *module, const Expr *expr)
{
    bool has_op =
        expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_ASSIGN;
    if (has_op && is_bit_operator(expr->op))
        refuse_bits(module, expr, fk_punctuator_text(expr->op));
    if (expr->kind == EXPR_BUILTIN && works_on_bits(expr->builtin))
        refuse_bits(module, expr, fk_builtin_name(expr->builtin));

    /* Any other array or struct is looked into once, where it is declared. */
    if (fk_is_basic(expr->type) || expr->kind == EXPR_CONSTRUCT || fk_value_of(expr))
        fk_refuse_type_beyond_es100(module, expr->type, expr->at);
}

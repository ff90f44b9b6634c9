/* Simplifying an operation on terms. Floats are left as they are. */
#include "passes/vectorise/terms.h"

/* Of a vector whose components are looked for. It bounds the search through shared terms. */
enum { MAX_VECTOR_HEIGHT = 8 };

/* The value of a constant int above 0; else 0. */
static int positive(const Term *term)
{
    return fk_term_is_constant(term) && term->range.low > 0 ? (int)term->range.low : 0;
}

static Term *scaled(Terms *terms, Term *term, int factor)
{
    return fk_term_add(terms, fk_term_int(terms, 0), factor, term);
}

static Term *simplify_arithmetic(Terms *terms, TokenKind op, Term *left, Term *right,
                                 QuotientRounding rounding)
{
    if (op == TOKEN_STAR && fk_term_is_constant(left) && !fk_term_is_constant(right))
        return simplify_arithmetic(terms, op, right, left, rounding);
    int number = positive(right);
    int power = number > 0 && number < 31 ? 1 << number : 0;
    bool is_mask = number > 0 && number < INT32_MAX && (number & (number + 1)) == 0;
    switch (op) {
    case TOKEN_PLUS: return fk_term_add(terms, left, 1, right);
    case TOKEN_MINUS: return fk_term_add(terms, left, -1, right);
    case TOKEN_STAR:
        return fk_term_is_constant(right) && right->range.low > INT32_MIN
                   ? scaled(terms, left, (int)right->range.low)
                   : NULL;
    case TOKEN_SLASH: return number ? fk_term_quotient(terms, left, number, rounding) : NULL;
    case TOKEN_PERCENT: return number ? fk_term_remainder(terms, left, number, rounding) : NULL;
    default: break;
    }
    /* A target without these refuses them later. */
    if (!terms->module->target->has_es300_language)
        return NULL;
    if (op == TOKEN_BIT_AND && is_mask)
        return fk_term_remainder(terms, left, number + 1, DOWNWARD);
    if (op == TOKEN_SHIFT_RIGHT && power)
        return fk_term_quotient(terms, left, power, DOWNWARD);
    return op == TOKEN_SHIFT_LEFT && power ? scaled(terms, left, power) : NULL;
}

static Term *simplify_builtin(Terms *terms, Builtin builtin, Term *const *args)
{
    switch (builtin) {
    case BUILTIN_MIN:
    case BUILTIN_MAX: return fk_term_bounded(terms, builtin, args[0], args[1]);
    case BUILTIN_CLAMP:
        return fk_term_bounded(terms, BUILTIN_MIN,
                               fk_term_bounded(terms, BUILTIN_MAX, args[0], args[1]), args[2]);
    case BUILTIN_ABS: return args[0]->range.low >= 0 ? args[0] : NULL;
    default: return NULL;
    }
}

/* Enough whole turns are added to make the index positive. */
static Term *wrapped(Terms *terms, Term *index, int size)
{
    double turns = ceil(fmax(-index->range.low, 0) / size);
    if (index->range.high + turns * size >= ldexp(1, terms->module->limits.int_bits))
        return NULL;
    index = fk_term_add(terms, index, (int)turns, fk_term_int(terms, size));
    return fk_term_remainder(terms, index, size, TOWARD_ZERO);
}

static Term *component(Terms *terms, Term *vector, int index, QuotientRounding rounding)
{
    const Type *type = fk_vector_type(fk_term_type(vector)->base, 1);
    if (fk_term_type(vector) == type)
        return vector;
    return fk_term_simplified(terms,
                              &(Expr){EXPR_SWIZZLE, .type = type, .swizzle = {(uint8_t)index}},
                              &vector, 1, rounding);
}

static Term *simplify_call(Terms *terms, const Function *routine, Term *const *args,
                           QuotientRounding rounding)
{
    if (routine->role == ROLE_LANE && fk_term_is_constant(args[1]))
        return component(terms, args[0], (int)fmin(fmax(args[1]->range.low, 0), 3), rounding);
    if (routine->role == ROLE_QUOTIENT)
        return simplify_arithmetic(terms, TOKEN_SLASH, args[0], args[1], rounding);
    if (routine->role == ROLE_WRAP && positive(args[1]))
        return wrapped(terms, args[0], positive(args[1]));
    return NULL;
}

/* Indices are often computed as an ivec2. */
static Term *simplify_component(Terms *terms, Term *vector, int index, QuotientRounding rounding)
{
    Expr node = *vector->node;
    if (node.kind == EXPR_CONSTANT)
        return fk_term_int(terms, node.value[index].i);
    if (vector->height > MAX_VECTOR_HEIGHT)
        return NULL;
    if (node.kind == EXPR_SWIZZLE)
        return component(terms, vector->args[0], node.swizzle[index], rounding);
    for (int i = 0; i < vector->count; i++) {
        const Type *type = fk_term_type(vector->args[i]);
        if (type->base != BASE_INT || (node.kind == EXPR_CONSTRUCT && type != TYPE_INT))
            return NULL;
    }
    if (node.kind == EXPR_CONSTRUCT)
        return vector->args[vector->count > 1 ? index : 0];
    if (node.kind != EXPR_UNARY && node.kind != EXPR_BINARY && node.kind != EXPR_BUILTIN)
        return NULL;
    Term *args[MAX_TERM_ARGS];
    for (int i = 0; i < vector->count; i++)
        args[i] = component(terms, vector->args[i], index, rounding);
    node.type = TYPE_INT;
    return fk_term_simplified(terms, &node, args, vector->count, TOWARD_ZERO);
}

static Term *simplify_int(Terms *terms, const Expr *node, Term *const *args,
                          QuotientRounding rounding)
{
    if (node->kind == EXPR_SWIZZLE)
        return simplify_component(terms, args[0], node->swizzle[0], rounding);
    if (node->kind == EXPR_INDEX && fk_is_vector(fk_term_type(args[0]))) {
        uint32_t index = args[1]->node->value->u;
        return index < fk_term_type(args[0])->rows ? component(terms, args[0], (int)index, rounding)
                                                   : NULL;
    }
    if (fk_term_type(args[0]) != TYPE_INT)
        return NULL;
    switch (node->kind) {
    case EXPR_UNARY: return node->op == TOKEN_MINUS ? scaled(terms, args[0], -1) : NULL;
    case EXPR_BINARY:
        return fk_term_type(args[1]) == TYPE_INT
                   ? simplify_arithmetic(terms, node->op, args[0], args[1], rounding)
                   : NULL;
    case EXPR_BUILTIN: return simplify_builtin(terms, node->builtin, args);
    case EXPR_CONSTRUCT: return args[0];
    default: return NULL;
    }
}

Term *fk_term_simplified(Terms *terms, const Expr *node, Term *const *args, int count,
                         QuotientRounding rounding)
{
    Term *term = NULL;
    if (node->kind == EXPR_SELECT && fk_term_is_constant(args[0]))
        term = args[args[0]->range.low > 0 ? 1 : 2];
    else if (node->kind == EXPR_CALL)
        term = simplify_call(terms, node->function, args, rounding);
    else if (node->type == TYPE_INT && count > 0)
        term = simplify_int(terms, node, args, rounding);
    return term ? term : fk_term(terms, node, args, count);
}

/* Expressions, by precedence climbing. A constant expression is computed as it is built, so
 * "is constant" simply means "has a value". */
#include "glsl/parse/parser.h"
#include "glsl/tree/evaluate.h"
#include "glsl/tree/number.h"

/* The operator that an assignment applies. */
static const uint8_t assignment_operator[TOKEN_KIND_COUNT] = {
    [TOKEN_ASSIGN] = TOKEN_ASSIGN,
    [TOKEN_PLUS_ASSIGN] = TOKEN_PLUS,
    [TOKEN_MINUS_ASSIGN] = TOKEN_MINUS,
    [TOKEN_STAR_ASSIGN] = TOKEN_STAR,
    [TOKEN_SLASH_ASSIGN] = TOKEN_SLASH,
    [TOKEN_PERCENT_ASSIGN] = TOKEN_PERCENT,
    [TOKEN_SHIFT_LEFT_ASSIGN] = TOKEN_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT_ASSIGN] = TOKEN_SHIFT_RIGHT,
    [TOKEN_BIT_AND_ASSIGN] = TOKEN_BIT_AND,
    [TOKEN_BIT_XOR_ASSIGN] = TOKEN_BIT_XOR,
    [TOKEN_BIT_OR_ASSIGN] = TOKEN_BIT_OR,
};

static Expr *evaluate(Parser *p, Expr *expr)
{
    return fk_value_of(expr->args[0]) ? fk_evaluate(p->module, expr) : expr;
}

static const char *conversion_hint(const Type *a, const Type *b)
{
    bool mixes_numbers = a->base < BASE_BOOL && b->base < BASE_BOOL && a->base != b->base;
    return mixes_numbers ? "; GLSL ES converts nothing by itself, so write 2.0, float(i) or int(x)"
                         : "";
}

void fk_fail_mismatch(Parser *p, const Expr *found, const Type *wanted, const char *what)
{
    fk_fail(p->job, FK_ERROR_TYPE, found->at, "%s must be %s, not %s%s", what,
            fk_type_text(p->job, wanted), fk_type_text(p->job, found->type),
            conversion_hint(wanted, found->type));
}

/* Fails with a better reason than "not constant", if there is one. */
static void explain_unevaluated(Parser *p, const Expr *expr)
{
    for (int i = 0; i < expr->count; i++)
        explain_unevaluated(p, expr->args[i]);
    fk_check_axis(p->job, expr);
    if (expr->kind == EXPR_BINARY && fk_value_of(expr->args[0]) && fk_value_of(expr->args[1]))
        fk_fail(p->job, FK_ERROR_TYPE, expr->at, "division by zero in a constant");
}

const Scalar *fk_require_constant(Parser *p, const Expr *expr, const char *what)
{
    const Scalar *value = fk_value_of(expr);
    if (value)
        return value;
    explain_unevaluated(p, expr);
    fk_fail(p->job, FK_ERROR_TYPE, expr->at, "%s must be a constant expression", what);
}

static bool repeats_component(const Expr *swizzle)
{
    unsigned seen = 0;
    for (int i = 0; i < swizzle->type->rows; i++) {
        if (seen & 1U << swizzle->swizzle[i])
            return true;
        seen |= 1U << swizzle->swizzle[i];
    }
    return false;
}

void fk_require_writable(Parser *p, const Expr *expr)
{
    const Var *var = fk_root_var(expr);
    if (!var)
        fk_fail(p->job, FK_ERROR_TYPE, expr->at,
                "only a variable, or a part of one, can be written");
    if (var->read_only || expr->type->has_sampler)
        fk_fail(p->job, FK_ERROR_TYPE, expr->at, "'%s' is read-only", var->name->text);
    for (; expr->kind != EXPR_VAR; expr = expr->args[0]) {
        if (expr->kind == EXPR_SWIZZLE && repeats_component(expr))
            fk_fail(p->job, FK_ERROR_TYPE, expr->at,
                    "a swizzle that repeats a component cannot be written");
    }
}

static Expr *parse_number(Parser *p)
{
    const Token *token = p->token++;
    Number number = fk_read_number(p->job, token);
    if (number.has_suffix)
        fk_require_es300(p, token->at, "suffixes on numbers");
    if (number.kind == NUMBER_FLOAT)
        return fk_constant(p->module, TYPE_FLOAT, &(Scalar){.f = number.value}, token->at);
    return fk_constant(p->module, number.kind == NUMBER_UINT ? TYPE_UINT : TYPE_INT,
                       &(Scalar){.u = number.bits}, token->at);
}

/* The kernel has one colour output, which ES 1.00 also spells gl_FragData[0]. */
static void parse_frag_data_index(Parser *p)
{
    fk_expect(p, TOKEN_LEFT_BRACKET);
    Expr *index = fk_parse_expression(p);
    if (fk_require_constant(p, index, "the index of gl_FragData")->i != 0 ||
        index->type != TYPE_INT)
        fk_fail(p->job, FK_ERROR_UNSUPPORTED, index->at,
                "main writes only gl_FragData[0]; for several outputs, give process several 'out' "
                "parameters");
    fk_expect(p, TOKEN_RIGHT_BRACKET);
}

static Expr *parse_variable(Parser *p, const Token *token)
{
    const Symbol *symbol = fk_find_own(p, token->name);
    if (!symbol) {
        fk_nest(p, NEST_LEVEL);
        symbol = p->unit->front->resolver->find(p->unit, token->name, false, token->at);
        fk_unnest(p, NEST_LEVEL);
    }
    if (!symbol)
        fk_fail_unknown(p, token, NULL);
    if (symbol->kind == SYMBOL_TYPE && p->token->kind == TOKEN_LEFT_BRACKET) {
        fk_require_es300(p, token->at, "array constructors");
        return fk_parse_constructor(p, fk_parse_array_suffix(p, symbol->type), token->at);
    }
    if (symbol->kind != SYMBOL_VAR)
        fk_fail(p->job, FK_ERROR_TYPE, token->at, "'%s' is not a variable", token->name->text);
    if (symbol->var->storage >= VAR_UNIFORM)
        p->unit->front->resolver->note_use(p->unit, symbol->var, token->at);
    if (symbol->var->storage == VAR_OUTPUT && strcmp(token->name->text, "gl_FragData") == 0)
        parse_frag_data_index(p);
    return fk_var_ref(p->module, symbol->var, token->at);
}

static Expr *parse_word(Parser *p)
{
    const Token *token = p->token;
    Keyword keyword = fk_keyword_at(p, token);
    if (keyword >= KEYWORD_FIRST_TYPE)
        return fk_parse_constructor(p, fk_parse_type(p, NULL), token->at);
    if (keyword == KEYWORD_TRUE || keyword == KEYWORD_FALSE)
        return fk_bool(p->module, keyword == KEYWORD_TRUE, p->token++->at);
    if (keyword && (p->version || fk_is_firm_keyword(token->name)))
        fk_fail_expected(p, "an expression");
    p->token++;
    return p->token->kind == TOKEN_LEFT_PAREN ? fk_parse_call(p, token) : parse_variable(p, token);
}

static Expr *parse_primary(Parser *p)
{
    switch (p->token->kind) {
    case TOKEN_NUMBER: return parse_number(p);
    case TOKEN_NAME: return parse_word(p);
    case TOKEN_AT: fk_fail_annotation(p);
    case TOKEN_LEFT_PAREN: {
        p->token++;
        Expr *inner = fk_parse_expression(p);
        fk_expect(p, TOKEN_RIGHT_PAREN);
        return inner;
    }
    default: fk_fail_expected(p, "an expression");
    }
}

static Expr *parse_index(Parser *p, Expr *base)
{
    Location at = p->token++->at;
    const Type *type = base->type;
    if (base->kind == EXPR_VAR && base->var->input)
        fk_fail(p->job, FK_ERROR_TYPE, at, "an input is read with parentheses, as in %s(i, j)",
                base->var->name->text);
    if (type->base != BASE_ARRAY && type->rows < 2)
        fk_fail(p->job, FK_ERROR_TYPE, at, "%s cannot be indexed", fk_type_text(p->job, type));
    Expr *index = fk_parse_expression(p);
    fk_expect(p, TOKEN_RIGHT_BRACKET);
    if (index->type != TYPE_INT && index->type != TYPE_UINT)
        fk_fail_mismatch(p, index, TYPE_INT, "an index");
    const Scalar *value = fk_value_of(index);
    if (value && value->u >= (uint32_t)fk_index_count(type))
        fk_fail(p->job, FK_ERROR_TYPE, index->at, "index %d is outside %s", value->i,
                fk_type_text(p->job, type));
    return evaluate(p, fk_index(p->module, base, index));
}

static Expr *parse_swizzle(Parser *p, Expr *base, const Token *token)
{
    static const char *const sets[] = {"xyzw", "rgba", "stpq"};
    const Name *name = token->name;
    for (size_t s = 0; s < COUNT_OF(sets) && name->length <= 4; s++) {
        uint8_t components[4] = {0};
        uint32_t count = 0;
        for (; count < name->length; count++) {
            const char *letter = memchr(sets[s], name->text[count], base->type->rows);
            if (!letter)
                break;
            components[count] = (uint8_t)(letter - sets[s]);
        }
        if (count < name->length)
            continue;
        const Type *type = fk_vector_type(base->type->base, (int)count);
        Expr *swizzle = fk_expr_new(p->module, EXPR_SWIZZLE, type, base->at, &base, 1);
        memcpy(swizzle->swizzle, components, sizeof components);
        return evaluate(p, swizzle);
    }
    fk_fail(p->job, FK_ERROR_TYPE, token->at, "'%s' is not a swizzle of %s", name->text,
            base->type->spelling);
}

static Expr *parse_length(Parser *p, Expr *array, const Token *token)
{
    fk_require_es300(p, token->at, "length()");
    fk_expect(p, TOKEN_LEFT_PAREN);
    fk_expect(p, TOKEN_RIGHT_PAREN);
    Expr *length = fk_int(p->module, array->type->length, array->at);
    if (fk_root_var(array) || fk_value_of(array))
        return length;
    return fk_expr_new(p->module, EXPR_SEQUENCE, TYPE_INT, array->at, (Expr *[]){array, length}, 2);
}

static Expr *parse_member(Parser *p, Expr *base)
{
    const Token *token = ++p->token;
    if (!fk_accept(p, TOKEN_NAME))
        fk_fail_expected(p, "a member's name");
    const Type *type = base->type;
    if (fk_is_vector(type))
        return parse_swizzle(p, base, token);
    if (type->base == BASE_ARRAY && strcmp(token->name->text, "length") == 0)
        return parse_length(p, base, token);
    for (int i = 0; type->base == BASE_STRUCT && i < type->record->field_count; i++) {
        if (type->record->fields[i].name == token->name)
            return evaluate(p, fk_field(p->module, base, i));
    }
    fk_fail(p->job, FK_ERROR_TYPE, token->at, "%s has no member '%s'", fk_type_text(p->job, type),
            token->name->text);
}

static _Noreturn void fail_operand(Parser *p, const Token *op, const Expr *operand)
{
    fk_fail(p->job, FK_ERROR_TYPE, op->at, "'%s' does not take %s", fk_punctuator_text(op->kind),
            fk_type_text(p->job, operand->type));
}

static Expr *step(Parser *p, ExprKind kind, const Token *op, Expr *target)
{
    if (target->type->base >= BASE_BOOL)
        fail_operand(p, op, target);
    fk_require_writable(p, target);
    Expr *expr = fk_expr_new(p->module, kind, target->type, target->at, &target, 1);
    expr->op = op->kind;
    return expr;
}

static Expr *parse_postfix(Parser *p)
{
    for (Expr *expr = parse_primary(p);;) {
        switch (p->token->kind) {
        case TOKEN_LEFT_BRACKET: expr = parse_index(p, expr); break;
        case TOKEN_DOT: expr = parse_member(p, expr); break;
        case TOKEN_INCREMENT:
        case TOKEN_DECREMENT: expr = step(p, EXPR_POSTFIX, p->token++, expr); break;
        default: return expr;
        }
    }
}

static Expr *apply_prefix(Parser *p, const Token *op, Expr *operand)
{
    const Type *type = operand->type;
    switch (op->kind) {
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: return step(p, EXPR_PREFIX, op, operand);
    case TOKEN_NOT:
        if (type != TYPE_BOOL)
            fail_operand(p, op, operand);
        break;
    case TOKEN_COMPLEMENT:
        fk_require_es300(p, op->at, "bit operations");
        if (!fk_is_integer(type))
            fail_operand(p, op, operand);
        break;
    default:
        if (type->base >= BASE_BOOL)
            fail_operand(p, op, operand);
        break;
    }
    /* +x is a copy of x, and so cannot be written. */
    Expr *expr = op->kind == TOKEN_PLUS
                     ? fk_expr_new(p->module, EXPR_CONSTRUCT, type, op->at, &operand, 1)
                     : fk_unary(p->module, op->kind, operand);
    expr->at = op->at;
    return evaluate(p, expr);
}

static Expr *parse_unary(Parser *p)
{
    const Token *op = p->token;
    bool is_prefix = op->kind >= TOKEN_NOT && op->kind <= TOKEN_MINUS;
    if (!is_prefix)
        return parse_postfix(p);
    p->token++;
    fk_nest(p, NEST_LINK);
    Expr *operand = parse_unary(p);
    fk_unnest(p, NEST_LINK);
    return apply_prefix(p, op, operand);
}

/* `token` is the operator as written; `op` is what it applies. */
static const Type *check_operands(Parser *p, const Token *token, TokenKind op, const Expr *left,
                                  const Expr *right)
{
    if (op >= TOKEN_PERCENT && op <= TOKEN_BIT_OR)
        fk_require_es300(p, token->at, op == TOKEN_PERCENT ? "%" : "bit operations");
    if (left->type->has_array)
        fk_require_es300(p, token->at, "operations on whole arrays");
    const Type *type = fk_binary_type(op, left->type, right->type);
    if (type)
        return type;
    for (const Expr *const *side = (const Expr *[]){left, right, NULL}; *side; side++) {
        if ((*side)->kind == EXPR_VAR && (*side)->var->input)
            fk_fail(p->job, FK_ERROR_TYPE, (*side)->at,
                    "'%s' alone is the input's sampler; write %s() for its element",
                    (*side)->var->name->text, (*side)->var->name->text);
    }
    bool wants_mod = op == TOKEN_PERCENT && left->type->base == BASE_FLOAT;
    fk_fail(p->job, FK_ERROR_TYPE, token->at, "'%s' does not take %s and %s%s",
            fk_punctuator_text(token->kind), fk_type_text(p->job, left->type),
            fk_type_text(p->job, right->type),
            wants_mod ? "; use mod(x, y)" : conversion_hint(left->type, right->type));
}

static Expr *parse_binary(Parser *p, int lowest)
{
    Expr *left = parse_unary(p);
    while (fk_precedence[p->token->kind] >= lowest) {
        const Token *op = p->token++;
        Expr *right = parse_binary(p, fk_precedence[op->kind] + 1);
        const Type *type = check_operands(p, op, op->kind, left, right);
        left = fk_expr_new(p->module, EXPR_BINARY, type, op->at, (Expr *[]){left, right}, 2);
        left->op = op->kind;
        left = evaluate(p, left);
    }
    return left;
}

static Expr *parse_assignment(Parser *p, int nesting);

static Expr *parse_select(Parser *p, Expr *condition)
{
    Location at = p->token++->at;
    if (condition->type != TYPE_BOOL)
        fk_fail_mismatch(p, condition, TYPE_BOOL, "a condition");
    Expr *then = fk_parse_expression(p);
    fk_expect(p, TOKEN_COLON);
    Expr *otherwise = parse_assignment(p, NEST_LINK);
    if (otherwise->type != then->type)
        fk_fail_mismatch(p, otherwise, then->type, "the second choice, like the first,");
    if (then->type->has_sampler)
        fk_fail(p->job, FK_ERROR_TYPE, at, "'?:' cannot choose between samplers");
    if (then->type->has_array)
        fk_require_es300(p, at, "operations on whole arrays");

    /* So that `RANK_A > 1 ? dim_A(1) : 1` is a constant at any rank. */
    const Scalar *known = fk_value_of(condition);
    if (known && !p->version && fk_value_of(known->i ? then : otherwise))
        return known->i ? then : otherwise;
    return evaluate(p, fk_select(p->module, condition, then, otherwise));
}

static Expr *parse_store(Parser *p, Expr *target)
{
    const Token *token = p->token++;
    TokenKind op = assignment_operator[token->kind];
    Expr *value = parse_assignment(p, NEST_LINK);
    fk_require_writable(p, target);
    if (op == TOKEN_ASSIGN && value->type != target->type)
        fk_fail_mismatch(p, value, target->type, "the assigned value");
    if (op == TOKEN_ASSIGN && target->type->has_array)
        fk_require_es300(p, token->at, "operations on whole arrays");
    if (op != TOKEN_ASSIGN && check_operands(p, token, op, target, value) != target->type)
        fk_fail(p->job, FK_ERROR_TYPE, token->at, "the result of '%s' does not fit in %s",
                fk_punctuator_text(token->kind), fk_type_text(p->job, target->type));
    Expr *expr = fk_assign(p->module, target, value);
    expr->op = (uint8_t)op;
    expr->at = token->at;
    return expr;
}

static Expr *parse_assignment(Parser *p, int nesting)
{
    fk_nest(p, nesting);
    Expr *expr = parse_binary(p, 1);
    if (p->token->kind == TOKEN_QUESTION)
        expr = parse_select(p, expr);
    else if (assignment_operator[p->token->kind])
        expr = parse_store(p, expr);
    fk_unnest(p, nesting);
    return expr;
}

Expr *fk_parse_assignment(Parser *p)
{
    return parse_assignment(p, NEST_LEVEL);
}

Expr *fk_parse_expression(Parser *p)
{
    Expr *expr = fk_parse_assignment(p);
    while (fk_accept(p, TOKEN_COMMA)) {
        Expr *last = fk_parse_assignment(p);
        if (last->type->has_sampler || expr->type->has_sampler)
            fk_fail(p->job, FK_ERROR_TYPE, last->at, "',' does not take a sampler");
        expr =
            fk_expr_new(p->module, EXPR_SEQUENCE, last->type, expr->at, (Expr *[]){expr, last}, 2);
    }
    return expr;
}

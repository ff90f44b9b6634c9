/* Calls and constructors. */
#include "base/text.h"
#include "glsl/parse/parser.h"
#include "glsl/tree/evaluate.h"
#include "layout/layout.h"

enum { MAX_BUILTIN_ARGUMENTS = 5 };

static Call parse_arguments(Parser *p, const Name *name, Location at)
{
    VECTOR(Expr *) args = {0};
    fk_expect(p, TOKEN_LEFT_PAREN);
    if (p->token[0].kind == TOKEN_NAME && p->token[1].kind == TOKEN_RIGHT_PAREN &&
        p->token->name->keyword == KEYWORD_VOID)
        p->token++; /* f(void) */
    if (p->token->kind != TOKEN_RIGHT_PAREN) {
        do {
            Expr *arg = fk_parse_assignment(p);
            PUSH(p->job, args, arg);
        } while (fk_accept(p, TOKEN_COMMA));
    }
    fk_expect(p, TOKEN_RIGHT_PAREN);
    return (Call){name, args.items, (int)args.count, at};
}

static void check_components(Parser *p, const Type *type, const Call *call)
{
    int given = 0;
    for (int i = 0; i < call->count; i++) {
        const Expr *arg = call->args[i];
        if (!fk_is_basic(arg->type))
            fk_fail(p->job, FK_ERROR_TYPE, arg->at, "%s cannot be made from %s", type->spelling,
                    fk_type_text(p->job, arg->type));
        if (given >= type->scalars)
            fk_fail(p->job, FK_ERROR_TYPE, arg->at, "too many arguments for %s", type->spelling);
        if (fk_is_matrix(type) && fk_is_matrix(arg->type)) {
            if (call->count == 1)
                return;
            fk_fail(p->job, FK_ERROR_TYPE, arg->at,
                    "a matrix made from a matrix takes no other argument");
        }
        given += arg->type->scalars;
    }
    if (given != 1 && given < type->scalars)
        fk_fail(p->job, FK_ERROR_TYPE, call->at, "%s needs %d components, not %d", type->spelling,
                type->scalars, given);
}

static void check_parts(Parser *p, const Type *type, const Call *call)
{
    bool is_array = type->base == BASE_ARRAY;
    int count = is_array ? type->length : type->record->field_count;
    if (call->count != count)
        fk_fail(p->job, FK_ERROR_TYPE, call->at, "%s takes %d values, not %d",
                fk_type_text(p->job, type), count, call->count);
    for (int i = 0; i < count; i++) {
        const Type *part = is_array ? type->element : type->record->fields[i].type;
        if (call->args[i]->type != part)
            fk_fail_mismatch(p, call->args[i], part, "this value");
    }
}

Expr *fk_parse_constructor(Parser *p, const Type *type, Location at)
{
    Call call = parse_arguments(p, NULL, at);
    if (type == TYPE_VOID || type->has_sampler)
        fk_fail(p->job, FK_ERROR_TYPE, at, "%s has no constructor", fk_type_text(p->job, type));
    if (call.count == 0)
        fk_fail(p->job, FK_ERROR_TYPE, at, "%s needs an argument", fk_type_text(p->job, type));
    if (type->base == BASE_ARRAY && type->length == 0)
        type = fk_array_type(p->module, type->element, call.count, at);

    if (fk_is_basic(type))
        check_components(p, type, &call);
    else
        check_parts(p, type, &call);
    Expr *expr = fk_expr_new(p->module, EXPR_CONSTRUCT, type, at, call.args, call.count);
    return fk_evaluate(p->module, expr);
}

static Expr *call_builtin(Parser *p, const Call *call)
{
    Builtin builtin = call->name->builtin;
    int here = p->version == 100 ? WORD_IN_100 : p->version ? WORD_IN_300 : WORD_IN_BOTH;
    if (!builtin || call->count > MAX_BUILTIN_ARGUMENTS)
        return NULL;

    const Type *types[MAX_BUILTIN_ARGUMENTS];
    for (int i = 0; i < call->count; i++)
        types[i] = call->args[i]->type;
    const Type *result = fk_builtin_result(builtin, 300, types, call->count);
    if (!result)
        return NULL;
    bool is_new_overload = p->version == 100 && !fk_builtin_takes_sampler(builtin) &&
                           !fk_builtin_result(builtin, 100, types, call->count);
    if (!(call->name->reserved & here) || is_new_overload)
        fk_fail(p->job, FK_ERROR_TYPE, call->at,
                "#version %d has no %s; without the #version line, fragkit takes both versions",
                p->version, fk_spell_call(p->job, call));

    int offset = fk_builtin_takes_sampler(builtin) ? fk_builtin_offset_argument(builtin) : -1;
    if (offset >= 0)
        fk_require_constant(p, call->args[offset], "a texel offset");
    return fk_builtin(p->module, builtin, result, call->args, call->count, call->at);
}

Expr *fk_parse_call(Parser *p, const Token *name)
{
    const Type *type = fk_find_type(p, name);
    if (type)
        return fk_parse_constructor(p, type, name->at);
    const Symbol *own = fk_find_own(p, name->name);
    if (own && own->kind != SYMBOL_FUNCTION && !(own->kind == SYMBOL_VAR && own->var->input))
        fk_fail(p->job, FK_ERROR_TYPE, name->at, "'%s' is a variable here, and cannot be called",
                name->name->text);

    Call call = parse_arguments(p, name->name, name->at);
    fk_nest(p, NEST_LEVEL);
    Function *function = p->unit->front->resolver->find_function(p->unit, &call);
    fk_unnest(p, NEST_LEVEL);
    Expr *expr =
        function ? fk_call(p->module, function, call.args, call.at) : call_builtin(p, &call);
    if (!expr)
        fk_fail_unknown(p, name, &call);
    for (int i = 0; i < expr->count; i++) {
        if (fk_writes_argument(expr, i))
            fk_require_writable(p, expr->args[i]);
    }
    return fk_evaluate(p->module, expr);
}

const char *fk_spell_call(Job *job, const Call *call)
{
    Text text = {.job = job};
    fk_putf(&text, "%s(", call->name->text);
    for (int i = 0; i < call->count; i++)
        fk_putf(&text, "%s%s", i ? ", " : "", fk_type_text(job, call->args[i]->type));
    fk_put_char(&text, ')');
    return fk_text_string(&text);
}

void fk_check_axis(Job *job, const Expr *expr)
{
    if (expr->kind != EXPR_CALL || !expr->function->sizes || !fk_value_of(expr->args[0]))
        return;
    int axis = fk_value_of(expr->args[0])->i;
    int rank = expr->function->sizes->rank;
    if (axis < -rank || axis >= rank)
        fk_fail(job, FK_ERROR_SHAPE, expr->at, "%s: there is no axis %d in the shape %s",
                expr->function->name->text, axis, fk_shape_text(*expr->function->sizes).text);
}

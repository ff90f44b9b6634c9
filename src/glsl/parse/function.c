/* Function prototypes and definitions. */
#include "base/limits.h"
#include "base/text.h"
#include "glsl/parse/parser.h"

bool fk_takes_arguments(const Function *function, Expr *const *args, int count)
{
    if (function->param_count != count)
        return false;
    for (int i = 0; i < count; i++) {
        if (function->params[i]->type != args[i]->type)
            return false;
    }
    return true;
}

static bool same_parameters(const Function *a, const Function *b)
{
    if (a->param_count != b->param_count)
        return false;
    for (int i = 0; i < a->param_count; i++) {
        if (a->params[i]->type != b->params[i]->type)
            return false;
    }
    return true;
}

const char *fk_function_text(Job *job, const Function *function)
{
    Text text = {.job = job};
    fk_putf(&text, "%s(", function->name->text);
    for (int i = 0; i < function->param_count; i++)
        fk_putf(&text, "%s%s", i ? ", " : "", fk_type_text(job, function->params[i]->type));
    fk_put_char(&text, ')');
    return fk_text_string(&text);
}

static Var *parse_parameter(Parser *p)
{
    Qualifiers qualifiers = fk_parse_qualifiers(p);
    fk_limit_qualifiers(p, &qualifiers, ALLOW_CONST | ALLOW_DIRECTION, "a parameter");
    Location at = p->token->at;
    if (fk_keyword_at(p, p->token) == KEYWORD_STRUCT)
        fk_fail(p->job, FK_ERROR_TYPE, at, "a struct cannot be defined among parameters");
    const Type *type = fk_parse_type(p, &qualifiers);
    const Token *name = p->token->kind == TOKEN_NAME ? fk_parse_new_name(p) : NULL;
    type = fk_parse_array_suffix(p, type);
    fk_require_complete(p, type, at);

    Storage storage = qualifiers.storage == KEYWORD_OUT     ? VAR_OUT
                      : qualifiers.storage == KEYWORD_INOUT ? VAR_INOUT
                                                            : VAR_IN;
    if (storage != VAR_IN && (qualifiers.is_const || type->has_sampler))
        fk_fail(p->job, FK_ERROR_TYPE, at, "a const or a sampler can only be an 'in' parameter");
    /* No token spells the name of an unnamed parameter, so nothing can refer to it. */
    Var *var = fk_var_new(p->module, name ? name->name : fk_name(p->module->names, ""), type,
                          storage, name ? name->at : at);
    var->read_only = qualifiers.is_const;
    return var;
}

static void parse_parameters(Parser *p, Function *function)
{
    VECTOR(Var *) params = {0};
    fk_expect(p, TOKEN_LEFT_PAREN);
    if (fk_keyword_at(p, p->token) == KEYWORD_VOID && p->token[1].kind == TOKEN_RIGHT_PAREN)
        p->token++; /* f(void) */
    if (p->token->kind != TOKEN_RIGHT_PAREN) {
        do {
            Var *param = parse_parameter(p);
            PUSH(p->job, params, param);
        } while (fk_accept(p, TOKEN_COMMA));
    }
    fk_expect(p, TOKEN_RIGHT_PAREN);
    function->params = params.items;
    function->param_count = (int)params.count;
}

static void check_agreement(Parser *p, const Function *earlier, const Function *again)
{
    bool agrees = earlier->result == again->result;
    for (int i = 0; i < again->param_count; i++)
        agrees &= earlier->params[i]->storage == again->params[i]->storage &&
                  earlier->params[i]->read_only == again->params[i]->read_only;
    if (!agrees)
        fk_fail(p->job, FK_ERROR_TYPE, again->at,
                "%s was declared with another result or other qualifiers",
                fk_function_text(p->job, again));
}

/* Returns the unit's one function of this signature, which may have been declared before. */
static Function *declare_function(Parser *p, Function *function)
{
    int overloads = 0;
    FOR_EACH (Symbol, symbol, fk_find_global(p->unit, function->name)) {
        if (symbol->owner != p->unit || symbol->kind != SYMBOL_FUNCTION)
            continue;
        if (same_parameters(symbol->function, function)) {
            check_agreement(p, symbol->function, function);
            return symbol->function;
        }
        if (++overloads == MAX_OVERLOADS)
            fk_fail(p->job, FK_ERROR_LIMIT, function->at,
                    "'%s' has more overloads than the limit of %d", function->name->text,
                    MAX_OVERLOADS);
    }
    fk_declare_symbol(p, SYMBOL_FUNCTION, function->name, function->at)->function = function;
    function->routine = NEW(p->job, Routine);
    function->routine->unit = p->unit;
    if (p->unit->kind == UNIT_KERNEL)
        PUSH(p->job, p->unit->front->kernel_functions, function);
    return function;
}

static void parse_body(Parser *p, Function *function)
{
    p->function = function;
    fk_open_scope(p);
    for (int i = 0; i < function->param_count; i++) {
        Var *param = function->params[i];
        param->is_unnamed = !param->name->length;
        if (param->is_unnamed)
            param->name = fk_name(p->module->names, "unused");
        else
            fk_declare_symbol(p, SYMBOL_VAR, param->name, param->at)->var = param;
    }
    /* Only ES 3.00 puts the parameters and the body in one scope. */
    bool body_has_own_scope = p->version != 300;
    if (body_has_own_scope)
        fk_open_scope(p);
    function->body = fk_parse_braces(p);
    if (body_has_own_scope)
        fk_close_scope(p);
    fk_close_scope(p);
    p->function = NULL;
}

void fk_parse_body(Function *function)
{
    Parser p = fk_parser_at(function->routine->unit, function->routine->body);
    function->routine->body = NULL;
    parse_body(&p, function);
}

void fk_parse_function(Parser *p, const Type *result, const Token *name, bool is_inline)
{
    if (result != TYPE_VOID)
        fk_require_complete(p, result, name->at);
    if (result->has_sampler)
        fk_fail(p->job, FK_ERROR_TYPE, name->at, "a function cannot return a sampler");
    if (result->has_array)
        fk_require_es300(p, name->at, "arrays as results");

    Function *header = NEW(p->job, Function);
    header->name = name->name;
    header->result = result;
    header->at = name->at;
    header->is_trusted = p->unit->kind == UNIT_BUILT_IN;
    header->is_checked = !header->is_trusted && p->unit->front->is_checked;
    parse_parameters(p, header);
    if (strcmp(name->name->text, "main") == 0 && (result != TYPE_VOID || header->param_count))
        fk_fail(p->job, FK_ERROR_TYPE, name->at, "main must be 'void main()'");

    Function *function = declare_function(p, header);
    function->is_inline |= is_inline;
    if (p->token->kind != TOKEN_LEFT_BRACE) {
        fk_expect(p, TOKEN_SEMICOLON);
        return;
    }
    if (function->routine->defined)
        fk_fail(p->job, FK_ERROR_TYPE, name->at, "%s is already defined",
                fk_function_text(p->job, function));
    function->routine->defined = true;
    function->params = header->params;
    function->at = header->at;
    if (p->unit->kind == UNIT_KERNEL)
        parse_body(p, function);
    else
        function->routine->body = p->token;
}

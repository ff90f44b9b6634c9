/* Declarations of variables, local and global, and the top level of a unit. */
#include "base/text.h"
#include "glsl/parse/parser.h"
#include "platform/path.h"

bool fk_at_declaration(const Parser *p)
{
    const Token *token = p->token;
    if (token->kind != TOKEN_NAME)
        return false;
    Keyword keyword = fk_keyword_at(p, token);
    if (keyword == KEYWORD_STRUCT || fk_at_qualifier(p))
        return true;
    if (token[1].kind != TOKEN_LEFT_BRACKET)
        return token[1].kind == TOKEN_NAME ||
               (keyword >= KEYWORD_FIRST_TYPE && token[1].kind != TOKEN_LEFT_PAREN);
    TokenKind after = fk_skip_brackets(token + 1)->kind;
    return after == TOKEN_NAME || (keyword >= KEYWORD_FIRST_TYPE && after != TOKEN_LEFT_PAREN);
}

/* The variable is not yet in scope, so its initialiser sees what the name meant before. */
static Var *parse_declarator(Parser *p, const Qualifiers *qualifiers, const Type *type,
                             const Token *name, Expr **initialiser)
{
    type = fk_parse_array_suffix(p, type);
    *initialiser = fk_accept(p, TOKEN_ASSIGN) ? fk_parse_assignment(p) : NULL;
    Expr *value = *initialiser;
    if (value && type->base == BASE_ARRAY && !type->length && value->type->base == BASE_ARRAY &&
        value->type->element == type->element)
        type = value->type;
    if (value && type != TYPE_VOID && value->type != type)
        fk_fail_mismatch(p, value, type,
                         fk_format_string(p->job, "the value of '%s'", name->name->text));
    if (value && type->has_array)
        fk_require_es300(p, value->at, "initialisers for arrays");
    fk_require_complete(p, type, name->at);
    if (type->has_sampler && qualifiers->storage != KEYWORD_UNIFORM)
        fk_fail(p->job, FK_ERROR_TYPE, name->at, "a sampler must be a uniform or a parameter");

    Var *var = fk_var_new(p->module, name->name, type, p->depth ? VAR_LOCAL : VAR_GLOBAL, name->at);
    if (qualifiers->is_const) {
        if (!value)
            fk_fail(p->job, FK_ERROR_TYPE, name->at, "the constant '%s' needs a value",
                    name->name->text);
        var->value = fk_require_constant(p, value, "the value of a const");
        var->is_size = fk_is_size(value);
        var->read_only = true;
    }
    return var;
}

static void declare_var(Parser *p, const Name *name, Location at, Var *var)
{
    fk_declare_symbol(p, SYMBOL_VAR, name, at)->var = var;
}

static void declare_local(Parser *p, Var *var, Expr *initialiser, StmtList *out)
{
    declare_var(p, var->name, var->at, var);
    fk_append(out, fk_declare(p->module, var, initialiser));
    if (!initialiser)
        p->function->features |= HAS_BARE_DECLARATION;
}

/* A type with no declarator, as in "struct S { int x; };". */
static bool accept_lone_type(Parser *p, const Type *type)
{
    if (p->token->kind != TOKEN_SEMICOLON)
        return false;
    fk_require_complete(p, type, p->token++->at);
    return true;
}

void fk_parse_local_declaration(Parser *p, StmtList *out)
{
    Qualifiers qualifiers = fk_parse_qualifiers(p);
    fk_limit_qualifiers(p, &qualifiers, ALLOW_CONST, "a local variable");
    const Type *type = fk_parse_type(p, &qualifiers);
    if (accept_lone_type(p, type))
        return;
    do {
        const Token *name = fk_parse_new_name(p);
        if (p->token->kind == TOKEN_LEFT_PAREN)
            fk_fail(p->job, FK_ERROR_SYNTAX, name->at,
                    "a function cannot be declared inside another; is a '}' missing above?");
        Expr *initialiser;
        Var *var = parse_declarator(p, &qualifiers, type, name, &initialiser);
        declare_local(p, var, initialiser, out);
    } while (fk_accept(p, TOKEN_COMMA));
    fk_expect(p, TOKEN_SEMICOLON);
}

Expr *fk_parse_condition_declaration(Parser *p, StmtList *out)
{
    Qualifiers qualifiers = fk_parse_qualifiers(p);
    fk_limit_qualifiers(p, &qualifiers, 0, "a condition");
    const Type *type = fk_parse_type(p, &qualifiers);
    const Token *name = fk_parse_new_name(p);
    Expr *value;
    Var *var = parse_declarator(p, &qualifiers, type, name, &value);
    if (!value)
        fk_fail_missing(p, TOKEN_ASSIGN);
    declare_local(p, var, NULL, out);
    return fk_assign(p->module, fk_var_ref(p->module, var, var->at), value);
}

static void check_global_qualifiers(Parser *p, const Qualifiers *qualifiers)
{
    Keyword storage = qualifiers->storage;
    bool is_input = storage == KEYWORD_IN || storage == KEYWORD_VARYING;
    if (storage == KEYWORD_IN || storage == KEYWORD_OUT)
        fk_require_es300(p, qualifiers->at, "global 'in' or 'out'");
    if (storage == KEYWORD_INOUT || storage == KEYWORD_ATTRIBUTE ||
        (qualifiers->is_const && storage) || (qualifiers->is_interpolated && !is_input) ||
        (qualifiers->is_invariant && storage != KEYWORD_OUT && storage != KEYWORD_VARYING) ||
        (qualifiers->has_layout && (storage != KEYWORD_OUT || !qualifiers->has_location)))
        fk_fail(p->job, FK_ERROR_TYPE, qualifiers->at,
                "a global of a fragment shader cannot have these qualifiers");
}

static void declare_interface(Parser *p, Var *var, Keyword qualifier)
{
    var->storage = qualifier == KEYWORD_UNIFORM ? VAR_UNIFORM
                   : qualifier == KEYWORD_OUT   ? VAR_OUTPUT
                                                : VAR_VARYING;
    var->read_only = var->storage != VAR_OUTPUT;
    if (var->storage != VAR_UNIFORM && fk_without_array(var->type)->base == BASE_BOOL)
        fk_fail(p->job, FK_ERROR_TYPE, var->at, "an input or an output cannot be a bool");
    declare_var(p, var->name, var->at, p->unit->front->resolver->bind(p->unit, var));
}

/* Whether two units have come to one place of one file, perhaps by different paths. */
static bool is_same_place(const Job *job, Location a, Location b)
{
    const Source *x = fk_source_of(job, a), *y = fk_source_of(job, b);
    return x && y && (x->included_from || y->included_from) && x->size == y->size &&
           a - x->text == b - y->text && strcmp(fk_file_name(x->name), fk_file_name(y->name)) == 0;
}

/* Of a file that several units include, only one copy of each function is linked. So there must be
 * only one of each variable too. NULL if no other unit has declared it. */
static Var *shared_variable(const Parser *p, const Var *var)
{
    FOR_EACH (const Symbol, other, fk_map_get(&p->unit->front->globals, var->name)) {
        if (other->kind == SYMBOL_VAR && other->var->storage == VAR_GLOBAL && !other->var->value &&
            other->var->type == var->type && is_same_place(p->job, other->var->at, var->at))
            return other->var;
    }
    return NULL;
}

static void declare_global(Parser *p, Var *var, Expr *initialiser)
{
    Var *shared = var->value ? NULL : shared_variable(p, var);
    var->is_private = p->unit->kind == UNIT_BUILT_IN;
    declare_var(p, var->name, var->at, shared ? shared : var);
    /* The kernel's first value wins, as its functions do. */
    if (!initialiser || var->value || (shared && p->unit->kind != UNIT_KERNEL))
        return;
    if (shared)
        var = shared;
    /* WebGL lets a global start from uniforms and calls, and real kernels rely on it. */
    if (!fk_value_of(initialiser) && p->unit->kind == UNIT_KERNEL && !p->version) {
        Expr *assignment = fk_assign(p->module, fk_var_ref(p->module, var, var->at), initialiser);
        fk_append(&p->unit->front->startup, fk_expr_stmt(p->module, assignment));
        return;
    }
    fk_require_constant(p, initialiser, "a global's first value");
    var->initialiser = fk_constant_of(p->module, initialiser);
}

/* There are no buffers to back a block, so its members become ordinary parameters. */
static void parse_uniform_block(Parser *p, const Qualifiers *qualifiers)
{
    fk_require_es300(p, qualifiers->at, "uniform blocks");
    if (qualifiers->storage != KEYWORD_UNIFORM || qualifiers->is_const ||
        qualifiers->is_invariant || qualifiers->is_interpolated || qualifiers->has_precision ||
        qualifiers->has_location)
        fk_fail(p->job, FK_ERROR_TYPE, qualifiers->at, "a block can only be a plain uniform");
    const Token *name = fk_parse_new_name(p);
    fk_declare_symbol(p, SYMBOL_BLOCK, name->name, name->at);
    const Type *type = fk_parse_fields(p, name->name, name->at, true);
    if (type->has_sampler)
        fk_fail(p->job, FK_ERROR_TYPE, name->at, "a uniform block cannot hold a sampler");

    if (p->token->kind == TOKEN_NAME) {
        const Token *instance = fk_parse_new_name(p);
        type = fk_parse_array_suffix(p, type);
        fk_require_complete(p, type, instance->at);
        declare_interface(p, fk_var_new(p->module, instance->name, type, VAR_UNIFORM, instance->at),
                          KEYWORD_UNIFORM);
    } else {
        for (int i = 0; i < type->record->field_count; i++) {
            const Field *field = &type->record->fields[i];
            declare_interface(
                p, fk_var_new(p->module, field->name, field->type, VAR_UNIFORM, name->at),
                KEYWORD_UNIFORM);
        }
    }
    fk_expect(p, TOKEN_SEMICOLON);
}

/* "invariant name;" changes nothing in a fragment shader that is run alone. */
static bool accept_invariance(Parser *p)
{
    const Token *token = p->token;
    if (fk_keyword_at(p, token) != KEYWORD_INVARIANT || token[1].kind != TOKEN_NAME ||
        (token[2].kind != TOKEN_SEMICOLON && token[2].kind != TOKEN_COMMA))
        return false;
    p->token++;
    do {
        const Expr *named = fk_parse_assignment(p);
        if (named->kind != EXPR_VAR || named->var->storage <= VAR_UNIFORM)
            fk_fail(p->job, FK_ERROR_TYPE, named->at,
                    "only an input or an output can be invariant");
    } while (fk_accept(p, TOKEN_COMMA));
    fk_expect(p, TOKEN_SEMICOLON);
    return true;
}

static void take_default(Parser *p, Keyword storage, Var *var, const Expr *value)
{
    if (storage != KEYWORD_UNIFORM || var->type->has_sampler)
        fk_fail(p->job, FK_ERROR_TYPE, value->at,
                "an input or an output cannot have an initialiser");
    if (p->version)
        fk_fail(p->job, FK_ERROR_TYPE, value->at,
                "a uniform cannot have an initialiser in #version %d; leave that line out to give "
                "it a default",
                p->version);
    var->defaults = fk_require_constant(p, value, "the default of a uniform");
}

static void parse_global_variables(Parser *p, const Qualifiers *qualifiers, const Type *type,
                                   const Token *name)
{
    check_global_qualifiers(p, qualifiers);
    for (;; name = fk_parse_new_name(p)) {
        Expr *initialiser;
        Var *var = parse_declarator(p, qualifiers, type, name, &initialiser);
        if (qualifiers->storage && initialiser)
            take_default(p, qualifiers->storage, var, initialiser);
        if (qualifiers->storage)
            declare_interface(p, var, qualifiers->storage);
        else
            declare_global(p, var, initialiser);
        if (!fk_accept(p, TOKEN_COMMA))
            break;
    }
    fk_expect(p, TOKEN_SEMICOLON);
}

static void parse_global_declaration(Parser *p)
{
    Location at = p->token->at;
    bool is_inline = fk_accept_annotation(p, "inline");
    if (p->token->kind == TOKEN_AT)
        fk_fail_annotation(p);
    Qualifiers qualifiers = fk_parse_qualifiers(p);
    const Token *name = NULL;
    const Type *type = NULL;

    if (qualifiers.at && p->token->kind == TOKEN_NAME && p->token[1].kind == TOKEN_LEFT_BRACE &&
        fk_keyword_at(p, p->token) != KEYWORD_STRUCT) {
        parse_uniform_block(p, &qualifiers);
    } else if (!(qualifiers.has_layout && qualifiers.storage == KEYWORD_UNIFORM &&
                 fk_accept(p, TOKEN_SEMICOLON))) {
        type = fk_parse_type(p, &qualifiers);
        name = accept_lone_type(p, type) ? NULL : fk_parse_new_name(p);
    }

    if (name && p->token->kind == TOKEN_LEFT_PAREN) {
        fk_limit_qualifiers(p, &qualifiers, 0, "a function's result");
        fk_parse_function(p, type, name, is_inline);
    } else if (is_inline) {
        fk_fail(p->job, FK_ERROR_SYNTAX, at, "@inline belongs before a function");
    } else if (name) {
        parse_global_variables(p, &qualifiers, type, name);
    }
}

static void parse_top_level(Parser *p)
{
    if (fk_accept_keyword(p, KEYWORD_PRECISION))
        fk_parse_default_precision(p);
    else if (!accept_invariance(p))
        parse_global_declaration(p);
}

void fk_parse_declaration(Unit *unit, const Token *first)
{
    Parser p = fk_parser_at(unit, first);
    parse_top_level(&p);
}

void fk_parse_kernel(Unit *unit)
{
    Parser p = fk_parser_at(unit, unit->tokens.tokens);
    while (p.token->kind != TOKEN_END) {
        if (fk_accept_kernel_annotation(&p)) {
            if (p.token->kind != TOKEN_LEFT_PAREN)
                fk_fail_missing(&p, TOKEN_LEFT_PAREN);
            p.token = fk_skip_brackets(p.token);
            fk_accept(&p, TOKEN_SEMICOLON);
        } else if (p.version || !fk_accept(&p, TOKEN_SEMICOLON)) {
            parse_top_level(&p);
        }
    }
}

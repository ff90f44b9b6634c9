/* The parser's footing: reading tokens, telling keywords from names, and scopes. */
#include "base/limits.h"
#include "base/text.h"
#include "glsl/parse/parser.h"

Parser fk_parser_at(Unit *unit, const Token *token)
{
    Module *module = unit->front->module;
    return (Parser){.unit = unit,
                    .module = module,
                    .job = module->job,
                    .version = unit->tokens.version,
                    .token = token};
}

void fk_fail_expected(Parser *p, const char *what)
{
    if (p->token->kind == TOKEN_END)
        fk_fail(p->job, FK_ERROR_SYNTAX, p->token->at, "expected %s, but the file ends", what);
    fk_fail(p->job, FK_ERROR_SYNTAX, p->token->at, "expected %s before '%s'", what,
            fk_token_text(p->job, p->token));
}

void fk_fail_missing(Parser *p, TokenKind kind)
{
    /* A forgotten semicolon belongs to the line that lacks it, not to the next one. */
    if (kind == TOKEN_SEMICOLON && p->token > p->unit->tokens.tokens) {
        const Token *last = p->token - 1;
        const char *text = fk_token_text(p->job, last);
        if (fk_locate(p->job, last->at).line_start != fk_locate(p->job, p->token->at).line_start) {
            size_t length = strncmp(last->at, text, strlen(text)) == 0 ? strlen(text) : 0;
            fk_fail(p->job, FK_ERROR_SYNTAX, last->at + length, "expected ';' after '%s'", text);
        }
    }
    fk_fail_expected(p, fk_format_string(p->job, "'%s'", fk_punctuator_text(kind)));
}

Keyword fk_versioned_keyword(const Parser *p, const Name *name)
{
    if (!p->version)
        return fk_find_own(p, name) ? KEYWORD_NONE : name->keyword;
    int here = p->version == 100 ? WORD_IN_100 : WORD_IN_300;
    return name->reserved & here ? name->keyword : KEYWORD_NONE;
}

bool fk_accept_annotation(Parser *p, const char *word)
{
    if (p->token->kind != TOKEN_AT || !fk_token_is_word(p->token + 1, word))
        return false;
    p->token += 2;
    return true;
}

bool fk_accept_kernel_annotation(Parser *p)
{
    return fk_accept_annotation(p, "shape") || fk_accept_annotation(p, "reduce") ||
           fk_accept_annotation(p, "scan") || fk_accept_annotation(p, "scatter");
}

void fk_fail_annotation(Parser *p)
{
    Location at = p->token->at;
    if (fk_accept_annotation(p, "inline"))
        fk_fail(p->job, FK_ERROR_SYNTAX, at, "@inline belongs before a function");
    if (fk_accept_annotation(p, "unroll"))
        fk_fail(p->job, FK_ERROR_SYNTAX, at, "@unroll belongs before a 'for' loop");
    if (fk_accept_kernel_annotation(p))
        fk_fail(p->job, FK_ERROR_SYNTAX, at, "@%s belongs in the kernel, outside any function",
                p->token[-1].name->text);
    fk_fail(p->job, FK_ERROR_SYNTAX, at,
            "unknown annotation '@%s'; there are @shape, @inline, @unroll and @include, and "
            "@reduce, @scan and @scatter",
            p->token[1].kind == TOKEN_NAME ? p->token[1].name->text : "");
}

static void refuse_reserved(Parser *p, const Token *token)
{
    int here = p->version == 100 ? RESERVED_IN_100 : RESERVED_IN_300;
    if (p->version && token->name->reserved & here)
        fk_fail(p->job, FK_ERROR_SYNTAX, token->at, "'%s' is a reserved word in #version %d",
                token->name->text, p->version);
}

const Token *fk_parse_new_name(Parser *p)
{
    const Token *token = p->token;
    if (token->kind != TOKEN_NAME)
        fk_fail_expected(p, "a name");
    const Name *name = token->name;
    if (fk_is_firm_keyword(name) || (p->version && fk_keyword_at(p, token)))
        fk_fail(p->job, FK_ERROR_SYNTAX, token->at, "'%s' is a keyword, and cannot be a name",
                name->text);
    refuse_reserved(p, token);
    if (name->text[0] == 'g' && strncmp(name->text, "gl_", 3) == 0)
        fk_fail(p->job, FK_ERROR_SYNTAX, token->at, "names that start with 'gl_' are reserved");
    p->token++;
    return token;
}

const Token *fk_skip_brackets(const Token *opening)
{
    const Token *token = opening;
    for (int open = 0; token->kind != TOKEN_END; token++) {
        switch (token->kind) {
        case TOKEN_LEFT_PAREN:
        case TOKEN_LEFT_BRACKET:
        case TOKEN_LEFT_BRACE: open++; break;
        case TOKEN_RIGHT_PAREN:
        case TOKEN_RIGHT_BRACKET:
        case TOKEN_RIGHT_BRACE:
            if (--open == 0)
                return token + 1;
            break;
        default: break;
        }
    }
    return token;
}

void fk_require_es300(Parser *p, Location at, const char *feature)
{
    if (p->version == 100)
        fk_fail(p->job, FK_ERROR_SYNTAX, at,
                "#version 100 has no %s; without the #version line, fragkit takes both versions",
                feature);
}

void fk_nest(Parser *p, int weight)
{
    p->unit->front->nesting += weight;
    if (p->unit->front->nesting > MAX_NESTING * NEST_LEVEL)
        fk_fail(p->job, FK_ERROR_LIMIT, p->token->at,
                "the code is nested deeper than the limit of %d levels, where each link of a "
                "chain, such as an else-if, counts as 1/%d",
                MAX_NESTING, NEST_LEVEL / NEST_LINK);
}

void fk_open_scope(Parser *p)
{
    p->depth++;
}

void fk_close_scope(Parser *p)
{
    for (; p->locals && p->locals->depth == p->depth; p->locals = p->locals->earlier)
        fk_map_set(p->job, &p->unit->front->locals, p->locals->name, p->locals->next);
    p->depth--;
}

Symbol *fk_find_global(const Unit *unit, const Name *name)
{
    FOR_EACH (Symbol, symbol, fk_map_get(&unit->front->globals, name)) {
        if (symbol->owner == unit)
            return symbol;
    }
    return NULL;
}

/* A library's declaration may be parsed in the midst of a body, whose locals it must not see. */
static Symbol *find_local(const Parser *p, const Name *name)
{
    Symbol *local = fk_map_get(&p->unit->front->locals, name);
    return local && local->owner == p ? local : NULL;
}

const Symbol *fk_find_own(const Parser *p, const Name *name)
{
    const Symbol *local = find_local(p, name);
    return local ? local : fk_find_global(p->unit, name);
}

Symbol *fk_declare_symbol(Parser *p, SymbolKind kind, const Name *name, Location at)
{
    const Symbol *known = p->depth ? find_local(p, name) : fk_find_global(p->unit, name);
    if (known && known->depth == p->depth && (kind != SYMBOL_FUNCTION || known->kind != kind))
        fk_fail(p->job, FK_ERROR_TYPE, at, "'%s' is already declared in this scope", name->text);
    if (!p->depth && p->version == 300 && name->builtin && name->reserved & WORD_IN_300)
        fk_fail(p->job, FK_ERROR_TYPE, at,
                "'%s' is a built-in function, which #version 300 es does not let you redeclare",
                name->text);

    NameMap *map = p->depth ? &p->unit->front->locals : &p->unit->front->globals;
    Symbol *symbol = fk_job_take(p->job, sizeof *symbol);
    *symbol = (Symbol){.kind = kind,
                       .depth = p->depth,
                       .name = name,
                       .owner = p->depth ? (const void *)p : p->unit,
                       .next = fk_map_get(map, name)};
    fk_map_set(p->job, map, name, symbol);
    if (p->depth) {
        symbol->earlier = p->locals;
        p->locals = symbol;
    }
    return symbol;
}

const Type *fk_find_type(Parser *p, const Token *token)
{
    const Symbol *symbol = fk_find_own(p, token->name);
    if (!symbol && !token->name->builtin) {
        fk_nest(p, NEST_LEVEL);
        symbol = p->unit->front->resolver->find(p->unit, token->name, true, token->at);
        fk_unnest(p, NEST_LEVEL);
    }
    return symbol && symbol->kind == SYMBOL_TYPE ? symbol->type : NULL;
}

void fk_fail_unknown(Parser *p, const Token *token, const Call *call)
{
    refuse_reserved(p, token);
    p->unit->front->resolver->reject(p->unit, token->name, call, token->at);
    fk_escape(p->job);
}

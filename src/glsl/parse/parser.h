/* What the parser's own files share. It descends recursively, and types each node as it builds
 * it, so the tree is right by construction. */
#ifndef FK_GLSL_PARSE_PARSER_H
#define FK_GLSL_PARSE_PARSER_H

#include "glsl/parse/parse.h"
#include "glsl/tree/words.h"

typedef struct Parser {
    Unit *unit;
    Module *module;
    Job *job;
    int version; /* 0 takes the words and features of both */
    const Token *token;
    Function *function; /* whose body this is */
    Symbol *locals;     /* the latest first */
    int depth;          /* of the innermost scope; 0 is the unit's */
    int loops, switches;
} Parser;

/* Tokens and scopes (scope.c) */

Parser fk_parser_at(Unit *unit, const Token *token);

static inline bool fk_accept(Parser *p, TokenKind kind)
{
    if (p->token->kind != kind)
        return false;
    p->token++;
    return true;
}

_Noreturn void fk_fail_expected(Parser *p, const char *what);
_Noreturn void fk_fail_missing(Parser *p, TokenKind kind);

static inline void fk_expect(Parser *p, TokenKind kind)
{
    if (!fk_accept(p, kind))
        fk_fail_missing(p, kind);
}

Keyword fk_versioned_keyword(const Parser *p, const Name *name);

/* The keyword that the token is here, if any. */
static inline Keyword fk_keyword_at(const Parser *p, const Token *token)
{
    if (token->kind != TOKEN_NAME || !token->name->keyword)
        return KEYWORD_NONE;
    if (fk_is_firm_keyword(token->name))
        return token->name->keyword;
    return fk_versioned_keyword(p, token->name);
}

static inline bool fk_accept_keyword(Parser *p, Keyword keyword)
{
    if (fk_keyword_at(p, p->token) != keyword)
        return false;
    p->token++;
    return true;
}

/* Takes the @ and the word, if they are next. */
bool fk_accept_annotation(Parser *p, const char *word);

/* Likewise for one of those that speak of the whole kernel, such as @shape. */
bool fk_accept_kernel_annotation(Parser *p);

/* Fails on an annotation that is unknown, or out of its place. */
_Noreturn void fk_fail_annotation(Parser *p);

/* Takes a name that is about to be declared. */
const Token *fk_parse_new_name(Parser *p);

void fk_require_es300(Parser *p, Location at, const char *feature);

/* Bound the recursion. A link of a chain, such as an else-if, counts for less than a level. */
enum { NEST_LINK = 1, NEST_LEVEL = 4 };
void fk_nest(Parser *p, int weight);

static inline void fk_unnest(Parser *p, int weight)
{
    p->unit->front->nesting -= weight;
}

void fk_open_scope(Parser *p);
void fk_close_scope(Parser *p);

/* A local or a global of this unit; NULL if there is none. */
const Symbol *fk_find_own(const Parser *p, const Name *name);

/* In the innermost scope. Only functions may share a name there. */
Symbol *fk_declare_symbol(Parser *p, SymbolKind kind, const Name *name, Location at);

/* The struct of that name, here or in a library; NULL if the name is no type. */
const Type *fk_find_type(Parser *p, const Token *token);

/* Fails on a name that nothing declares. */
_Noreturn void fk_fail_unknown(Parser *p, const Token *token, const Call *call);

/* Types (type.c) */

typedef struct Qualifiers {
    Location at;     /* of the first; NULL if there are none */
    Keyword storage; /* IN, OUT, INOUT, UNIFORM, ATTRIBUTE or VARYING */
    bool is_const, has_precision, has_layout;
    bool is_invariant, is_interpolated;
    bool has_location;
} Qualifiers;

bool fk_at_qualifier(const Parser *p);
Qualifiers fk_parse_qualifiers(Parser *p);

/* Fails if there is any qualifier but a precision, and those that are allowed here. */
enum { ALLOW_CONST = 1, ALLOW_DIRECTION = 2 };
void fk_limit_qualifiers(Parser *p, const Qualifiers *qualifiers, int allowed, const char *what);

/* A type with any brackets after it, which may be empty. `qualifiers` may be NULL. */
const Type *fk_parse_type(Parser *p, const Qualifiers *qualifiers);

/* Makes an array of the type if brackets are next. */
const Type *fk_parse_array_suffix(Parser *p, const Type *type);

/* Fails if nothing of this type can exist: void, or an array with no size. */
void fk_require_complete(Parser *p, const Type *type, Location at);

/* The braces of a struct or of a uniform block. */
const Type *fk_parse_fields(Parser *p, const Name *name, Location at, bool is_block);

void fk_parse_default_precision(Parser *p);

/* Expressions (expr.c, call.c) */

Expr *fk_parse_expression(Parser *p);
Expr *fk_parse_assignment(Parser *p);

/* `what` names the use, as in "an array's size". */
const Scalar *fk_require_constant(Parser *p, const Expr *expr, const char *what);
void fk_require_writable(Parser *p, const Expr *expr);
_Noreturn void fk_fail_mismatch(Parser *p, const Expr *found, const Type *wanted, const char *what);

/* Both start at the opening parenthesis. */
Expr *fk_parse_constructor(Parser *p, const Type *type, Location at);
Expr *fk_parse_call(Parser *p, const Token *name);

/* Declarations and statements (decl.c, stmt.c) */

bool fk_at_declaration(const Parser *p);
void fk_parse_local_declaration(Parser *p, StmtList *out);

/* "type name = value" as a loop's condition: declares the name, and returns the assignment. */
Expr *fk_parse_condition_declaration(Parser *p, StmtList *out);

/* From an opening brace to the closing one, in the current scope. */
Stmt *fk_parse_braces(Parser *p);

/* Functions (function.c) */

/* Starts at the opening parenthesis. */
void fk_parse_function(Parser *p, const Type *result, const Token *name, bool is_inline);

#endif

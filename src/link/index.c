/* Splitting a library into its global declarations.
 *
 * A library cannot be typed when it is added: its routines may use RANK, the inputs, and routines
 * of libraries that are yet to come. So only brackets and separators are read here. */
#include "base/limits.h"
#include "glsl/tree/words.h"
#include "link/registry.h"

typedef struct Indexer {
    Job *job;
    Library *library;
    const Token *first; /* of the declaration */
    int number;
} Indexer;

static bool is_opening(const Token *token)
{
    return token->kind == TOKEN_LEFT_PAREN || token->kind == TOKEN_LEFT_BRACKET ||
           token->kind == TOKEN_LEFT_BRACE;
}

static bool is_closing(const Token *token)
{
    return token->kind == TOKEN_RIGHT_PAREN || token->kind == TOKEN_RIGHT_BRACKET ||
           token->kind == TOKEN_RIGHT_BRACE;
}

static _Noreturn void fail_unexpected(Job *job, const Token *token)
{
    fk_fail(job, FK_ERROR_SYNTAX, token->at, "unexpected '%s'", fk_token_text(job, token));
}

/* The token after the bracket that closes this one. */
static const Token *skip_brackets(Job *job, const Token *opening, int depth)
{
    if (depth > MAX_NESTING)
        fk_fail(job, FK_ERROR_LIMIT, opening->at,
                "the code is nested deeper than the limit of %d levels", MAX_NESTING);
    const Token *token = opening + 1;
    while (!is_closing(token)) {
        if (token->kind == TOKEN_END)
            fk_fail(job, FK_ERROR_SYNTAX, opening->at, "this '%s' is never closed",
                    fk_token_text(job, opening));
        token = is_opening(token) ? skip_brackets(job, token, depth + 1) : token + 1;
    }
    /* Each closing bracket follows its opening one among the kinds. */
    if (token->kind != opening->kind + 1)
        fail_unexpected(job, token);
    return token + 1;
}

static bool is_keyword(const Token *token, Keyword keyword)
{
    return token->kind == TOKEN_NAME && token->name->keyword == keyword;
}

/* Whether a name after this token is being declared, rather than being a type. */
static bool leads_to_declarator(const Indexer *indexer, const Token *token)
{
    if (token->kind != TOKEN_NAME)
        return token->kind == TOKEN_COMMA || token->kind == TOKEN_RIGHT_BRACKET ||
               token->kind == TOKEN_RIGHT_BRACE;
    bool is_annotation = token > indexer->first && token[-1].kind == TOKEN_AT;
    return !is_annotation && !fk_is_qualifier(token->name->keyword);
}

static void enter(Indexer *indexer, const Token *name)
{
    Declaration declaration = {.library = indexer->library,
                               .name = name->name,
                               .first = indexer->first,
                               .number = indexer->number,
                               .is_function = name[1].kind == TOKEN_LEFT_PAREN};
    PUSH(indexer->job, indexer->library->declarations, declaration);
}

static const Token *skip_initialiser(Job *job, const Token *token)
{
    while (token->kind != TOKEN_COMMA && token->kind != TOKEN_SEMICOLON &&
           token->kind != TOKEN_END && !is_closing(token))
        token = is_opening(token) ? skip_brackets(job, token, 0) : token + 1;
    return token;
}

/* The members of a uniform block with no instance name are globals. */
static void enter_block_members(Indexer *indexer, const Token *opening, const Token *end)
{
    for (const Token *token = opening + 1; token < end;) {
        if (token->kind == TOKEN_NAME && leads_to_declarator(indexer, token - 1))
            enter(indexer, token);
        token = is_opening(token) ? skip_brackets(indexer->job, token, 0) : token + 1;
    }
}

/* Returns the token after the declaration. */
static const Token *scan_declaration(Indexer *indexer)
{
    Job *job = indexer->job;
    const Token *first = indexer->first;
    size_t entered = indexer->library->declarations.count;
    if (first->kind == TOKEN_AT && !fk_token_is_word(first + 1, "inline"))
        fk_fail(job, FK_ERROR_SYNTAX, first->at,
                "the only annotation of a library's declarations is @inline");

    const Token *token = first;
    while (token->kind != TOKEN_SEMICOLON) {
        if (token->kind == TOKEN_END)
            fk_fail(job, FK_ERROR_SYNTAX, first->at, "this declaration has no end");
        if (is_opening(token) && token > first) {
            const Token *end = skip_brackets(job, token, 0);
            if (token->kind == TOKEN_LEFT_BRACE && token[-1].kind == TOKEN_RIGHT_PAREN) {
                token = end - 1;
                break;
            }
            if (token->kind == TOKEN_LEFT_BRACE && token > first + 1 &&
                is_keyword(token - 2, KEYWORD_UNIFORM) && end->kind == TOKEN_SEMICOLON)
                enter_block_members(indexer, token, end);
            token = end;
        } else if (token->kind == TOKEN_ASSIGN) {
            token = skip_initialiser(job, token);
        } else if (token->kind == TOKEN_NAME || token->kind == TOKEN_COMMA ||
                   (token->kind == TOKEN_AT && token == first)) {
            if (token->kind == TOKEN_NAME && token > first &&
                leads_to_declarator(indexer, token - 1))
                enter(indexer, token);
            token++;
        } else {
            fail_unexpected(job, token);
        }
    }
    if (indexer->library->declarations.count == entered && token > first &&
        !is_keyword(first, KEYWORD_LAYOUT))
        fk_fail(job, FK_ERROR_SYNTAX, first->at, "expected a declaration, with a type and a name");
    return token + 1;
}

void fk_index_library(Job *job, Library *library, NameMap *declarations)
{
    Indexer indexer = {job, library, library->tokens.tokens, 0};
    while (indexer.first->kind != TOKEN_END) {
        size_t entered = library->declarations.count;
        const Token *next = scan_declaration(&indexer);
        if (is_keyword(indexer.first, KEYWORD_PRECISION))
            library->declarations.count = entered;
        indexer.number += library->declarations.count > entered;
        indexer.first = next;
    }

    /* Make room first, so that a failed allocation leaves the map as it was. */
    Declaration *items = library->declarations.items;
    for (size_t i = 0; i < library->declarations.count; i++)
        fk_map_set(job, declarations, items[i].name, fk_map_get(declarations, items[i].name));
    for (size_t i = 0; i < library->declarations.count; i++) {
        items[i].next = fk_map_get(declarations, items[i].name);
        fk_map_set(job, declarations, items[i].name, &items[i]);
    }
}

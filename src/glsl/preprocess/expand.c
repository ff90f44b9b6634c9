/* Macro expansion, by the rules of C.
 *
 * A macro's replacement goes on the `pending` stack, above a mark that ends it, and is read again
 * from there. So a chain of macros needs no recursion; only a use within an argument does. */
#include "glsl/preprocess/preprocessor.h"

/* Never leaves `pending`. Its `name` is that of the macro whose replacement ends there. */
enum { TOKEN_END_OF_MACRO = TOKEN_KIND_COUNT };

bool fk_pp_take_pending(Preprocessor *pp, Token *token)
{
    while (pp->pending.count) {
        *token = pp->pending.items[--pp->pending.count];
        if (token->kind != TOKEN_NAME && token->kind != TOKEN_END_OF_MACRO)
            return true;
        Macro *macro = fk_map_get(&pp->macros, token->name);
        if (token->kind == TOKEN_NAME) {
            if (macro && macro->expanding)
                token->flags |= NEVER_EXPAND;
            return true;
        }
        if (macro)
            macro->expanding = false;
    }
    return false;
}

static void push_pending(Preprocessor *pp, TokenSpan span)
{
    for (size_t i = span.count; i-- > 0;)
        PUSH(pp->job, pp->pending, pp->scratch.items[span.start + i]);
}

static TokenSpan scratch_since(const Preprocessor *pp, size_t start)
{
    return (TokenSpan){start, pp->scratch.count - start};
}

static uint32_t present_line(const Preprocessor *pp)
{
    return pp->file->lexer.line + pp->file->line_shift;
}

/* Expands the tokens as if nothing followed them, onto the top of `scratch`. */
static TokenSpan expand_span(Preprocessor *pp, TokenSpan span, Location at)
{
    if (++pp->call_depth > MAX_NESTING)
        fk_fail(pp->job, FK_ERROR_LIMIT, at, "macro calls are nested deeper than the limit of %d",
                MAX_NESTING);
    fk_pp_count_steps(pp, span.count, at);
    PUSH(pp->job, pp->pending, ((Token){.kind = TOKEN_END, .at = at}));
    push_pending(pp, span);

    size_t start = pp->scratch.count;
    for (Token token; fk_pp_take_pending(pp, &token) && token.kind != TOKEN_END;) {
        if (token.kind != TOKEN_NAME || !fk_pp_may_be_macro(pp, token.name) ||
            !fk_pp_expand(pp, &token))
            PUSH(pp->job, pp->scratch, token);
    }
    pp->call_depth--;
    return scratch_since(pp, start);
}

void fk_pp_expand_line(Preprocessor *pp, Line *line)
{
    size_t start = pp->scratch.count;
    const Token *end = line->next;
    for (; end->kind != TOKEN_END; end++)
        PUSH(pp->job, pp->scratch, *end);
    TokenSpan expanded = expand_span(pp, scratch_since(pp, start), end->at);
    PUSH(pp->job, pp->scratch, *end);

    size_t size = (expanded.count + 1) * sizeof(Token);
    line->next = memcpy(fk_job_take(pp->job, size), pp->scratch.items + expanded.start, size);
    pp->scratch.count = start;
}

/* Arguments ---------------------------------------------------------------------------------- */

static bool accept_left_paren(Preprocessor *pp)
{
    Token token;
    if (!fk_pp_take_pending(pp, &token))
        return fk_pp_accept(pp, TOKEN_LEFT_PAREN);
    if (token.kind != TOKEN_LEFT_PAREN)
        PUSH(pp->job, pp->pending, token);
    return token.kind == TOKEN_LEFT_PAREN;
}

static Token read_argument_token(Preprocessor *pp, const Token *name)
{
    Token token;
    if (!fk_pp_take_pending(pp, &token)) {
        fk_pp_read(pp, &token);
        /* It may be __LINE__, which is expanded only after the file has moved on. */
        if (token.kind == TOKEN_NAME && fk_pp_may_be_macro(pp, token.name)) {
            token.flags |= KNOWS_ITS_LINE;
            token.number = present_line(pp);
        }
    }
    if (token.kind == TOKEN_END)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name->at,
                "the arguments of the macro '%s' have no closing ')'", name->name->text);
    return token;
}

/* True if another argument follows. */
static bool read_argument(Preprocessor *pp, const Token *name)
{
    size_t start = pp->scratch.count;
    for (size_t depth = 0;;) {
        Token token = read_argument_token(pp, name);
        if (depth == 0 && (token.kind == TOKEN_COMMA || token.kind == TOKEN_RIGHT_PAREN)) {
            PUSH(pp->job, pp->arguments, ((MacroArgument){.written = scratch_since(pp, start)}));
            return token.kind == TOKEN_COMMA;
        }
        depth += token.kind == TOKEN_LEFT_PAREN;
        depth -= token.kind == TOKEN_RIGHT_PAREN;
        PUSH(pp->job, pp->scratch, token);
    }
}

static void read_arguments(Preprocessor *pp, const Token *name, const Macro *macro)
{
    size_t first = pp->arguments.count;
    size_t count = 1;
    while (read_argument(pp, name))
        count++;
    if (macro->parameter_count == 0 && count == 1 && pp->arguments.items[first].written.count == 0)
        return;
    if (count != macro->parameter_count)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name->at, "the macro '%s' takes %zu argument%s, not %zu",
                name->name->text, macro->parameter_count, macro->parameter_count == 1 ? "" : "s",
                count);
}

static bool is_next_to_paste(const Macro *macro, size_t index)
{
    return (index > 0 && macro->body[index - 1].kind == TOKEN_PASTE) ||
           (index + 1 < macro->body_count && macro->body[index + 1].kind == TOKEN_PASTE);
}

/* Expands those that the body uses other than by pasting. */
static void expand_arguments(Preprocessor *pp, const Macro *macro, size_t first, Location at)
{
    for (size_t i = 0; i < macro->body_count; i++) {
        if (!(macro->body[i].flags & IS_PARAMETER) || is_next_to_paste(macro, i))
            continue;
        size_t index = first + macro->body[i].number;
        if (pp->arguments.items[index].is_expanded)
            continue;
        TokenSpan expanded = expand_span(pp, pp->arguments.items[index].written, at);
        pp->arguments.items[index].expanded = expanded;
        pp->arguments.items[index].is_expanded = true;
    }
}

/* Replacement -------------------------------------------------------------------------------- */

/* Joins the token at this index of `scratch` to the one before it. */
static void paste(Preprocessor *pp, size_t index, Location at)
{
    Token *right = &pp->scratch.items[index];
    Token *left = right - 1;
    const char *left_text = fk_token_text(pp->job, left);
    const char *right_text = fk_token_text(pp->job, right);
    size_t left_size = strlen(left_text), right_size = strlen(right_text);
    if (left_size + right_size > MAX_NAME_LENGTH)
        fk_fail(pp->job, FK_ERROR_LIMIT, at,
                "'##' makes a token longer than the limit of %d characters", MAX_NAME_LENGTH);
    fk_pp_count_steps(pp, (left_size + right_size) / sizeof(Token) + 1, at);

    char *joined = fk_job_take(pp->job, left_size + right_size + 1);
    memcpy(joined, left_text, left_size + 1);
    memcpy(joined + left_size, right_text, right_size + 1);
    if (!fk_lex_one(pp->job, pp->names, joined, left))
        fk_fail(pp->job, FK_ERROR_SYNTAX, at, "pasting '%s' and '%s' does not give one token",
                left_text, right_text);
    left->at = at;
    pp->scratch.count--;
    memmove(right, right + 1, (pp->scratch.count - index) * sizeof *right);
}

/* Puts on `scratch` what one token of the body stands for. */
static void substitute(Preprocessor *pp, const Macro *macro, size_t index, size_t first_argument,
                       Location at)
{
    Token token = macro->body[index];
    if (!(token.flags & IS_PARAMETER)) {
        token.at = at;
        PUSH(pp->job, pp->scratch, token);
        return;
    }
    const MacroArgument *argument = &pp->arguments.items[first_argument + token.number];
    TokenSpan span = is_next_to_paste(macro, index) ? argument->written : argument->expanded;
    fk_pp_count_steps(pp, span.count, at);
    for (size_t i = 0; i < span.count; i++)
        PUSH(pp->job, pp->scratch, pp->scratch.items[span.start + i]);
}

static TokenSpan build_replacement(Preprocessor *pp, const Macro *macro, size_t first_argument,
                                   Location at)
{
    size_t start = pp->scratch.count;
    size_t chain_start = start; /* of the operands that ## links; any of them may be empty */
    for (size_t i = 0; i < macro->body_count; i++) {
        size_t operand_start = pp->scratch.count;
        if (macro->body[i].kind == TOKEN_PASTE)
            i++;
        else
            chain_start = operand_start;
        substitute(pp, macro, i, first_argument, at);
        if (operand_start > chain_start && pp->scratch.count > operand_start)
            paste(pp, operand_start, at);
    }
    return scratch_since(pp, start);
}

static void replace(Preprocessor *pp, const Token *name, Macro *macro)
{
    size_t scratch_start = pp->scratch.count;
    size_t first_argument = pp->arguments.count;
    fk_pp_count_steps(pp, macro->body_count, name->at);
    if (macro->takes_arguments) {
        read_arguments(pp, name, macro);
        expand_arguments(pp, macro, first_argument, name->at);
    }
    TokenSpan replacement = build_replacement(pp, macro, first_argument, name->at);
    PUSH(pp->job, pp->pending, ((Token){.kind = TOKEN_END_OF_MACRO, .name = name->name}));
    push_pending(pp, replacement);
    macro->expanding = true;
    pp->scratch.count = scratch_start;
    pp->arguments.count = first_argument;
}

static uint32_t predefined_value(const Preprocessor *pp, Predefined kind, const Token *name)
{
    switch (kind) {
    case PREDEFINED_LINE: return name->flags & KNOWS_ITS_LINE ? name->number : present_line(pp);
    case PREDEFINED_FILE: return pp->file->number;
    case PREDEFINED_VERSION: return pp->version ? (uint32_t)pp->version : 300;
    default: return 1;
    }
}

static bool expand_predefined(Preprocessor *pp, const Token *name)
{
    enum { MAX_DIGITS = 10 };
    Predefined kind = fk_pp_look_up_predefined(name->name);
    if (!kind)
        return false;
    char *digits = (char *)fk_job_take(pp->job, MAX_DIGITS) + MAX_DIGITS;
    uint32_t value = predefined_value(pp, kind, name), length = 0;
    do {
        *--digits = (char)('0' + value % 10);
        length++;
    } while (value /= 10);
    PUSH(pp->job, pp->pending,
         ((Token){.kind = TOKEN_NUMBER, .length = length, .at = name->at, .spelling = digits}));
    return true;
}

bool fk_pp_expand(Preprocessor *pp, const Token *name)
{
    Macro *macro = fk_map_get(&pp->macros, name->name);
    if (!macro)
        return expand_predefined(pp, name);
    if ((name->flags & NEVER_EXPAND) || (macro->takes_arguments && !accept_left_paren(pp)))
        return false;
    replace(pp, name, macro);
    return true;
}

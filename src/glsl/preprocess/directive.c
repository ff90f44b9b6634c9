/* Recognising directives, and carrying out those that need no file of their own. */
#include "glsl/preprocess/preprocessor.h"

void fk_pp_open(Preprocessor *pp, const Source *source, const Name *identity)
{
    OpenFile *file = NEW(pp->job, OpenFile);
    file->includer = pp->file;
    file->depth = pp->file ? pp->file->depth + 1 : 0;
    file->source = source;
    file->identity = identity;
    file->lexer = fk_lexer_make(pp->job, pp->names, source);
    file->outer_conditionals = pp->conditionals.count;
    file->changes_at_start = pp->changes;
    pp->file = file;
    pp->source_bytes += source->size;
}

/* Reading a directive's line ----------------------------------------------------------------- */

bool fk_pp_accept(Preprocessor *pp, TokenKind kind)
{
    Lexer ahead = pp->file->lexer;
    Token token;
    fk_lex(&ahead, &token);
    if (token.kind == kind)
        pp->file->lexer = ahead;
    return token.kind == kind;
}

const Token *fk_pp_read_rest(Preprocessor *pp, Lexer *lexer)
{
    size_t start = pp->scratch.count;
    Token token;
    do {
        fk_lex(lexer, &token);
        fk_pp_count_steps(pp, 1, token.at);
        PUSH(pp->job, pp->scratch, token);
    } while (token.kind != TOKEN_END);

    size_t size = (pp->scratch.count - start) * sizeof(Token);
    pp->scratch.count = start;
    return memcpy(fk_job_take(pp->job, size), pp->scratch.items + start, size);
}

void fk_pp_fail_expected(Preprocessor *pp, const Line *line, const char *what)
{
    const Token *found = line->next;
    if (found->kind == TOKEN_END)
        fk_fail(pp->job, FK_ERROR_SYNTAX, found->at, "expected %s in #%s", what, line->directive);
    fk_fail(pp->job, FK_ERROR_SYNTAX, found->at, "expected %s in #%s, found '%s'", what,
            line->directive, fk_token_text(pp->job, found));
}

const Token *fk_pp_expect(Preprocessor *pp, Line *line, TokenKind kind, const char *what)
{
    if (line->next->kind != kind)
        fk_pp_fail_expected(pp, line, what);
    return line->next++;
}

void fk_pp_expect_end(Preprocessor *pp, const Line *line)
{
    if (line->next->kind != TOKEN_END)
        fk_pp_fail_expected(pp, line, "the end of the line");
}

/* The directive's own name, while nothing more of its line has been read. */
static Location name_location(const Line *line)
{
    return line->next[-1].at;
}

/* Conditionals ------------------------------------------------------------------------------- */

static void enter_arm(Preprocessor *pp, Conditional *conditional, bool is_live)
{
    conditional->is_live = is_live;
    conditional->is_decided |= is_live;
    pp->skipping = !is_live;
}

static void open_conditional(Preprocessor *pp, Line *line, bool (*test)(Preprocessor *, Line *))
{
    Conditional conditional = {.at = name_location(line), .is_decided = pp->skipping};
    if (pp->conditionals.count == MAX_NESTING)
        fk_fail(pp->job, FK_ERROR_LIMIT, conditional.at,
                "conditionals are nested deeper than the limit of %d", MAX_NESTING);
    enter_arm(pp, &conditional, !pp->skipping && test(pp, line));
    PUSH(pp->job, pp->conditionals, conditional);
}

static Conditional *innermost_conditional(Preprocessor *pp, const Line *line)
{
    if (pp->conditionals.count == pp->file->outer_conditionals)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name_location(line), "#%s without #if", line->directive);
    return &pp->conditionals.items[pp->conditionals.count - 1];
}

static Conditional *conditional_before_else(Preprocessor *pp, const Line *line)
{
    Conditional *conditional = innermost_conditional(pp, line);
    if (conditional->seen_else)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name_location(line), "#%s after #else", line->directive);
    return conditional;
}

/* Whether the whole of the innermost conditional lies in an arm that is not taken. */
static bool is_within_skipped_arm(const Preprocessor *pp)
{
    size_t count = pp->conditionals.count;
    return count > 1 && !pp->conditionals.items[count - 2].is_live;
}

static bool test_defined(Preprocessor *pp, Line *line)
{
    const Token *name = fk_pp_expect(pp, line, TOKEN_NAME, "a macro's name");
    fk_pp_expect_end(pp, line);
    return fk_pp_is_defined(pp, name->name);
}

static bool test_undefined(Preprocessor *pp, Line *line)
{
    return !test_defined(pp, line);
}

static void run_if(Preprocessor *pp, Line *line)
{
    open_conditional(pp, line, fk_pp_condition);
}

static void run_ifdef(Preprocessor *pp, Line *line)
{
    open_conditional(pp, line, test_defined);
}

static void run_ifndef(Preprocessor *pp, Line *line)
{
    open_conditional(pp, line, test_undefined);
}

static void run_elif(Preprocessor *pp, Line *line)
{
    Conditional *conditional = conditional_before_else(pp, line);
    enter_arm(pp, conditional, !conditional->is_decided && fk_pp_condition(pp, line));
}

static void run_else(Preprocessor *pp, Line *line)
{
    Conditional *conditional = conditional_before_else(pp, line);
    if (!is_within_skipped_arm(pp))
        fk_pp_expect_end(pp, line);
    conditional->seen_else = true;
    enter_arm(pp, conditional, !conditional->is_decided);
}

static void run_endif(Preprocessor *pp, Line *line)
{
    innermost_conditional(pp, line);
    pp->skipping = is_within_skipped_arm(pp);
    if (!pp->skipping)
        fk_pp_expect_end(pp, line);
    pp->conditionals.count--;
}

static void check_conditionals_closed(Preprocessor *pp)
{
    if (pp->conditionals.count > pp->file->outer_conditionals)
        fk_fail(pp->job, FK_ERROR_SYNTAX, pp->conditionals.items[pp->conditionals.count - 1].at,
                "this conditional has no #endif");
}

/* The other directives ----------------------------------------------------------------------- */

/* The tokens as they are written, less comments and extra spaces. */
static const char *line_text(Preprocessor *pp, const Line *line)
{
    Text text = {.job = pp->job};
    for (const Token *token = line->next; token->kind != TOKEN_END; token++) {
        if (token > line->next && (token->flags & AFTER_SPACE))
            fk_put_char(&text, ' ');
        fk_put(&text, fk_token_text(pp->job, token));
    }
    return fk_text_string(&text);
}

static void run_version(Preprocessor *pp, Line *line)
{
    if (pp->file->includer)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name_location(line),
                "#version is not allowed in an included file");
    if (pp->seen_directive || pp->file->has_code)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name_location(line),
                "#version must come before everything but comments");
    const char *version = line_text(pp, line);
    if (strcmp(version, "100") == 0)
        pp->version = 100;
    else if (strcmp(version, "300 es") == 0)
        pp->version = 300;
    else
        fk_fail(pp->job, FK_ERROR_SYNTAX, line->next->at,
                "the version must be '100' or '300 es', not '%s'; whatever the target, a kernel "
                "is GLSL ES, and may leave #version out",
                version);
}

/* An extension changes nothing in a kernel: the writer declares those that the shader needs. */
static void run_extension(Preprocessor *pp, Line *line)
{
    if (pp->version && pp->file->has_code)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name_location(line),
                "#extension must come before the code of its file");
    const Token *name = fk_pp_expect(pp, line, TOKEN_NAME, "an extension's name");
    fk_pp_expect(pp, line, TOKEN_COLON, "':'");

    bool is_required = fk_token_is_word(line->next, "require");
    bool enables = is_required || fk_token_is_word(line->next, "enable");
    bool is_all = fk_token_is_word(name, "all");
    if (!(enables && !is_all) && !fk_token_is_word(line->next, "warn") &&
        !fk_token_is_word(line->next, "disable"))
        fk_pp_fail_expected(pp, line,
                            is_all ? "warn or disable" : "require, enable, warn or disable");
    line->next++;
    fk_pp_expect_end(pp, line);

    if (is_required && fk_pp_look_up_predefined(name->name) != PREDEFINED_EXTENSION)
        fk_fail(pp->job, FK_ERROR_UNSUPPORTED, name->at, "the extension %s is not supported",
                name->name->text);
}

static uint32_t read_line_number(Preprocessor *pp, Line *line)
{
    Location at = line->next->at;
    int64_t number = fk_pp_integer(pp, line);
    if (number < 0 || number > INT32_MAX)
        fk_fail(pp->job, FK_ERROR_SYNTAX, at, "a number in #line must be from 0 to %d", INT32_MAX);
    return (uint32_t)number;
}

/* Changes __LINE__ and __FILE__ only: messages show a file's own lines. */
static void run_line(Preprocessor *pp, Line *line)
{
    fk_pp_expand_line(pp, line);
    pp->file->line_shift = read_line_number(pp, line) - (pp->file->lexer.line + 1);
    if (line->next->kind != TOKEN_END)
        pp->file->number = read_line_number(pp, line);
    fk_pp_expect_end(pp, line);
}

static void run_error(Preprocessor *pp, Line *line)
{
    fk_fail(pp->job, FK_ERROR_SYNTAX, name_location(line), "#error %s", line_text(pp, line));
}

static void run_include(Preprocessor *pp, Line *line)
{
    fk_pp_expand_line(pp, line);
    if (!fk_token_is_string(line->next))
        fk_pp_fail_expected(pp, line, "a file's name in double quotes");
    const Token *path = line->next++;
    fk_pp_expect_end(pp, line);
    fk_pp_include(pp, path, false);
}

/* GLSL has every other pragma ignored by those who do not know it. */
static void run_pragma(Preprocessor *pp, Line *line)
{
    if (fk_token_is_word(line->next, "once"))
        fk_pp_take_only_once(pp);
}

/* Dispatch ----------------------------------------------------------------------------------- */

typedef struct DirectiveRow {
    const char *name;
    void (*run)(Preprocessor *pp, Line *line);
    bool is_conditional; /* it counts in a skipped arm too */
} DirectiveRow;

static const DirectiveRow directives[] = {
    {"define", fk_pp_define, false},
    {"undef", fk_pp_undefine, false},
    {"if", run_if, true},
    {"ifdef", run_ifdef, true},
    {"ifndef", run_ifndef, true},
    {"elif", run_elif, true},
    {"else", run_else, true},
    {"endif", run_endif, true},
    {"include", run_include, false},
    {"version", run_version, false},
    {"extension", run_extension, false},
    {"line", run_line, false},
    {"error", run_error, false},
    {"pragma", run_pragma, false},
};

static const DirectiveRow *find_directive(const Token *name)
{
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (fk_token_is_word(name, directives[i].name))
            return &directives[i];
    }
    return NULL;
}

static void run_directive(Preprocessor *pp)
{
    Lexer *lexer = &pp->file->lexer;
    lexer->in_directive = true;
    const Token *name = fk_pp_read_rest(pp, lexer);
    lexer->in_directive = false;

    const DirectiveRow *directive = find_directive(name);
    if (!directive && !pp->skipping && name->kind != TOKEN_END)
        fk_fail(pp->job, FK_ERROR_SYNTAX, name->at, "unknown directive '#%s'",
                fk_token_text(pp->job, name));
    if (directive && (directive->is_conditional || !pp->skipping))
        directive->run(pp, &(Line){name + 1, directive->name});
    pp->seen_directive = true;
}

static bool starts_directive(const Token *token)
{
    return token->kind == TOKEN_HASH && (token->flags & AT_LINE_START);
}

static void skip_arms_not_taken(Preprocessor *pp)
{
    while (pp->skipping) {
        Token token;
        fk_lex(&pp->file->lexer, &token);
        if (starts_directive(&token))
            run_directive(pp);
        else if (token.kind == TOKEN_END)
            check_conditionals_closed(pp);
    }
}

/* After an @. False if some other word follows, which is then for the parser. */
static bool run_include_once(Preprocessor *pp)
{
    Lexer ahead = pp->file->lexer;
    ahead.in_directive = true;
    Token token;
    fk_lex(&ahead, &token);
    if (!fk_token_is_word(&token, "include"))
        return false;
    fk_lex(&ahead, &token);
    if (!fk_token_is_string(&token))
        fk_fail(pp->job, FK_ERROR_SYNTAX, token.at,
                "expected a file's name in double quotes after @include");
    ahead.in_directive = false;
    pp->file->lexer = ahead;
    pp->seen_directive = true;
    fk_pp_accept(pp, TOKEN_SEMICOLON);
    fk_pp_include(pp, &token, true);
    return true;
}

static bool return_to_includer(Preprocessor *pp)
{
    check_conditionals_closed(pp);
    if (!pp->file->includer)
        return false;
    pp->file = pp->file->includer;
    return true;
}

bool fk_pp_consume(Preprocessor *pp, const Token *token)
{
    if (token->kind == TOKEN_END)
        return return_to_includer(pp);
    if (token->kind == TOKEN_AT)
        return run_include_once(pp);
    if (!starts_directive(token))
        return false;
    run_directive(pp);
    skip_arms_not_taken(pp);
    return true;
}

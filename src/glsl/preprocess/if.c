/* The integer expressions of #if, #elif and #line. They are computed in 64 bits, and wrap. */
#include "glsl/preprocess/preprocessor.h"
#include "glsl/tree/number.h"

typedef struct Calculator {
    Preprocessor *pp;
    Line *line;
    int depth;
    bool is_unevaluated; /* on the side of && or || that does not count, only syntax is checked */
} Calculator;

/* Directives have every binary operator of the language but ^^. */
static int precedence(TokenKind kind)
{
    return kind == TOKEN_XOR ? 0 : fk_precedence[kind];
}

static const KnownValue *find_known_value(const Preprocessor *pp, const Name *name)
{
    for (size_t i = 0; i < pp->options->value_count; i++) {
        if (pp->options->values[i].name == name)
            return &pp->options->values[i];
    }
    return NULL;
}

bool fk_pp_is_defined(const Preprocessor *pp, const Name *name)
{
    return fk_map_get(&pp->macros, name) || fk_pp_look_up_predefined(name) ||
           find_known_value(pp, name);
}

static int64_t name_value(const Calculator *calculator, const Token *token)
{
    Preprocessor *pp = calculator->pp;
    const char *text = token->name->text;
    if (fk_token_is_word(token, "defined"))
        fk_fail(pp->job, FK_ERROR_SYNTAX, token->at,
                "'defined' must be written in the #if or #elif itself, and not come from a macro");
    const KnownValue *known = find_known_value(pp, token->name);
    if (known) {
        if (pp->options->value_is_used)
            *pp->options->value_is_used = true;
        return known->value;
    }
    if (calculator->is_unevaluated)
        return 0;
    if (fk_map_get(&pp->macros, token->name))
        fk_fail(pp->job, FK_ERROR_SYNTAX, token->at, "the macro '%s' does not expand to a number",
                text);
    fk_fail(pp->job, FK_ERROR_SYNTAX, token->at,
            "'%s' is not a macro, and GLSL ES does not take it as 0; define it, or test it with "
            "defined(%s)",
            text, text);
}

static int64_t number_value(const Calculator *calculator, const Token *token)
{
    Job *job = calculator->pp->job;
    Number number = fk_read_number(job, token);
    if (number.kind == NUMBER_FLOAT)
        fk_fail(job, FK_ERROR_SYNTAX, token->at, "#%s takes only integers, not '%s'",
                calculator->line->directive, fk_token_text(job, token));
    return number.bits;
}

static int64_t negate(int64_t value)
{
    return (int64_t)(0 - (uint64_t)value);
}

static int64_t read_expression(Calculator *calculator, int lowest_precedence);

static int64_t read_operand(Calculator *calculator)
{
    Preprocessor *pp = calculator->pp;
    Line *line = calculator->line;
    const Token *token = line->next++;
    if (token->kind == TOKEN_NUMBER)
        return number_value(calculator, token);
    if (token->kind == TOKEN_NAME)
        return name_value(calculator, token);

    if (++calculator->depth > MAX_NESTING)
        fk_fail(pp->job, FK_ERROR_LIMIT, token->at,
                "the expression is nested deeper than the limit of %d", MAX_NESTING);
    int64_t value;
    switch (token->kind) {
    case TOKEN_PLUS: value = read_operand(calculator); break;
    case TOKEN_MINUS: value = negate(read_operand(calculator)); break;
    case TOKEN_COMPLEMENT: value = ~read_operand(calculator); break;
    case TOKEN_NOT: value = !read_operand(calculator); break;
    case TOKEN_LEFT_PAREN:
        value = read_expression(calculator, 1);
        fk_pp_expect(pp, line, TOKEN_RIGHT_PAREN, "')'");
        break;
    default: fk_pp_fail_expected(pp, &(Line){token, line->directive}, "an integer expression");
    }
    calculator->depth--;
    return value;
}

static int64_t divide(Job *job, const Token *op, int64_t left, int64_t right)
{
    if (right == 0)
        fk_fail(job, FK_ERROR_SYNTAX, op->at, "division by zero in a directive");
    if (op->kind == TOKEN_SLASH)
        return right == -1 ? negate(left) : left / right;
    return right == -1 ? 0 : left % right;
}

static int64_t shift(Job *job, const Token *op, int64_t left, int64_t right)
{
    if (right < 0 || right > 63)
        fk_fail(job, FK_ERROR_SYNTAX, op->at, "a shift in a directive must be by 0 to 63 bits");
    if (op->kind == TOKEN_SHIFT_LEFT)
        return (int64_t)((uint64_t)left << right);
    return left < 0 ? ~(~left >> right) : left >> right;
}

static int64_t apply(Job *job, const Token *op, int64_t left, int64_t right)
{
    switch (op->kind) {
    case TOKEN_OR: return left || right;
    case TOKEN_AND: return left && right;
    case TOKEN_BIT_OR: return left | right;
    case TOKEN_BIT_XOR: return left ^ right;
    case TOKEN_BIT_AND: return left & right;
    case TOKEN_EQUAL: return left == right;
    case TOKEN_NOT_EQUAL: return left != right;
    case TOKEN_LESS: return left < right;
    case TOKEN_GREATER: return left > right;
    case TOKEN_LESS_EQUAL: return left <= right;
    case TOKEN_GREATER_EQUAL: return left >= right;
    case TOKEN_PLUS: return (int64_t)((uint64_t)left + (uint64_t)right);
    case TOKEN_MINUS: return (int64_t)((uint64_t)left - (uint64_t)right);
    case TOKEN_STAR: return (int64_t)((uint64_t)left * (uint64_t)right);
    case TOKEN_SLASH:
    case TOKEN_PERCENT: return divide(job, op, left, right);
    default: return shift(job, op, left, right);
    }
}

static int64_t read_expression(Calculator *calculator, int lowest_precedence)
{
    bool is_unevaluated = calculator->is_unevaluated;
    int64_t left = read_operand(calculator);
    while (precedence(calculator->line->next->kind) >= lowest_precedence) {
        const Token *op = calculator->line->next++;
        calculator->is_unevaluated |= op->kind == (left ? TOKEN_OR : TOKEN_AND);
        int64_t right = read_expression(calculator, precedence(op->kind) + 1);
        calculator->is_unevaluated = is_unevaluated;
        left = is_unevaluated ? 0 : apply(calculator->pp->job, op, left, right);
    }
    return left;
}

int64_t fk_pp_integer(Preprocessor *pp, Line *line)
{
    return read_expression(&(Calculator){.pp = pp, .line = line}, 1);
}

/* After the word `defined`. */
static bool read_defined(Preprocessor *pp, Line *line)
{
    bool has_parentheses = line->next->kind == TOKEN_LEFT_PAREN;
    line->next += has_parentheses;
    const Token *name = fk_pp_expect(pp, line, TOKEN_NAME, "a macro's name after 'defined'");
    if (has_parentheses)
        fk_pp_expect(pp, line, TOKEN_RIGHT_PAREN, "')'");
    return fk_pp_is_defined(pp, name->name);
}

/* This comes before expansion, which would replace the names that `defined` asks about. */
static void resolve_defined(Preprocessor *pp, Line *line)
{
    TokenVector resolved = {0};
    Token token;
    do {
        token = *line->next++;
        if (fk_token_is_word(&token, "defined")) {
            const char *digit = read_defined(pp, line) ? "1" : "0";
            token = (Token){.kind = TOKEN_NUMBER, .length = 1, .at = token.at, .spelling = digit};
        }
        PUSH(pp->job, resolved, token);
    } while (token.kind != TOKEN_END);
    line->next = resolved.items;
}

bool fk_pp_condition(Preprocessor *pp, Line *line)
{
    resolve_defined(pp, line);
    fk_pp_expand_line(pp, line);
    int64_t value = fk_pp_integer(pp, line);
    fk_pp_expect_end(pp, line);
    return value != 0;
}

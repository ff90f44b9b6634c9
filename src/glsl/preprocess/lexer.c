/* The lexer. A backslash may continue a line anywhere, even inside a token. So that no scanning
 * loop has to look for one, a source that has any is first copied with its lines joined. */
#include "glsl/preprocess/lexer.h"

#include "base/limits.h"

/* The tokens that start with a character, such as + ++ and +=. */
typedef struct Punctuation {
    uint8_t alone, doubled, before_equals;
} Punctuation;

static const Punctuation punctuation[256] = {
    ['('] = {TOKEN_LEFT_PAREN, 0, 0},
    [')'] = {TOKEN_RIGHT_PAREN, 0, 0},
    ['['] = {TOKEN_LEFT_BRACKET, 0, 0},
    [']'] = {TOKEN_RIGHT_BRACKET, 0, 0},
    ['{'] = {TOKEN_LEFT_BRACE, 0, 0},
    ['}'] = {TOKEN_RIGHT_BRACE, 0, 0},
    ['.'] = {TOKEN_DOT, 0, 0},
    [','] = {TOKEN_COMMA, 0, 0},
    [':'] = {TOKEN_COLON, 0, 0},
    [';'] = {TOKEN_SEMICOLON, 0, 0},
    ['?'] = {TOKEN_QUESTION, 0, 0},
    ['@'] = {TOKEN_AT, 0, 0},
    ['~'] = {TOKEN_COMPLEMENT, 0, 0},
    ['#'] = {TOKEN_HASH, TOKEN_PASTE, 0},
    ['!'] = {TOKEN_NOT, 0, TOKEN_NOT_EQUAL},
    ['='] = {TOKEN_ASSIGN, 0, TOKEN_EQUAL},
    ['+'] = {TOKEN_PLUS, TOKEN_INCREMENT, TOKEN_PLUS_ASSIGN},
    ['-'] = {TOKEN_MINUS, TOKEN_DECREMENT, TOKEN_MINUS_ASSIGN},
    ['*'] = {TOKEN_STAR, 0, TOKEN_STAR_ASSIGN},
    ['/'] = {TOKEN_SLASH, 0, TOKEN_SLASH_ASSIGN},
    ['%'] = {TOKEN_PERCENT, 0, TOKEN_PERCENT_ASSIGN},
    ['<'] = {TOKEN_LESS, TOKEN_SHIFT_LEFT, TOKEN_LESS_EQUAL},
    ['>'] = {TOKEN_GREATER, TOKEN_SHIFT_RIGHT, TOKEN_GREATER_EQUAL},
    ['&'] = {TOKEN_BIT_AND, TOKEN_AND, TOKEN_BIT_AND_ASSIGN},
    ['^'] = {TOKEN_BIT_XOR, TOKEN_XOR, TOKEN_BIT_XOR_ASSIGN},
    ['|'] = {TOKEN_BIT_OR, TOKEN_OR, TOKEN_BIT_OR_ASSIGN},
};

/* Unlike <ctype.h>, these ignore the locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (unsigned)((c | ('a' - 'A')) - 'a') < 26 || c == '_';
}

/* The length of the LF, CR or CRLF here; 0 if there is none. */
static inline int newline_length(const char *c)
{
    if (c[0] == '\r')
        return c[1] == '\n' ? 2 : 1;
    return c[0] == '\n';
}

static void check_is_text(Job *job, const Source *source)
{
    const char *text = source->text;
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        fk_fail(job, FK_ERROR_SYNTAX, text, "the file is in UTF-16; save it as UTF-8");
    const char *nul = memchr(text, '\0', source->size);
    if (nul)
        fk_fail(job, FK_ERROR_SYNTAX, nul,
                "a NUL byte is not allowed in a source; is the file binary, or in UTF-16?");
}

static const char *find_continuation(const char *text)
{
    while ((text = strchr(text, '\\')) && !newline_length(text + 1))
        text++;
    return text;
}

static void join_lines(Lexer *lexer, const Source *source)
{
    size_t count = 0;
    for (const char *c = source->text; (c = find_continuation(c)); c++)
        count++;
    if (count == 0)
        return;

    Splice *splices = NEW_ARRAY(lexer->job, Splice, count);
    char *joined = fk_job_take(lexer->job, source->size + 1);
    lexer->cursor = lexer->passed.position = joined;
    lexer->splices = splices;
    lexer->splice_count = count;

    const char *rest = source->text;
    for (const char *backslash; (backslash = find_continuation(rest));) {
        memcpy(joined, rest, (size_t)(backslash - rest));
        joined += backslash - rest;
        rest = backslash + 1 + newline_length(backslash + 1);
        *splices++ = (Splice){joined, rest};
    }
    memcpy(joined, rest, strlen(rest) + 1);
}

Lexer fk_lexer_make(Job *job, Names *names, const Source *source)
{
    Lexer lexer = {.job = job,
                   .names = names,
                   .cursor = source->text,
                   .passed = {source->text, source->text},
                   .line = 1,
                   .next_flags = AT_LINE_START};
    check_is_text(job, source);
    join_lines(&lexer, source);
    return lexer;
}

/* Positions must be asked for in order. */
static inline Location locate(Lexer *lexer, const char *position)
{
    for (; lexer->splice_count && lexer->splices->position <= position; lexer->splice_count--) {
        lexer->passed = *lexer->splices++;
        lexer->line++;
    }
    return lexer->passed.resumes_at + (position - lexer->passed.position);
}

static const char *skip_block_comment(Lexer *lexer, const char *start)
{
    const char *end = strstr(start + 2, "*/");
    if (!end)
        fk_fail(lexer->job, FK_ERROR_SYNTAX, locate(lexer, start), "this comment has no end");
    for (const char *c = start; c < end; c++)
        lexer->line += newline_length(c) == 1;
    return end + 2;
}

/* Returns the start of the next token, and gives the token its flags. */
static inline const char *skip_space(Lexer *lexer, Token *token)
{
    uint8_t flags = lexer->next_flags;
    const char *c = lexer->cursor;
    for (;; flags |= AFTER_SPACE) {
        if (*c > '/')
            break;
        if (*c == ' ' || *c == '\t' || *c == '\v' || *c == '\f') {
            do
                c++;
            while (*c == ' ');
        } else if (newline_length(c) && !lexer->in_directive) {
            c += newline_length(c);
            lexer->line++;
            flags |= AT_LINE_START;
        } else if (c[0] == '/' && c[1] == '/') {
            c += strcspn(c, "\r\n");
        } else if (c[0] == '/' && c[1] == '*') {
            c = skip_block_comment(lexer, c);
        } else {
            break;
        }
    }
    token->flags = flags;
    lexer->next_flags = 0;
    return c;
}

static inline const char *end_of_name(const char *c)
{
    while (is_letter(*c) || is_digit(*c))
        c++;
    return c;
}

/* Takes in whatever is stuck to the digits, so that 1xyz is one bad number and not two tokens. */
static const char *end_of_number(const char *c)
{
    bool is_hex = c[0] == '0' && (c[1] == 'x' || c[1] == 'X');
    for (c++;; c++) {
        bool is_exponent_sign = (*c == '+' || *c == '-') && (c[-1] == 'e' || c[-1] == 'E');
        if (!is_digit(*c) && !is_letter(*c) && *c != '.' && (!is_exponent_sign || is_hex))
            return c;
    }
}

/* A quoted string on one line, or else one character of UTF-8. */
static const char *end_of_other(const char *start)
{
    const char *c = start + 1;
    if (*start == '"') {
        const char *close = c + strcspn(c, "\"\r\n");
        return *close == '"' ? close + 1 : c;
    }
    while ((*start & 0x80) && (*c & 0xC0) == 0x80 && c - start < 4)
        c++;
    return c;
}

static inline const char *scan_punctuator(const char *c, Token *token)
{
    const Punctuation *choices = &punctuation[(unsigned char)*c];
    if (c[1] == '=' && choices->before_equals) {
        token->kind = choices->before_equals;
        return c + 2;
    }
    if (c[1] != c[0] || !choices->doubled) {
        token->kind = choices->alone;
        return c + 1;
    }
    if (c[2] == '=' && (*c == '<' || *c == '>')) {
        token->kind = *c == '<' ? TOKEN_SHIFT_LEFT_ASSIGN : TOKEN_SHIFT_RIGHT_ASSIGN;
        return c + 3;
    }
    token->kind = choices->doubled;
    return c + 2;
}

/* Sets the token's kind, and returns its end. */
static inline const char *scan(const char *c, Token *token)
{
    if (is_letter(*c)) {
        token->kind = TOKEN_NAME;
        return end_of_name(c + 1);
    }
    if (is_digit(c[0]) || (c[0] == '.' && is_digit(c[1]))) {
        token->kind = TOKEN_NUMBER;
        return end_of_number(c);
    }
    if (punctuation[(unsigned char)*c].alone)
        return scan_punctuator(c, token);
    if (*c == '\0' || newline_length(c)) {
        token->kind = TOKEN_END;
        return c;
    }
    token->kind = TOKEN_OTHER;
    return end_of_other(c);
}

void fk_lex(Lexer *lexer, Token *token)
{
    const char *start = skip_space(lexer, token);
    lexer->cursor = scan(start, token);
    token->at = locate(lexer, start);
    token->length = (uint32_t)(lexer->cursor - start);
    if (token->length > MAX_NAME_LENGTH)
        fk_fail(lexer->job, FK_ERROR_LIMIT, token->at,
                "this token is longer than the limit of %d characters", MAX_NAME_LENGTH);
    if (token->kind == TOKEN_NAME)
        token->name = fk_intern(lexer->names, start, token->length);
    else
        token->spelling = start;
}

bool fk_lex_one(Job *job, Names *names, const char *text, Token *token)
{
    if (*scan(text, token) != '\0')
        return false;
    fk_lex(&(Lexer){.job = job, .names = names, .cursor = text, .passed = {text, text}}, token);
    return true;
}

/* 0 if the bytes are not one character of UTF-8. */
static unsigned code_point(const unsigned char *bytes, uint32_t length)
{
    if (length < 2 || (unsigned)bytes[0] >> (7 - length) != (2U << length) - 2)
        return 0;
    unsigned code = bytes[0] & (0x7FU >> length);
    for (uint32_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3FU);
    return code;
}

void fk_fail_stray(Job *job, const Token *token)
{
    if (token->kind == TOKEN_HASH)
        fk_fail(job, FK_ERROR_SYNTAX, token->at, "stray '#': a directive must start its line");
    if (token->kind == TOKEN_PASTE)
        fk_fail(job, FK_ERROR_SYNTAX, token->at, "stray '##' outside the body of a macro");

    const unsigned char *bytes = (const unsigned char *)token->spelling;
    if (bytes[0] == '"')
        fk_fail(job, FK_ERROR_SYNTAX, token->at, "stray '\"': GLSL has no strings");
    if (bytes[0] == '\\')
        fk_fail(job, FK_ERROR_SYNTAX, token->at,
                "stray '\\': to continue a line, it must be the last character on it");
    if (bytes[0] > ' ' && bytes[0] <= '~')
        fk_fail(job, FK_ERROR_SYNTAX, token->at, "stray '%c'", bytes[0]);
    unsigned code = code_point(bytes, token->length);
    if (code)
        fk_fail(job, FK_ERROR_SYNTAX, token->at,
                "stray character U+%04X: only comments may hold more than ASCII", code);
    fk_fail(job, FK_ERROR_SYNTAX, token->at, "stray byte 0x%02X", bytes[0]);
}

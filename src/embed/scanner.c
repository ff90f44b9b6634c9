#include "embed/scanner.h"

#include <stdlib.h>

/* Continuations ------------------------------------------------------------------------------- */

/* WGSL has no directives, but is often run through a preprocessor that knows them. */
static bool can_continue_lines(const Scanner *scanner)
{
    return scanner->language != LANGUAGE_WGSL || scanner->last.in_directive;
}

static size_t continuation_size(const char *c)
{
    return *c == '\\' && is_line_end(c[1]) ? 1 + line_end_size(c + 1) : 0;
}

/* The character at `c` once lines are joined. */
static const char *joined(const Scanner *scanner, const char *c)
{
    while (continuation_size(c) && can_continue_lines(scanner))
        c += continuation_size(c);
    return c;
}

/* The end of `spelling` if it stands at `c`, else NULL. */
static const char *match(const Scanner *scanner, const char *c, const char *spelling)
{
    for (; *spelling; spelling++, c++) {
        c = joined(scanner, c);
        if (*c != *spelling)
            return NULL;
    }
    return c;
}

bool fk_lexeme_is(const Lexeme *lexeme, const char *spelling)
{
    const char *c = lexeme->text.start;
    for (; *spelling && c < lexeme->text.end; spelling++, c++) {
        while (continuation_size(c))
            c += continuation_size(c);
        if (*c != *spelling)
            return false;
    }
    return !*spelling && c == lexeme->text.end;
}

/* Gaps ---------------------------------------------------------------------------------------- */

/* Of a line break that only WGSL knows: VT, FF, NEL, LS or PS. 0 if there is none. */
static size_t wgsl_break_size(const Scanner *scanner, const char *c)
{
    if (scanner->language != LANGUAGE_WGSL)
        return 0;
    if (starts_with(c, "\xE2\x80\xA8") || starts_with(c, "\xE2\x80\xA9"))
        return 3;
    return starts_with(c, "\xC2\x85") ? 2 : *c == '\v' || *c == '\f';
}

static size_t blank_size(const Scanner *scanner, const char *c)
{
    bool marks_direction = starts_with(c, "\xE2\x80\x8E") || starts_with(c, "\xE2\x80\x8F");
    if (scanner->language == LANGUAGE_WGSL && marks_direction)
        return 3;
    return is_blank(*c) ? 1 : wgsl_break_size(scanner, c);
}

/* Whether only some compilers go on to the next line here: after a backslash and blanks, after the
 * trigraph for a backslash, and in versions of GLSL that have no continuations. */
static bool is_disputed_continuation(const Scanner *scanner, const char *c)
{
    bool is_trigraph = scanner->language == LANGUAGE_OPENCL && starts_with(c, "?\?/");
    if (!can_continue_lines(scanner) || (*c != '\\' && !is_trigraph))
        return false;
    if (continuation_size(c))
        return scanner->predates_continuations;
    return is_line_end(*skip_blanks(c + (is_trigraph ? 3 : 1)));
}

static bool next_line_has_code(const char *c)
{
    c += strcspn(c, "\r\n");
    c = skip_blanks(c + line_end_size(c));
    return *c && !is_line_end(*c) && !starts_with(c, "//");
}

static const char *skip_line_comment(Scanner *scanner, const char *c)
{
    while (*c && !is_line_end(*c) && !wgsl_break_size(scanner, c)) {
        if (is_disputed_continuation(scanner, c) &&
            (scanner->last.in_directive || next_line_has_code(c)))
            scanner->is_ambiguous = true;
        c += continuation_size(c) && can_continue_lines(scanner) ? continuation_size(c) : 1;
    }
    return c;
}

/* WGSL's comments nest. */
static const char *skip_block_comment(Scanner *scanner, const char *start)
{
    const char *c = match(scanner, start, "/*");
    for (size_t depth = 1; depth > 0;) {
        const char *closed = match(scanner, c, "*/");
        const char *opened = scanner->language == LANGUAGE_WGSL ? match(scanner, c, "/*") : NULL;
        if (!*c) {
            scanner->open_comment = start;
            break;
        }
        depth += opened != NULL;
        depth -= closed != NULL;
        c = closed ? closed : opened ? opened : joined(scanner, c + 1);
    }
    return c;
}

static int count_line_ends(Span text)
{
    int count = 0;
    for (const char *c = text.start; c < text.end; c++)
        count += line_end_size(c) == 1;
    return count;
}

static Gap skip_gap(Scanner *scanner)
{
    Gap gap = {0};
    const char *c = scanner->at;
    for (;;) {
        if (continuation_size(c) && can_continue_lines(scanner)) {
            c += continuation_size(c);
            gap.continuations++;
            continue;
        }
        if (is_line_end(*c)) {
            gap.line_break = gap.line_break ? gap.line_break : c;
            c += line_end_size(c);
            scanner->last.in_directive = scanner->expects_header = false;
        } else if (blank_size(scanner, c)) {
            c += blank_size(scanner, c);
        } else if (match(scanner, c, "//")) {
            c = skip_line_comment(scanner, c);
        } else if (match(scanner, c, "/*")) {
            c = skip_block_comment(scanner, c);
        } else {
            break;
        }
        gap.has_space = true;
    }
    gap.line_ends = count_line_ends((Span){scanner->at, c});
    scanner->at = c;
    return gap;
}

/* Lexemes ------------------------------------------------------------------------------------- */

static bool is_in_word(const Scanner *scanner, const char *c)
{
    return (is_word_character(*c) || *c == '$') && !blank_size(scanner, c);
}

static const char *skip_word(const Scanner *scanner, const char *end, bool is_number)
{
    for (;;) {
        const char *c = joined(scanner, ++end);
        bool is_sign = is_one_of(*c, "+-") && is_one_of(end[-1], "eEpP");
        if (!is_in_word(scanner, c) && !(is_number && (*c == '.' || is_sign)))
            return end;
        end = c;
    }
}

/* Up to the closing character, or else the end of the line. */
static const char *skip_literal(const Scanner *scanner, const char *c, LexemeKind *kind)
{
    char closing = (char)(*c == '<' ? '>' : *c);
    for (bool escaped = false;; escaped = !escaped && *c == '\\' && !scanner->expects_header) {
        c = joined(scanner, c + 1);
        *kind = *c && !is_line_end(*c) ? LEXEME_LITERAL : LEXEME_OPEN_LITERAL;
        if (*kind == LEXEME_OPEN_LITERAL)
            return c;
        if (*c == closing && !escaped)
            return c + 1;
    }
}

static const char *skip_lexeme(const Scanner *scanner, const char *c, LexemeKind *kind)
{
    if (*c == '"' || (*c == '\'' && scanner->language == LANGUAGE_OPENCL) ||
        (*c == '<' && scanner->expects_header))
        return skip_literal(scanner, c, kind);
    if (is_in_word(scanner, c)) {
        *kind = is_digit(*c) ? LEXEME_NUMBER : LEXEME_WORD;
        return skip_word(scanner, c, is_digit(*c));
    }
    *kind = *c ? LEXEME_MARK : LEXEME_END;
    return *c ? c + 1 : c;
}

/* Trigraphs and digraphs for \, # and ^ (spelled with a quote), and C++'s raw strings. */
static bool is_disputed_in_opencl(const Scanner *scanner, const Lexeme *lexeme)
{
    const char *c = lexeme->text.start;
    if (lexeme->kind == LEXEME_WORD)
        return lexeme->text.end[-1] == 'R' && match(scanner, lexeme->text.end, "\"");
    return find_in(lexeme->text, "?\?/") || find_in(lexeme->text, "?\?'") ||
           match(scanner, c, "%:") || (starts_with(c, "??") && is_one_of(c[2], "/='"));
}

static bool is_disputed(const Scanner *scanner, const Lexeme *lexeme)
{
    if (scanner->language == LANGUAGE_OPENCL && is_disputed_in_opencl(scanner, lexeme))
        return true;
    if (lexeme->kind == LEXEME_OPEN_LITERAL)
        return find_in(lexeme->text, "/*") || find_in(lexeme->text, "\\");
    if (fk_lexeme_is(lexeme, "\\"))
        return !is_in_word(scanner, lexeme->text.end);
    /* It starts a line only if a comment's line ends count. */
    return fk_lexeme_is(lexeme, "#") && !lexeme->in_directive && lexeme->before.line_ends > 0;
}

static bool has_continuations(long version)
{
    return version >= 420 || version == 300 || version == 310 || version == 320;
}

/* Notes what the lexeme says about those after it. */
static void follow_directive(Scanner *scanner, const Lexeme *lexeme)
{
    bool is_keyword = lexeme->in_directive && lexeme->place == 1;
    if (scanner->expects_version && lexeme->kind == LEXEME_NUMBER)
        scanner->predates_continuations = !has_continuations(strtol(lexeme->text.start, NULL, 10));
    scanner->expects_version = is_keyword && fk_lexeme_is(lexeme, "version");
    scanner->expects_header =
        (is_keyword && (fk_lexeme_is(lexeme, "include") || fk_lexeme_is(lexeme, "include_next"))) ||
        (fk_lexeme_is(lexeme, "(") && fk_lexeme_is(&scanner->last, "__has_include"));
}

Lexeme fk_scan(Scanner *scanner)
{
    Lexeme lexeme = {.before = skip_gap(scanner)};
    const char *start = scanner->at;
    bool is_first = lexeme.before.line_break || !scanner->last.text.start;
    /* Dialects of GLSL, fragkit's among them, have directives such as @include. */
    bool is_opening = *start == '#' || (*start == '@' && scanner->language == LANGUAGE_GLSL);
    lexeme.place = is_first ? 0 : scanner->last.place + 1;
    lexeme.in_directive = is_first ? is_opening : scanner->last.in_directive;
    scanner->at = skip_lexeme(scanner, start, &lexeme.kind);
    lexeme.text = (Span){start, scanner->at};

    scanner->is_ambiguous |= is_disputed(scanner, &lexeme);
    follow_directive(scanner, &lexeme);
    scanner->last = lexeme;
    return lexeme;
}

/* Stretches of text, and kinds of character. Unlike <ctype.h>, these ignore the locale. */
#ifndef FK_EMBED_SPAN_H
#define FK_EMBED_SPAN_H

#include <stdbool.h>
#include <string.h>

typedef struct Span {
    const char *start, *end;
} Span;

static inline bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_identifier_character(char c)
{
    return (unsigned)((c | ('a' - 'A')) - 'a') < 26 || c == '_' || is_digit(c);
}

/* Whatever lies beyond ASCII counts as a letter. */
static inline bool is_word_character(char c)
{
    return is_identifier_character(c) || (unsigned char)c > 127;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool is_space(char c)
{
    return is_blank(c) || is_line_end(c);
}

/* Of the LF, CR or CRLF here; 0 if there is none. */
static inline size_t line_end_size(const char *c)
{
    return c[0] == '\r' && c[1] == '\n' ? 2 : is_line_end(*c);
}

static inline const char *skip_blanks(const char *c)
{
    while (is_blank(*c))
        c++;
    return c;
}

static inline const char *skip_space(const char *c)
{
    while (is_space(*c))
        c++;
    return c;
}

static inline const char *skip_identifier(const char *c)
{
    if (!is_digit(*c))
        while (is_identifier_character(*c))
            c++;
    return c;
}

/* Whether only blanks stand before `at` on its line of `text`. */
static inline bool starts_line(const char *text, const char *at)
{
    while (at > text && is_blank(at[-1]))
        at--;
    return at == text || is_line_end(at[-1]);
}

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* `extension` is in lower case, and the name's may be in any. */
static inline bool has_extension(const char *name, const char *extension)
{
    const char *c = strrchr(name, '.');
    for (; c && *c && (*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c) == *extension; c++)
        extension++;
    return c && !*c && !*extension;
}

static inline size_t span_size(Span span)
{
    return (size_t)(span.end - span.start);
}

static inline Span span_of(const char *text)
{
    return (Span){text, text + strlen(text)};
}

static inline Span trimmed(Span span)
{
    while (span.start < span.end && is_space(*span.start))
        span.start++;
    while (span.start < span.end && is_space(span.end[-1]))
        span.end--;
    return span;
}

/* The first `piece`, which is not empty, that lies wholly in the span; NULL if there is none. */
static inline const char *find_in(Span span, const char *piece)
{
    size_t size = strlen(piece);
    for (; (span.start = memchr(span.start, *piece, span_size(span))); span.start++)
        if (span_size(span) >= size && memcmp(span.start, piece, size) == 0)
            return span.start;
    return NULL;
}

#endif

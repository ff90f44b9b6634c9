/* Tokens of GLSL, WGSL and OpenCL C, as far as minifying needs them: it never parts two characters,
 * so an operator may as well be several marks. Nothing is refused, since the arm of an #if that is
 * not taken may hold any text. */
#ifndef FK_EMBED_SCANNER_H
#define FK_EMBED_SCANNER_H

#include "embed/span.h"

typedef enum Language { LANGUAGE_GLSL, LANGUAGE_WGSL, LANGUAGE_OPENCL } Language;

typedef enum LexemeKind {
    LEXEME_END,
    LEXEME_WORD,
    LEXEME_NUMBER,       /* the preprocessor's kind, so 0xE+1 is one */
    LEXEME_LITERAL,      /* a string, a character, or a header's name in <> */
    LEXEME_OPEN_LITERAL, /* from a quote that has no match to the end of its line */
    LEXEME_MARK,         /* any other single character */
} LexemeKind;

/* What stands between two lexemes. */
typedef struct Gap {
    bool has_space;         /* or a comment: anything but continuations */
    const char *line_break; /* its first line end that is neither continued nor in a comment */
    int continuations;      /* outside comments */
    int line_ends;          /* of every kind */
} Gap;

typedef struct Lexeme {
    LexemeKind kind;
    Span text; /* continuations inside it included */
    Gap before;
    bool in_directive;
    int place; /* on its line, from 0 */
} Lexeme;

/* Start with the language and `at`, which is a string. */
typedef struct Scanner {
    Language language;
    const char *at;
    Lexeme last;
    bool expects_header, expects_version;
    bool predates_continuations; /* by its #version */
    bool is_ambiguous;           /* compilers disagree on the tokens of something so far */
    const char *open_comment;    /* one that the text ends in */
} Scanner;

Lexeme fk_scan(Scanner *scanner);

bool fk_lexeme_is(const Lexeme *lexeme, const char *spelling);

#endif

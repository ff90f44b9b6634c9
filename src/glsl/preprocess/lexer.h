/* Cutting a source into tokens. The lexer drops comments and line continuations, and leaves
 * directives and stray characters for its caller to judge. */
#ifndef FK_GLSL_PREPROCESS_LEXER_H
#define FK_GLSL_PREPROCESS_LEXER_H

#include "glsl/tree/token.h"

typedef enum TokenFlag {
    AT_LINE_START = 1 << 0,
    AFTER_SPACE = 1 << 1,
    NEVER_EXPAND = 1 << 2,  /* a macro's name, met within that macro's own expansion */
    IS_PARAMETER = 1 << 3,  /* in a macro's body; `number` says which */
    KNOWS_ITS_LINE = 1 << 4 /* a name among a macro's arguments; `number` is the line */
} TokenFlag;

/* Where a line continuation was taken out. */
typedef struct Splice {
    const char *position; /* in the joined text */
    Location resumes_at;  /* the same character in the source */
} Splice;

/* A copy of a lexer can look ahead without moving the original. */
typedef struct Lexer {
    Job *job;
    Names *names;
    const char *cursor; /* in the source, or in a copy of it with the continued lines joined */
    Splice passed;      /* the latest before the cursor, which maps positions to locations */
    const Splice *splices;
    size_t splice_count; /* of those still ahead */
    uint32_t line;       /* of the latest token */
    uint8_t next_flags;
    bool in_directive; /* the end of the line reads as TOKEN_END, and is not consumed */
} Lexer;

/* Fails if the source is not text. */
Lexer fk_lexer_make(Job *job, Names *names, const Source *source);

void fk_lex(Lexer *lexer, Token *token);

/* Whether the whole of `text`, which must last as long as the job, is one token. */
bool fk_lex_one(Job *job, Names *names, const char *text, Token *token);

_Noreturn void fk_fail_stray(Job *job, const Token *token);

static inline bool fk_token_is_string(const Token *token)
{
    return token->kind == TOKEN_OTHER && token->spelling[0] == '"' && token->length > 1;
}

#endif

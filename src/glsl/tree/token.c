/* The spellings of tokens, and how tightly operators bind. */
#include "glsl/tree/token.h"

const uint8_t fk_precedence[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = 1,         [TOKEN_XOR] = 2,         [TOKEN_AND] = 3,
    [TOKEN_BIT_OR] = 4,     [TOKEN_BIT_XOR] = 5,     [TOKEN_BIT_AND] = 6,
    [TOKEN_EQUAL] = 7,      [TOKEN_NOT_EQUAL] = 7,   [TOKEN_LESS] = 8,
    [TOKEN_GREATER] = 8,    [TOKEN_LESS_EQUAL] = 8,  [TOKEN_GREATER_EQUAL] = 8,
    [TOKEN_SHIFT_LEFT] = 9, [TOKEN_SHIFT_RIGHT] = 9, [TOKEN_PLUS] = 10,
    [TOKEN_MINUS] = 10,     [TOKEN_STAR] = 11,       [TOKEN_SLASH] = 11,
    [TOKEN_PERCENT] = 11,
};

const char *fk_punctuator_text(TokenKind kind)
{
    static const char spellings[TOKEN_KIND_COUNT][4] = {
#define X(id, spelling) [TOKEN_##id] = spelling,
        PUNCTUATORS(X)
#undef X
    };
    return spellings[kind];
}

const char *fk_token_text(Job *job, const Token *token)
{
    switch (token->kind) {
    case TOKEN_END: return "end of input";
    case TOKEN_NAME: return token->name->text;
    case TOKEN_NUMBER:
    case TOKEN_OTHER: return fk_job_copy(job, token->spelling, token->length);
    default: return fk_punctuator_text(token->kind);
    }
}

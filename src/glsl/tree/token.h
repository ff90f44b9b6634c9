/* Tokens, as the preprocessor hands them to the parser. */
#ifndef FK_GLSL_TREE_TOKEN_H
#define FK_GLSL_TREE_TOKEN_H

#include "base/names.h"

/* clang-format off */
#define PUNCTUATORS(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(DOT, ".") X(COMMA, ",") X(COLON, ":") \
    X(SEMICOLON, ";") X(QUESTION, "?") X(AT, "@") X(HASH, "#") X(PASTE, "##") \
    X(NOT, "!") X(COMPLEMENT, "~") X(INCREMENT, "++") X(DECREMENT, "--") \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") \
    X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(BIT_AND, "&") X(BIT_XOR, "^") X(BIT_OR, "|") \
    X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") \
    X(EQUAL, "==") X(NOT_EQUAL, "!=") X(AND, "&&") X(XOR, "^^") X(OR, "||") \
    X(ASSIGN, "=") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") \
    X(SLASH_ASSIGN, "/=") X(PERCENT_ASSIGN, "%=") X(SHIFT_LEFT_ASSIGN, "<<=") \
    X(SHIFT_RIGHT_ASSIGN, ">>=") X(BIT_AND_ASSIGN, "&=") X(BIT_XOR_ASSIGN, "^=") \
    X(BIT_OR_ASSIGN, "|=")

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,   /* keywords too: the parser decides which words are its own */
    TOKEN_NUMBER, /* as spelled, and not yet checked: glsl/tree/number.h reads it */
    TOKEN_OTHER,  /* a stray character or a quoted string; never reaches the parser */
#define X(kind, spelling) TOKEN_##kind,
    PUNCTUATORS(X)
#undef X
    TOKEN_KIND_COUNT
} TokenKind;
/* clang-format on */

typedef struct Token {
    uint8_t kind;  /* TokenKind */
    uint8_t flags; /* the preprocessor's own */
    union {
        uint32_t length; /* of `spelling` */
        uint32_t number; /* the preprocessor's own, in a name that it replaces */
    };
    /* From a macro's body, the place where the outermost macro was used. */
    Location at;
    union {
        const Name *name;     /* TOKEN_NAME */
        const char *spelling; /* TOKEN_NUMBER and TOKEN_OTHER; no NUL follows it */
    };
} Token;

static inline bool fk_token_is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_NAME && strcmp(token->name->text, word) == 0;
}

/* The token as it is written, for messages. */
const char *fk_token_text(Job *job, const Token *token);

const char *fk_punctuator_text(TokenKind kind);

/* From 1 for || up to 11 for *; 0 for a token that is no binary operator. */
extern const uint8_t fk_precedence[TOKEN_KIND_COUNT];

#endif

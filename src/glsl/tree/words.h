/* The words that GLSL keeps for itself. They are marked on the names of a root table, so that
 * the parser and the writer need no look-up. */
#ifndef FK_GLSL_TREE_WORDS_H
#define FK_GLSL_TREE_WORDS_H

#include "glsl/tree/type.h"

/* Name.keyword */
typedef enum Keyword {
    KEYWORD_NONE,
    KEYWORD_BREAK,
    KEYWORD_CASE,
    KEYWORD_CONTINUE,
    KEYWORD_DEFAULT,
    KEYWORD_DISCARD,
    KEYWORD_DO,
    KEYWORD_ELSE,
    KEYWORD_FALSE,
    KEYWORD_FOR,
    KEYWORD_IF,
    KEYWORD_PRECISION,
    KEYWORD_RETURN,
    KEYWORD_SWITCH,
    KEYWORD_TRUE,
    KEYWORD_WHILE,
    KEYWORD_STRUCT,
    /* Qualifiers */
    KEYWORD_INVARIANT,
    KEYWORD_FLAT,
    KEYWORD_SMOOTH,
    KEYWORD_LAYOUT,
    KEYWORD_CENTROID,
    KEYWORD_CONST,
    KEYWORD_IN,
    KEYWORD_OUT,
    KEYWORD_INOUT,
    KEYWORD_UNIFORM,
    KEYWORD_ATTRIBUTE,
    KEYWORD_VARYING,
    KEYWORD_LOWP,
    KEYWORD_MEDIUMP,
    KEYWORD_HIGHP,
    KEYWORD_FIRST_TYPE, /* the other built-in types follow */
    KEYWORD_VOID = KEYWORD_FIRST_TYPE
} Keyword;

/* Name.reserved */
enum {
    WORD_IN_100 = 1 << 0, /* the keyword or the built-in function exists in that version */
    WORD_IN_300 = 1 << 1,
    WORD_IN_BOTH = WORD_IN_100 | WORD_IN_300,
    RESERVED_IN_100 = 1 << 2, /* that version forbids it as a name */
    RESERVED_IN_300 = 1 << 3,
    NEVER_WRITTEN = 1 << 4, /* some target or driver has a use for it */
};

void fk_mark_words(Names *names);

static inline bool fk_is_qualifier(Keyword keyword)
{
    return keyword >= KEYWORD_INVARIANT && keyword <= KEYWORD_HIGHP;
}

/* A keyword of both versions, which no kernel can take for a name. */
static inline bool fk_is_firm_keyword(const Name *name)
{
    return name->keyword && (name->reserved & WORD_IN_BOTH) == WORD_IN_BOTH;
}

/* For a keyword from KEYWORD_FIRST_TYPE on. */
const Type *fk_keyword_type(Keyword keyword);

#endif

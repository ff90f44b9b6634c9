/* From a source to the tokens that the parser reads: comments, directives, macros and includes
 * are all resolved here. */
#ifndef FK_GLSL_PREPROCESS_PREPROCESS_H
#define FK_GLSL_PREPROCESS_PREPROCESS_H

#include <fragkit/generate.h>

#include "glsl/tree/token.h"

/* A name that conditionals see as a defined number, and that reaches the parser as it is. */
typedef struct KnownValue {
    const Name *name;
    int value;
} KnownValue;

typedef struct PreprocessOptions {
    const fk_preprocess *user; /* may be NULL */
    const KnownValue *values;
    size_t value_count;
    bool *value_is_used; /* set if a conditional takes one; may be NULL */
} PreprocessOptions;

typedef struct TokenList {
    const Token *tokens; /* `count` of them, then TOKEN_END */
    size_t count;
    int version; /* 100 or 300, or 0 with no #version line */
} TokenList;

TokenList fk_preprocess_source(Job *job, Names *names, const Source *source,
                               const PreprocessOptions *options);

#endif

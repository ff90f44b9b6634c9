/* Minifying by tokens: comments and needless white space go, and nothing else changes. */
#ifndef FK_EMBED_MINIFY_H
#define FK_EMBED_MINIFY_H

#include "embed/draft.h"
#include "embed/scanner.h"

/* The result is in the job's arena. A text on whose tokens compilers disagree is left as it is. */
const char *fk_minify_tokens(Draft *shader, Language language);

#endif

/* A shader's text while it is put together. It knows where each of its bytes came from, so that an
 * error that shows only in the result still names a file and a line. */
#ifndef FK_EMBED_DRAFT_H
#define FK_EMBED_DRAFT_H

#include "base/text.h"
#include "embed/span.h"

/* The bytes from `offset` up to the next run. */
typedef struct Run {
    size_t offset;
    Location origin;
    bool is_verbatim; /* the source has the same bytes; if not, all of them point at `origin` */
} Run;

/* Start with `Draft draft = {.text.job = job};`. */
typedef struct Draft {
    Text text;
    VECTOR(Run) runs;
} Draft;

/* Keeps the memory, for the next text. */
void fk_draft_clear(Draft *draft);

/* With a NUL after it. */
Span fk_draft_text(Draft *draft);

/* These append a part of a source, a text that was made from one, and a part of another draft. */
void fk_draft_add_source(Draft *draft, Span part);
void fk_draft_add_made(Draft *draft, const char *text, Location origin);
void fk_draft_add_part(Draft *draft, const Draft *from, Span part);

/* `at` points into the draft's text. */
Location fk_draft_origin(const Draft *draft, const char *at);

#endif

/* Noticing a draw that the driver drops without an error.
 *
 * An occlusion query goes round each draw and tells whether any fragment was written. Asking would
 * wait for the GPU, so the answers are collected only when the caller waits anyway, or once they
 * are old. */
#ifndef FK_GL_OBJECTS_QUERIES_H
#define FK_GL_OBJECTS_QUERIES_H

#include "gl/context/state.h"

enum { MAX_DRAW_QUERIES = 256 };

typedef struct DrawQueries {
    GlState *state;
    GLuint names[MAX_DRAW_QUERIES];         /* a ring; zeros on a device that has none */
    uint64_t *written_at[MAX_DRAW_QUERIES]; /* for each, as fk_draw_query_end is given it */
    int first, count;                       /* of those not yet collected */
    uint64_t collected;
    bool any_dropped;
    uint64_t clock; /* the last time that was given to a `written_at` */
} DrawQueries;

/* Creating does nothing on a device without occlusion queries. */
void fk_draw_queries_create(DrawQueries *queries);
void fk_draw_queries_destroy(DrawQueries *queries);

/* Whether the host has begun conditional rendering, under which GL may drop any draw or clear. */
bool fk_draws_are_conditional(DrawQueries *queries);

/* These go round a draw that must write some fragment; or, with `written_at`, round one that may
 * write none, and that sets it if it does. If the first is false, leave out the second. The answer
 * is ignored unless it is `wanted`. */
bool fk_draw_query_begin(DrawQueries *queries);
void fk_draw_query_end(DrawQueries *queries, bool wanted, uint64_t *written_at);

/* A moment between draws: how many queries came before it, and the clock. */
typedef struct DrawMark {
    uint64_t queries, clock;
} DrawMark;

DrawMark fk_mark_draws(const DrawQueries *queries);

/* Waits for all the answers, or for those from before a mark. */
void fk_draw_queries_collect(DrawQueries *queries);
void fk_draw_queries_collect_before(DrawQueries *queries, DrawMark mark);

#endif

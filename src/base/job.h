/* A job is one piece of the generator's work: its memory, its sources and its way out.
 *
 * Everything a job makes lies in its arena, so a failure has nothing to tidy up: fk_fail jumps
 * straight back to fk_job_run, and no other function returns an error. Never fail across a
 * caller's callback, or while holding a file or memory from elsewhere. */
#ifndef FK_BASE_JOB_H
#define FK_BASE_JOB_H

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* A place in a source: a pointer into its text. NULL is no place. */
typedef const char *Location;

typedef struct Source {
    const struct Source *next;
    const char *name;
    const char *text; /* the job's own copy, with a NUL after it and without a byte order mark */
    size_t size;
    Location included_from;
} Source;

typedef struct Job {
    Arena arena;
    fk_error *error;       /* may be NULL */
    const Source *sources; /* the latest first; may go on into those of a longer-lived job */
    jmp_buf *escape;
    /* What an error of types also says, if it is on the line of `remark_at`. */
    const char *remark;
    Location remark_at;
} Job;

/* False if the work failed. The arena is left for the caller to free. */
bool fk_job_run(Job *job, void (*work)(void *argument), void *argument);

/* Sets the error: the place, the text, the line with a caret, and the chain of includes. */
_Noreturn void fk_fail(Job *job, fk_status status, Location at, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Leaves the work with the error as it stands. */
_Noreturn void fk_escape(Job *job);

/* For a call that has set the job's error if it is false. */
static inline void fk_insist(Job *job, bool succeeded)
{
    if (!succeeded)
        fk_escape(job);
}

/* Uninitialised memory; fails the job if there is none. The first is for the second to call. */
void *fk_job_take_anew(Job *job, size_t size);

static inline void *fk_job_take(Job *job, size_t size)
{
    /* The room is aligned, so this much stays within it. */
    return size < job->arena.room ? fk_arena_advance(&job->arena, fk_arena_aligned(size))
                                  : fk_job_take_anew(job, size);
}

static inline void *fk_job_zeroed(Job *job, size_t size)
{
    return memset(fk_job_take(job, size), 0, size);
}

/* A size that overflows is passed on as one that no job is granted. */
static inline void *fk_job_array(Job *job, size_t count, size_t size)
{
    return fk_job_zeroed(job, count <= SIZE_MAX / size ? count * size : SIZE_MAX);
}

#define NEW(job, Type) ((Type *)fk_job_zeroed(job, sizeof(Type)))
#define NEW_ARRAY(job, Type, count) ((Type *)fk_job_array(job, (size_t)(count), sizeof(Type)))

/* A copy with a NUL after it. */
char *fk_job_copy(Job *job, const char *bytes, size_t size);

/* A growing array in the arena; zeroed, it is empty. PUSH evaluates `vector` more than once. */
#define VECTOR(Type)            \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }
#define PUSH(job, vector, item)                                                               \
    do {                                                                                      \
        if ((vector).count == (vector).capacity)                                              \
            (vector).items =                                                                  \
                fk_job_grow(job, (vector).items, &(vector).capacity, sizeof *(vector).items); \
        (vector).items[(vector).count] = (item);                                              \
        (vector).count++;                                                                     \
    } while (0)

void *fk_job_grow(Job *job, void *items, size_t *capacity, size_t item_size);

/* Copies the name and the text. */
const Source *fk_source_add(Job *job, const char *name, const char *text, size_t size,
                            Location included_from);

/* As fk_source_add, for a name and a NUL-terminated text that last as long as the job. */
const Source *fk_source_adopt(Job *job, const char *name, const char *text, size_t size);

typedef struct Position {
    const Source *source; /* NULL if the location is in none */
    const char *line_start;
    int line, column;
} Position;

/* NULL if the location is in none. */
const Source *fk_source_of(const Job *job, Location at);

/* Takes time in proportion to the source, so it is for messages only. */
Position fk_locate(const Job *job, Location at);

/* Adds the source line and a caret to the job's error, then the chain of includes. */
void fk_show_position(const Job *job, Position position);

#endif

/* A device's compiled programs, shared by all its kernels.
 *
 * The key is the fragment shader's text, which says all that can affect a program. A driver that
 * compiles on other threads is held up by the first question about a program, so starting one
 * asks none, unless the program cache has its binary. src/gl's own programs are never cached: what
 * the probes find must not rest on an entry. */
#ifndef FK_GL_OBJECTS_PROGRAM_H
#define FK_GL_OBJECTS_PROGRAM_H

#include "gl/context/state.h"
#include "gl/objects/binary.h"
#include "gl/objects/vertex.h"

/* How a program stands with the program cache. */
typedef enum Caching {
    CACHING_NONE,    /* There is nothing to do, or nothing more. */
    CACHING_WANTED,  /* It is compiled, and is to be stored once it has passed a trial. */
    CACHING_RESTORED /* It is from a binary, and has passed no trial yet. */
} Caching;

typedef struct GlProgram {
    struct GlProgram *next;
    GLuint name;        /* 0 after a failure */
    GLuint pending;     /* its fragment shader, until that is known to work */
    GLuint pipeline;    /* with HAS_SEPARATE_PROGRAMS */
    const char *vertex; /* its own, as fk_program_build takes it; or NULL */
    Caching caching;
    int users;
    bool is_proven; /* It has been seen to draw. */
    /* Whose uniform values it holds, or NULL; and which version of them. */
    const void *holder;
    uint64_t version;
    double allowance; /* the steps that it is known to draw in time; 0 if none are */
    size_t size;
    char fragment[];
} GlProgram;

typedef struct Programs {
    GlState *state;
    const fk_allocator *allocator;
    fk_device_stats *stats;
    VertexShader vertex;
    GlProgram *first; /* the most recently acquired */
    Binaries binaries;
} Programs;

/* Ask before each call that leads to src/cache. A build for WebGL then links none of that. */
static ALWAYS_INLINE bool fk_programs_have_cache(const Programs *programs)
{
    return fk_driver_has(programs->state->driver, HAS_PROGRAM_BINARIES) && programs->binaries.cache;
}

/* Restores it or starts compiling, unless that has been done. */
GlProgram *fk_program_acquire(Programs *programs, const char *fragment, fk_error *error);

/* One of src/gl's own, acquired and waited for. The texts have no first lines, and serve every
 * target: they say `in`, `out`, `flat` and `texture`, and the fragment shader writes `result`.
 * `vertex` is NULL for the shared one; any other lasts, and has a fragment shader to itself. */
GlProgram *fk_program_build(Programs *programs, const char *vertex, const char *fragment,
                            fk_error *error);

bool fk_program_is_cached(const Programs *programs, const char *fragment);

/* Waits until the program can be used. If the driver rejects it, the error is FK_ERROR_COMPILE,
 * and its message is the driver's log. */
bool fk_program_wait(Programs *programs, GlProgram *program, fk_error *error);

/* It has passed a trial, so it is worth storing; and its binary may now hold code that the driver
 * made for the draw. */
void fk_program_approve(Programs *programs, GlProgram *program);

/* For a restored one that has failed its trial. The next wait compiles it. */
void fk_program_disown_binary(Programs *programs, GlProgram *program);

/* Makes no GL call: the program stays until others crowd it out. Accepts NULL. */
void fk_program_release(GlProgram *program);

/* Also neutralises the state for drawing. */
void fk_program_use(Programs *programs, const GlProgram *program);

void fk_programs_destroy(Programs *programs);

#endif

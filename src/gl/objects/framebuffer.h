/* Drawing to textures.
 *
 * Changing an attachment makes a driver validate the framebuffer again, so a device keeps many
 * and remembers what each holds. A simulation or a graph that has run once then only binds. */
#ifndef FK_GL_OBJECTS_FRAMEBUFFER_H
#define FK_GL_OBJECTS_FRAMEBUFFER_H

#include "gl/objects/texture.h"

/* They are made in batches, so that a simulation makes none after its first step. */
enum { FRAMEBUFFER_BATCH = 16, MAX_FRAMEBUFFERS = 32 * FRAMEBUFFER_BATCH };

typedef struct Framebuffer {
    GLuint name;
    GLuint textures[MAX_ATTACHMENTS];
    int count;
    bool complete;
} Framebuffer;

typedef struct Framebuffers {
    GlState *state;
    bool are_conditional; /* The host has begun conditional rendering, so none may be bound. */
    Framebuffer items[MAX_FRAMEBUFFERS];
    int count;
    int next; /* to be reused, once all are taken */
    unsigned bindings;
} Framebuffers;

void fk_framebuffers_destroy(Framebuffers *framebuffers);

/* Detaches a texture, whose memory an attachment would keep alive. */
void fk_framebuffers_forget(Framebuffers *framebuffers, const Texture *texture);

/* For drawing and for reading. Any target but the last may be NULL, for an attachment that is
 * not written. One with layers is the only target, and each layer an attachment. It may change the
 * texture bound to unit 0. */
bool fk_framebuffer_bind(Framebuffers *framebuffers, Texture *const *targets, int count,
                         fk_error *error);

#endif

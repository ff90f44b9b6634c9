/* Drawing to textures.
 *
 * Changing an attachment makes a driver validate the framebuffer again, so a device keeps several
 * and remembers what each holds. A simulation that alternates between outputs then only binds. */
#ifndef FK_GL_FRAMEBUFFER_H
#define FK_GL_FRAMEBUFFER_H

#include "gl/texture.h"

enum { FRAMEBUFFER_COUNT = 16 };

typedef struct Framebuffer {
    GLuint name;
    GLuint textures[MAX_ATTACHMENTS];
    int count;
    bool complete;
} Framebuffer;

typedef struct Framebuffers {
    Framebuffer items[FRAMEBUFFER_COUNT];
    int next; /* to be reused */
} Framebuffers;

void fk_framebuffers_create(fk_device *device);
void fk_framebuffers_destroy(fk_device *device);

/* Detaches a texture, whose memory an attachment would keep alive. */
void fk_framebuffers_forget(fk_device *device, const Texture *texture);

/* For drawing and for reading. Any target but the last may be NULL, for an attachment that is
 * not written. It may change the texture bound to unit 0. */
bool fk_framebuffer_bind(fk_device *device, Texture *const *targets, int count, fk_error *error);

/* Runs the program in use over every texel of the bound framebuffer, of which `target` is one
 * attachment. */
void fk_draw(fk_device *device, const Texture *target);

#endif

/* Textures that are no longer in use, kept for the next of the same size and format. The oldest
 * make way, so that the pool stays under its cap. */
#ifndef FK_GL_OBJECTS_POOL_H
#define FK_GL_OBJECTS_POOL_H

#include "gl/objects/texture.h"

enum { MAX_POOLED_TEXTURES = 128, DEFAULT_POOL_BYTES = 64 << 20 };

typedef struct Pool {
    Texture items[MAX_POOLED_TEXTURES]; /* the oldest first */
    int count;
    size_t cap;
} Pool;

/* Names `texture` after a pooled one that is like it; false if there is none. */
bool fk_pool_take(fk_device *device, Texture *texture);

/* False if the texture alone is over the cap. */
bool fk_pool_put(fk_device *device, const Texture *texture);

/* Deletes every pooled texture. */
void fk_pool_empty(fk_device *device);

#endif

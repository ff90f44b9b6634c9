/* Making and destroying textures. One that is no longer in use is kept for the next of the same
 * size and format. The oldest make way, so that the pool stays under its cap. */
#ifndef FK_GL_OBJECTS_POOL_H
#define FK_GL_OBJECTS_POOL_H

#include "gl/objects/framebuffer.h"

enum { MAX_POOLED_TEXTURES = 128, DEFAULT_POOL_BYTES = 64 << 20 };

typedef struct TexturePool {
    Framebuffers *framebuffers;
    fk_device_stats *stats;
    size_t cap;
    Texture items[MAX_POOLED_TEXTURES]; /* the oldest first */
    int count;
} TexturePool;

/* Of a resolved spec's size and format, and with undefined contents. Layers that are stacked are
 * only more rows to it. */
bool fk_texture_create(TexturePool *pool, Texture *texture, const fk_spec *spec, fk_error *error);

/* Likewise, for a texture that has all but its name. */
bool fk_texture_provide(TexturePool *pool, Texture *texture, fk_error *error);

/* Both leave a texture of the host's alive, and accept one whose creation failed. The first keeps
 * ours for reuse if there is room. While the state is not open, the same name may be someone else's
 * texture, so ours is left to go with its context. */
void fk_texture_destroy(TexturePool *pool, Texture *texture);
void fk_texture_delete(TexturePool *pool, Texture *texture);

/* Deletes every pooled texture. */
void fk_pool_empty(TexturePool *pool);

#endif

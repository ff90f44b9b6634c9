#include "gl/objects/pool.h"

#include <string.h>

#include "layout/layout.h"

static bool allocate(TexturePool *pool, Texture *texture, fk_error *error)
{
    if (!fk_texture_allocate(pool->framebuffers->state, texture, error))
        return false;
    fk_device_stats *stats = pool->stats;
    stats->textures_created++;
    stats->texture_bytes += fk_texture_size(texture);
    if (stats->peak_texture_bytes < stats->texture_bytes + stats->pooled_bytes)
        stats->peak_texture_bytes = stats->texture_bytes + stats->pooled_bytes;
    return true;
}

void fk_texture_delete(TexturePool *pool, Texture *texture)
{
    const GlState *state = pool->framebuffers->state;
    if (texture->name && state->is_open) {
        fk_framebuffers_forget(pool->framebuffers, texture);
        if (!texture->hosts) {
            state->driver->gl.DeleteTextures(1, &texture->name);
            pool->stats->texture_bytes -= fk_texture_size(texture);
        }
    }
    texture->name = 0;
}

/* From then on its bytes count as in use. */
static Texture take_at(TexturePool *pool, int index)
{
    Texture texture = pool->items[index];
    pool->count--;
    memmove(pool->items + index, pool->items + index + 1,
            (size_t)(pool->count - index) * sizeof texture);
    pool->stats->pooled_bytes -= fk_texture_size(&texture);
    pool->stats->texture_bytes += fk_texture_size(&texture);
    return texture;
}

static void delete_oldest(TexturePool *pool)
{
    Texture oldest = take_at(pool, 0);
    fk_texture_delete(pool, &oldest);
}

void fk_pool_empty(TexturePool *pool)
{
    while (pool->count)
        delete_oldest(pool);
}

bool fk_texture_create(TexturePool *pool, Texture *texture, const fk_spec *spec, fk_error *error)
{
    fk_target target = pool->framebuffers->state->driver->target;
    int stacked = fk_stacked_layers(spec->layout, target);
    *texture = (Texture){.width = spec->width,
                         .height = spec->height * stacked,
                         .layers = fk_layout_layers(spec->layout) / stacked,
                         .is_array = fk_layout_is_array(spec->layout, target),
                         .format = spec->format};
    return fk_texture_provide(pool, texture, error);
}

bool fk_texture_provide(TexturePool *pool, Texture *texture, fk_error *error)
{
    for (int i = pool->count; i-- > 0;) {
        const Texture *pooled = &pool->items[i];
        if (pooled->width == texture->width && pooled->height == texture->height &&
            pooled->layers == texture->layers && pooled->is_array == texture->is_array &&
            pooled->format == texture->format && pooled->channels == texture->channels) {
            *texture = take_at(pool, i);
            return true;
        }
    }
    /* The pool may hold the memory that is lacking. */
    if (pool->count && allocate(pool, texture, NULL))
        return true;
    fk_pool_empty(pool);
    return allocate(pool, texture, error);
}

void fk_texture_destroy(TexturePool *pool, Texture *texture)
{
    if (!texture->name || texture->hosts || texture->exposed ||
        !pool->framebuffers->state->is_open || fk_texture_size(texture) > pool->cap) {
        fk_texture_delete(pool, texture);
        return;
    }
    size_t bytes = fk_texture_size(texture);
    while (pool->count == MAX_POOLED_TEXTURES || pool->stats->pooled_bytes > pool->cap - bytes)
        delete_oldest(pool);
    pool->items[pool->count++] = *texture;
    pool->stats->texture_bytes -= bytes;
    pool->stats->pooled_bytes += bytes;
    texture->name = 0;
}

#include "gl/objects/pool.h"

#include <string.h>

#include "runtime/device.h"

/* From then on its bytes count as in use. */
static Texture take_at(fk_device *device, int index)
{
    Pool *pool = &device->pool;
    Texture texture = pool->items[index];
    pool->count--;
    memmove(pool->items + index, pool->items + index + 1,
            (size_t)(pool->count - index) * sizeof texture);
    device->stats.pooled_bytes -= fk_texture_size(&texture);
    device->stats.texture_bytes += fk_texture_size(&texture);
    return texture;
}

static void delete_oldest(fk_device *device)
{
    Texture oldest = take_at(device, 0);
    fk_texture_delete(device, &oldest);
}

bool fk_pool_take(fk_device *device, Texture *texture)
{
    for (int i = device->pool.count; i-- > 0;) {
        const Texture *pooled = &device->pool.items[i];
        if (pooled->width == texture->width && pooled->height == texture->height &&
            pooled->layers == texture->layers && pooled->format == texture->format) {
            *texture = take_at(device, i);
            return true;
        }
    }
    return false;
}

bool fk_pool_put(fk_device *device, const Texture *texture)
{
    Pool *pool = &device->pool;
    size_t bytes = fk_texture_size(texture);
    if (bytes > pool->cap)
        return false;
    while (pool->count == MAX_POOLED_TEXTURES || device->stats.pooled_bytes > pool->cap - bytes)
        delete_oldest(device);
    pool->items[pool->count++] = *texture;
    device->stats.texture_bytes -= bytes;
    device->stats.pooled_bytes += bytes;
    return true;
}

void fk_pool_empty(fk_device *device)
{
    while (device->pool.count)
        delete_oldest(device);
}

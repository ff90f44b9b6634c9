#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#if defined(__SANITIZE_ADDRESS__)
#define SEPARATE_ALLOCATIONS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SEPARATE_ALLOCATIONS 1
#endif
#endif

/* Under AddressSanitizer every allocation is a chunk, so that overruns are seen. */
#ifdef SEPARATE_ALLOCATIONS
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 60 * 1024 };
#endif

typedef struct ArenaChunk {
    _Alignas(ARENA_ALIGNMENT) struct ArenaChunk *previous;
} ArenaChunk;

void *fk_allocate(const fk_allocator *allocator, size_t size)
{
    if (size == 0)
        size = 1;
    if (allocator && allocator->allocate)
        return allocator->allocate(size, allocator->user);
    return malloc(size);
}

void *fk_allocate_zeroed(const fk_allocator *allocator, size_t count, size_t size, fk_error *error)
{
    void *memory = count <= SIZE_MAX / size ? fk_allocate(allocator, count * size) : NULL;
    if (memory)
        return memset(memory, 0, count * size);
    fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    return NULL;
}

void fk_release(const fk_allocator *allocator, void *memory)
{
    if (!memory)
        return;
    if (allocator && allocator->release)
        allocator->release(memory, allocator->user);
    else
        free(memory);
}

static char *add_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = fk_allocate(&arena->allocator, sizeof *chunk + size);
    if (!chunk)
        return NULL;
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->total += size;
    return (char *)(chunk + 1);
}

void *fk_arena_take(Arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = fk_arena_aligned(size);
    if (size >= arena->room) {
        size_t chunk_size = arena->is_small ? CHUNK_SIZE / 16 : CHUNK_SIZE;
        if (size == 0 || size > chunk_size / 4)
            return add_chunk(arena, size);
        char *fresh = add_chunk(arena, chunk_size);
        if (!fresh)
            return NULL;
        arena->next = fresh;
        arena->room = chunk_size;
    }
    return fk_arena_advance(arena, size);
}

void fk_arena_free(Arena *arena)
{
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        fk_release(&arena->allocator, chunk);
    }
    *arena = (Arena){.allocator = arena->allocator, .is_small = arena->is_small};
}

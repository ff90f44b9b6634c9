/* The caller's allocator, and arenas that draw on it. */
#ifndef FK_BASE_MEMORY_H
#define FK_BASE_MEMORY_H

#include <fragkit/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* A NULL or zeroed allocator stands for malloc and free. */
void *fk_allocate(const fk_allocator *allocator, size_t size);
void fk_release(const fk_allocator *allocator, void *memory);

/* Sets the error if there is no memory. */
void *fk_allocate_zeroed(const fk_allocator *allocator, size_t count, size_t size, fk_error *error);

enum { ARENA_ALIGNMENT = 8 };

/* Allocations that share one lifetime. Zeroed, it is empty and ready. */
typedef struct Arena {
    fk_allocator allocator;
    bool is_small; /* It is likely to hold little, so it takes small chunks. */
    struct ArenaChunk *chunks;
    char *next;
    size_t room;
    size_t total; /* bytes taken from the allocator */
} Arena;

/* Uninitialised memory, aligned for pointers and doubles; NULL if there is none. */
void *fk_arena_take(Arena *arena, size_t size);
void fk_arena_free(Arena *arena);

/* Its two steps where the chunk has room, for callers that take much. */
static inline size_t fk_arena_aligned(size_t size)
{
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

static inline void *fk_arena_advance(Arena *arena, size_t aligned_size)
{
    void *memory = arena->next;
    arena->next += aligned_size;
    arena->room -= aligned_size;
    return memory;
}

#endif

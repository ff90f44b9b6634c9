/* FNV-1a of 64 bits. Each step can be undone, so a change to any one byte changes the hash. */
#ifndef FK_CACHE_HASH_H
#define FK_CACHE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define HASH_OF_NOTHING UINT64_C(0xcbf29ce484222325)

/* The hash of what `hash` is of, followed by these bytes. */
static inline uint64_t fk_hash_more(uint64_t hash, const void *bytes, size_t size)
{
    for (const unsigned char *byte = bytes; size > 0; size--)
        hash = (hash ^ *byte++) * UINT64_C(0x100000001b3);
    return hash;
}

#endif

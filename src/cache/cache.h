/* The program cache: binaries under their keys, in the caller's storage or in a folder.
 *
 * Storage knows an entry by a hash of its key, and is not relied on: the entry holds the whole key
 * and a checksum, and one that fails either is never handed on. Nothing here knows of GL. */
#ifndef FK_CACHE_CACHE_H
#define FK_CACHE_CACHE_H

#include <fragkit/runtime.h>

typedef struct ProgramCache ProgramCache;

/* Texts that together say all that a binary depends on. */
typedef fk_names CacheKey;

/* An entry in memory, to be given back with fk_cache_release. */
typedef struct CacheEntry {
    unsigned char *bytes; /* the whole */
    void *binary;         /* its last part */
    size_t binary_size;
    uint32_t binary_format;
} CacheEntry;

typedef enum Lookup {
    LOOKUP_MISSING, /* or there is no memory for it */
    LOOKUP_UNFIT,   /* It is damaged, or is that of another key. */
    LOOKUP_FOUND
} Lookup;

/* Leaves `*cache` NULL if the desc asks for none, or for a folder that cannot be had. It fails only
 * for lack of memory. The allocator must outlive the cache. */
bool fk_cache_open(ProgramCache **cache, const fk_cache_desc *desc, const fk_allocator *allocator,
                   fk_error *error);
void fk_cache_close(ProgramCache *cache);

/* Only what is found has to be released. */
Lookup fk_cache_load(ProgramCache *cache, CacheKey key, CacheEntry *entry);

/* An entry with room for the binary. False if it would not be stored, or there is no memory. */
bool fk_cache_begin(ProgramCache *cache, CacheKey key, size_t binary_size, CacheEntry *entry);

/* For one that was begun, and whose binary is filled in. That may have come out shorter. */
void fk_cache_store(ProgramCache *cache, CacheKey key, const CacheEntry *entry);

void fk_cache_release(ProgramCache *cache, CacheEntry *entry);

#endif

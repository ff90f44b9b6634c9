#include "cache/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "cache/folder.h"
#include "cache/hash.h"

enum { MAX_ENTRY_BYTES = 64 << 20, BINARY_ALIGNMENT = 8 };

/* An entry is this, the key's texts with their NULs, zeros up to the alignment, and the binary. On
 * a host of the other byte order the checksum fails. */
typedef struct EntryHeader {
    uint64_t checksum; /* of all that follows it */
    uint32_t binary_size, binary_format;
} EntryHeader;

struct ProgramCache {
    const fk_allocator *allocator;
    fk_cache_desc storage; /* Only its functions count, and what they are given. */
    CacheFolder folder;
};

/* Opening ------------------------------------------------------------------------------------ */

bool fk_cache_open(ProgramCache **cache, const fk_cache_desc *desc, const fk_allocator *allocator,
                   fk_error *error)
{
    bool has_functions = desc->load || desc->store;
    if (!has_functions && !desc->folder && !desc->in_user_folder)
        return true;
    ProgramCache *opened = fk_allocate_zeroed(allocator, 1, sizeof *opened, error);
    if (!opened)
        return false;
    opened->allocator = allocator;
    opened->storage = has_functions ? *desc
                                    : (fk_cache_desc){.load = fk_cache_folder_load,
                                                      .store = fk_cache_folder_store,
                                                      .user = &opened->folder};
    if (has_functions || fk_cache_folder_open(&opened->folder, desc, allocator))
        *cache = opened;
    else
        fk_cache_close(opened);
    return true;
}

void fk_cache_close(ProgramCache *cache)
{
    if (cache)
        fk_release(cache->allocator, cache);
}

/* Entries ------------------------------------------------------------------------------------ */

static void name_entry(CacheKey key, char name[ENTRY_NAME_LENGTH + 1])
{
    uint64_t hash = HASH_OF_NOTHING;
    for (size_t i = 0; i < key.count; i++)
        hash = fk_hash_more(hash, key.items[i], strlen(key.items[i]) + 1);
    snprintf(name, ENTRY_NAME_LENGTH + 1, "%016" PRIx64, hash);
}

static size_t binary_offset(CacheKey key)
{
    size_t offset = sizeof(EntryHeader);
    for (size_t i = 0; i < key.count; i++)
        offset += strlen(key.items[i]) + 1;
    return (offset + BINARY_ALIGNMENT - 1) / BINARY_ALIGNMENT * BINARY_ALIGNMENT;
}

static uint64_t checksum(const unsigned char *bytes, size_t size)
{
    size_t start = offsetof(EntryHeader, binary_size);
    return fk_hash_more(HASH_OF_NOTHING, bytes + start, size - start);
}

static bool has_key(const unsigned char *bytes, CacheKey key)
{
    bytes += sizeof(EntryHeader);
    for (size_t i = 0; i < key.count; i++) {
        size_t size = strlen(key.items[i]) + 1;
        if (memcmp(bytes, key.items[i], size) != 0)
            return false;
        bytes += size;
    }
    return true;
}

/* Fills in the rest of an entry that has its bytes, if those are whole and are the key's. */
static bool unpack(CacheEntry *entry, size_t size, CacheKey key)
{
    size_t offset = binary_offset(key);
    if (size <= offset)
        return false;
    EntryHeader header;
    memcpy(&header, entry->bytes, sizeof header);
    *entry = (CacheEntry){entry->bytes, entry->bytes + offset, size - offset, header.binary_format};
    return header.binary_size == size - offset && header.checksum == checksum(entry->bytes, size) &&
           has_key(entry->bytes, key);
}

Lookup fk_cache_load(ProgramCache *cache, CacheKey key, CacheEntry *entry)
{
    const fk_cache_desc *storage = &cache->storage;
    char name[ENTRY_NAME_LENGTH + 1];
    name_entry(key, name);
    size_t capacity = storage->load ? storage->load(name, NULL, 0, storage->user) : 0;
    if (capacity == 0)
        return LOOKUP_MISSING;
    if (capacity > MAX_ENTRY_BYTES)
        return LOOKUP_UNFIT;
    *entry = (CacheEntry){.bytes = fk_allocate(cache->allocator, capacity)};
    if (!entry->bytes)
        return LOOKUP_MISSING;
    /* Another process may have replaced or removed it meanwhile. */
    size_t size = storage->load(name, entry->bytes, capacity, storage->user);
    bool is_loaded = size > 0 && size <= capacity;
    if (is_loaded && unpack(entry, size, key))
        return LOOKUP_FOUND;
    fk_cache_release(cache, entry);
    return is_loaded ? LOOKUP_UNFIT : LOOKUP_MISSING;
}

bool fk_cache_begin(ProgramCache *cache, CacheKey key, size_t binary_size, CacheEntry *entry)
{
    size_t offset = binary_offset(key);
    if (!cache->storage.store || offset + binary_size > MAX_ENTRY_BYTES)
        return false;
    unsigned char *bytes = fk_allocate_zeroed(cache->allocator, offset + binary_size, 1, NULL);
    if (!bytes)
        return false;
    *entry = (CacheEntry){bytes, bytes + offset, .binary_size = binary_size};
    bytes += sizeof(EntryHeader);
    for (size_t i = 0; i < key.count; i++) {
        size_t size = strlen(key.items[i]) + 1;
        memcpy(bytes, key.items[i], size);
        bytes += size;
    }
    return true;
}

void fk_cache_store(ProgramCache *cache, CacheKey key, const CacheEntry *entry)
{
    size_t size = binary_offset(key) + entry->binary_size;
    EntryHeader header = {0, (uint32_t)entry->binary_size, entry->binary_format};
    memcpy(entry->bytes, &header, sizeof header);
    header.checksum = checksum(entry->bytes, size);
    memcpy(entry->bytes, &header, sizeof header);
    char name[ENTRY_NAME_LENGTH + 1];
    name_entry(key, name);
    cache->storage.store(name, entry->bytes, size, cache->storage.user);
}

void fk_cache_release(ProgramCache *cache, CacheEntry *entry)
{
    fk_release(cache->allocator, entry->bytes);
    *entry = (CacheEntry){0};
}

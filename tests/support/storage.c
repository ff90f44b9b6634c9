#include "support/storage.h"

#include <string.h>

static StoredEntry *find(Storage *storage, const char *name)
{
    for (size_t i = 0; i < storage->count; i++)
        if (strcmp(storage->entries[i].name, name) == 0)
            return &storage->entries[i];
    return NULL;
}

static size_t load(const char *name, void *entry, size_t capacity, void *user)
{
    const StoredEntry *found = find(user, name);
    if (found && found->size && found->size <= capacity)
        memcpy(entry, found->bytes, found->size);
    return found ? found->size : 0;
}

static void store(const char *name, const void *entry, size_t size, void *user)
{
    Storage *storage = user;
    assert_true(strlen(name) == 16 && strspn(name, "0123456789abcdef") == 16);
    StoredEntry *place = find(storage, name);
    if (!place) {
        assert_true(storage->count < COUNT_OF(storage->entries));
        place = &storage->entries[storage->count++];
    }
    /* With a spare byte, by which a test can lengthen it. */
    *place =
        (StoredEntry){test_format("%s", name), memcpy(test_memory(size + 1), entry, size), size};
}

fk_cache_desc cache_in(Storage *storage)
{
    return (fk_cache_desc){.load = load, .store = store, .user = storage};
}

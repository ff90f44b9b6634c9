#include "base/names.h"

enum { FIRST_SLOT_COUNT = 256, MAP_HEADROOM = 128 };

Names fk_names_make(Job *job, const Names *parent)
{
    return (Names){.job = job,
                   .parent = parent,
                   .slots = NEW_ARRAY(job, Name *, FIRST_SLOT_COUNT),
                   .slot_count = FIRST_SLOT_COUNT,
                   .count = parent ? parent->count : 0};
}

/* FNV-1a, with the high bits folded into the low ones that pick the slot. */
static uint32_t hash_text(const char *text, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    return hash ^ (hash >> 15);
}

/* The slot that holds the name, or the empty one where it belongs. */
static inline Name **find_slot(const Names *names, const char *text, size_t length, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        Name **slot = &names->slots[i & (names->slot_count - 1)];
        const Name *name = *slot;
        if (!name ||
            (name->hash == hash && name->length == length && !memcmp(name->text, text, length)))
            return slot;
    }
}

static void grow(Names *names)
{
    Name **old = names->slots;
    uint32_t old_count = names->slot_count;
    names->slots = NEW_ARRAY(names->job, Name *, old_count * 4);
    names->slot_count = old_count * 4;
    for (uint32_t i = 0; i < old_count; i++) {
        if (old[i])
            *find_slot(names, old[i]->text, old[i]->length, old[i]->hash) = old[i];
    }
}

Name *fk_intern(Names *names, const char *text, size_t length)
{
    uint32_t hash = hash_text(text, length);
    Name *known = *find_slot(names, text, length, hash);
    for (const Names *table = names->parent; table && !known; table = table->parent)
        known = *find_slot(table, text, length, hash);
    if (known)
        return known;
    if (names->used >= names->slot_count / 2)
        grow(names);
    Name *name = fk_job_take(names->job, sizeof(Name) + length + 1);
    *name = (Name){.id = names->count++, .hash = hash, .length = (uint32_t)length};
    memcpy(name->text, text, length);
    name->text[length] = '\0';
    names->used++;
    *find_slot(names, text, length, hash) = name;
    return name;
}

void fk_map_set(Job *job, NameMap *map, const Name *name, void *value)
{
    if (name->id >= map->capacity) {
        uint32_t capacity = (map->capacity ? 2 * name->id : name->id) + MAP_HEADROOM;
        void **values = NEW_ARRAY(job, void *, capacity);
        if (map->capacity)
            memcpy(values, map->values, map->capacity * sizeof *values);
        *map = (NameMap){values, capacity};
    }
    map->values[name->id] = value;
}

/* Interned names: equal text gives the same pointer, and a small number to index tables by. */
#ifndef FK_BASE_NAMES_H
#define FK_BASE_NAMES_H

#include <stdint.h>

#include "base/job.h"

typedef struct Name {
    uint32_t id; /* counts from 0, on through a table's parent and then the table */
    uint32_t hash;
    uint32_t length;
    /* What the language says of the word; set once, in the table at the root (glsl/tree/words.h).
     */
    uint8_t keyword, builtin, reserved;
    char text[];
} Name;

/* A table adds to a parent, which it only reads and which must not grow meanwhile. */
typedef struct Names {
    Job *job;
    const struct Names *parent;
    Name **slots;
    uint32_t slot_count, used;
    uint32_t count; /* the parent's names included */
} Names;

Names fk_names_make(Job *job, const Names *parent);

Name *fk_intern(Names *names, const char *text, size_t length);

static inline Name *fk_name(Names *names, const char *text)
{
    return fk_intern(names, text, strlen(text));
}

/* A pointer for each name, NULL at first. Zeroed, it is empty. */
typedef struct NameMap {
    void **values;
    uint32_t capacity;
} NameMap;

static inline void *fk_map_get(const NameMap *map, const Name *name)
{
    return name->id < map->capacity ? map->values[name->id] : NULL;
}

void fk_map_set(Job *job, NameMap *map, const Name *name, void *value);

#endif

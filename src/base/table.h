/* Tables from addresses to numbers or pointers. A pass keeps what it knows of variables, functions
 * and nodes in tables of its own, so the tree holds nothing that another pass could mistake. */
#ifndef FK_BASE_TABLE_H
#define FK_BASE_TABLE_H

#include "base/job.h"

typedef struct TableKeys {
    const void **slots;
    size_t count, capacity; /* a power of two, and at most half full */
} TableKeys;

/* In the arena; zeroed, it is empty. A key that has not been set has the value 0. There is no way
 * through the keys, so nothing can come to depend on their addresses. */
#define TABLE(Type)     \
    struct {            \
        TableKeys keys; \
        Type *items;    \
    }

typedef TABLE(bool) Set;

/* Both evaluate `table` more than once, and `value` must not change it. */
#define TABLE_GET(table, key) ((table).items ? (table).items[fk_table_find(&(table).keys, key)] : 0)
#define TABLE_SET(job, table, key, value)                                                \
    do {                                                                                 \
        if (2 * (table).keys.count == (table).keys.capacity)                             \
            (table).items =                                                              \
                fk_table_grow(job, &(table).keys, (table).items, sizeof *(table).items); \
        (table).items[fk_table_claim(&(table).keys, key)] = (value);                     \
    } while (0)

/* The key's slot, or the empty one that it would get. */
static inline size_t fk_table_find(const TableKeys *keys, const void *key)
{
    size_t mask = keys->capacity - 1;
    size_t slot = (size_t)((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32) & mask;
    while (keys->slots[slot] != key && keys->slots[slot])
        slot = (slot + 1) & mask;
    return slot;
}

static inline size_t fk_table_claim(TableKeys *keys, const void *key)
{
    size_t slot = fk_table_find(keys, key);
    keys->count += !keys->slots[slot];
    keys->slots[slot] = key;
    return slot;
}

/* Returns the items in their new slots. */
void *fk_table_grow(Job *job, TableKeys *keys, const void *items, size_t item_size);

#endif

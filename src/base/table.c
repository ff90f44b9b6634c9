/* Growing a table. */
#include "base/table.h"

enum { FIRST_CAPACITY = 32 };

void *fk_table_grow(Job *job, TableKeys *keys, const void *items, size_t item_size)
{
    TableKeys old = *keys;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    char *moved = fk_job_zeroed(job, capacity * item_size);
    *keys = (TableKeys){fk_job_zeroed(job, capacity * sizeof *old.slots), 0, capacity};
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i])
            memcpy(moved + fk_table_claim(keys, old.slots[i]) * item_size,
                   (const char *)items + i * item_size, item_size);
    }
    return moved;
}

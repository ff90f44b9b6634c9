/* A program cache's storage of the caller's own, in test_memory. */
#ifndef FK_TESTS_SUPPORT_STORAGE_H
#define FK_TESTS_SUPPORT_STORAGE_H

#include "support/support.h"

typedef struct StoredEntry {
    const char *name;
    unsigned char *bytes;
    size_t size;
} StoredEntry;

/* Zeroed, it is empty. The entries are in the order in which their names were first stored. */
typedef struct Storage {
    StoredEntry entries[64];
    size_t count;
} Storage;

fk_cache_desc cache_in(Storage *storage);

#endif

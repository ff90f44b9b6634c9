/* Storage for the program cache: a file for each entry, in a folder that processes may share.
 *
 * There is no lock. An entry is written as a draft, under a name of its own, and then renamed.
 * Every failure only loses an entry, so none is reported. */
#ifndef FK_CACHE_FOLDER_H
#define FK_CACHE_FOLDER_H

#include <fragkit/runtime.h>

#include "platform/output.h"

enum { ENTRY_NAME_LENGTH = 16 }; /* in hexadecimal digits */

typedef struct CacheFolder {
    const fk_allocator *allocator;
    uint64_t bound;
    uint64_t room;             /* what may be written before the folder is measured again */
    char path[MAX_PATH_BYTES]; /* absolute, so that the working folder may change */
} CacheFolder;

/* Makes the folder that the desc asks for, if it is missing. False if there is to be none. */
bool fk_cache_folder_open(CacheFolder *folder, const fk_cache_desc *desc,
                          const fk_allocator *allocator);

/* The functions of fk_cache_desc, whose `user` is the CacheFolder. */
size_t fk_cache_folder_load(const char *name, void *entry, size_t capacity, void *user);
void fk_cache_folder_store(const char *name, const void *entry, size_t size, void *user);

#endif

#include "cache/folder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cache/hash.h"
#include "platform/clock.h"
#include "platform/environment.h"
#include "platform/file.h"
#include "platform/folder.h"
#include "platform/path.h"

#define ENTRY_ENDING ".fkprogram"
#define DRAFT_ENDING ".fkdraft"

enum {
    DEFAULT_BOUND = 64 << 20,
    /* Measuring looks at every file, so it is done once for this part of the bound. That is also by
     * how much each further writer may overstep it. */
    PARTS_OF_BOUND = 16,
    MAX_FILE_NAME_BYTES = ENTRY_NAME_LENGTH + sizeof ENTRY_ENDING
};

/* A real path on Windows takes only the separator that its root ends in. */
static bool locate(const CacheFolder *folder, const char *name, const char *ending,
                   char path[MAX_PATH_BYTES])
{
    char separator = folder->path[fk_root_size(folder->path) - 1];
    return snprintf(path, MAX_PATH_BYTES, "%s%c%s%s", folder->path, separator, name, ending) <
           MAX_PATH_BYTES;
}

/* Opening a pipe would wait for its writer. */
static bool is_regular_file(const char *path, FileStatus *status)
{
    return fk_file_status(path, status) && status->kind == KIND_REGULAR_FILE;
}

/* Opening ------------------------------------------------------------------------------------ */

static bool choose_path(const fk_cache_desc *desc, char path[MAX_PATH_BYTES])
{
    if (desc->folder)
        return *desc->folder && snprintf(path, MAX_PATH_BYTES, "%s", desc->folder) < MAX_PATH_BYTES;
    if (fk_read_environment("FRAGKIT_CACHE", path))
        return strcmp(path, "off") != 0;
    char caches[MAX_PATH_BYTES];
    return fk_find_user_caches(caches) &&
           snprintf(path, MAX_PATH_BYTES, "%s/fragkit", caches) < MAX_PATH_BYTES;
}

/* They are private, since entries hold the user's kernels, and code that the driver will run. */
static void make_folders(char *path)
{
    for (char *at = path + fk_root_size(path); *at; at++) {
        char character = *at;
        if (!fk_is_separator(character))
            continue;
        *at = '\0';
        fk_make_private_folder(path);
        *at = character;
    }
    fk_make_private_folder(path);
}

bool fk_cache_folder_open(CacheFolder *folder, const fk_cache_desc *desc,
                          const fk_allocator *allocator)
{
    *folder = (CacheFolder){.allocator = allocator,
                            .bound = desc->folder_bytes ? desc->folder_bytes : DEFAULT_BOUND};
    char path[MAX_PATH_BYTES];
    if (!choose_path(desc, path))
        return false;
    make_folders(path);
    FileStatus status;
    return fk_real_path(path, folder->path) && fk_file_status(folder->path, &status) &&
           status.kind == KIND_FOLDER;
}

/* Loading ------------------------------------------------------------------------------------ */

size_t fk_cache_folder_load(const char *name, void *entry, size_t capacity, void *user)
{
    char path[MAX_PATH_BYTES];
    FileStatus status;
    if (!locate(user, name, ENTRY_ENDING, path) || !is_regular_file(path, &status))
        return 0;
    if (status.size > capacity)
        return status.size < SIZE_MAX ? (size_t)status.size : SIZE_MAX;
    FILE *file = status.size ? fk_open_to_read(path) : NULL;
    if (!file)
        return 0;
    size_t size = fread(entry, 1, capacity, file);
    fclose(file);
    fk_touch_file(path); /* so that it is among the last to be evicted */
    return size;
}

/* Evicting ----------------------------------------------------------------------------------- */

typedef struct OwnFile {
    uint64_t size;
    double modified;
    char name[MAX_FILE_NAME_BYTES];
} OwnFile;

typedef struct OwnFiles {
    const CacheFolder *folder;
    OwnFile *items;
    size_t count, capacity;
    uint64_t bytes;
    bool lacks_memory;
} OwnFiles;

/* A draft counts too, since a process that was killed leaves one behind. */
static bool is_own_name(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == ENTRY_NAME_LENGTH &&
           (strcmp(name + digits, ENTRY_ENDING) == 0 || strcmp(name + digits, DRAFT_ENDING) == 0);
}

static bool grow(OwnFiles *files)
{
    enum { FIRST_CAPACITY = 64 };
    size_t capacity = files->capacity ? 2 * files->capacity : FIRST_CAPACITY;
    OwnFile *items = fk_allocate_zeroed(files->folder->allocator, capacity, sizeof *items, NULL);
    if (!items)
        return false;
    if (files->count)
        memcpy(items, files->items, files->count * sizeof *items);
    fk_release(files->folder->allocator, files->items);
    files->items = items;
    files->capacity = capacity;
    return true;
}

static void note_if_own(const char *name, void *user)
{
    OwnFiles *files = user;
    char path[MAX_PATH_BYTES];
    FileStatus status;
    if (!is_own_name(name) || !locate(files->folder, name, "", path) ||
        !is_regular_file(path, &status))
        return;
    if (files->count == files->capacity && !grow(files)) {
        files->lacks_memory = true;
        return;
    }
    OwnFile *file = &files->items[files->count++];
    *file = (OwnFile){.size = status.size, .modified = status.modified};
    memcpy(file->name, name, strlen(name) + 1);
    files->bytes += status.size;
}

static int oldest_first(const void *left, const void *right)
{
    const OwnFile *a = left, *b = right;
    return (a->modified > b->modified) - (a->modified < b->modified);
}

static void evict_down_to(OwnFiles *files, uint64_t most_bytes)
{
    if (files->bytes <= most_bytes)
        return;
    qsort(files->items, files->count, sizeof *files->items, oldest_first);
    for (size_t i = 0; i < files->count && files->bytes > most_bytes; i++) {
        char path[MAX_PATH_BYTES];
        FileStatus status;
        if (!locate(files->folder, files->items[i].name, "", path))
            continue;
        fk_remove_file(path);
        if (!fk_file_status(path, &status))
            files->bytes -= files->items[i].size;
    }
}

static bool make_room(CacheFolder *folder, uint64_t size)
{
    if (size <= folder->room)
        return true;
    if (size > folder->bound || !fk_may_write(folder->path))
        return false;
    uint64_t part = folder->bound / PARTS_OF_BOUND, room = size > part ? size : part;
    OwnFiles files = {.folder = folder};
    bool is_measured = fk_list_folder(folder->path, note_if_own, &files) && !files.lacks_memory;
    if (is_measured)
        evict_down_to(&files, folder->bound - room);
    fk_release(folder->allocator, files.items);
    folder->room = is_measured && files.bytes <= folder->bound - room ? room : 0;
    return size <= folder->room;
}

/* Storing ------------------------------------------------------------------------------------ */

/* Writers differ in the moment or in an address. If two should not, the later creates no file. */
static bool locate_draft(const CacheFolder *folder, char path[MAX_PATH_BYTES])
{
    double moment = fk_seconds();
    uintptr_t address = (uintptr_t)folder;
    uint64_t hash = fk_hash_more(HASH_OF_NOTHING, &moment, sizeof moment);
    char name[ENTRY_NAME_LENGTH + 1];
    snprintf(name, sizeof name, "%016" PRIx64, fk_hash_more(hash, &address, sizeof address));
    return locate(folder, name, DRAFT_ENDING, path);
}

static bool write_and_close(int file, const char *bytes, size_t size)
{
    for (ptrdiff_t written; size > 0 && (written = fk_write_some(file, bytes, size)) > 0;) {
        bytes += written;
        size -= (size_t)written;
    }
    return fk_close_file(file) && size == 0;
}

/* It does not wait for the disk: what a power cut leaves of an entry fails its checksum. */
void fk_cache_folder_store(const char *name, const void *entry, size_t size, void *user)
{
    CacheFolder *folder = user;
    char path[MAX_PATH_BYTES], draft[MAX_PATH_BYTES];
    if (!locate(folder, name, ENTRY_ENDING, path) || !make_room(folder, size) ||
        !locate_draft(folder, draft))
        return;
    int file = fk_create_file(draft, NULL);
    if (file < 0)
        return;
    if (write_and_close(file, entry, size) && fk_replace_file(draft, path))
        folder->room -= size;
    else
        fk_remove_file(draft);
}

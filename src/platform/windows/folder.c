#include "platform/folder.h"

#include <errno.h>
#include <stdio.h>

#include "platform/windows/wide.h"

static bool visit_all(HANDLE search, WIN32_FIND_DATAW *entry,
                      void (*visit)(const char *name, void *user), void *user)
{
    do {
        char name[MAX_PATH_BYTES];
        if (!fk_narrow_path(entry->cFileName, name))
            return false;
        visit(name, user);
    } while (FindNextFileW(search, entry));
    return GetLastError() == ERROR_NO_MORE_FILES || fk_fail_with_last_error();
}

bool fk_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user)
{
    char pattern[MAX_PATH_BYTES];
    if (!*path || snprintf(pattern, sizeof pattern, "%s\\*", path) >= MAX_PATH_BYTES) {
        errno = *path ? ENAMETOOLONG : ENOENT;
        return false;
    }
    WidePath wide;
    if (!fk_widen_path(pattern, wide))
        return false;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return fk_fail_with_last_error();
    bool listed = visit_all(search, &entry, visit, user);
    FindClose(search);
    return listed;
}

bool fk_make_folder(const char *path)
{
    WidePath wide;
    return fk_widen_path(path, wide) && (CreateDirectoryW(wide, NULL) || fk_fail_with_last_error());
}

bool fk_make_private_folder(const char *path)
{
    return fk_make_folder(path);
}

void fk_remove_folder(const char *path)
{
    WidePath wide;
    if (fk_widen_path(path, wide))
        RemoveDirectoryW(wide);
}

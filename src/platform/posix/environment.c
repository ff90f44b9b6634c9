#include "platform/environment.h"

#include <stdio.h>
#include <stdlib.h>

#include "platform/file.h"

bool fk_read_environment(const char *name, char value[MAX_PATH_BYTES])
{
    const char *found = getenv(name);
    return found && *found && snprintf(value, MAX_PATH_BYTES, "%s", found) < MAX_PATH_BYTES;
}

/* XDG has a relative path ignored. A service's home may be one that is not meant to exist. */
bool fk_find_user_caches(char path[MAX_PATH_BYTES])
{
    if (fk_read_environment("XDG_CACHE_HOME", path) && *path == '/')
        return true;
    const char *home = getenv("HOME");
    FileStatus status;
    return home && *home == '/' && fk_file_status(home, &status) &&
           snprintf(path, MAX_PATH_BYTES, "%s/.cache", home) < MAX_PATH_BYTES;
}

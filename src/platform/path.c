/* What follows from each system's separators and roots. */
#include "platform/path.h"

const char *fk_file_name(const char *path)
{
    const char *name = path + fk_root_size(path);
    for (const char *c = name; *c; c++)
        if (fk_is_separator(*c))
            name = c + 1;
    return name;
}

char *fk_use_slashes(char *path)
{
    for (char *c = path; *c; c++)
        if (fk_is_separator(*c))
            *c = '/';
    return path;
}

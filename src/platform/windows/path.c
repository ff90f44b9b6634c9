#include "platform/path.h"

#include <string.h>

#include "platform/windows/wide.h"

bool fk_is_separator(char character)
{
    return character == '/' || character == '\\';
}

static bool starts_with_drive(const char *path)
{
    return ((*path >= 'A' && *path <= 'Z') || (*path >= 'a' && *path <= 'z')) && path[1] == ':';
}

static const char *skip_part(const char *path)
{
    path += strcspn(path, "/\\");
    return *path ? path + 1 : path;
}

size_t fk_root_size(const char *path)
{
    if (starts_with_drive(path))
        return fk_is_separator(path[2]) ? 3 : 2;
    if (fk_is_separator(path[0]) && fk_is_separator(path[1]))
        return (size_t)(skip_part(skip_part(path + 2)) - path);
    return fk_is_separator(path[0]);
}

bool fk_is_same_file_name(const char *a, const char *b)
{
    WidePath wide_a, wide_b;
    return fk_widen_path(a, wide_a) && fk_widen_path(b, wide_b) &&
           CompareStringOrdinal(wide_a, -1, wide_b, -1, TRUE) == CSTR_EQUAL;
}

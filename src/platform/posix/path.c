#include "platform/path.h"

#include <string.h>

bool fk_is_separator(char character)
{
    return character == '/';
}

size_t fk_root_size(const char *path)
{
    return *path == '/';
}

bool fk_is_same_file_name(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

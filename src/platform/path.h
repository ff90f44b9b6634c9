/* How paths are spelled. They are UTF-8, and "/" separates their parts on every system. */
#ifndef FK_PLATFORM_PATH_H
#define FK_PLATFORM_PATH_H

#include <stdbool.h>
#include <stddef.h>

/* "/", and on Windows "\" too. */
bool fk_is_separator(char character);

/* The size of the start that says where a path is rooted, such as "/", "C:\" or
 * "\\server\share\". It is 0 for a path that can be put after a folder's. */
size_t fk_root_size(const char *path);

/* What follows the last separator, or else the root. */
const char *fk_file_name(const char *path);

/* Makes every separator a slash, and returns `path`. */
char *fk_use_slashes(char *path);

/* Whether two names in one folder would be one file. */
bool fk_is_same_file_name(const char *a, const char *b);

#endif

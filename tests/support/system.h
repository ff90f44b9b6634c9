/* What tests need of the system that POSIX and Windows spell differently. */
#ifndef FK_TESTS_SUPPORT_SYSTEM_H
#define FK_TESTS_SUPPORT_SYSTEM_H

#include <stdbool.h>

/* In the environment. NULL removes it. */
void set_variable(const char *name, const char *value);

/* Replaces the XXXXXX at the end of `path`. */
bool make_unique_folder(char *path);
bool make_folder_at(const char *path);

/* False on Windows, where it takes a privilege. */
bool make_link(const char *target, const char *path);

/* Of an extended regular expression. Windows has none, so there nothing matches. */
bool matches_pattern(const char *text, const char *pattern);

#endif

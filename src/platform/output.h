/* The steps of writing a file and putting it in the place of another. A file is a descriptor. A
 * function that fails returns false or -1, and sets errno. */
#ifndef FK_PLATFORM_OUTPUT_H
#define FK_PLATFORM_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_PATH_BYTES = 4096, STANDARD_OUTPUT_FILE = 1 };

/* Where a symbolic link points, which need not exist. It is empty if `path` is no link. */
bool fk_read_link(const char *path, char link[MAX_PATH_BYTES]);

bool fk_may_write(const char *path);

/* Whether a file of this folder may be made, or else replaced. */
bool fk_may_put_in_folder(const char *folder, const char *path);

/* Fails if `path` exists. The file gets the permissions of `replaced`, as far as they can be given;
 * with NULL, those of any new file. */
int fk_create_file(const char *path, const char *replaced);
int fk_open_stream(const char *path);

/* Returns how many bytes it wrote. It stops early for a signal. */
ptrdiff_t fk_write_some(int file, const char *bytes, size_t size);
bool fk_close_file(int file);

/* In one step, so that `to` never holds a part of a file. */
bool fk_replace_file(const char *from, const char *to);
void fk_remove_file(const char *path);

/* Makes now the time at which it was last modified, if that is allowed. */
void fk_touch_file(const char *path);

#endif

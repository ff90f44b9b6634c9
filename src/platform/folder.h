/* Listing, making and removing folders. A function that fails sets errno. */
#ifndef FK_PLATFORM_FOLDER_H
#define FK_PLATFORM_FOLDER_H

#include <stdbool.h>

/* Calls `visit` with each name in the folder, in any order, "." and ".." perhaps among them. */
bool fk_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user);

bool fk_make_folder(const char *path);

/* For this user alone. On Windows it gets the permissions of the folder above, as any does. */
bool fk_make_private_folder(const char *path);

void fk_remove_folder(const char *path);

#endif

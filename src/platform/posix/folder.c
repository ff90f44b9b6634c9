#include "platform/folder.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool fk_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(folder)); errno = 0)
        visit(entry->d_name, user);
    int cause = errno;
    closedir(folder);
    errno = cause;
    return cause == 0;
}

bool fk_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool fk_make_private_folder(const char *path)
{
    return mkdir(path, 0700) == 0;
}

void fk_remove_folder(const char *path)
{
    rmdir(path);
}

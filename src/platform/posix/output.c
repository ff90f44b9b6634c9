#include "platform/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool fk_read_link(const char *path, char link[MAX_PATH_BYTES])
{
    ssize_t size = readlink(path, link, MAX_PATH_BYTES - 1);
    link[size < 0 ? 0 : size] = '\0';
    return size >= 0 || errno == EINVAL || errno == ENOENT;
}

bool fk_may_write(const char *path)
{
    return access(path, W_OK) == 0;
}

bool fk_may_put_in_folder(const char *folder, const char *path)
{
    struct stat parent, file;
    if (stat(folder, &parent) != 0 || access(folder, W_OK | X_OK) != 0)
        return false;
    if (!(parent.st_mode & S_ISVTX) || stat(path, &file) != 0)
        return true;
    /* In a sticky folder, such as /tmp, only an owner may replace a file. */
    uid_t user = geteuid();
    errno = EPERM;
    return user == 0 || user == parent.st_uid || user == file.st_uid;
}

static void inherit_permissions(int file, const struct stat *old)
{
    bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    fchmod(file, old->st_mode & (same_group ? 0777 : 0707));
}

int fk_create_file(const char *path, const char *replaced)
{
    /* A new file gets its mode from the umask, which mkstemp would overrule. */
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, replaced ? 0600 : 0666);
    struct stat old;
    if (file >= 0 && replaced && stat(replaced, &old) == 0)
        inherit_permissions(file, &old);
    return file;
}

int fk_open_stream(const char *path)
{
    return open(path, O_WRONLY);
}

ptrdiff_t fk_write_some(int file, const char *bytes, size_t size)
{
    enum { MOST_AT_ONCE = 1 << 30 }; /* macOS refuses more than INT_MAX */
    return write(file, bytes, size < MOST_AT_ONCE ? size : MOST_AT_ONCE);
}

bool fk_close_file(int file)
{
    return close(file) == 0;
}

bool fk_replace_file(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void fk_remove_file(const char *path)
{
    unlink(path);
}

void fk_touch_file(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

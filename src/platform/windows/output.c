#include "platform/output.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include "platform/file.h"
#include "platform/windows/wide.h"

static bool is_link(const WidePath path)
{
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(path, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    FindClose(search);
    return entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           entry.dwReserved0 == IO_REPARSE_TAG_SYMLINK;
}

/* Windows follows the link for us, so one that points at nothing is an error. */
bool fk_read_link(const char *path, char link[MAX_PATH_BYTES])
{
    *link = '\0';
    WidePath wide;
    if (!fk_widen_path(path, wide))
        return false;
    return !is_link(wide) || fk_real_path(path, link);
}

/* Windows tells no more than this without an attempt. */
bool fk_may_write(const char *path)
{
    enum { WRITING = 2 };
    FileStatus status;
    WidePath wide;
    return fk_file_status(path, &status) && fk_widen_path(path, wide) &&
           (status.kind != KIND_REGULAR_FILE || _waccess(wide, WRITING) == 0);
}

bool fk_may_put_in_folder(const char *folder, const char *path)
{
    (void)path;
    return fk_may_write(folder);
}

static int open_to_write(const char *path, int flags)
{
    WidePath wide;
    return fk_widen_path(path, wide)
               ? _wopen(wide, _O_WRONLY | _O_BINARY | flags, _S_IREAD | _S_IWRITE)
               : -1;
}

/* A file gets the permissions of its folder. */
int fk_create_file(const char *path, const char *replaced)
{
    (void)replaced;
    return open_to_write(path, _O_CREAT | _O_EXCL);
}

int fk_open_stream(const char *path)
{
    return open_to_write(path, 0);
}

ptrdiff_t fk_write_some(int file, const char *bytes, size_t size)
{
    enum { MOST_AT_ONCE = 1 << 24 }; /* Ctrl-C does not cut a write short. */
    return _write(file, bytes, size < MOST_AT_ONCE ? (unsigned)size : MOST_AT_ONCE);
}

bool fk_close_file(int file)
{
    return _close(file) == 0;
}

/* The C library's rename refuses to replace a file. */
bool fk_replace_file(const char *from, const char *to)
{
    WidePath wide_from, wide_to;
    return fk_widen_path(from, wide_from) && fk_widen_path(to, wide_to) &&
           (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING) ||
            fk_fail_with_last_error());
}

void fk_remove_file(const char *path)
{
    WidePath wide;
    if (fk_widen_path(path, wide))
        DeleteFileW(wide);
}

void fk_touch_file(const char *path)
{
    WidePath wide;
    if (!fk_widen_path(path, wide))
        return;
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = CreateFileW(wide, FILE_WRITE_ATTRIBUTES, sharing, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
}

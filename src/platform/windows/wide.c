#include "platform/windows/wide.h"

#include <errno.h>

bool fk_widen_path(const char *path, WidePath wide)
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, MAX_PATH_BYTES) ||
           fk_fail_with_last_error();
}

bool fk_narrow_path(const wchar_t *wide, char path[MAX_PATH_BYTES])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, MAX_PATH_BYTES, NULL, NULL) ||
           fk_fail_with_last_error();
}

static int errno_for(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY: return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_INVALID_NAME: return EINVAL;
    default: return EIO;
    }
}

bool fk_fail_with_last_error(void)
{
    errno = errno_for(GetLastError());
    return false;
}

HANDLE fk_open_to_ask(const WidePath path)
{
    return CreateFileW(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

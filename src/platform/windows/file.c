#include "platform/file.h"

#include <errno.h>
#include <wchar.h>

#include "platform/windows/wide.h"

/* The C library's stat gives every file the number 0. */
static bool describe(HANDLE file, FileStatus *status)
{
    *status = (FileStatus){.kind = KIND_STREAM};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    BY_HANDLE_FILE_INFORMATION found;
    if (!GetFileInformationByHandle(file, &found))
        return fk_fail_with_last_error();
    status->kind =
        found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_FOLDER : KIND_REGULAR_FILE;
    status->id = (FileId){found.dwVolumeSerialNumber,
                          (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow};
    status->size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow;
    FILETIME written = found.ftLastWriteTime; /* in steps of 100 ns */
    status->modified =
        1e-7 * (double)((uint64_t)written.dwHighDateTime << 32 | written.dwLowDateTime);
    return true;
}

/* Opening a pipe, even to ask about it, would use up a connection. */
static bool is_named_pipe(const wchar_t *path)
{
    static const wchar_t prefix[] = L"\\\\.\\pipe\\";
    return _wcsnicmp(path, prefix, wcslen(prefix)) == 0;
}

bool fk_file_status(const char *path, FileStatus *status)
{
    WidePath wide;
    if (!fk_widen_path(path, wide))
        return false;
    if (is_named_pipe(wide)) {
        *status = (FileStatus){.kind = KIND_STREAM};
        return true;
    }
    HANDLE file = fk_open_to_ask(wide);
    if (file == INVALID_HANDLE_VALUE)
        return fk_fail_with_last_error();
    bool described = describe(file, status);
    CloseHandle(file);
    return described;
}

bool fk_standard_output_status(FileStatus *status)
{
    return describe(GetStdHandle(STD_OUTPUT_HANDLE), status);
}

bool fk_real_path(const char *path, char real[MAX_PATH_BYTES])
{
    WidePath wide;
    if (!fk_widen_path(path, wide))
        return false;
    HANDLE file = fk_open_to_ask(wide);
    if (file == INVALID_HANDLE_VALUE)
        return fk_fail_with_last_error();
    DWORD size = GetFinalPathNameByHandleW(file, wide, MAX_PATH_BYTES, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    errno = size ? ENAMETOOLONG : EIO;
    return size && size < MAX_PATH_BYTES && fk_narrow_path(wide, real);
}

FILE *fk_open_to_read(const char *path)
{
    WidePath wide;
    return fk_widen_path(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

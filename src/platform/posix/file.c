#include "platform/file.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static bool describe(const struct stat *found, FileStatus *status)
{
    status->kind = S_ISREG(found->st_mode)   ? KIND_REGULAR_FILE
                   : S_ISDIR(found->st_mode) ? KIND_FOLDER
                                             : KIND_STREAM;
    status->id = (FileId){(uint64_t)found->st_dev, found->st_ino};
    status->size = (uint64_t)found->st_size;
    status->modified = (double)found->st_mtim.tv_sec + 1e-9 * (double)found->st_mtim.tv_nsec;
    return true;
}

bool fk_file_status(const char *path, FileStatus *status)
{
    struct stat found;
    return stat(path, &found) == 0 && describe(&found, status);
}

bool fk_standard_output_status(FileStatus *status)
{
    struct stat found;
    return fstat(STDOUT_FILENO, &found) == 0 && describe(&found, status);
}

bool fk_real_path(const char *path, char real[MAX_PATH_BYTES])
{
    _Static_assert(MAX_PATH_BYTES >= PATH_MAX, "realpath may write PATH_MAX bytes");
    return realpath(path, real) != NULL;
}

FILE *fk_open_to_read(const char *path)
{
    return fopen(path, "rb");
}

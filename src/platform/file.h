/* Looking at files and reading them. A function that fails sets errno. */
#ifndef FK_PLATFORM_FILE_H
#define FK_PLATFORM_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "platform/output.h"

/* Equal for two paths just if they lead to one file. `number` is 0 where files have none. */
typedef struct FileId {
    uint64_t device, number;
} FileId;

/* A stream is a device, a pipe or the like. */
typedef enum PathKind { KIND_REGULAR_FILE, KIND_FOLDER, KIND_STREAM } PathKind;

typedef struct FileStatus {
    PathKind kind;
    FileId id;
    uint64_t size;
    double modified; /* in seconds since some fixed moment */
} FileStatus;

static inline bool fk_is_same_file(const FileStatus *a, const FileStatus *b)
{
    return a->id.number && a->id.number == b->id.number && a->id.device == b->id.device;
}

/* It follows links. */
bool fk_file_status(const char *path, FileStatus *status);
bool fk_standard_output_status(FileStatus *status);

/* The absolute path of what exists, with no link in it. */
bool fk_real_path(const char *path, char real[MAX_PATH_BYTES]);

/* For its bytes as they are. */
FILE *fk_open_to_read(const char *path);

#endif

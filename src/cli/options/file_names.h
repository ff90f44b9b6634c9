/* The names of --out, which for `run` may hold a frame's number: "frame%04d.png". */
#ifndef FK_CLI_FILE_NAMES_H
#define FK_CLI_FILE_NAMES_H

#include <fragkit/layout.h>

#include "platform/output.h"

typedef struct FileName {
    char *text;       /* owned; without the number, and with each %% as one % */
    bool is_numbered; /* it names frames */
    int number_at;    /* within `text` */
    int width;        /* that zeros fill the number to */
} FileName;

typedef struct FilePath {
    char text[MAX_PATH_BYTES];
} FilePath;

/* Free `name->text` on failure too. Unless `may_be_numbered`, every character is itself. */
bool parse_file_name(FileName *name, const char *text, bool may_be_numbered, fk_error *error);

/* A name that is not numbered has one path for all frames. */
FilePath file_name_path(const FileName *name, int frame);

/* Whether saving to `path` would replace what the name stands for, at any of so many frames. */
bool file_name_covers(const FileName *name, int frame_count, const char *path);

#endif

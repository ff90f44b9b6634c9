/* The files of the folder and those that they include, each read once. */
#ifndef FK_EMBED_FOLDER_H
#define FK_EMBED_FOLDER_H

#include "base/names.h"
#include "embed/embed.h"

typedef struct Folder {
    Job *job;
    const EmbedDesc *desc;
    Paths *files_read;
    Names names;
    NameMap files; /* by their paths */
} Folder;

typedef struct File {
    const Source *as_read, *unified;
    const Name *identity; /* the same for every path to it */
} File;

/* A plain shader keeps its bytes. A template is text, and all its lines end in LF. */
typedef enum LineEnds { KEEP_LINE_ENDS, UNIFY_LINE_ENDS } LineEnds;

static inline const Source *source_of(const File *file, LineEnds ends)
{
    return ends == KEEP_LINE_ENDS ? file->as_read : file->unified;
}

/* One of the folder's own files. */
const File *fk_folder_read(Folder *folder, const char *name);
bool fk_folder_has_read(Folder *folder, const char *name);

/* The file that an include names: in the folder, or else beside the includer. */
const File *fk_folder_find(Folder *folder, const char *name, const File *includer, Location at);

#endif

/* The files of the folder, each read once, and the includes among them. */
#ifndef FK_EMBED_FOLDER_H
#define FK_EMBED_FOLDER_H

#include "base/names.h"
#include "embed/draft.h"
#include "embed/embed.h"

typedef struct Folder {
    Job *job;
    const EmbedDesc *desc;
    Paths *files_read;
    Names names;
    NameMap files; /* by their paths */
} Folder;

/* A plain shader keeps its bytes. A template is text, and all its lines end in LF. */
typedef enum LineEnds { KEEP_LINE_ENDS, UNIFY_LINE_ENDS } LineEnds;

/* `wanted_at` is the include that names the file, if one does. */
const Source *fk_folder_read(Folder *folder, const char *name, LineEnds ends, Location wanted_at);

/* Sets `result` to `text`, which was made from `file`, with its includes carried out. */
void fk_expand_includes(Folder *folder, const Source *file, LineEnds ends, Draft *text,
                        Draft *result);

#endif

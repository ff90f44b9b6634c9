/* Carrying out a shader's includes. */
#ifndef FK_EMBED_INCLUDE_H
#define FK_EMBED_INCLUDE_H

#include "embed/draft.h"
#include "embed/folder.h"
#include "embed/scanner.h"

typedef struct Includer {
    Folder *folder;
    const File *file;
    Language language;
    LineEnds ends;
} Includer;

/* Sets `result` to `text`, which was made from the includer's file, with its includes in place. */
void fk_expand_includes(Includer includer, Draft *text, Draft *result);

#endif

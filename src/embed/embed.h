/* From a folder of shaders to the text of a C file, its header and a dependency file.
 * It belongs to the command, not to the library. It touches no file: the caller reads and writes.
 */
#ifndef FK_EMBED_EMBED_H
#define FK_EMBED_EMBED_H

#include "base/job.h"
#include "platform/file.h"

/* Puts the shaders whose names end in `suffix` under `#if condition`. */
typedef struct EmbedGuard {
    const char *suffix, *condition;
} EmbedGuard;

typedef struct EmbedDesc {
    const char *folder;
    fk_names files; /* the folder's, in any order; those of other kinds are passed over */
    /* The bytes of a file, which need last only until the next call; NULL and an error if there
     * are none. A path starts with the folder's, unless an include names an absolute one. */
    const char *(*read)(const char *path, size_t *size, void *user, fk_error *error);
    bool (*identify)(const char *path, FileId *id, void *user); /* false if there is no file */
    void *user;

    const char *source_path, *header_path; /* in one folder */
    const char *prefix;                    /* a C identifier */
    const EmbedGuard *guards;
    size_t guard_count;
    bool minify, depfile;
} EmbedDesc;

typedef struct EmbeddedShader {
    const char *name, *text;
    const char *extension; /* of its file, with the dot */
    Location named_at;
} EmbeddedShader;

typedef VECTOR(const char *) Paths;

typedef struct Embedding {
    Job job;                        /* holds all the rest */
    VECTOR(EmbeddedShader) shaders; /* in the order of their names */
    Paths files_read;
    VECTOR(const char *) warnings;
    const char *source, *header;
    const char *depfile; /* NULL unless it is asked for */
} Embedding;

/* Free the embedding on failure too. */
bool fk_embed(Embedding *embedding, const EmbedDesc *desc, fk_error *error);
void fk_embedding_free(Embedding *embedding);

bool fk_is_c_identifier(const char *text);

#endif

#include "embed/folder.h"

#include "base/text.h"
#include "embed/span.h"
#include "platform/path.h"

static const char *path_of(const Folder *folder, const char *name)
{
    const char *path = folder->desc->folder;
    if (fk_root_size(name))
        return name;
    return fk_format_string(folder->job, "%s%s%s", path, *path && !*fk_file_name(path) ? "" : "/",
                            name);
}

static const Source *unify_line_ends(Job *job, const Source *source)
{
    if (!strchr(source->text, '\r'))
        return source;
    char *text = fk_job_take(job, source->size + 1);
    size_t size = 0;
    for (const char *c = source->text; *c; c++)
        if (line_end_size(c) < 2)
            text[size++] = (char)(*c == '\r' ? '\n' : *c);
    text[size] = '\0';
    return fk_source_adopt(job, source->name, text, size);
}

/* NULL if no file has this path. */
static const Name *identify(Folder *folder, const char *path)
{
    FileId id = {0};
    if (!folder->desc->identify(path, &id, folder->desc->user))
        return NULL;
    return id.number ? fk_intern(&folder->names, (const char *)&id, sizeof id)
                     : fk_name(&folder->names, path);
}

static File *load(Folder *folder, const char *path, Location wanted_at)
{
    Job *job = folder->job;
    fk_error cause = {0};
    size_t size = 0;
    const char *bytes = folder->desc->read(path, &size, folder->desc->user, &cause);
    if (!bytes)
        fk_fail(job, FK_ERROR_FILE, wanted_at, "%s", cause.message);
    const Source *source = fk_source_add(job, path, bytes, size, NULL);
    const char *nul = memchr(source->text, '\0', source->size);
    if (nul)
        fk_fail(job, FK_ERROR_SYNTAX, nul,
                "a shader cannot hold a NUL byte; if the file is in UTF-16, save it as UTF-8");
    PUSH(job, *folder->files_read, source->name);

    File *file = NEW(job, File);
    *file = (File){source, unify_line_ends(job, source), identify(folder, path)};
    return file;
}

static const File *read_path(Folder *folder, const char *path, Location wanted_at)
{
    const Name *key = fk_name(&folder->names, path);
    File *file = fk_map_get(&folder->files, key);
    if (!file) {
        file = load(folder, path, wanted_at);
        fk_map_set(folder->job, &folder->files, key, file);
    }
    return file;
}

const File *fk_folder_read(Folder *folder, const char *name)
{
    return read_path(folder, path_of(folder, name), NULL);
}

bool fk_folder_has_read(Folder *folder, const char *name)
{
    return fk_map_get(&folder->files, fk_name(&folder->names, path_of(folder, name))) != NULL;
}

static const char *path_beside(Job *job, const File *neighbour, const char *name)
{
    const char *path = neighbour->as_read->name;
    size_t kept = fk_root_size(name) ? 0 : (size_t)(fk_file_name(path) - path);
    return fk_format_string(job, "%s%s", fk_job_copy(job, path, kept), name);
}

/* The folder comes first because ggml's own tool looks nowhere else. */
const File *fk_folder_find(Folder *folder, const char *name, const File *includer, Location at)
{
    const char *in_folder = path_of(folder, name),
               *beside = path_beside(folder->job, includer, name);
    if (strcmp(in_folder, beside) == 0 || identify(folder, in_folder))
        return read_path(folder, in_folder, at);
    if (!identify(folder, beside))
        fk_fail(folder->job, FK_ERROR_FILE, at, "cannot read %s or %s: there is no such file",
                in_folder, beside);
    return read_path(folder, beside, at);
}

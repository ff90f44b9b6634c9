/* Finding and reading included files, and knowing one that has been taken before. */
#include <inttypes.h>

#include "glsl/preprocess/preprocessor.h"
#include "platform/file.h"
#include "platform/path.h"

typedef struct Request {
    const char *path; /* as it is written */
    Location at;
    bool once;
} Request;

/* Paths -------------------------------------------------------------------------------------- */

static const char *join_path(Job *job, const char *folder, size_t folder_size, const char *path)
{
    if (folder_size == 0 || fk_root_size(path))
        return path;
    Text joined = {.job = job};
    fk_put_bytes(&joined, folder, folder_size);
    fk_putf(&joined, "%s%s", fk_is_separator(folder[folder_size - 1]) ? "" : "/", path);
    return fk_text_string(&joined);
}

static const char *beside_includer(const Preprocessor *pp, const char *path)
{
    const char *includer = pp->file->source->name;
    return join_path(pp->job, includer, (size_t)(fk_file_name(includer) - includer), path);
}

/* The path without doubled slashes, "." and such ".." as can be resolved. */
static const Name *normal_path(Preprocessor *pp, const char *path)
{
    char *normal = fk_job_take(pp->job, strlen(path) + 2);
    size_t size = fk_root_size(path), root_size = size, removable = 0;
    path = fk_use_slashes(fk_job_copy(pp->job, path, strlen(path)));
    memcpy(normal, path, root_size);
    path += root_size;
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        bool is_parent = length == 2 && path[0] == '.' && path[1] == '.';
        if (is_parent && removable) {
            removable--;
            do
                size--;
            while (size > root_size && normal[size - 1] != '/');
        } else if (length != 1 || path[0] != '.') {
            removable += !is_parent;
            memcpy(normal + size, path, length);
            size += length;
            normal[size++] = '/';
        }
        path += length;
    }
    return fk_intern(pp->names, normal, size > root_size ? size - 1 : size);
}

static bool has_callback(const Preprocessor *pp)
{
    return pp->options->user && pp->options->user->include;
}

/* The same for every path to one file, where the system numbers its files. */
static const Name *identity_of(Preprocessor *pp, const char *path)
{
    FileStatus status;
    if (!has_callback(pp) && fk_file_status(path, &status) && status.id.number) {
        char numbers[64]; /* No normal path starts with three slashes. */
        snprintf(numbers, sizeof numbers, "///%" PRIx64 "/%" PRIx64, status.id.device,
                 status.id.number);
        return fk_name(pp->names, numbers);
    }
    return normal_path(pp, path);
}

/* Files that are taken once ------------------------------------------------------------------ */

/* Most kernels include nothing, so the root's path is not looked at until it matters. */
static void identify_root(Preprocessor *pp)
{
    if (!pp->file->identity) {
        pp->file->identity = identity_of(pp, pp->file->source->name);
        fk_map_set(pp->job, &pp->taken, pp->file->identity, pp->file);
    }
}

void fk_pp_take_only_once(Preprocessor *pp)
{
    identify_root(pp);
    pp->file->is_taken_once = true;
    pp->changes++;
}

/* `earlier` is the latest reading of the file that is asked for, or NULL. */
static bool is_passed_over(const Request *request, const OpenFile *earlier)
{
    return earlier && (request->once || earlier->is_taken_once);
}

/* Entering a file ---------------------------------------------------------------------------- */

static void put_chain(Text *text, const OpenFile *first, const OpenFile *file)
{
    if (file != first)
        put_chain(text, first, file->includer);
    fk_putf(text, "%s -> ", file->source->name);
}

/* A file may come round to itself and still end, as guarded ones do. It cannot end if nothing has
 * changed since it was last entered. */
static void check_depth(Preprocessor *pp, const Request *request, const Name *identity)
{
    bool too_deep = pp->file->depth == MAX_INCLUDE_DEPTH;
    const OpenFile *same = pp->file;
    while (same && same->identity != identity)
        same = same->includer;
    if (same && (too_deep || same->changes_at_start == pp->changes)) {
        Text chain = {.job = pp->job};
        put_chain(&chain, same, pp->file);
        fk_fail(pp->job, FK_ERROR_FILE, request->at, "the includes form a cycle: %s%s",
                fk_text_string(&chain), same->source->name);
    }
    if (too_deep)
        fk_fail(pp->job, FK_ERROR_LIMIT, request->at,
                "includes are nested deeper than the limit of %d", MAX_INCLUDE_DEPTH);
}

/* Goes on reading in the text that is in pp->buffer. */
static void enter(Preprocessor *pp, const Request *request, const char *name, const Name *identity)
{
    check_depth(pp, request, identity);
    if (pp->source_bytes + pp->buffer.size > MAX_SOURCE_BYTES)
        fk_fail(pp->job, FK_ERROR_LIMIT, request->at,
                "with its includes, the source is larger than the limit of %d MiB",
                MAX_SOURCE_BYTES >> 20);
    const Source *source =
        fk_source_add(pp->job, name, pp->buffer.bytes, pp->buffer.size, request->at);
    pp->changes += request->once;
    fk_pp_open(pp, source, identity);
    fk_map_set(pp->job, &pp->taken, identity, pp->file);
}

/* From files --------------------------------------------------------------------------------- */

/* Into pp->buffer, stopping once it is too large. A folder may open, but cannot be read. */
static bool read_file(Preprocessor *pp, const char *path)
{
    FILE *file = fk_open_to_read(path);
    if (!file)
        return false;
    char chunk[4096];
    pp->buffer.size = 0;
    for (size_t size = sizeof chunk;
         size == sizeof chunk && pp->buffer.size <= MAX_SOURCE_BYTES && !pp->buffer.failed;) {
        size = fread(chunk, 1, sizeof chunk, file);
        fk_text_append(&pp->buffer, chunk, size);
    }
    bool was_read = !ferror(file);
    fclose(file);
    if (pp->buffer.failed)
        fk_escape(pp->job);
    return was_read;
}

/* False if there is no such file, which is then added to `tried`. */
static bool try_file(Preprocessor *pp, const Request *request, const char *path, Text *tried)
{
    const Name *identity = identity_of(pp, path);
    if (is_passed_over(request, fk_map_get(&pp->taken, identity)))
        return true;
    if (!read_file(pp, path)) {
        fk_putf(tried, "%s%s", tried->size ? ", " : "", path);
        return false;
    }
    enter(pp, request, path, identity);
    return true;
}

static void include_file(Preprocessor *pp, const Request *request)
{
    Text tried = {.job = pp->job};
    if (try_file(pp, request, beside_includer(pp, request->path), &tried))
        return;
    const fk_preprocess *user = pp->options->user;
    for (size_t i = 0; user && !fk_root_size(request->path) && i < user->include_paths.count; i++) {
        const char *folder = user->include_paths.items[i];
        if (!folder)
            fk_fail(pp->job, FK_ERROR_ARGUMENT, NULL, "an include path is NULL");
        if (try_file(pp, request, join_path(pp->job, folder, strlen(folder), request->path),
                     &tried))
            return;
    }
    fk_fail(pp->job, FK_ERROR_FILE, request->at, "cannot find or read the include '%s' (tried %s)",
            request->path, fk_text_string(&tried));
}

/* From the caller ---------------------------------------------------------------------------- */

/* A callback may ignore the folder that a path is asked from. So the same path with the same text
 * is the same file, wherever it is included. */
static bool is_supplied_again(Preprocessor *pp, const Source *earlier)
{
    if (pp->buffer.size < earlier->size)
        return false;
    size_t extra = pp->buffer.size - earlier->size;
    const char *text = fk_text_string(&pp->buffer);
    return (extra == 0 || (extra == 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)) &&
           memcmp(text + extra, earlier->text, earlier->size) == 0;
}

static void include_supplied(Preprocessor *pp, const Request *request)
{
    const Name *identity = identity_of(pp, beside_includer(pp, request->path));
    if (is_passed_over(request, fk_map_get(&pp->taken, identity)))
        return;

    const fk_preprocess *user = pp->options->user;
    pp->buffer.size = 0;
    bool found = user->include(request->path, pp->file->source->name, &pp->buffer, user->user);
    if (pp->buffer.failed)
        fk_escape(pp->job);
    if (!found)
        fk_fail(pp->job, FK_ERROR_FILE, request->at, "cannot find the include '%s'", request->path);

    const Name *path = normal_path(pp, request->path);
    const OpenFile *earlier = fk_map_get(&pp->supplied, path);
    if (is_passed_over(request, earlier) && is_supplied_again(pp, earlier->source))
        return;
    enter(pp, request, identity->text, identity);
    fk_map_set(pp->job, &pp->supplied, path, pp->file);
}

void fk_pp_include(Preprocessor *pp, const Token *path, bool once)
{
    Request request = {fk_job_copy(pp->job, path->spelling + 1, path->length - 2), path->at, once};
    if (!request.path[0])
        fk_fail(pp->job, FK_ERROR_SYNTAX, path->at, "the include's name is empty");
    if (++pp->include_count > MAX_INCLUDES)
        fk_fail(pp->job, FK_ERROR_LIMIT, path->at,
                "the source has more than the limit of %d includes", MAX_INCLUDES);
    identify_root(pp);
    if (has_callback(pp))
        include_supplied(pp, &request);
    else
        include_file(pp, &request);
}

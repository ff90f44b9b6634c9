/* fragkit embed: lists the folder, has its shaders expanded, and saves the files that changed. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "commands.h"
#include "platform/folder.h"
#include "platform/path.h"

/* Free the result. */
PRINTF_LIKE(1, 2) static char *new_string(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = allocate(size, 1);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

static bool is_folder(const char *path)
{
    FileStatus status;
    return fk_file_status(path, &status) && status.kind == KIND_FOLDER;
}

/* Reading ------------------------------------------------------------------------------------- */

/* `user` holds the last file's bytes. */
static const char *read_source(const char *path, size_t *size, void *user, fk_error *error)
{
    Bytes *bytes = user;
    free(bytes->data);
    read_file(bytes, path, MAX_SOURCE_BYTES, error);
    *size = bytes->size;
    return bytes->data;
}

static bool identify_source(const char *path, FileId *id, void *user)
{
    (void)user;
    FileStatus status;
    if (!fk_file_status(path, &status) || status.kind == KIND_FOLDER)
        return false;
    *id = status.id;
    return true;
}

/* The names in a folder, less those of folders. It owns them. */
typedef struct Listing {
    const char *folder;
    char **names;
    size_t count, capacity;
} Listing;

static void add_to_listing(const char *name, void *user)
{
    Listing *listing = user;
    char *path = new_string("%s/%s", listing->folder, name);
    bool is_file = !is_folder(path);
    free(path);
    if (!is_file)
        return;
    if (listing->count == listing->capacity) {
        listing->capacity = 2 * listing->capacity + 1;
        char **larger = allocate(listing->capacity, sizeof *larger);
        for (size_t i = 0; i < listing->count; i++)
            larger[i] = listing->names[i];
        free(listing->names);
        listing->names = larger;
    }
    listing->names[listing->count++] = new_string("%s", name);
}

static bool embed_folder(Embedding *embedding, EmbedDesc desc, fk_error *error)
{
    Listing listing = {.folder = desc.folder};
    bool ok = fk_list_folder(desc.folder, add_to_listing, &listing);
    if (!ok)
        fk_error_set(error, FK_ERROR_FILE, "cannot read the folder %s: %s", desc.folder,
                     strerror(errno));
    Bytes last_read = {0};
    desc.files = (fk_names){(const char *const *)listing.names, listing.count};
    desc.read = read_source;
    desc.identify = identify_source;
    desc.user = &last_read;
    ok = ok && fk_embed(embedding, &desc, error);

    free(last_read.data);
    for (size_t i = 0; i < listing.count; i++)
        free(listing.names[i]);
    free(listing.names);
    return ok;
}

/* Saving -------------------------------------------------------------------------------------- */

/* It owns the paths. */
typedef LIST(TensorFile) Files;

static void add_file(Files *files, const char *path, const char *text)
{
    files->items[files->count++] =
        (TensorFile){.path = path, .encoded = {.data = (char *)text, .size = strlen(text)}};
}

/* The depfile comes last. */
static Files list_outputs(const Embedding *embedding, const EmbedDesc *desc,
                          const EmbedOptions *options)
{
    Files files = {allocate(embedding->shaders.count + 3, sizeof(TensorFile)), 0};
    add_file(&files, new_string("%s", desc->source_path), embedding->source);
    add_file(&files, new_string("%s", desc->header_path), embedding->header);
    for (size_t i = 0; options->dump && i < embedding->shaders.count; i++) {
        const EmbeddedShader *shader = &embedding->shaders.items[i];
        add_file(&files, new_string("%s/%s%s", options->dump, shader->name, shader->extension),
                 shader->text);
    }
    if (options->depfile)
        add_file(&files, new_string("%s", options->depfile), embedding->depfile);
    return files;
}

static bool check_sources_are_spared(const Files *files, const Paths *paths, fk_error *error)
{
    FileStatus *sources = allocate(paths->count, sizeof *sources);
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += fk_file_status(paths->items[i], &sources[count]);
    const char *clash = NULL;
    for (size_t i = 0; !clash && i < files->count; i++) {
        FileStatus output;
        bool exists = fk_file_status(files->items[i].path, &output);
        for (size_t k = 0; exists && k < count; k++)
            if (fk_is_same_file(&output, &sources[k]))
                clash = files->items[i].path;
    }
    free(sources);
    return !clash ||
           fk_error_set(error, FK_ERROR_FILE, "cannot write %s: it is one of the sources", clash);
}

/* The other outputs differ in their names. */
static bool check_depfile(const Files *files, const char *depfile, fk_error *error)
{
    for (size_t i = 0; depfile && i < files->count - 1; i++)
        if (is_same_destination(files->items[i].path, depfile))
            return fk_error_set(error, FK_ERROR_FILE, "cannot write %s twice",
                                files->items[i].path);
    return true;
}

static bool is_up_to_date(const TensorFile *file)
{
    FileStatus status;
    Bytes old = {0};
    bool same =
        strcmp(file->path, "-") != 0 && fk_file_status(file->path, &status) &&
        status.kind == KIND_REGULAR_FILE && read_file(&old, file->path, file->encoded.size, NULL) &&
        old.size == file->encoded.size && memcmp(old.data, file->encoded.data, old.size) == 0;
    free(old.data);
    return same;
}

static bool save_changed(const Files *files, fk_error *error)
{
    Files changed = {allocate(files->count, sizeof(TensorFile)), 0};
    for (size_t i = 0; i < files->count; i++)
        if (!is_up_to_date(&files->items[i]))
            changed.items[changed.count++] = files->items[i];
    bool ok = host_tensors_save(changed.items, changed.count, error);
    free(changed.items);
    return ok;
}

/* The folders that the command has made, outermost first. */
typedef LIST(char *) Folders;

static bool make_folders(const char *path, Folders *made, fk_error *error)
{
    made->items = allocate(strlen(path), sizeof *made->items);
    for (size_t size = fk_root_size(path) + 1; path[size - 1]; size++) {
        if (path[size] && !fk_is_separator(path[size]))
            continue;
        char *folder = new_string("%.*s", (int)size, path);
        if (fk_make_folder(folder)) {
            made->items[made->count++] = folder;
            continue;
        }
        int cause = errno == EEXIST ? ENOTDIR : errno;
        bool exists = is_folder(folder);
        free(folder);
        if (!exists)
            return fk_error_set(error, FK_ERROR_FILE, "cannot make the folder %s: %s", path,
                                strerror(cause));
    }
    return true;
}

static bool check_dump(const EmbedDesc *desc, const char *dump, fk_error *error)
{
    FileStatus a, b;
    return !fk_file_status(dump, &a) || !fk_file_status(desc->folder, &b) ||
           !fk_is_same_file(&a, &b) ||
           fk_error_set(error, FK_ERROR_FILE, "cannot dump into %s: it is the shaders' own folder",
                        dump);
}

static bool save(const Embedding *embedding, const EmbedDesc *desc, const EmbedOptions *options,
                 fk_error *error)
{
    Files files = list_outputs(embedding, desc, options);
    Folders made = {0};
    bool ok = !options->dump ||
              (make_folders(options->dump, &made, error) && check_dump(desc, options->dump, error));
    ok = ok && check_sources_are_spared(&files, &embedding->files_read, error) &&
         check_depfile(&files, options->depfile, error) && save_changed(&files, error);

    while (made.count-- > 0) {
        if (!ok)
            fk_remove_folder(made.items[made.count]);
        free(made.items[made.count]);
    }
    free(made.items);
    for (size_t i = 0; i < files.count; i++)
        free((void *)files.items[i].path);
    free(files.items);
    return ok;
}

bool command_embed(const Options *options, fk_error *error)
{
    const EmbedOptions *asked = &options->embed;
    int stem_size = (int)(strrchr(asked->output, '.') - asked->output);
    char *header_path = new_string("%.*s.h", stem_size, asked->output);
    EmbedDesc desc = {
        .folder = options->operand,
        .source_path = asked->output,
        .header_path = header_path,
        .prefix = asked->prefix,
        .guards = asked->guards.items,
        .guard_count = asked->guards.count,
        .minify = options->minify,
        .depfile = asked->depfile != NULL,
    };
    Embedding embedding = {0};
    bool ok = embed_folder(&embedding, desc, error) && save(&embedding, &desc, asked, error);
    for (size_t i = 0; ok && i < embedding.warnings.count; i++)
        fprintf(stderr, "fragkit: warning: %s\n", embedding.warnings.items[i]);
    fk_embedding_free(&embedding);
    free(header_path);
    return ok;
}

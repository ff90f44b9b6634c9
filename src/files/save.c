/* Saving tensors so that a failure leaves nothing behind and harms nothing.
 *
 * Each file is written under a temporary name beside its destination, and the renames come last.
 * Devices and pipes cannot be replaced, so they are written in place, just before the renames. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "formats.h"
#include "platform/file.h"
#include "platform/output.h"
#include "platform/path.h"
#include "platform/process.h"

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 1000 };

typedef enum Kind { NEW_FILE, EXISTING_FILE, STREAM, STANDARD_OUTPUT } Kind;

typedef struct Destination {
    const char *path;
    size_t index; /* among those saved together, so that their temporary names differ */
    Kind kind;
    FileStatus status;              /* unless it is new */
    char target[MAX_PATH_BYTES];    /* the path, with symbolic links followed */
    FileStatus folder;              /* of the target */
    char temporary[MAX_PATH_BYTES]; /* empty unless such a file exists, and no saver has it */
    Bytes contents;
} Destination;

/* A temporary file. There may be very many, so it takes only the room that its paths need. */
typedef struct WaitingFile {
    struct WaitingFile *next;
    const char *target; /* after `temporary` */
    char temporary[];
} WaitingFile;

/* Where a path leads -------------------------------------------------------------------------- */

static Kind classify(const char *path, FileStatus *status)
{
    if (strcmp(path, "-") == 0)
        return STANDARD_OUTPUT;
    if (!fk_file_status(path, status))
        return NEW_FILE;
    FileStatus output;
    if (fk_standard_output_status(&output) && fk_is_same_file(status, &output))
        return STANDARD_OUTPUT;
    return status->kind == KIND_STREAM ? STREAM : EXISTING_FILE;
}

static bool is_replaced(Kind kind)
{
    return kind == NEW_FILE || kind == EXISTING_FILE;
}

/* The path of `name` as seen from the folder of `neighbour`. Like the other functions that take
 * no error, it sets errno when it fails. */
static bool path_beside(char result[MAX_PATH_BYTES], const char *neighbour, const char *name)
{
    size_t kept = fk_root_size(name) ? 0 : (size_t)(fk_file_name(neighbour) - neighbour);
    size_t size = strlen(name) + 1;
    if (kept + size > MAX_PATH_BYTES) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(result, neighbour, kept);
    memcpy(result + kept, name, size);
    return true;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static bool follow_links(char target[MAX_PATH_BYTES], const char *path)
{
    if (!path_beside(target, "", path))
        return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[MAX_PATH_BYTES];
        if (!fk_read_link(target, link))
            return false;
        if (!*link)
            return true;
        if (!path_beside(target, target, link))
            return false;
    }
    errno = ELOOP;
    return false;
}

static bool check_folder(Destination *destination)
{
    char path[MAX_PATH_BYTES];
    return path_beside(path, destination->target, ".") &&
           fk_file_status(path, &destination->folder) &&
           fk_may_put_in_folder(path, destination->target);
}

/* Finds the destination, and whether it may be written. */
static bool locate(Destination *destination, const char *path)
{
    destination->path = path;
    destination->kind = classify(path, &destination->status);
    if (destination->kind == STANDARD_OUTPUT)
        return true;
    if (destination->kind != NEW_FILE && destination->status.kind == KIND_FOLDER) {
        errno = EISDIR;
        return false;
    }
    if (destination->kind != NEW_FILE && !fk_may_write(path))
        return false;
    return destination->kind == STREAM ||
           (follow_links(destination->target, path) && check_folder(destination));
}

static bool cannot_write(const char *path, fk_error *error)
{
    return fk_error_set(error, FK_ERROR_FILE, "cannot write %s: %s",
                        strcmp(path, "-") == 0 ? "standard output" : path, strerror(errno));
}

static bool is_spelled(const char *text, const char *in_lower_case)
{
    for (; *text && tolower((unsigned char)*text) == *in_lower_case; text++)
        in_lower_case++;
    return !*text && !*in_lower_case;
}

FileFormat file_format_for(const char *path)
{
    static const struct {
        const char *extension;
        FileFormat format;
    } known[] = {{".npy", FILE_NPY}, {".png", FILE_PNG}, {".jpg", FILE_JPEG}, {".jpeg", FILE_JPEG}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof known / sizeof *known; i++)
        if (is_spelled(extension, known[i].extension))
            return known[i].format;
    FileStatus status;
    return is_replaced(classify(path, &status)) ? FILE_UNKNOWN : FILE_NPY;
}

const char *objection_to_saving(FileFormat format)
{
    if (format == FILE_JPEG)
        return "JPEG is read but not written, since it would change the values; the name must end "
               "in .npy or .png";
    return format == FILE_UNKNOWN ? "the name must end in .npy or .png" : NULL;
}

static bool check(Destination *destination, const char *path, fk_shape shape, fk_error *error)
{
    if (fk_has_failed(error))
        return false;
    FileFormat format = file_format_for(path);
    const char *objection = objection_to_saving(format);
    if (objection)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "cannot write %s: %s", path, objection);
    if (format == FILE_PNG && !picture_check_shape(shape, path, error))
        return false;
    return locate(destination, path) || cannot_write(path, error);
}

bool check_destination(const char *path, fk_shape shape, fk_error *error)
{
    return check(&(Destination){0}, path, shape, error);
}

bool is_same_destination(const char *path, const char *other)
{
    Destination a, b;
    return locate(&a, path) && locate(&b, other) && is_replaced(a.kind) && is_replaced(b.kind) &&
           fk_is_same_file(&a.folder, &b.folder) &&
           fk_is_same_file_name(fk_file_name(a.target), fk_file_name(b.target));
}

/* Writing ------------------------------------------------------------------------------------- */

/* While temporary files exist, a signal that would end the process makes the save fail instead,
 * and is delivered once they are gone. */
static bool is_interrupted(void)
{
    if (!fk_has_deferred_signal())
        return false;
    errno = EINTR;
    return true;
}

static bool write_all(int file, const Bytes *contents)
{
    for (size_t done = 0; done < contents->size;) {
        ptrdiff_t size = fk_write_some(file, contents->data + done, contents->size - done);
        if (size < 0 || is_interrupted())
            return false;
        done += (size_t)size;
    }
    return true;
}

static bool write_and_close(int file, const Bytes *contents)
{
    bool written = write_all(file, contents);
    int cause = errno;
    bool closed = fk_close_file(file);
    if (!written)
        errno = cause;
    return written && closed;
}

static int create_temporary(Destination *destination)
{
    const char *replaced = destination->kind == EXISTING_FILE ? destination->target : NULL;
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".fragkit-%lu-%zu-%d.tmp", fk_process_number(),
                 destination->index, attempt);
        if (!path_beside(destination->temporary, destination->target, name))
            break;
        int file = fk_create_file(destination->temporary, replaced);
        if (file >= 0)
            return file;
        if (errno != EEXIST)
            break;
    }
    destination->temporary[0] = '\0';
    return -1;
}

static bool write_temporary(Destination *destination)
{
    if (!is_replaced(destination->kind))
        return true;
    int file = create_temporary(destination);
    return file >= 0 && write_and_close(file, &destination->contents);
}

static bool write_in_place(Destination *destination)
{
    if (is_replaced(destination->kind))
        return !is_interrupted();
    if (destination->kind == STANDARD_OUTPUT)
        return fflush(stdout) == 0 && write_all(STANDARD_OUTPUT_FILE, &destination->contents);
    int file = fk_open_stream(destination->path);
    return file >= 0 && write_and_close(file, &destination->contents);
}

static bool hand_over(Saver *saver, Destination *destination)
{
    if (!destination->temporary[0])
        return true;
    size_t size = strlen(destination->temporary) + 1, target_size = strlen(destination->target) + 1;
    WaitingFile *file = calloc(1, sizeof *file + size + target_size);
    if (!file)
        return false;
    memcpy(file->temporary, destination->temporary, size);
    file->target = memcpy(file->temporary + size, destination->target, target_size);
    destination->temporary[0] = '\0';
    *(saver->last ? &saver->last->next : &saver->first) = file;
    saver->last = file;
    saver->replaces |= destination->kind == EXISTING_FILE;
    return true;
}

static bool write_destinations(Saver *saver, Destination *destinations, size_t count,
                               fk_error *error)
{
    if (!saver->defers_signals)
        fk_defer_signals();
    saver->defers_signals = true;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = (write_temporary(&destinations[i]) && hand_over(saver, &destinations[i])) ||
             cannot_write(destinations[i].path, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = write_in_place(&destinations[i]) || cannot_write(destinations[i].path, error);
    for (size_t i = 0; i < count; i++)
        if (destinations[i].temporary[0])
            fk_remove_file(destinations[i].temporary);
    return ok;
}

static bool encode(Destination *destination, const TensorFile *file, fk_error *error)
{
    if (!file->tensor) {
        destination->contents = file->encoded;
        return locate(destination, file->path) || cannot_write(file->path, error);
    }
    if (!check(destination, file->path, host_tensor_shape(file->tensor), error))
        return false;
    return file_format_for(file->path) == FILE_PNG
               ? png_encode(file, &destination->contents, error)
               : npy_encode(file->tensor, &destination->contents, file->path, error);
}

bool saver_add(Saver *saver, const TensorFile *files, size_t count, fk_error *error)
{
    Destination *destinations = calloc(count ? count : 1, sizeof *destinations);
    if (!destinations) {
        saver_drop(saver);
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    }
    bool ok = !fk_has_failed(error);
    for (size_t i = 0; ok && i < count; i++) {
        destinations[i].index = saver->count++;
        ok = encode(&destinations[i], &files[i], error);
    }
    ok = ok && write_destinations(saver, destinations, count, error);
    for (size_t i = 0; i < count; i++)
        if (files[i].tensor)
            free(destinations[i].contents.data);
    free(destinations);
    if (!ok)
        saver_drop(saver);
    return ok;
}

static void forget_first(Saver *saver)
{
    WaitingFile *file = saver->first;
    saver->first = file->next;
    free(file);
}

bool saver_commit(Saver *saver, fk_error *error)
{
    if (!saver_check_signals(saver, error))
        return false;
    while (saver->first && fk_replace_file(saver->first->temporary, saver->first->target))
        forget_first(saver);
    bool ok = !saver->first || cannot_write(saver->first->target, error);
    saver_drop(saver);
    return ok;
}

void saver_drop(Saver *saver)
{
    while (saver->first) {
        fk_remove_file(saver->first->temporary);
        forget_first(saver);
    }
    if (saver->defers_signals)
        fk_resume_signals();
    *saver = (Saver){0};
}

bool saver_check_signals(Saver *saver, fk_error *error)
{
    if (!saver->defers_signals || !fk_has_deferred_signal())
        return true;
    saver_drop(saver);
    return fk_error_set(error, FK_ERROR_FILE, "interrupted while saving");
}

bool host_tensors_save(const TensorFile *files, size_t count, fk_error *error)
{
    Saver saver = {0};
    return saver_add(&saver, files, count, error) && saver_commit(&saver, error);
}

bool host_tensor_save(const HostTensor *tensor, const char *path, fk_error *error)
{
    return host_tensors_save(&(TensorFile){.tensor = tensor, .path = path}, 1, error);
}

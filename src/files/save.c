/* Saving tensors so that a failure leaves nothing behind and harms nothing.
 *
 * Each file is written under a temporary name beside its destination, and the renames come last.
 * Devices and pipes cannot be replaced, so they are written in place, just before the renames. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats.h"

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 1000 };

typedef enum Kind { NEW_FILE, EXISTING_FILE, STREAM, STANDARD_OUTPUT } Kind;

typedef struct Destination {
    const char *path;
    size_t index; /* among those saved together, so that their temporary names differ */
    Kind kind;
    struct stat status;       /* unless it is new */
    char target[PATH_MAX];    /* the path, with symbolic links followed */
    struct stat folder;       /* of the target */
    char temporary[PATH_MAX]; /* empty unless such a file exists */
    Bytes contents;
} Destination;

/* Where a path leads -------------------------------------------------------------------------- */

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static Kind classify(const char *path, struct stat *status)
{
    if (strcmp(path, "-") == 0)
        return STANDARD_OUTPUT;
    if (stat(path, status) != 0)
        return NEW_FILE;
    struct stat output;
    if (fstat(STDOUT_FILENO, &output) == 0 && is_same_file(status, &output))
        return STANDARD_OUTPUT;
    return S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) ? EXISTING_FILE : STREAM;
}

static bool is_replaced(Kind kind)
{
    return kind == NEW_FILE || kind == EXISTING_FILE;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The path of `name` as seen from the folder of `neighbour`. Like the other functions that take
 * no error, it sets errno when it fails. */
static bool path_beside(char result[PATH_MAX], const char *neighbour, const char *name)
{
    size_t kept = *name == '/' ? 0 : (size_t)(base_name(neighbour) - neighbour);
    size_t size = strlen(name) + 1;
    if (kept + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(result, neighbour, kept);
    memcpy(result + kept, name, size);
    return true;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static bool follow_links(char target[PATH_MAX], const char *path)
{
    if (!path_beside(target, "", path))
        return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t size = readlink(target, link, sizeof link - 1);
        if (size < 0)
            return errno == EINVAL || errno == ENOENT;
        link[size] = '\0';
        if (!path_beside(target, target, link))
            return false;
    }
    errno = ELOOP;
    return false;
}

static bool check_folder(Destination *destination)
{
    char path[PATH_MAX];
    struct stat *folder = &destination->folder;
    if (!path_beside(path, destination->target, ".") || stat(path, folder) != 0 ||
        access(path, W_OK | X_OK) != 0)
        return false;
    /* In a sticky folder, such as /tmp, only an owner may replace a file. */
    uid_t user = geteuid();
    errno = EPERM;
    return destination->kind == NEW_FILE || !(folder->st_mode & S_ISVTX) || user == 0 ||
           user == folder->st_uid || user == destination->status.st_uid;
}

/* Finds the destination, and whether it may be written. */
static bool locate(Destination *destination, const char *path)
{
    destination->path = path;
    destination->kind = classify(path, &destination->status);
    if (destination->kind == STANDARD_OUTPUT)
        return true;
    if (destination->kind != NEW_FILE && S_ISDIR(destination->status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (destination->kind != NEW_FILE && access(path, W_OK) != 0)
        return false;
    return destination->kind == STREAM ||
           (follow_links(destination->target, path) && check_folder(destination));
}

static bool cannot_write(const char *path, fk_error *error)
{
    return fk_error_set(error, FK_ERROR_FILE, "cannot write %s: %s",
                        strcmp(path, "-") == 0 ? "standard output" : path, strerror(errno));
}

FileFormat file_format_for(const char *path)
{
    static const struct {
        const char *extension;
        FileFormat format;
    } known[] = {{".npy", FILE_NPY}, {".png", FILE_PNG}, {".jpg", FILE_JPEG}, {".jpeg", FILE_JPEG}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < sizeof known / sizeof *known; i++)
        if (strcasecmp(extension, known[i].extension) == 0)
            return known[i].format;
    struct stat status;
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
           is_same_file(&a.folder, &b.folder) &&
           strcmp(base_name(a.target), base_name(b.target)) == 0;
}

/* Signals ------------------------------------------------------------------------------------- */

/* While temporary files exist, a signal that would end the process makes the save fail instead,
 * and is delivered once they are gone. */
static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
enum { SIGNAL_COUNT = sizeof FATAL_SIGNALS / sizeof *FATAL_SIGNALS };
static volatile sig_atomic_t deferred_signal;

static void on_signal(int number)
{
    deferred_signal = number;
}

static void defer_signals(struct sigaction previous[SIGNAL_COUNT])
{
    struct sigaction deferring = {.sa_handler = on_signal};
    sigemptyset(&deferring.sa_mask);
    deferred_signal = 0;
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(FATAL_SIGNALS[i], NULL, &previous[i]);
        if (previous[i].sa_handler == SIG_DFL)
            sigaction(FATAL_SIGNALS[i], &deferring, NULL);
    }
}

static void resume_signals(const struct sigaction previous[SIGNAL_COUNT])
{
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(FATAL_SIGNALS[i], &previous[i], NULL);
    if (deferred_signal)
        raise(deferred_signal);
}

static bool is_interrupted(void)
{
    if (deferred_signal)
        errno = EINTR;
    return deferred_signal != 0;
}

/* Writing ------------------------------------------------------------------------------------- */

static bool write_all(int file, const Bytes *contents)
{
    for (size_t done = 0; done < contents->size;) {
        ssize_t size = write(file, contents->data + done, contents->size - done);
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
    bool closed = close(file) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

static int create_temporary(Destination *destination)
{
    /* A new file gets its mode from the umask, which mkstemp would overrule. */
    mode_t mode = destination->kind == NEW_FILE ? 0666 : 0600;
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".fragkit-%ld-%zu-%d.tmp", (long)getpid(), destination->index,
                 attempt);
        if (!path_beside(destination->temporary, destination->target, name))
            break;
        int file = open(destination->temporary, O_WRONLY | O_CREAT | O_EXCL, mode);
        if (file >= 0)
            return file;
        if (errno != EEXIST)
            break;
    }
    destination->temporary[0] = '\0';
    return -1;
}

/* As far as the user and the file system allow. */
static void inherit_permissions(int file, const struct stat *old)
{
    bool same_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    fchmod(file, old->st_mode & (same_group ? 0777 : 0707));
}

static bool write_temporary(Destination *destination)
{
    if (!is_replaced(destination->kind))
        return true;
    int file = create_temporary(destination);
    if (file < 0)
        return false;
    if (destination->kind == EXISTING_FILE)
        inherit_permissions(file, &destination->status);
    return write_and_close(file, &destination->contents);
}

static bool write_in_place(Destination *destination)
{
    if (is_replaced(destination->kind))
        return !is_interrupted();
    if (destination->kind == STANDARD_OUTPUT)
        return fflush(stdout) == 0 && write_all(STDOUT_FILENO, &destination->contents);
    int file = open(destination->path, O_WRONLY);
    return file >= 0 && write_and_close(file, &destination->contents);
}

static bool rename_temporary(Destination *destination)
{
    if (destination->temporary[0] && rename(destination->temporary, destination->target) != 0)
        return false;
    destination->temporary[0] = '\0';
    return true;
}

static bool write_destinations(Destination *destinations, size_t count, fk_error *error)
{
    static bool (*const stages[])(Destination *) = {write_temporary, write_in_place,
                                                    rename_temporary};
    struct sigaction previous[SIGNAL_COUNT];
    defer_signals(previous);
    bool ok = true;
    for (size_t stage = 0; stage < sizeof stages / sizeof *stages; stage++)
        for (size_t i = 0; ok && i < count; i++)
            ok = stages[stage](&destinations[i]) || cannot_write(destinations[i].path, error);
    for (size_t i = 0; i < count; i++)
        if (destinations[i].temporary[0])
            unlink(destinations[i].temporary);
    resume_signals(previous);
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

bool host_tensors_save(const TensorFile *files, size_t count, fk_error *error)
{
    Destination *destinations = calloc(count ? count : 1, sizeof *destinations);
    if (!destinations)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    bool ok = !fk_has_failed(error);
    for (size_t i = 0; ok && i < count; i++) {
        destinations[i].index = i;
        ok = encode(&destinations[i], &files[i], error);
    }
    ok = ok && write_destinations(destinations, count, error);
    for (size_t i = 0; i < count; i++)
        if (files[i].tensor)
            free(destinations[i].contents.data);
    free(destinations);
    return ok;
}

bool host_tensor_save(const HostTensor *tensor, const char *path, fk_error *error)
{
    return host_tensors_save(&(TensorFile){.tensor = tensor, .path = path}, 1, error);
}

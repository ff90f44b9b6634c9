/* Getting a model's bytes, and those of its external data. The weights then stay where they are. */
#include <errno.h>

#include "onnx/file/file.h"
#include "platform/file.h"
#include "platform/path.h"

typedef struct OnnxLoading {
    OnnxFile *file;
    const fk_model_desc *desc;
    bool is_to_run;
} OnnxLoading;

/* Not from the arena, whose limit is lower than that on a model. */
static uint8_t *new_buffer(OnnxFile *file, size_t size)
{
    PUSH(&file->job, file->buffers, NULL);
    void *buffer = fk_allocate(&file->job.arena.allocator, size);
    if (!buffer)
        fk_fail(&file->job, FK_ERROR_MEMORY, NULL, "out of memory, for %zu bytes of the model",
                size);
    return file->buffers.items[file->buffers.count - 1] = buffer;
}

static const uint8_t *copy_part(OnnxFile *file, const void *data, size_t start, size_t size)
{
    return memcpy(new_buffer(file, size), (const char *)data + start, size);
}

/* Files -------------------------------------------------------------------------------------- */

static _Noreturn void fail_reading(Job *job, const char *path, const char *reason)
{
    fk_fail(job, FK_ERROR_FILE, NULL, "cannot read %s: %s", path, reason);
}

/* Opening a pipe or a device might never end. */
static uint64_t size_of_file(Job *job, const char *path)
{
    FileStatus status;
    if (!fk_file_status(path, &status))
        fail_reading(job, path, strerror(errno));
    if (status.kind != KIND_REGULAR_FILE)
        fail_reading(job, path,
                     status.kind == KIND_FOLDER ? "it is a folder" : "it is no regular file");
    return status.size;
}

static const uint8_t *read_part(OnnxFile *file, const char *path, size_t start, size_t size)
{
    uint8_t *buffer = new_buffer(file, size);
    FILE *stream = fk_open_to_read(path);
    if (!stream)
        fail_reading(&file->job, path, strerror(errno));
    bool is_read =
        fseek(stream, (long)start, SEEK_SET) == 0 && fread(buffer, 1, size, stream) == size;
    const char *reason = feof(stream) ? "it has become shorter" : strerror(errno);
    fclose(stream);
    if (!is_read)
        fail_reading(&file->job, path, reason);
    return buffer;
}

static Wire get_model(OnnxFile *file, const fk_model_desc *desc)
{
    uint64_t size = desc->path ? size_of_file(&file->job, desc->path) : desc->size;
    if (size > MAX_MODEL_BYTES)
        fk_fail(&file->job, FK_ERROR_LIMIT, NULL, "the model is larger than the limit of 2 GiB");
    const uint8_t *bytes = desc->path ? read_part(file, desc->path, 0, (size_t)size)
                                      : copy_part(file, desc->data, 0, (size_t)size);
    return (Wire){bytes, bytes + size};
}

/* External data ------------------------------------------------------------------------------ */

/* The part of one file that the model's tensors lie in. */
typedef struct ExternalPart {
    const char *location;
    size_t start, end;
    const uint8_t *bytes;
} ExternalPart;

static _Noreturn void refuse_location(Job *job, const char *location, const char *reason)
{
    fk_fail(job, FK_ERROR_FILE, NULL, "the external data '%.200s' %s", location, reason);
}

/* By the rules of every system, so that a model is refused everywhere or nowhere. A colon
 * is a drive's only in second place: PyTorch has files such as onnx::MatMul_12. */
static bool could_leave_folder(const char *location)
{
    if (strchr("/\\", *location) || location[1] == ':')
        return true;
    for (const char *part = location; *part; part += strspn(part, "/\\")) {
        size_t length = strcspn(part, "/\\");
        if (length == 2 && strncmp(part, "..", length) == 0)
            return true;
        part += length;
    }
    return false;
}

static const char *folder_of(Job *job, const fk_model_desc *desc)
{
    if (desc->folder || !desc->path)
        return desc->folder;
    size_t length = (size_t)(fk_file_name(desc->path) - desc->path);
    return length ? fk_job_copy(job, desc->path, length) : ".";
}

static const char *real_path(Job *job, const char *path)
{
    char real[MAX_PATH_BYTES];
    if (!fk_real_path(path, real))
        fail_reading(job, path, strerror(errno));
    return fk_job_copy(job, real, strlen(real));
}

static const char *path_inside(Job *job, const char *folder, const char *location)
{
    if (!folder)
        refuse_location(job, location, "is not among `files`, and no `folder` is given");
    if (could_leave_folder(location))
        refuse_location(job, location, "must be a path inside the model's folder, with no '..'");
    const char *path = real_path(job, fk_format_string(job, "%s/%s", folder, location));
    folder = real_path(job, folder);
    size_t length = strlen(folder);
    length -= fk_is_separator(folder[length - 1]);
    if (strncmp(path, folder, length) != 0 || !fk_is_separator(path[length]))
        refuse_location(job, location, "is a link that leads out of the model's folder");
    return path;
}

static const uint8_t *get_part(OnnxFile *file, const fk_model_desc *desc, const ExternalPart *part)
{
    Job *job = &file->job;
    const fk_model_file *given = NULL;
    for (size_t i = 0; i < desc->file_count && !given; i++)
        given = strcmp(desc->files[i].name, part->location) == 0 ? &desc->files[i] : NULL;
    const char *path = given ? NULL : path_inside(job, folder_of(job, desc), part->location);
    uint64_t size = given ? given->size : size_of_file(job, path);
    if (size < part->end)
        fk_fail(job, FK_ERROR_FILE, NULL,
                "the external data '%.200s' has %llu bytes, but the model needs %zu",
                part->location, (unsigned long long)size, part->end);
    return given ? copy_part(file, given->data, part->start, part->end - part->start)
                 : read_part(file, path, part->start, part->end - part->start);
}

static ExternalPart *part_of(OnnxFile *file, NameMap *parts, const OnnxTensor *tensor)
{
    const Name *location = fk_name(&file->names, tensor->location);
    if (!fk_map_get(parts, location)) {
        ExternalPart *part = NEW(&file->job, ExternalPart);
        *part = (ExternalPart){tensor->location, .start = SIZE_MAX};
        fk_map_set(&file->job, parts, location, part);
    }
    return fk_map_get(parts, location);
}

/* A file is read once, however many tensors lie in it or overlap. */
static void get_externals(OnnxFile *file, const fk_model_desc *desc)
{
    NameMap parts = {0};
    for (size_t i = 0; i < file->externals.count; i++) {
        const OnnxTensor *tensor = file->externals.items[i];
        if (tensor->offset > MAX_MODEL_BYTES - fk_onnx_tensor_size(tensor))
            refuse_location(&file->job, tensor->location, "is used beyond the limit of 2 GiB");
        ExternalPart *part = part_of(file, &parts, tensor);
        size_t start = (size_t)tensor->offset, end = start + fk_onnx_tensor_size(tensor);
        part->start = start < part->start ? start : part->start;
        part->end = end > part->end ? end : part->end;
    }
    size_t room = MAX_MODEL_BYTES;
    for (size_t i = 0; i < file->externals.count; i++) {
        OnnxTensor *tensor = file->externals.items[i];
        ExternalPart *part = part_of(file, &parts, tensor);
        if (!part->bytes && part->end - part->start > room)
            refuse_location(&file->job, tensor->location,
                            "takes the model beyond the limit of 2 GiB");
        if (!part->bytes) {
            room -= part->end - part->start;
            part->bytes = get_part(file, desc, part);
        }
        fk_adopt_raw_data(&file->job, tensor, part->bytes + (tensor->offset - part->start));
    }
}

/* The whole ---------------------------------------------------------------------------------- */

static _Noreturn void refuse(OnnxFile *file)
{
    fk_error_set(file->job.error, FK_ERROR_UNSUPPORTED, "the model needs what is not supported: ");
    for (size_t i = 0; i < file->lacks.count; i++)
        fk_error_append(file->job.error, "%s%.120s", i ? "; " : "", file->lacks.items[i]);
    fk_escape(&file->job);
}

static void load(void *argument)
{
    const OnnxLoading *loading = argument;
    OnnxFile *file = loading->file;
    fk_read_onnx(file, get_model(file, loading->desc));
    if (file->lacks.count && loading->is_to_run)
        refuse(file);
    fk_order_onnx(file);
    if (loading->is_to_run)
        get_externals(file, loading->desc);
}

bool fk_load_onnx(OnnxFile *file, const fk_model_desc *desc, bool is_to_run, fk_error *error)
{
    file->job.error = error;
    bool is_loaded = fk_job_run(&file->job, load, &(OnnxLoading){file, desc, is_to_run});
    file->job.error = NULL;
    return is_loaded;
}

void fk_free_onnx(OnnxFile *file)
{
    for (size_t i = 0; i < file->buffers.count; i++)
        fk_release(&file->job.arena.allocator, file->buffers.items[i]);
    fk_arena_free(&file->job.arena);
}

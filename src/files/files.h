/* Tensors in the host's memory, and the files that hold them: .npy, PNG and JPEG.
 * Errors follow the library's rule: a call that is handed a failure does nothing and fails. */
#ifndef FK_FILES_FILES_H
#define FK_FILES_FILES_H

#include <stdint.h>

#include <fragkit/layout.h>

/* Zeroed, it is empty and may be freed. Every function that fails to make one leaves it so. */
typedef struct HostTensor {
    fk_dtype dtype;
    int rank;
    int dims[FK_MAX_RANK];
    size_t count; /* of elements, at most INT32_MAX */
    union {       /* row-major; not NULL even if there are no elements */
        void *data;
        float *floats;
        int32_t *ints;
    };
    int64_t *wide; /* NULL unless an integer does not fit in `ints`; then all of them are here */
    bool is_int64; /* Its integers came with another type than int32, so they must not wrap. */
    int depth;     /* 8 or 16: the bits of the picture that it was read from, or is to be saved as.
                      With 0 it is from no picture, and is saved in 8. */
    bool is_mask;  /* its integers are bools, so in a picture 1 is white */
} HostTensor;

static inline fk_shape host_tensor_shape(const HostTensor *tensor)
{
    return (fk_shape){tensor->dims, tensor->rank};
}

static inline size_t host_tensor_bytes(const HostTensor *tensor)
{
    return tensor->count * sizeof(float);
}

static inline int64_t host_tensor_integer(const HostTensor *tensor, size_t offset)
{
    return tensor->wide ? tensor->wide[offset] : tensor->ints[offset];
}

/* Fills it with zeros. */
bool host_tensor_create(HostTensor *tensor, fk_shape shape, fk_dtype dtype, fk_error *error);
void host_tensor_free(HostTensor *tensor);

/* Makes the tensor wide if it must. */
bool host_tensor_set_integer(HostTensor *tensor, size_t offset, int64_t value, fk_error *error);

/* Fails on a wide tensor, and names the first element that makes it so. */
bool host_tensor_check_narrow(const HostTensor *tensor, const char *name, fk_error *error);

/* Tells the format by the contents. A .npy file of floats becomes float32, and one of integers
 * or bools int32. A picture becomes [H, W, C], upright and from 0 to 1. */
bool host_tensor_load(HostTensor *tensor, const char *path, fk_error *error);

/* The same, but an integer beyond int32 makes the tensor wide, and is no error. */
bool host_tensor_load_wide(HostTensor *tensor, const char *path, fk_error *error);

/* Whether text that may name a file or spell a tensor does the latter. */
bool is_tensor_literal(const char *text);

/* Whether it is a literal such as "zeros:2,3". */
bool is_zeros_literal(const char *text);

/* Reads a literal such as "3", "[[1,2],[3,4.5]]", "[1,2]:int32" or "zeros:2,3". */
bool host_tensor_parse(HostTensor *tensor, const char *text, fk_error *error);

/* Reads a literal whose numbers are all spelled as integers and which names no dtype, exactly. It
 * may come out wide. */
bool host_tensor_parse_integers(HostTensor *tensor, const char *text, fk_error *error);

/* To standard output: a line with the name, dtype and shape, then the elements, abridged. */
void host_tensor_print(const HostTensor *tensor, const char *name);

typedef enum FileFormat { FILE_UNKNOWN, FILE_NPY, FILE_PNG, FILE_JPEG } FileFormat;

/* By the extension. Without one, "-" (standard output), devices and pipes take .npy. */
FileFormat file_format_for(const char *path);

/* NULL if tensors are saved in this format; otherwise what to tell one who asks for it. */
const char *objection_to_saving(FileFormat format);

/* Finds what can be known to stand in the way of saving, before there is anything to save. */
bool check_destination(const char *path, fk_shape shape, fk_error *error);

/* Whether saving to one path would replace what was saved to the other. */
bool is_same_destination(const char *path, const char *other);

/* Zeroed, it is empty. Release `data` with free. */
typedef struct Bytes {
    char *data; /* with a NUL after the last byte */
    size_t size, capacity;
} Bytes;

typedef struct TensorFile {
    const HostTensor *tensor;
    const char *path;
    Bytes encoded;     /* instead of a tensor: the contents, in a format of the caller's */
    bool nan_is_black; /* in a picture, and no error */
} TensorFile;

/* Replaces no file until all are written. A PNG takes [H, W] or [H, W, 1 to 4]. Integers are its
 * levels, and must be within its depth. Floats run from 0 to 1, and are clamped to that. */
bool host_tensors_save(const TensorFile *files, size_t count, fk_error *error);
bool host_tensor_save(const HostTensor *tensor, const char *path, fk_error *error);

/* Saving in two steps, for files that are made one after another but must appear together. While
 * files wait, a signal that would end the process is held back. Zeroed, it is empty, as it is again
 * after any failure. Only one may be in use at a time. */
typedef struct Saver {
    struct WaitingFile *first, *last;
    size_t count;
    bool replaces; /* one of them is to replace a file */
    bool defers_signals;
} Saver;

/* Writes the files under temporary names; but devices and pipes, which cannot wait, in place. */
bool saver_add(Saver *saver, const TensorFile *files, size_t count, fk_error *error);

/* Each empties the saver, and delivers a signal that was held back. The first gives the waiting
 * files their names, and the second removes them. */
bool saver_commit(Saver *saver, fk_error *error);
void saver_drop(Saver *saver);

/* Drops the files if a signal is held back. Call it often while they wait. */
bool saver_check_signals(Saver *saver, fk_error *error);

/* How many elements are, once rounded, darker or brighter than a picture can show. */
size_t host_tensor_count_clamped(const HostTensor *tensor);

/* Reads a whole file, or standard input for "-". Fails on one of more than `limit` bytes. */
bool read_file(Bytes *bytes, const char *path, size_t limit, fk_error *error);

#endif

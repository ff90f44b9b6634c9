/* What the files of this folder share: buffers, and each format to and from memory. */
#ifndef FK_FILES_FORMATS_H
#define FK_FILES_FORMATS_H

#include <stdio.h>

#include "base/error.h"
#include "files.h"

/* Adds `size` uninitialised bytes and returns the first, or NULL if there is no memory. */
char *bytes_extend(Bytes *bytes, size_t size);

/* Appends up to `limit` bytes. Memory grows only as data arrives. */
bool bytes_read(Bytes *bytes, FILE *file, size_t limit, const char *path, fk_error *error);

/* The unsigned integer in `size` bytes. */
uint64_t load_bits(const char *bytes, int size, bool big_endian);

/* "-" is standard input. */
FILE *open_input(const char *path, fk_error *error);
void close_input(FILE *file);

/* The elements of a shape, or SIZE_MAX if a tensor cannot have so many. */
size_t count_elements(fk_shape shape);

/* What follows an integer that is too large, in a message. */
#define DOES_NOT_FIT \
    ", which does not fit in int32; convert the array to float32 if rounding will do"

/* Enough of a file's start to tell its format by. */
enum { SIGNATURE_BYTES = 12 };

/* `path` is for messages. A decoder that fails may leave a tensor to be freed. */
bool is_npy(const Bytes *file);
bool npy_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error);
bool npy_encode(const HostTensor *tensor, Bytes *file, const char *path, fk_error *error);

bool is_png(const Bytes *file);
bool png_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error);
bool png_encode(const TensorFile *file, Bytes *contents, fk_error *error);

bool is_jpeg(const Bytes *file);
bool jpeg_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error);

bool picture_check_shape(fk_shape shape, const char *path, fk_error *error);

#endif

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

/* "-" is standard input. */
FILE *open_input(const char *path, fk_error *error);
void close_input(FILE *file);

/* The elements of a shape, or SIZE_MAX if a tensor cannot have so many. */
size_t count_elements(fk_shape shape);

/* What follows an integer that is too large, in a message. */
#define DOES_NOT_FIT \
    ", which does not fit in int32; convert the array to float32 if rounding will do"

/* Enough of a file's start to tell its format by. */
enum { SIGNATURE_BYTES = 8 };

/* `path` is for messages. A decoder that fails may leave a tensor to be freed. */
bool is_npy(const Bytes *file);
bool npy_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error);
bool npy_encode(const HostTensor *tensor, Bytes *file, const char *path, fk_error *error);

bool is_picture(const Bytes *file);
bool picture_check_shape(fk_shape shape, const char *path, fk_error *error);
bool picture_decode(HostTensor *tensor, const Bytes *file, const char *path, fk_error *error);
bool picture_encode(const HostTensor *tensor, Bytes *file, const char *path, fk_error *error);

#endif

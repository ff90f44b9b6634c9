/* Errors and memory. As in fragkit, the first error is kept. */
#ifndef ONNX_RUN_COMMON_H
#define ONNX_RUN_COMMON_H

#include <fragkit/base.h>

/* Sets the error, unless it is set. */
void set_error(fk_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define FAIL(error, ...) (set_error(error, __VA_ARGS__), false)

/* As calloc, but never NULL: without memory it ends the process. */
void *allocate(size_t count, size_t size);

bool ends_with(const char *text, const char *end);

/* A string that a file leaves out is NULL. */
static inline const char *or_empty(const char *text)
{
    return text ? text : "";
}

#endif

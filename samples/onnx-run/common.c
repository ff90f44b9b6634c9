/* Errors and memory. */
#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void set_error(fk_error *error, const char *format, ...)
{
    if (error->status != FK_OK)
        return;
    error->status = FK_ERROR_FILE;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fputs("onnx-run: error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

bool ends_with(const char *text, const char *end)
{
    size_t size = strlen(text), end_size = strlen(end);
    return size >= end_size && strcmp(text + size - end_size, end) == 0;
}

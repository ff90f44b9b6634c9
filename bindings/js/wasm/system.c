/* The platform layer in a page, which has a clock but no files; copying memory; and the
 * mathematics that JavaScript has already. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "page.h"
#include "platform/clock.h"
#include "platform/file.h"

double fk_seconds(void)
{
    return fk_page_seconds();
}

bool fk_file_status(const char *path, FileStatus *status)
{
    (void)path;
    (void)status;
    errno = ENOENT;
    return false;
}

bool fk_real_path(const char *path, char real[MAX_PATH_BYTES])
{
    *real = '\0';
    return fk_file_status(path, NULL);
}

FILE *fk_open_to_read(const char *path)
{
    fk_file_status(path, NULL);
    return NULL;
}

/* Each is one instruction, where a C library that is built for size goes byte by byte. */
void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    return __builtin_memcpy(to, from, size);
}

void *memmove(void *to, const void *from, size_t size)
{
    return __builtin_memmove(to, from, size);
}

void *memset(void *to, int byte, size_t size)
{
    return __builtin_memset(to, byte, size);
}

/* The C library's own would be some kilobytes of every download. */
#define FROM_JAVASCRIPT(name)                                                                   \
    __attribute__((import_module("Math"), import_name(#name))) double fk_page_##name(double x); \
    double name(double x)                                                                       \
    {                                                                                           \
        return fk_page_##name(x);                                                               \
    }

FROM_JAVASCRIPT(sin)
FROM_JAVASCRIPT(cos)
FROM_JAVASCRIPT(tan)
FROM_JAVASCRIPT(asin)
FROM_JAVASCRIPT(acos)
FROM_JAVASCRIPT(sinh)
FROM_JAVASCRIPT(cosh)
FROM_JAVASCRIPT(tanh)
FROM_JAVASCRIPT(asinh)
FROM_JAVASCRIPT(acosh)
FROM_JAVASCRIPT(atanh)

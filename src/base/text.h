/* Text that grows in a job's arena. It is also the public fk_text. */
#ifndef FK_BASE_TEXT_H
#define FK_BASE_TEXT_H

#include "base/job.h"

/* Start with `Text text = {.job = job};`. */
typedef struct fk_text {
    Job *job;
    char *bytes;
    size_t size, capacity;
    bool failed; /* a public append set the job's error; escape once the callback is back */
} Text;

void fk_text_reserve(Text *text, size_t extra);

static inline void fk_put_bytes(Text *text, const char *bytes, size_t size)
{
    if (text->capacity - text->size <= size)
        fk_text_reserve(text, size);
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
}

static inline void fk_put(Text *text, const char *string)
{
    fk_put_bytes(text, string, strlen(string));
}

static inline void fk_put_char(Text *text, char character)
{
    fk_put_bytes(text, &character, 1);
}

void fk_put_int(Text *text, long long value);

/* Knows only %s, %d, %c and %%, and is several times as fast as printf. */
void fk_putf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The text so far, with a NUL after it. */
const char *fk_text_string(Text *text);

/* A new string in the arena, formatted as by fk_putf. */
const char *fk_format_string(Job *job, const char *format, ...) PRINTF_LIKE(2, 3);

#endif

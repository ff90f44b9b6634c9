#include "base/text.h"

#include <stdio.h>

#include <fragkit/generate.h>

enum { FIRST_CAPACITY = 128 };

void fk_text_reserve(Text *text, size_t extra)
{
    if (text->capacity - text->size > extra)
        return;
    size_t capacity = text->capacity ? text->capacity * 2 : FIRST_CAPACITY;
    if (capacity <= text->size + extra)
        capacity = text->size + extra + 1;
    char *bytes = fk_job_take(text->job, capacity);
    if (text->size)
        memcpy(bytes, text->bytes, text->size);
    text->bytes = bytes;
    text->capacity = capacity;
}

void fk_put_int(Text *text, long long value)
{
    char digits[24];
    char *first = digits + sizeof digits;
    unsigned long long rest = value < 0 ? 0 - (unsigned long long)value : (unsigned long long)value;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--first = '-';
    fk_put_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

static void put_formatted(Text *text, const char *format, va_list arguments)
{
    for (const char *percent; (percent = strchr(format, '%')); format = percent + 2) {
        fk_put_bytes(text, format, (size_t)(percent - format));
        switch (percent[1]) {
        case 's': fk_put(text, va_arg(arguments, const char *)); break;
        case 'd': fk_put_int(text, va_arg(arguments, int)); break;
        case 'c': fk_put_char(text, (char)va_arg(arguments, int)); break;
        default: fk_put_char(text, percent[1]); break;
        }
    }
    fk_put(text, format);
}

void fk_putf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_formatted(text, format, arguments);
    va_end(arguments);
}

const char *fk_text_string(Text *text)
{
    fk_text_reserve(text, 0);
    text->bytes[text->size] = '\0';
    return text->bytes;
}

const char *fk_format_string(Job *job, const char *format, ...)
{
    Text text = {.job = job};
    va_list arguments;
    va_start(arguments, format);
    put_formatted(&text, format, arguments);
    va_end(arguments);
    return fk_text_string(&text);
}

typedef struct Reservation {
    Text *text;
    size_t extra;
} Reservation;

static void reserve(void *argument)
{
    const Reservation *reservation = argument;
    fk_text_reserve(reservation->text, reservation->extra);
}

/* The public functions run inside a caller's callback, which a failure must not jump across. */
static bool try_reserve(Text *text, size_t extra)
{
    if (text && !text->failed)
        text->failed = !fk_job_run(text->job, reserve, &(Reservation){text, extra});
    return text && !text->failed;
}

void fk_text_append(fk_text *text, const char *bytes, size_t size)
{
    if (text && size && !fk_check_list(bytes, size, "the text to append", text->job->error))
        text->failed = true;
    if (bytes && try_reserve(text, size))
        fk_put_bytes(text, bytes, size);
}

void fk_text_printf(fk_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (size <= 0 || !try_reserve(text, (size_t)size))
        return;
    va_start(arguments, format);
    vsnprintf(text->bytes + text->size, (size_t)size + 1, format, arguments);
    va_end(arguments);
    text->size += (size_t)size;
}

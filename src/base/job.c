#include "base/job.h"

#include <stdint.h>
#include <stdio.h>

#include "base/limits.h"

/* A longer line is shown as a window around the caret. */
enum { EXCERPT_BEFORE = 100, EXCERPT_AFTER = 60 };

bool fk_job_run(Job *job, void (*work)(void *argument), void *argument)
{
    jmp_buf escape;
    jmp_buf *outer = job->escape;
    job->escape = &escape;
    if (setjmp(escape)) {
        job->escape = outer;
        return false;
    }
    work(argument);
    job->escape = outer;
    return true;
}

void fk_escape(Job *job)
{
    longjmp(*job->escape, 1);
}

void *fk_job_take_anew(Job *job, size_t size)
{
    if (size > MAX_JOB_BYTES || job->arena.total > MAX_JOB_BYTES)
        fk_fail(job, FK_ERROR_LIMIT, NULL,
                "the input needs more than the limit of %d MiB of memory", MAX_JOB_BYTES >> 20);
    void *memory = fk_arena_take(&job->arena, size);
    if (!memory)
        fk_fail(job, FK_ERROR_MEMORY, NULL, "out of memory");
    return memory;
}

char *fk_job_copy(Job *job, const char *bytes, size_t size)
{
    char *copy = fk_job_take(job, size + 1);
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

void *fk_job_grow(Job *job, void *items, size_t *capacity, size_t item_size)
{
    size_t larger = *capacity ? *capacity * 2 : 8;
    void *grown = fk_job_take(job, larger * item_size);
    if (*capacity)
        memcpy(grown, items, *capacity * item_size);
    *capacity = larger;
    return grown;
}

static Source *link_source(Job *job, Source contents)
{
    Source *source = NEW(job, Source);
    *source = contents;
    source->next = job->sources;
    job->sources = source;
    return source;
}

const Source *fk_source_adopt(Job *job, const char *name, const char *text, size_t size)
{
    return link_source(job, (Source){.name = name, .text = text, .size = size});
}

const Source *fk_source_add(Job *job, const char *name, const char *text, size_t size,
                            Location included_from)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (size > MAX_SOURCE_BYTES)
        fk_fail(job, FK_ERROR_LIMIT, included_from, "%s is larger than the limit of %d MiB", name,
                MAX_SOURCE_BYTES >> 20);
    if (size >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        text += 3;
        size -= 3;
    }
    return link_source(job, (Source){.name = fk_job_copy(job, name, strlen(name)),
                                     .text = fk_job_copy(job, text, size),
                                     .size = size,
                                     .included_from = included_from});
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

const Source *fk_source_of(const Job *job, Location at)
{
    const Source *source = job->sources;
    while (source && (uintptr_t)at - (uintptr_t)source->text > source->size)
        source = source->next;
    return source;
}

Position fk_locate(const Job *job, Location at)
{
    const Source *source = fk_source_of(job, at);
    if (!at || !source)
        return (Position){0};

    Position position = {source, source->text, 1, 1};
    for (const char *c = source->text; c < at; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n'))
            position = (Position){source, c + 1, position.line + 1, 1};
        else if (!continues_character(*c))
            position.column++;
    }
    return position;
}

static const char *skip_characters(const char *text, int count)
{
    for (; count > 0 && *text && *text != '\n' && *text != '\r'; count--) {
        do
            text++;
        while (continues_character(*text));
    }
    return text;
}

static void show_excerpt(fk_error *error, Position position)
{
    int hidden = position.column > EXCERPT_BEFORE ? position.column - EXCERPT_BEFORE : 0;
    const char *start = skip_characters(position.line_start, hidden);
    const char *caret = skip_characters(start, position.column - 1 - hidden);
    const char *end = skip_characters(caret, EXCERPT_AFTER);

    fk_error_append(error, "\n");
    for (const char *c = start; c < end; c++)
        fk_error_append(error, "%c", (unsigned char)*c < ' ' && *c != '\t' ? '?' : *c);
    fk_error_append(error, "\n");
    for (const char *c = start; c < caret; c++) {
        if (!continues_character(*c))
            fk_error_append(error, *c == '\t' ? "\t" : " ");
    }
    fk_error_append(error, "^");
}

void fk_show_position(const Job *job, Position position)
{
    show_excerpt(job->error, position);
    while ((position = fk_locate(job, position.source->included_from)).source)
        fk_error_append(job->error, "\n%s:%d:%d: note: included from here", position.source->name,
                        position.line, position.column);
}

void fk_fail(Job *job, fk_status status, Location at, const char *format, ...)
{
    fk_error *error = job->error;
    if (!error || fk_has_failed(error))
        fk_escape(job);

    Position position = fk_locate(job, at);
    *error = (fk_error){.status = status, .line = position.line, .column = position.column};
    if (position.source) {
        snprintf(error->file, sizeof error->file, "%s", position.source->name);
        fk_error_append(error, "%s:%d:%d: error: ", position.source->name, position.line,
                        position.column);
    }
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(error, format, arguments);
    va_end(arguments);
    Position remarked = fk_locate(job, job->remark_at);
    if (status == FK_ERROR_TYPE && remarked.source && remarked.source == position.source &&
        remarked.line == position.line)
        fk_error_append(error, "; %s", job->remark);
    if (position.source)
        fk_show_position(job, position);
    fk_escape(job);
}

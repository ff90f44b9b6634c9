#include "embed/draft.h"

#include "base/limits.h"

void fk_draft_clear(Draft *draft)
{
    draft->text.size = 0;
    draft->runs.count = 0;
}

Span fk_draft_text(Draft *draft)
{
    const char *text = fk_text_string(&draft->text);
    return (Span){text, text + draft->text.size};
}

static void add(Draft *draft, Span bytes, Location origin, bool is_verbatim)
{
    Job *job = draft->text.job;
    if (span_size(bytes) == 0)
        return;
    if (draft->text.size + span_size(bytes) > MAX_SOURCE_BYTES)
        fk_fail(job, FK_ERROR_LIMIT, origin, "the shader grows beyond the limit of %d MiB",
                MAX_SOURCE_BYTES >> 20);
    PUSH(job, draft->runs, ((Run){draft->text.size, origin, is_verbatim}));
    fk_put_bytes(&draft->text, bytes.start, span_size(bytes));
}

void fk_draft_add_source(Draft *draft, Span part)
{
    add(draft, part, part.start, true);
}

void fk_draft_add_made(Draft *draft, const char *text, Location origin)
{
    add(draft, span_of(text), origin, false);
}

static const char *start_of_run(const Draft *draft, size_t run)
{
    return draft->text.bytes +
           (run < draft->runs.count ? draft->runs.items[run].offset : draft->text.size);
}

static size_t find_run(const Draft *draft, const char *at)
{
    size_t low = 0;
    for (size_t high = draft->runs.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (start_of_run(draft, middle) <= at)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static Location origin_in_run(const Draft *draft, size_t run, const char *at)
{
    const Run *item = &draft->runs.items[run];
    return item->origin + (item->is_verbatim ? at - start_of_run(draft, run) : 0);
}

void fk_draft_add_part(Draft *draft, const Draft *from, Span part)
{
    for (size_t run = find_run(from, part.start); part.start < part.end; run++) {
        const char *next = start_of_run(from, run + 1);
        Span piece = {part.start, next < part.end ? next : part.end};
        add(draft, piece, origin_in_run(from, run, piece.start), from->runs.items[run].is_verbatim);
        part.start = piece.end;
    }
}

Location fk_draft_origin(const Draft *draft, const char *at)
{
    return origin_in_run(draft, find_run(draft, at), at);
}

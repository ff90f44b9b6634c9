/* The dependency file, as Make and Ninja read it. */
#include "base/text.h"
#include "embed/outputs.h"
#include "embed/span.h"

static void put_path(Text *text, const char *path)
{
    if (strpbrk(path, "\r\n"))
        fk_fail(text->job, FK_ERROR_FILE, NULL,
                "a dependency file cannot list a path with a line break: %s", path);
    for (const char *c = path; *c; c++) {
        /* Backslashes are escapes only where they lead up to a blank. */
        bool is_escape = *c == '\\' && is_blank(c[strspn(c, "\\")]);
        if (is_one_of(*c, " \t#:") || is_escape)
            fk_put(text, "\\");
        fk_put(text, *c == '$' ? "$" : "");
        fk_put_char(text, *c);
    }
}

void fk_write_depfile(Embedding *embedding, const EmbedDesc *desc)
{
    const Paths *files = &embedding->files_read;
    Text text = {.job = &embedding->job};
    put_path(&text, desc->source_path);
    fk_put(&text, ":");
    for (size_t i = 0; i < files->count; i++) {
        fk_put(&text, " \\\n  ");
        put_path(&text, files->items[i]);
    }
    fk_put(&text, "\n");
    /* An empty rule for each file lets Make go on after one is removed. */
    for (size_t i = 0; i < files->count; i++) {
        put_path(&text, files->items[i]);
        fk_put(&text, ":\n");
    }
    embedding->depfile = fk_text_string(&text);
}

/* The dependency file, as Make and Ninja read it. The two agree on few escapes, and a path that
 * either misreads would leave a build stale, so such a path is refused. */
#include "base/text.h"
#include "embed/outputs.h"
#include "embed/span.h"
#include "platform/path.h"

/* To Make these are wildcards or syntax, or they end a path for Ninja. */
static const char MISREAD_ANYWHERE[] = "\"%&'*;<=>?[\\^`|";

/* NULL if there is none. */
static const char *find_misread(const char *path)
{
    /* Make drops these before it looks for a home folder. */
    while (starts_with(path, "./"))
        path += 1 + strspn(path + 1, "/");
    for (const char *c = path; *c; c++) {
        bool is_control = (unsigned char)*c < ' ' || *c == '\x7F';
        if (is_control || is_one_of(*c, MISREAD_ANYWHERE) || (c == path && *c == '~') ||
            (!c[1] && is_one_of(*c, " :)")))
            return c;
    }
    return NULL;
}

static void put_path(Text *text, const char *path)
{
    path = fk_use_slashes(fk_job_copy(text->job, path, strlen(path)));
    const char *misread = find_misread(path);
    if (misread)
        fk_fail(text->job, FK_ERROR_FILE, NULL,
                "a dependency file cannot list %s, since Make or Ninja would misread the %s; "
                "rename it, or give a path without that part",
                path,
                *misread >= ' ' && *misread <= '~' ? fk_format_string(text->job, "'%c'", *misread)
                                                   : "tab, line break or control character");
    for (const char *c = path; *c; c++) {
        fk_put(text, is_one_of(*c, " #:") ? "\\" : *c == '$' ? "$" : "");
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

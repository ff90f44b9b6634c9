#include "embed/folder.h"

#include "base/limits.h"

typedef struct File {
    const Source *as_read, *unified;
} File;

static const char *path_of(const Folder *folder, const char *name)
{
    const char *path = folder->desc->folder;
    if (*name == '/')
        return name;
    return fk_format_string(folder->job, "%s%s%s", path, ends_with(path, "/") ? "" : "/", name);
}

static const Source *unify_line_ends(Job *job, const Source *source)
{
    if (!strchr(source->text, '\r'))
        return source;
    char *text = fk_job_take(job, source->size + 1);
    size_t size = 0;
    for (const char *c = source->text; *c; c++)
        if (line_end_size(c) < 2)
            text[size++] = (char)(*c == '\r' ? '\n' : *c);
    text[size] = '\0';
    return fk_source_adopt(job, source->name, text, size);
}

static File *load(Folder *folder, const char *path, Location wanted_at)
{
    Job *job = folder->job;
    fk_error cause = {0};
    size_t size = 0;
    const char *bytes = folder->desc->read(path, &size, folder->desc->user, &cause);
    if (!bytes)
        fk_fail(job, FK_ERROR_FILE, wanted_at, "%s", cause.message);
    const Source *source = fk_source_add(job, path, bytes, size, NULL);
    const char *nul = memchr(source->text, '\0', source->size);
    if (nul)
        fk_fail(job, FK_ERROR_SYNTAX, nul,
                "a shader cannot hold a NUL byte; if the file is in UTF-16, save it as UTF-8");
    PUSH(job, *folder->files_read, source->name);

    File *file = NEW(job, File);
    *file = (File){source, unify_line_ends(job, source)};
    return file;
}

const Source *fk_folder_read(Folder *folder, const char *name, LineEnds ends, Location wanted_at)
{
    const Name *path = fk_name(&folder->names, path_of(folder, name));
    File *file = fk_map_get(&folder->files, path);
    if (!file) {
        file = load(folder, path->text, wanted_at);
        fk_map_set(folder->job, &folder->files, path, file);
    }
    return ends == KEEP_LINE_ENDS ? file->as_read : file->unified;
}

/* Includes ------------------------------------------------------------------------------------ */

typedef struct Include {
    Span directive, name;
} Include;

/* The next `#include "name"` from `rest` on that is alone on its line of `text`. */
static bool find_include(Span text, const char *rest, Include *include)
{
    static const char keyword[] = "#include";
    for (const char *at = rest; (at = find_in((Span){at, text.end}, keyword)); at++) {
        const char *after = at + strlen(keyword);
        const char *open = skip_blanks(after);
        if (open == after || *open != '"' || !starts_line(text.start, at))
            continue;
        const char *close = open + 1 + strcspn(open + 1, "\"\r\n");
        if (*close != '"' || close == open + 1)
            continue;
        *include = (Include){{at, skip_blanks(close + 1)}, {open + 1, close}};
        if (include->directive.end == text.end || is_line_end(*include->directive.end))
            return true;
    }
    return false;
}

typedef struct Inclusion {
    Folder *folder;
    LineEnds ends;
    Draft *result;
    const Source *chain[MAX_INCLUDE_DEPTH + 1]; /* the files that are open, the shader's first */
    int depth, count;
} Inclusion;

/* Names are relative to the folder, not to the including file. So a cycle through links or ".."
 * comes back to the same spelling too, at the latest on its second round. */
static void check_for_cycle(const Inclusion *inclusion, const Source *file, Location at)
{
    Text cycle = {.job = inclusion->folder->job};
    for (int i = 0; i <= inclusion->depth; i++)
        if (cycle.size || inclusion->chain[i] == file)
            fk_putf(&cycle, "%s -> ", inclusion->chain[i]->name);
    if (cycle.size)
        fk_fail(cycle.job, FK_ERROR_LINK, at, "the includes form a cycle: %s%s",
                fk_text_string(&cycle), file->name);
}

static void add_file(Inclusion *inclusion, Span name, Location at)
{
    Job *job = inclusion->folder->job;
    const Source *file = fk_folder_read(
        inclusion->folder, fk_job_copy(job, name.start, span_size(name)), inclusion->ends, at);
    check_for_cycle(inclusion, file, at);
    if (inclusion->depth == MAX_INCLUDE_DEPTH)
        fk_fail(job, FK_ERROR_LIMIT, at, "includes nest more than %d deep", MAX_INCLUDE_DEPTH);
    if (++inclusion->count > MAX_INCLUDES)
        fk_fail(job, FK_ERROR_LIMIT, at, "the shader has more than %d includes", MAX_INCLUDES);

    inclusion->chain[++inclusion->depth] = file;
    Span text = {file->text, file->text + file->size};
    const char *rest = text.start;
    for (Include include; find_include(text, rest, &include); rest = include.directive.end) {
        fk_draft_add_source(inclusion->result, (Span){rest, include.directive.start});
        add_file(inclusion, include.name, include.directive.start);
    }
    fk_draft_add_source(inclusion->result, (Span){rest, text.end});
    inclusion->depth--;
}

void fk_expand_includes(Folder *folder, const Source *file, LineEnds ends, Draft *text,
                        Draft *result)
{
    Inclusion inclusion = {.folder = folder, .ends = ends, .result = result, .chain = {file}};
    fk_draft_clear(result);
    Span whole = fk_draft_text(text);
    const char *rest = whole.start;
    for (Include include; find_include(whole, rest, &include); rest = include.directive.end) {
        fk_draft_add_part(result, text, (Span){rest, include.directive.start});
        add_file(&inclusion, include.name, fk_draft_origin(text, include.directive.start));
    }
    fk_draft_add_part(result, text, (Span){rest, whole.end});
}

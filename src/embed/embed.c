/* Goes through the folder: expands each file into its shaders, and writes the result. */
#include "embed/embed.h"

#include <stdlib.h>

#include "embed/include.h"
#include "embed/minify.h"
#include "embed/outputs.h"
#include "embed/warnings.h"

typedef struct FileKind {
    const char *extension;
    Language language;
    const char *name_ending; /* so that the stages of one program may share a file name */
} FileKind;

static const FileKind FILE_KINDS[] = {
    {".glsl", LANGUAGE_GLSL, ""},      {".frag", LANGUAGE_GLSL, "_frag"},
    {".vert", LANGUAGE_GLSL, "_vert"}, {".comp", LANGUAGE_GLSL, "_comp"},
    {".geom", LANGUAGE_GLSL, "_geom"}, {".tesc", LANGUAGE_GLSL, "_tesc"},
    {".tese", LANGUAGE_GLSL, "_tese"}, {".wgsl", LANGUAGE_WGSL, ""},
    {".cl", LANGUAGE_OPENCL, ""},
};

typedef struct Embedder {
    Embedding *embedding;
    Folder folder;
    Snippets shared;
    NameMap named_at;   /* a Location for each shader's name */
    Draft text, result; /* before and after includes; every shader uses the same two */
} Embedder;

bool fk_is_c_identifier(const char *text)
{
    return *text && !*skip_identifier(text);
}

static void claim_name(Embedder *embedder, const char *text, Location at)
{
    Job *job = embedder->folder.job;
    if (!fk_is_c_identifier(text))
        fk_fail(job, FK_ERROR_SYNTAX, at, "the shader's name '%s' is no C identifier", text);
    const Name *name = fk_name(&embedder->folder.names, text);
    Location earlier = fk_map_get(&embedder->named_at, name);
    if (earlier) {
        Position first = fk_locate(job, earlier);
        fk_fail(job, FK_ERROR_LINK, at, "two shaders are named %s; the first comes from %s:%d",
                text, first.source->name, first.line);
    }
    fk_map_set(job, &embedder->named_at, name, (void *)at);
}

static void add_result(Embedder *embedder, const FileKind *kind, const char *name, Location at)
{
    Job *job = embedder->folder.job;
    Span text = fk_draft_text(&embedder->result);
    fk_warn_of_no_break_space(embedder->embedding, &embedder->result, kind->language);
    EmbeddedShader shader = {.name = name, .extension = kind->extension, .named_at = at};
    shader.text = embedder->folder.desc->minify
                      ? fk_minify_tokens(&embedder->result, kind->language)
                      : fk_job_copy(job, text.start, span_size(text));
    PUSH(job, embedder->embedding->shaders, shader);
}

static void add_plain(Embedder *embedder, const File *file, const FileKind *kind, const char *name)
{
    Includer includer = {&embedder->folder, file, kind->language, KEEP_LINE_ENDS};
    const char *text = file->as_read->text;
    claim_name(embedder, name, text);
    fk_draft_clear(&embedder->text);
    fk_draft_add_source(&embedder->text, span_of(text));
    fk_expand_includes(includer, &embedder->text, &embedder->result);
    add_result(embedder, kind, name, text);
}

static void add_variants(Embedder *embedder, const File *file, const FileKind *kind,
                         const char *base)
{
    Includer includer = {&embedder->folder, file, kind->language, UNIFY_LINE_ENDS};
    Template template = fk_template_read(&embedder->folder.names, file->unified, &embedder->shared);
    fk_warn_of_ignored_parts(embedder->embedding, &template);
    for (size_t i = 0; i < template.variants->items.count; i++) {
        Variant variant = fk_variant_make(&template, template.variants->items.items[i], base);
        claim_name(embedder, variant.name, variant.named_at);
        fk_variant_fill(&variant, &embedder->text, &embedder->result);
        fk_expand_includes(includer, &embedder->text, &embedder->result);
        fk_variant_check_filled(&variant, &embedder->result);
        add_result(embedder, kind, variant.name, variant.named_at);
    }
}

static void add_file(Embedder *embedder, const char *name, const FileKind *kind)
{
    Folder *folder = &embedder->folder;
    const char *base = fk_format_string(
        folder->job, "%s%s", fk_job_copy(folder->job, name, strcspn(name, ".")), kind->name_ending);
    const File *file = fk_folder_read(folder, name);
    if (fk_is_template(folder->job, file->as_read))
        add_variants(embedder, file, kind, base);
    else
        add_plain(embedder, file, kind, base);
}

static void warn_of_no_shader(Embedder *embedder)
{
    if (embedder->embedding->shaders.count)
        return;
    Text text = {.job = embedder->folder.job};
    fk_putf(&text, "%s holds no shader; subfolders are passed over, and the extensions are",
            embedder->folder.desc->folder);
    for (size_t i = 0; i < COUNT_OF(FILE_KINDS); i++)
        fk_putf(&text, " %s", FILE_KINDS[i].extension);
    fk_warn(embedder->embedding, fk_text_string(&text));
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_shaders(const void *a, const void *b)
{
    return strcmp(((const EmbeddedShader *)a)->name, ((const EmbeddedShader *)b)->name);
}

/* Editors and macOS leave hidden files that have the extension of the file that they stand for. */
static Paths list_visible_files(Job *job, fk_names files)
{
    Paths visible = {0};
    for (size_t i = 0; i < files.count; i++)
        if (*files.items[i] != '.')
            PUSH(job, visible, files.items[i]);
    if (visible.count)
        qsort(visible.items, visible.count, sizeof *visible.items, compare_paths);
    return visible;
}

static void embed(void *argument)
{
    Embedder *embedder = argument;
    Embedding *embedding = embedder->embedding;
    Folder *folder = &embedder->folder;
    folder->names = fk_names_make(folder->job, NULL);

    Paths files = list_visible_files(folder->job, folder->desc->files);
    for (size_t i = 0; i < files.count; i++) {
        if (has_extension(files.items[i], ".tmpl")) {
            const Source *file = fk_folder_read(folder, files.items[i])->unified;
            fk_read_snippets(&folder->names, span_of(file->text), &embedder->shared);
        }
    }
    for (size_t i = 0; i < files.count; i++)
        for (const FileKind *kind = FILE_KINDS; kind < FILE_KINDS + COUNT_OF(FILE_KINDS); kind++)
            if (has_extension(files.items[i], kind->extension))
                add_file(embedder, files.items[i], kind);

    if (embedding->shaders.count)
        qsort(embedding->shaders.items, embedding->shaders.count, sizeof(EmbeddedShader),
              compare_shaders);
    fk_write_c_files(embedding, folder->desc);
    if (folder->desc->depfile)
        fk_write_depfile(embedding, folder->desc);

    warn_of_no_shader(embedder);
    for (size_t i = 0; i < files.count; i++)
        fk_warn_of_foreign_shader(embedding, folder, files.items[i]);
    for (size_t i = 0; i < folder->desc->guard_count; i++)
        fk_warn_of_idle_guard(embedding, &folder->desc->guards[i]);
}

bool fk_embed(Embedding *embedding, const EmbedDesc *desc, fk_error *error)
{
    *embedding = (Embedding){.job.error = error};
    Job *job = &embedding->job;
    Embedder embedder = {
        .embedding = embedding,
        .folder = {.job = job, .desc = desc, .files_read = &embedding->files_read},
        .text.text.job = job,
        .result.text.job = job,
    };
    return !fk_has_failed(error) && fk_job_run(job, embed, &embedder);
}

void fk_embedding_free(Embedding *embedding)
{
    fk_arena_free(&embedding->job.arena);
}

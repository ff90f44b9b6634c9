#include "in_memory.h"

#include "embed/embed.h"
#include "embed/span.h"

static const char *read_from_list(const char *path, size_t *size, void *user, fk_error *error)
{
    const fk_names *files = user;
    for (size_t i = 0; i < files->count; i += 2) {
        if (strcmp(path, test_format("d/%s", files->items[i])) == 0) {
            *size = strlen(files->items[i + 1]);
            return files->items[i + 1];
        }
    }
    fk_error_set(error, FK_ERROR_FILE, "cannot read %s", path);
    return NULL;
}

static const char *on_one_line(const char *text)
{
    Span span = trimmed(span_of(text));
    char *line = test_memory(span_size(span) + 1), *end = line;
    for (const char *c = span.start; c < span.end; c++)
        if (!is_space(*c) || end[-1] != ' ')
            *end++ = (char)(is_space(*c) ? ' ' : *c);
    return line;
}

Embedded embed_files(fk_names files, bool minify)
{
    const char **names = test_memory(files.count * sizeof *names);
    EmbedDesc desc = {.folder = "d",
                      .files.items = names,
                      .read = read_from_list,
                      .user = &files,
                      .source_path = "s.c",
                      .header_path = "s.h",
                      .prefix = "s",
                      .minify = minify};
    for (size_t i = 0; i < files.count; i += 2)
        if (!strchr(files.items[i], '/'))
            names[desc.files.count++] = files.items[i];

    Embedded result = {.listing = ""};
    Embedding embedding;
    bool ok = fk_embed(&embedding, &desc, &result.error);
    for (size_t i = 0; ok && i < embedding.shaders.count; i++) {
        const EmbeddedShader *shader = &embedding.shaders.items[i];
        result.listing =
            test_format("%s%s: %s\n", result.listing, shader->name, on_one_line(shader->text));
        if (i == 0)
            result.first_text = test_format("%s", shader->text);
    }
    fk_embedding_free(&embedding);
    return result;
}

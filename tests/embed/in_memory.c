#include "in_memory.h"

#include "embed/embed.h"
#include "embed/span.h"

static bool find_in_list(const char *path, FileId *id, void *user)
{
    const fk_names *files = user;
    for (id->number = 0; id->number < files->count; id->number += 2)
        if (strcmp(path, test_format("d/%s", files->items[id->number])) == 0)
            return true;
    return false;
}

static const char *read_from_list(const char *path, size_t *size, void *user, fk_error *error)
{
    FileId id;
    if (!find_in_list(path, &id, user)) {
        fk_error_set(error, FK_ERROR_FILE, "cannot read %s", path);
        return NULL;
    }
    const char *text = ((const fk_names *)user)->items[id.number + 1];
    *size = strlen(text);
    return text;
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
                      .identify = find_in_list,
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

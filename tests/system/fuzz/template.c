/* The fuzzer's way into `fragkit embed`.
 *
 * The bytes are a shader or a template, which is embedded as each language, plain and minified.
 * What follows a line "//snippets" is the folder's .tmpl file, and what follows "//include" is the
 * text of every include. */
#include <stdint.h>

#include "embed/embed.h"
#include "promise.h"
#include "slice.h"

typedef struct Files {
    const char *name; /* of the shader */
    Slice shader, snippets, included;
} Files;

enum { SHADER, SNIPPETS, INCLUDED };

static bool identify(const char *path, FileId *id, void *user)
{
    const Files *files = user;
    if (strncmp(path, "folder/", strlen("folder/")) != 0)
        return false;
    const char *name = path + strlen("folder/");
    id->number = strcmp(name, files->name) == 0     ? SHADER
                 : strcmp(name, "shared.tmpl") == 0 ? SNIPPETS
                                                    : INCLUDED;
    return true;
}

static const char *supply(const char *path, size_t *size, void *user, fk_error *error)
{
    const Files *files = user;
    FileId id;
    if (!identify(path, &id, user)) {
        fk_error_set(error, FK_ERROR_FILE, "cannot read %s", path);
        return NULL;
    }
    Slice file = id.number == SHADER     ? files->shader
                 : id.number == SNIPPETS ? files->snippets
                                         : files->included;
    *size = file.size;
    return file.text;
}

static bool embed(Embedding *embedding, Files files, bool minify)
{
    static const EmbedGuard guard = {"_f16", "HALF"};
    EmbedDesc desc = {.folder = "folder",
                      .files = FK_NAMES(files.name, "shared.tmpl"),
                      .read = supply,
                      .identify = identify,
                      .user = &files,
                      .source_path = "shaders.c",
                      .header_path = "shaders.h",
                      .prefix = "shaders",
                      .guards = &guard,
                      .guard_count = 1,
                      .minify = minify,
                      .depfile = true};
    fk_error error = {0};
    bool ok = fk_embed(embedding, &desc, &error);
    require(ok == (error.status == FK_OK));
    require(ok ? embedding->source && embedding->header && embedding->depfile : error.message[0]);
    return ok;
}

/* Minifying a minified shader changes nothing, unless it now reads as a template or an include. */
static void check_is_minimal(const char *name, const char *text)
{
    if (strstr(text, "include") || strstr(text, "once") || strstr(text, "#define(") ||
        strstr(text, "\xEF\xBB\xBF"))
        return;
    Embedding again;
    require(embed(&again, (Files){name, {text, strlen(text)}, {"", 0}, {"", 0}}, true));
    require(again.shaders.count == 1 && strcmp(again.shaders.items[0].text, text) == 0);
    fk_embedding_free(&again);
}

static void check_language(Files files)
{
    Embedding plain, minified = {0};
    if (embed(&plain, files, false) && embed(&minified, files, true)) {
        require(minified.shaders.count == plain.shaders.count);
        for (size_t i = 0; i < minified.shaders.count; i++)
            check_is_minimal(files.name, minified.shaders.items[i].text);
    }
    fk_embedding_free(&minified);
    fk_embedding_free(&plain);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a.glsl", "a.wgsl", "a.cl"};
    Files files = {.shader = {size ? (const char *)data : "", size}};
    files.included = split(&files.shader, "\n//include\n");
    files.snippets = split(&files.shader, "\n//snippets\n");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        files.name = names[i];
        check_language(files);
    }
    return 0;
}

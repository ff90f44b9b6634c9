#include "embed/warnings.h"

#define WARN(embedding, ...) fk_warn(embedding, fk_format_string(&(embedding)->job, __VA_ARGS__))

void fk_warn(Embedding *embedding, const char *text)
{
    for (size_t i = 0; i < embedding->warnings.count; i++)
        if (strcmp(embedding->warnings.items[i], text) == 0)
            return;
    PUSH(&embedding->job, embedding->warnings, text);
}

static const char *place_of(Embedding *embedding, Location at)
{
    Position position = fk_locate(&embedding->job, at);
    return fk_format_string(&embedding->job, "%s:%d", position.source->name, position.line);
}

/* Text from a web page has them. They look like spaces, but few compilers take them as such. */
void fk_warn_of_no_break_space(Embedding *embedding, Draft *shader, Language language)
{
    Scanner scanner = {.language = language, .at = fk_draft_text(shader).start};
    const char *found = NULL;
    for (Lexeme next; !found && (next = fk_scan(&scanner)).kind != LEXEME_END;)
        if (next.kind == LEXEME_WORD || next.kind == LEXEME_NUMBER)
            found = find_in(next.text, "\xC2\xA0");
    if (found)
        WARN(embedding, "%s has a no-break space (U+00A0) in its code; type an ordinary one",
             place_of(embedding, fk_draft_origin(shader, found)));
}

static bool is_key_of_variants(const char *key)
{
    static const char *const keys[] = {"REPLS", "DECLS", "SHADER_NAME", "SHADER_SUFFIX"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

void fk_warn_of_ignored_parts(Embedding *embedding, const Template *template)
{
    if (template->repeated_block)
        WARN(embedding, "%s: this block is ignored, since an earlier one has its name",
             place_of(embedding, template->repeated_block));
    for (size_t i = 0; i < template->variants->items.count; i++) {
        const PythonValue *variant = template->variants->items.items[i];
        for (size_t k = 0; k < variant->items.count; k++) {
            const PythonValue *entry = variant->items.items[k];
            if (!is_key_of_variants(entry->key->text))
                WARN(embedding,
                     "%s: the key %s is ignored; a variant has REPLS, DECLS, SHADER_NAME and "
                     "SHADER_SUFFIX",
                     fk_source_of(&embedding->job, entry->at)->name, entry->key->text);
        }
    }
}

void fk_warn_of_foreign_shader(Embedding *embedding, Folder *folder, const char *name)
{
    static const char *const extensions[] = {".vs",    ".fs",    ".gs",    ".vsh",   ".fsh",
                                             ".gsh",   ".csh",   ".glslv", ".glslf", ".hlsl",
                                             ".metal", ".mesh",  ".task",  ".rgen",  ".rint",
                                             ".rahit", ".rchit", ".rmiss", ".rcall"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (has_extension(name, extensions[i]) && !fk_folder_has_read(folder, name))
            WARN(embedding, "%s is passed over: no %s file is embedded", name, extensions[i]);
}

void fk_warn_of_idle_guard(Embedding *embedding, const EmbedGuard *guard)
{
    for (size_t i = 0; i < embedding->shaders.count; i++)
        if (ends_with(embedding->shaders.items[i].name, guard->suffix))
            return;
    WARN(embedding, "--guard %s=%s matches nothing: no shader's name ends in %s", guard->suffix,
         guard->condition, guard->suffix);
}

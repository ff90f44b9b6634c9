#include "embed_options.h"

#include <stdlib.h>

#include "embed/scanner.h"
#include "platform/path.h"

bool take_c_file(EmbedOptions *options, const char *path, fk_error *error)
{
    if (!ends_with(path, ".c") && !ends_with(path, ".cc") && !ends_with(path, ".cpp") &&
        !ends_with(path, ".cxx"))
        return WRONG(error, "the file's name must end in .c, .cc, .cpp or .cxx");
    if (strpbrk(fk_file_name(path), "\"\\?\r\n"))
        return WRONG(error, "an #include cannot name a file with \", \\, ? or a line break");
    options->output = path;
    return true;
}

bool take_prefix(EmbedOptions *options, const char *prefix, fk_error *error)
{
    free(options->prefix);
    options->prefix = memcpy(allocate(strlen(prefix) + 1, 1), prefix, strlen(prefix));
    return fk_is_c_identifier(prefix) || WRONG(error, "expected a C identifier");
}

static bool has_open_comment(const char *line)
{
    Scanner scanner = {.language = LANGUAGE_OPENCL, .at = line};
    while (fk_scan(&scanner).kind != LEXEME_END)
        continue;
    return scanner.open_comment != NULL;
}

bool take_guard(EmbedOptions *options, char *argument, fk_error *error)
{
    char *end = argument;
    while (is_identifier_character(*end))
        end++;
    if (end == argument || *end != '=' || !*skip_space(end + 1))
        return WRONG(error, "expected SUFFIX=CONDITION, such as _buf='!defined(NO_BUFFERS)'");
    if (strpbrk(end, "\r\n") || trimmed(span_of(end)).end[-1] == '\\' || strstr(end, "?\?/"))
        return WRONG(error, "the condition must be one line");
    if (has_open_comment(end))
        return WRONG(error, "a comment in the condition has no end");
    *end = '\0';
    options->guards.items[options->guards.count++] = (EmbedGuard){argument, end + 1};
    return true;
}

bool complete_embed_options(EmbedOptions *options, fk_error *error)
{
    if (!options->output)
        return WRONG(error, "no output is given; expected -o FILE.c");
    if (options->prefix)
        return true;
    const char *name = fk_file_name(options->output);
    size_t size = (size_t)(strrchr(name, '.') - name);
    options->prefix = allocate(size + 1, 1);
    for (size_t i = 0; i < size; i++)
        options->prefix[i] = (char)(is_identifier_character(name[i]) ? name[i] : '_');
    return fk_is_c_identifier(options->prefix) ||
           WRONG(error, "C names cannot start as the name of %s does; give a --prefix", name);
}

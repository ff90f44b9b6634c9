/* From a driver's compile log back to the user's source.
 *
 * Drivers do not honour #line reliably, so we keep our own map of where each line came from. It is
 * made by generating again, so that it costs nothing unless a driver rejects a shader. */
#include <stdlib.h>

#include "generate/checker.h"
#include "generate/generation.h"
#include "glsl/write/write.h"

enum { LONGEST_QUOTE = 400, LONGEST_MINIFIED_QUOTE = 80 };

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* In the shader, counting from 1. Each is 0 if it is not known. */
typedef struct ShaderPlace {
    long line, column;
} ShaderPlace;

/* What one line of a log names: "0:12(5): error" from Mesa, "ERROR: 0:12:" from ANGLE and most
 * mobile drivers, "0(12) : error" from NVIDIA. */
static ShaderPlace named_place(const char *entry, size_t length)
{
    for (size_t i = 0; i + 2 < length; i++) {
        bool starts_number = entry[i] == '0' && (i == 0 || !is_digit(entry[i - 1]));
        if (starts_number && (entry[i + 1] == ':' || entry[i + 1] == '(') &&
            is_digit(entry[i + 2])) {
            char *end;
            long line = strtol(entry + i + 2, &end, 10);
            return (ShaderPlace){line,
                                 end[0] == '(' && is_digit(end[1]) ? strtol(end + 1, NULL, 10) : 0};
        }
    }
    return (ShaderPlace){0};
}

static bool is_warning(const char *entry, size_t length)
{
    for (size_t i = 0; i + 7 <= length; i++) {
        if (strncmp(entry + i, "warning", 7) == 0 || strncmp(entry + i, "WARNING", 7) == 0)
            return true;
    }
    return false;
}

/* The first entry that names a line and is no warning, or else the start of the log. */
static const char *first_complaint(const char *log)
{
    for (const char *entry = log; *entry;) {
        size_t length = strcspn(entry, "\n");
        if (named_place(entry, length).line && !is_warning(entry, length))
            return entry;
        entry += length + (entry[length] == '\n');
    }
    return log;
}

static int quoted_length(const char *line)
{
    size_t length = strcspn(line, "\r\n");
    return length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE;
}

/* NULL if the text has no such line. */
static const char *line_start(const char *text, long line)
{
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return line == 1 ? text : NULL;
}

/* NULL within the preamble and the structs. */
static const Origin *origin_of(const Origins *origins, size_t offset)
{
    const Origin *origin = NULL;
    for (size_t i = 0; i < origins->count && origins->items[i].offset <= offset; i++)
        origin = &origins->items[i];
    return origin;
}

/* All its code is on one line, so only a column tells the place. */
static _Noreturn void explain_minified(Job *job, const char *complaint, const char *text,
                                       const Origin *origin)
{
    if (!origin)
        fk_fail(
            job, FK_ERROR_COMPILE, NULL,
            "the driver rejects the shader: %.*s (generate it without minifying to find the place)",
            quoted_length(complaint), complaint);
    const char *rejected = text + origin->offset;
    int length = quoted_length(rejected);
    fk_fail(job, FK_ERROR_COMPILE, origin->at,
            "the driver rejects the shader: %.*s (minified, it goes on from there: %.*s)",
            quoted_length(complaint), complaint,
            length < LONGEST_MINIFIED_QUOTE ? length : LONGEST_MINIFIED_QUOTE, rejected);
}

static void explain(Module *module, void *log)
{
    Origins origins = {0};
    Text shader = fk_write(module, &origins);
    const char *text = fk_text_string(&shader);
    const char *complaint = first_complaint(log);
    ShaderPlace named = named_place(complaint, strcspn(complaint, "\n"));
    const char *rejected = line_start(text, named.line);
    if (!rejected)
        fk_fail(module->job, FK_ERROR_COMPILE, NULL, "the driver rejects the shader: %s",
                *(char *)log ? (char *)log : "it gives no reason");

    size_t offset = (size_t)(rejected - text);
    if (module->minify) {
        bool has_column = named.column > 0 && (size_t)named.column <= strcspn(rejected, "\n");
        explain_minified(module->job, complaint, text,
                         has_column ? origin_of(&origins, offset + (size_t)named.column - 1)
                                    : NULL);
    }
    const Origin *origin = origin_of(&origins, offset);
    rejected += strspn(rejected, " ");
    fk_fail(module->job, FK_ERROR_COMPILE, origin ? origin->at : NULL,
            "the driver rejects the shader: %.*s (its line %ld is: %.*s)", quoted_length(complaint),
            complaint, named.line, quoted_length(rejected), rejected);
}

void fk_shader_explain(const fk_generate_desc *desc, const char *log, fk_error *error)
{
    fk_generation_inspect(desc, (Purpose){0}, explain, (void *)(log ? log : ""), error);
}

void fk_explain_real(const fk_generate_desc *desc, const fk_shader *real, const char *log,
                     fk_error *error)
{
    fk_generate_desc own = *desc;
    Purpose purpose = fk_real_purpose(&own, fk_shader_traits(real)->restraints);
    fk_generation_inspect(&own, purpose, explain, (void *)log, error);
}

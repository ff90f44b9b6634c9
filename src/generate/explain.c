/* From a driver's compile log back to the user's source.
 *
 * Drivers do not honour #line reliably, so we keep our own map of where each line came from. It is
 * made by generating again, so that it costs nothing unless a driver rejects a shader. */
#include <stdlib.h>

#include "generate/generation.h"
#include "glsl/write.h"

enum { LONGEST_QUOTE = 400 };

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* The shader's line that one line of a log names: "0:12(5): error" from Mesa, "ERROR: 0:12:" from
 * ANGLE and most mobile drivers, "0(12) : error" from NVIDIA. 0 if it names none. */
static long named_line(const char *entry, size_t length)
{
    for (size_t i = 0; i + 2 < length; i++) {
        bool starts_number = entry[i] == '0' && (i == 0 || !is_digit(entry[i - 1]));
        if (starts_number && (entry[i + 1] == ':' || entry[i + 1] == '(') && is_digit(entry[i + 2]))
            return strtol(entry + i + 2, NULL, 10);
    }
    return 0;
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
        if (named_line(entry, length) && !is_warning(entry, length))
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

static void explain(Module *module, void *log)
{
    Origins origins = {0};
    Text shader = fk_write(module, &origins);
    const char *text = fk_text_string(&shader);
    const char *complaint = first_complaint(log);
    long line = named_line(complaint, strcspn(complaint, "\n"));
    const char *rejected = line_start(text, line);
    if (!rejected)
        fk_fail(module->job, FK_ERROR_COMPILE, NULL, "the driver rejects the shader: %s",
                *(char *)log ? (char *)log : "it gives no reason");

    Location at = NULL;
    for (size_t i = 0; i < origins.count && text + origins.items[i].offset <= rejected; i++)
        at = origins.items[i].at;
    rejected += strspn(rejected, " ");
    fk_fail(module->job, FK_ERROR_COMPILE, at,
            "the driver rejects the shader: %.*s (its line %ld is: %.*s)", quoted_length(complaint),
            complaint, line, quoted_length(rejected), rejected);
}

void fk_shader_explain(const fk_generate_desc *desc, const char *log, fk_error *error)
{
    fk_generation_inspect(desc, explain, (void *)(log ? log : ""), error);
}

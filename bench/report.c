/* Writes the figures as JSON. */
#include <errno.h>
#include <string.h>

#include "bench.h"

static bool cannot_write(const Report *report, fk_error *error)
{
    return fk_error_set(error, FK_ERROR_FILE, "cannot write %s: %s", report->path, strerror(errno));
}

bool report_open(Report *report, const char *path, fk_error *error)
{
    *report = (Report){.file = fopen(path, "w"), .path = path};
    if (!report->file)
        return cannot_write(report, error);
    fputc('{', report->file);
    return true;
}

void report_add(Report *report, const char *id, const Field *fields, size_t count)
{
    if (!report->file)
        return;
    fprintf(report->file, "%s\n  \"%s\": {", report->entries++ ? "," : "", id);
    for (size_t i = 0, written = 0; i < count; i++)
        if (fields[i].name)
            fprintf(report->file, "%s\"%s\": %.6g", written++ ? ", " : "", fields[i].name,
                    fields[i].value);
    fputc('}', report->file);
}

bool report_close(Report *report, fk_error *error)
{
    if (!report->file)
        return true;
    fputs("\n}\n", report->file);
    bool written = !ferror(report->file);
    return (fclose(report->file) == 0 && written) || cannot_write(report, error);
}

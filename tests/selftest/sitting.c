#include "sitting.h"

#include <stdlib.h>
#include <string.h>

static char *flushed;
static size_t flushed_size;

static double ticking_clock(void)
{
    static int readings;
    return 0.05 * readings++;
}

static const char *squeezed(const char *text)
{
    char *result = test_memory(strlen(text) + 1);
    for (char *end = result; *text; text++)
        if (text[0] != ' ' || text[1] != ' ')
            *end++ = *text;
    return result;
}

Sat sit(SelftestDesc desc)
{
    if (!desc.clock) {
        desc.clock = ticking_clock;
        desc.seconds = 3600;
    }
    desc.report = open_memstream(&flushed, &flushed_size);
    assert_non_null(desc.report);
    fk_error error = {0};
    Sat sat = {.verdict = selftest_run(&desc, &error)};
    fclose(desc.report);
    sat.report = squeezed(flushed);
    free(flushed);
    flushed_size = 0;
    ASSERT_OK(&error);
    return sat;
}

char last_flushed(void)
{
    if (!flushed_size)
        return '\0';
    return flushed[flushed_size - 1];
}

int occurrences(const char *text, const char *piece)
{
    int count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

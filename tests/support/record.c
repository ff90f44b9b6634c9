/* Recording what a suite generates. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/path.h"
#include "support/internal.h"

static FILE *file;

bool is_recording(void)
{
    return file != NULL;
}

static void stop_recording(void)
{
    assert_int_equal(fclose(file), 0);
    file = NULL;
}

void start_recording(const char *program)
{
    const char *folder = getenv("FRAGKIT_TEST_RECORD");
    if (!folder)
        return;
    const char *name = fk_file_name(program);
    file = fopen(test_format("%s/%.*s.txt", folder, (int)strcspn(name, "."), name), "wb");
    assert_non_null(file);
    at_suite_end(stop_recording);
}

void record(const char *text)
{
    if (file)
        fprintf(file, "----\n%s\n", text);
}

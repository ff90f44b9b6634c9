/* Running a suite, and what lasts as long as a test. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/internal.h"

enum { EXIT_SKIPPED = 77 };

static bool skipped;
static unsigned cases_offered; /* in the running test */
static Arena test_arena;
static void (*releases[4])(void);
static size_t release_count;

void at_suite_end(void (*release)(void))
{
    assert_true(release_count < COUNT_OF(releases));
    releases[release_count++] = release;
}

static bool is_chosen(const char *name, int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strstr(name, argv[i]))
            return true;
    return argc < 2;
}

static int end_test(void **state)
{
    (void)state;
    cases_offered = 0;
    fk_arena_free(&test_arena);
    test_arena = (Arena){0};
    return 0;
}

int run_suite(const struct CMUnitTest *tests, size_t count, int argc, char **argv)
{
    start_recording(argv[0]);
    struct CMUnitTest *chosen = calloc(count, sizeof *chosen);
    size_t chosen_count = 0;
    for (size_t i = 0; chosen && i < count; i++) {
        if (!is_chosen(tests[i].name, argc, argv))
            continue;
        chosen[chosen_count] = tests[i];
        if (!tests[i].teardown_func)
            chosen[chosen_count].teardown_func = end_test;
        chosen_count++;
    }
    bool failed = chosen_count == 0;
    if (failed)
        fprintf(stderr, "%s: no test has such a name\n", argv[0]);
    else
        failed = _cmocka_run_group_tests(argv[0], chosen, chosen_count, NULL, NULL) != 0;

    while (release_count)
        releases[--release_count]();
    end_test(NULL);
    free(chosen);
    return failed ? EXIT_FAILURE : skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}

static void note_skip(const char *format, va_list arguments)
{
    skipped = true;
    fputs("skipped: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void skip_part(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_skip(format, arguments);
    va_end(arguments);
}

void skip_test(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_skip(format, arguments);
    va_end(arguments);
    skip();
    abort(); /* skip() returns only outside a test */
}

double test_scale(void)
{
    const char *text = getenv("FRAGKIT_TEST_SCALE");
    char *end = NULL;
    double scale = text ? strtod(text, &end) : 1;
    if (!(scale > 0) || (end && *end))
        fail_msg("FRAGKIT_TEST_SCALE is '%s', but must be a positive number", text);
    return scale;
}

/* Steps of the golden ratio spread evenly. Every fifth case would keep meeting the same setting of
 * a rotation through five. */
bool takes_case(void)
{
    const char *share = getenv("FRAGKIT_TEST_SHARE");
    double start = share ? strtod(share, NULL) * test_scale() : 0;
    unsigned number = cases_offered++;
    double place = number * 0.6180339887498949 - start;
    return number == 0 || place - floor(place) < test_scale();
}

void fail_at(Caller caller)
{
    _fail(caller.file, caller.line);
    abort();
}

void *test_memory(size_t size)
{
    void *memory = fk_arena_take(&test_arena, size ? size : 1);
    if (!memory)
        fail_at(HERE);
    return memset(memory, 0, size);
}

char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = test_memory(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

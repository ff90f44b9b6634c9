/* replay-reference: runs the kernels recorded from ONNX Runtime Web through fragkit, unchanged. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replay.h"

static const char usage[] =
    "usage: replay-reference CAPTURE_DIR [OPTION]...\n"
    "Runs each verified case on the target that it was written for.\n\n"
    "  --filter REGEX    only the cases whose id matches\n"
    "  --target TARGET   on es100, es300 or gl330 instead\n"
    "  --other-targets   on each target that the case was not written for instead\n"
    "  --minify          with minified shaders\n"
    "  --size PERCENT    run nothing; fail if the shaders exceed that much of the reference's\n"
    "  --validate        run nothing; check the shaders with glslang [--target es100]\n"
    "  --print           run nothing; print the shaders\n"
    "  --jobs N          worker processes [one a core]\n";

enum { TARGET_COUNT = 3, MAX_WORKERS = 64 };

typedef struct Options {
    const char *folder, *filter;
    fk_target target;
    bool other_targets, minify, validate, print, help;
    long workers, size_limit;
} Options;

static bool parse_target(const char *name, fk_target *target)
{
    for (*target = FK_TARGET_ES100; fk_target_name(*target); ++*target)
        if (strcmp(name, fk_target_name(*target)) == 0)
            return true;
    return false;
}

static bool parse_option(int letter, Options *options)
{
    char *end;
    switch (letter) {
    case 'f': options->filter = optarg; return true;
    case 't': return parse_target(optarg, &options->target);
    case 'o': options->other_targets = true; return true;
    case 'm': options->minify = true; return true;
    case 's':
        options->size_limit = strtol(optarg, &end, 10);
        return !*end && options->size_limit > 0;
    case 'v': options->validate = true; return true;
    case 'p': options->print = true; return true;
    case 'h': options->help = true; return true;
    case 'j': options->workers = strtol(optarg, &end, 10); return !*end && options->workers > 0;
    default: return false;
    }
}

static bool parse_options(int argc, char **argv, Options *options)
{
    static const struct option known[] = {
        {"filter", required_argument, NULL, 'f'},  {"target", required_argument, NULL, 't'},
        {"other-targets", no_argument, NULL, 'o'}, {"validate", no_argument, NULL, 'v'},
        {"print", no_argument, NULL, 'p'},         {"jobs", required_argument, NULL, 'j'},
        {"minify", no_argument, NULL, 'm'},        {"size", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    *options = (Options){.workers = sysconf(_SC_NPROCESSORS_ONLN)};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        if (!parse_option(letter, options))
            return false;
    if (options->workers < 1 || options->workers > MAX_WORKERS)
        options->workers = options->workers < 1 ? 1 : MAX_WORKERS;
    if (options->validate && !options->target && !options->other_targets)
        options->target = FK_TARGET_ES100;
    options->folder = argv[optind];
    return options->help || (optind == argc - 1 && !(options->target && options->other_targets));
}

void trial_settle(Trial *trial, const fk_error *error)
{
    /* Only a target that the kernel was not written for may lack something. */
    bool refused = error->status == FK_ERROR_UNSUPPORTED && trial->target != trial->test->target;
    snprintf(trial->reason, sizeof trial->reason, "%.*s", (int)sizeof trial->reason - 1,
             error->message);
    trial->verdict = error->status == FK_OK ? PASSED : refused ? REFUSED : FAILED;
}

static int by_shader(const void *left, const void *right)
{
    const Trial *a = left, *b = right;
    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    return strcmp(a->shader ? a->shader->fragment : "", b->shader ? b->shader->fragment : "");
}

size_t count_same_shader(const Trial *trials, size_t count)
{
    size_t same = 1;
    while (same < count && by_shader(trials, trials + same) == 0)
        same++;
    return same;
}

static int by_id_and_target(const void *left, const void *right)
{
    const Trial *a = left, *b = right;
    int order = strcmp(a->test->id, b->test->id);
    return order ? order : (int)a->target - (int)b->target;
}

static bool is_wanted(const Options *options, const CapturedCase *test, fk_target target)
{
    if (options->target)
        return target == options->target;
    return options->other_targets ? target != test->target : target == test->target;
}

/* Generating comes first, since the text tells which trials can share a compiled program. */
static size_t plan(const Options *options, const Capture *capture, const fk_registry *registry,
                   Trial *trials)
{
    size_t count = 0;
    for (const CapturedCase *test = capture->cases; test < capture->cases + capture->count; test++)
        for (fk_target target = FK_TARGET_ES100; target <= FK_TARGET_GL330; target++) {
            if (!is_wanted(options, test, target))
                continue;
            fk_error error = {0};
            fk_generate_desc desc = captured_desc(test, target, registry);
            desc.minify = options->minify;
            Trial *trial = &trials[count++];
            *trial = (Trial){.test = test,
                             .target = target,
                             .minify = desc.minify,
                             .shader = fk_generate(&desc, &error)};
            if (!trial->shader)
                trial_settle(trial, &error);
        }
    qsort(trials, count, sizeof *trials, by_shader);
    return count;
}

static int print_shaders(Trial *trials, size_t count)
{
    for (Trial *trial = trials; trial < trials + count; trial++)
        if (trial->shader) {
            printf("// %s on %s\n%s\n", trial->test->id, fk_target_name(trial->target),
                   trial->shader->fragment);
            trial->verdict = PASSED;
        }
    return EXIT_SUCCESS;
}

static size_t list(const Trial *trials, size_t count, Verdict verdict, const char *label)
{
    size_t found = 0;
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        if (trial->verdict != verdict)
            continue;
        found++;
        if (label)
            printf("%s %s on %s%s%s\n", label, trial->test->id, fk_target_name(trial->target),
                   *trial->reason ? ": " : "", trial->reason);
    }
    return found;
}

static bool report(Trial *trials, size_t count)
{
    qsort(trials, count, sizeof *trials, by_id_and_target);
    size_t passed = list(trials, count, PASSED, NULL);
    size_t refused = list(trials, count, REFUSED, "refused");
    size_t failed = list(trials, count, FAILED, "FAILED") +
                    list(trials, count, RUNNING, "CRASHED") + list(trials, count, PENDING, NULL);
    if (refused > 0)
        printf("%zu refused\n", refused);
    printf("%zu passed, %zu failed\n", passed, failed);
    return passed > 0 && failed == 0;
}

static int replay(const Options *options, const Capture *capture, const fk_registry *registry)
{
    size_t bytes = capture->count * TARGET_COUNT * sizeof(Trial);
    Trial *trials = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (trials == MAP_FAILED) {
        perror("replay-reference");
        return EXIT_FAILURE;
    }
    size_t count = plan(options, capture, registry, trials);
    int status = options->print        ? print_shaders(trials, count)
                 : options->size_limit ? compare_sizes(trials, count, options->size_limit)
                 : options->validate   ? validate_with_glslang(trials, count)
                                       : run_in_workers(trials, count, (int)options->workers);
    if (status != EXIT_SKIPPED && !report(trials, count))
        status = EXIT_FAILURE;
    for (size_t i = 0; i < count; i++)
        fk_shader_destroy(trials[i].shader);
    munmap(trials, bytes);
    return status;
}

int main(int argc, char **argv)
{
    Options options;
    if (!parse_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (options.help) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    fk_error error = {0};
    Capture capture;
    capture_load(&capture, options.folder, options.filter, &error);
    fk_registry *registry = fk_registry_create(NULL, &error);
    int status = EXIT_FAILURE;
    if (registry)
        status = replay(&options, &capture, registry);
    else
        fprintf(stderr, "replay-reference: %s\n", error.message);
    fk_registry_destroy(registry);
    capture_free(&capture);
    return status;
}

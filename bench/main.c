/* fragkit-bench: times operators, a user's kernel, the host's cost of a run, and the generator. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const char usage[] =
    "usage: fragkit-bench [CAPTURE_DIR] [OPTION]...\n"
    "Times the 15 workloads of bench/peers, or what --only names. Every result is checked.\n\n"
    "  --only NAME,... workloads by their ids, or\n"
    "                    peers       the 15\n"
    "                    odd         those with sizes one off\n"
    "                    tenfold     those with ten times the work\n"
    "                    ID.*        a workload and its variants\n"
    "                    overhead    the host's cost of a small run\n"
    "                    generation  needs a capture of the reference's kernels\n"
    "  --list          print the workloads' ids and shapes\n"
    "  --json FILE     also write the workloads' figures as JSON\n"
    "  --budget MS     the time spent sampling one figure [600]\n"
    "  --host          also time runs from host to host\n"
    "  --plan          print each workload's passes, timed\n"
    "  --shaders       the same, with their shaders\n"
    "  --warmup N      untimed passes over the capture [20]\n"
    "  --runs N        timed generations of each case [51]\n";

enum { EXIT_USAGE = 2, MAX_NUMBER = 1000000 };

typedef struct Options {
    Settings settings;
    const char *only, *json;
    bool list, help;
} Options;

/* The parts that are no workloads. */
static const struct {
    const char *name;
    bool (*time)(const Settings *settings, fk_error *error);
} parts[] = {{"overhead", time_overhead}, {"generation", time_generation}};

enum { PART_COUNT = sizeof parts / sizeof *parts };

/* Choosing ----------------------------------------------------------------------------------- */

/* A word is the start of a list, up to a comma or the end. */
static const char *next_word(const char *word)
{
    const char *comma = strchr(word, ',');
    return comma ? comma + 1 : NULL;
}

static bool word_is(const char *word, const char *name)
{
    return strcspn(word, ",") == strlen(name) && strncmp(word, name, strlen(name)) == 0;
}

static bool word_covers(const char *word, const Workload *workload)
{
    static const char *const groups[GROUP_COUNT] = {"peers", "odd", "tenfold", "kernels"};
    size_t stem = strcspn(workload->id, ".");
    return word_is(word, workload->id) || word_is(word, groups[workload->group]) ||
           (strncmp(word, workload->id, stem) == 0 && word_is(word + stem, ".*"));
}

static bool wants_workload(const Options *options, const Workload *workload)
{
    const char *word = options->only;
    while (word && !word_covers(word, workload))
        word = next_word(word);
    return word != NULL;
}

static bool wants_part(const Options *options, const char *name)
{
    const char *word = options->only;
    while (word && !word_is(word, name))
        word = next_word(word);
    return word != NULL;
}

static bool is_known(const char *word)
{
    for (size_t i = 0; i < workload_count; i++)
        if (word_covers(word, &workloads[i]))
            return true;
    for (size_t i = 0; i < PART_COUNT; i++)
        if (word_is(word, parts[i].name))
            return true;
    fprintf(stderr, "fragkit-bench: nothing is called '%.*s'\n", (int)strcspn(word, ","), word);
    return false;
}

/* Options ------------------------------------------------------------------------------------ */

static bool parse_number(const char *text, int least, int *number)
{
    char *end;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return end != text && !*end && value >= least && value <= MAX_NUMBER;
}

static bool parse_option(int letter, Options *options)
{
    Settings *settings = &options->settings;
    switch (letter) {
    case 'o': options->only = optarg; return true;
    case 'l': options->list = true; return true;
    case 'j': options->json = optarg; return true;
    case 'b': return parse_number(optarg, 1, &settings->budget_ms);
    case 'H': settings->host = true; return true;
    case 'p': settings->show_plan = true; return true;
    case 's': settings->show_plan = settings->plan.shaders = true; return true;
    case 'w': return parse_number(optarg, 0, &settings->warmup);
    case 'r': return parse_number(optarg, 1, &settings->runs);
    case 'h': options->help = true; return true;
    default: return false;
    }
}

static bool parse_options(int argc, char **argv, Options *options)
{
    static const struct option known[] = {
        {"only", required_argument, NULL, 'o'},
        {"list", no_argument, NULL, 'l'},
        {"json", required_argument, NULL, 'j'},
        {"budget", required_argument, NULL, 'b'},
        {"host", no_argument, NULL, 'H'},
        {"plan", no_argument, NULL, 'p'},
        {"shaders", no_argument, NULL, 's'},
        {"warmup", required_argument, NULL, 'w'},
        {"runs", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    *options =
        (Options){.only = "peers",
                  .settings = {.budget_ms = 600, .warmup = 20, .runs = 51, .plan.timed = true}};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        if (!parse_option(letter, options))
            return false;
    for (const char *word = options->only; word; word = next_word(word))
        if (!is_known(word))
            return false;
    options->settings.capture = argv[optind];
    return argc - optind == wants_part(options, "generation");
}

/* Running ------------------------------------------------------------------------------------ */

static void list_workloads(void)
{
    for (const Workload *workload = workloads; workload < workloads + workload_count; workload++) {
        printf("%-24s", workload->id);
        for (size_t i = 0; i < input_count(workload); i++) {
            fk_shape shape = shape_of(&workload->inputs[i]);
            for (int axis = 0; axis < shape.rank; axis++)
                printf("%c%d", axis ? 'x' : ' ', shape.dims[axis]);
        }
        putchar('\n');
    }
}

/* Operations where arithmetic is the work, and else bytes. */
static double useful_work(const Workload *workload)
{
    double flops = useful_flops(workload);
    return flops > 0 ? flops : (double)(elements_moved(workload) * sizeof(float));
}

static void print_row(const Workload *workload, const Figures *figures)
{
    printf("%-24s %9.3f ms steady %7.1f ms cold %2zu passes %2zu programs %6.2f %-7s", workload->id,
           figures->steady_ms, figures->cold_ms, figures->passes, figures->programs,
           useful_work(workload) / figures->steady_ms / 1e6,
           useful_flops(workload) > 0 ? "GFLOP/s" : "GB/s");
    if (figures->host_ms > 0)
        printf(" %8.3f ms host to host", figures->host_ms);
    putchar('\n');
    fflush(stdout);
}

static bool write_json(const char *path, const Figures *figures, fk_error *error)
{
    FILE *file = fopen(path, "w");
    if (file) {
        const char *separator = "";
        fputc('{', file);
        for (size_t i = 0; i < workload_count; i++) {
            if (!figures[i].passes)
                continue;
            fprintf(file, "%s\n  \"%s\": {\"steady_ms\": %.4f, \"cold_ms\": %.4f, \"passes\": %zu}",
                    separator, workloads[i].id, figures[i].steady_ms, figures[i].cold_ms,
                    figures[i].passes);
            separator = ",";
        }
        fputs("\n}\n", file);
    }
    return (file && fclose(file) == 0) ||
           fk_error_set(error, FK_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
}

/* A workload that fails has no figures, and does not stop the others. */
static bool time_workloads(const Options *options, fk_error *error)
{
    Figures *figures = calloc(workload_count, sizeof *figures);
    if (!figures)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    size_t failures = 0;
    for (size_t i = 0; i < workload_count; i++) {
        fk_error failure = {0};
        if (!wants_workload(options, &workloads[i]))
            continue;
        if (time_workload(&workloads[i], &options->settings, &figures[i], &failure)) {
            print_row(&workloads[i], &figures[i]);
        } else {
            fprintf(stderr, "fragkit-bench: %s: %s\n", workloads[i].id, failure.message);
            figures[i] = (Figures){0};
            failures++;
        }
    }
    if (options->json)
        write_json(options->json, figures, error);
    free(figures);
    if (failures)
        fk_error_set(error, FK_ERROR_CHECK, "%zu of the workloads failed", failures);
    return !fk_has_failed(error);
}

int main(int argc, char **argv)
{
    Options options;
    if (!parse_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (options.help || options.list) {
        options.help ? (void)fputs(usage, stdout) : list_workloads();
        return EXIT_SUCCESS;
    }
    /* A cold figure includes the driver's compiler, as the peers' figures do. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    fk_error error = {0};
    bool ok = time_workloads(&options, &error);
    for (size_t i = 0; ok && i < PART_COUNT; i++)
        ok = !wants_part(&options, parts[i].name) || parts[i].time(&options.settings, &error);
    if (!ok)
        fprintf(stderr, "fragkit-bench: %s\n", error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

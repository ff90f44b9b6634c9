/* fragkit-bench: times kernels, the host's cost of a run, and the generator. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const char usage[] =
    "usage: fragkit-bench [CAPTURE_DIR] [OPTION]...\n"
    "Times the kernels add and chain, the overhead of a small run and, given a capture of the\n"
    "reference's kernels, generation.\n\n"
    "  --only ID,...   some of add, chain, overhead and generation\n"
    "  --json FILE     also write the kernels' figures as JSON\n"
    "  --budget MS     the time spent sampling one figure [600]\n"
    "  --warmup N      untimed passes over the capture [20]\n"
    "  --runs N        timed generations of each case [51]\n";

enum { EXIT_USAGE = 2, MAX_NUMBER = 1000000 };

/* The parts are the workloads, and then these. */
enum { OVERHEAD = WORKLOAD_COUNT, GENERATION, PART_COUNT };

typedef struct Options {
    Settings settings;
    const char *json;
    bool parts[PART_COUNT], some_parts, help;
} Options;

static const char *part_name(int part)
{
    return part < WORKLOAD_COUNT ? workloads[part].id
           : part == OVERHEAD    ? "overhead"
                                 : "generation";
}

static bool parse_parts(char *list, Options *options)
{
    for (const char *name = strtok(list, ","); name; name = strtok(NULL, ",")) {
        int part = 0;
        while (part < PART_COUNT && strcmp(name, part_name(part)) != 0)
            part++;
        if (part == PART_COUNT)
            return false;
        options->parts[part] = options->some_parts = true;
    }
    return options->some_parts;
}

static bool parse_number(const char *text, int least, int *number)
{
    char *end;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return end != text && !*end && value >= least && value <= MAX_NUMBER;
}

static bool parse_option(int letter, Options *options)
{
    switch (letter) {
    case 'o': return parse_parts(optarg, options);
    case 'j': options->json = optarg; return true;
    case 'b': return parse_number(optarg, 1, &options->settings.budget_ms);
    case 'w': return parse_number(optarg, 0, &options->settings.warmup);
    case 'r': return parse_number(optarg, 1, &options->settings.runs);
    case 'h': options->help = true; return true;
    default: return false;
    }
}

static bool parse_options(int argc, char **argv, Options *options)
{
    static const struct option known[] = {
        {"only", required_argument, NULL, 'o'},
        {"json", required_argument, NULL, 'j'},
        {"budget", required_argument, NULL, 'b'},
        {"warmup", required_argument, NULL, 'w'},
        {"runs", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    *options = (Options){.settings = {.budget_ms = 600, .warmup = 20, .runs = 51}};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        if (!parse_option(letter, options))
            return false;
    const char *capture = options->settings.capture = argv[optind];
    for (int part = 0; part < PART_COUNT && !options->some_parts; part++)
        options->parts[part] = part != GENERATION || capture;
    return optind >= argc - 1 && (capture || !options->parts[GENERATION]);
}

static bool write_json(const Options *options, const Figures *figures, fk_error *error)
{
    FILE *file = fopen(options->json, "w");
    if (file) {
        const char *separator = "";
        fputc('{', file);
        for (int i = 0; i < WORKLOAD_COUNT; i++) {
            if (!options->parts[i])
                continue;
            fprintf(file, "%s\n  \"%s\": {\"steady_ms\": %.4f, \"cold_ms\": %.4f, \"passes\": %zu}",
                    separator, workloads[i].id, figures[i].steady_ms, figures[i].cold_ms,
                    figures[i].passes);
            separator = ",";
        }
        fputs("\n}\n", file);
    }
    return (file && fclose(file) == 0) || fk_error_set(error, FK_ERROR_FILE, "cannot write %s: %s",
                                                       options->json, strerror(errno));
}

static bool time_workloads(const Options *options, fk_error *error)
{
    Figures figures[WORKLOAD_COUNT] = {0};
    for (int i = 0; i < WORKLOAD_COUNT; i++) {
        if (!options->parts[i])
            continue;
        if (!time_workload(&workloads[i], &options->settings, &figures[i], error))
            return false;
        printf("%s: steady\t%.3f ms\tcold %.1f ms\tpasses %zu\n", workloads[i].id,
               figures[i].steady_ms, figures[i].cold_ms, figures[i].passes);
    }
    return !options->json || write_json(options, figures, error);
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
    /* A cold figure includes the driver's compiler, as the peers' figures do. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    fk_error error = {0};
    if (time_workloads(&options, &error) &&
        (!options.parts[OVERHEAD] || time_overhead(&options.settings, &error)) &&
        (!options.parts[GENERATION] || time_generation(&options.settings, &error)))
        return EXIT_SUCCESS;
    fprintf(stderr, "fragkit-bench: %s\n", error.message);
    return EXIT_FAILURE;
}

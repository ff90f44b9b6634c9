/* fragkit-bench: fragkit's side of the benchmark. This file is its command line. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "contests/subject.h"

static const char usage[] =
    "usage: fragkit-bench [CAPTURE_DIR] [OPTION]...\n"
    "Times the 15 workloads of bench/peers, or what --only names. Every result is checked.\n\n"
    "  --only NAME,... workloads by their ids, or\n"
    "                    ID.*        a workload and its variants\n"
    "                    peers       the 15\n"
    "                    odd         those with sizes one off\n"
    "                    tenfold     those with ten times the work\n"
    "                    kernels     a naive MatMul, and the ceiling of arithmetic\n"
    "                    device      the driver that all this runs on\n"
    "                    programs    how many are compiled for Add on 50 shapes\n"
    "                    checks      by default against unchecked; takes --model\n"
    "                    network     a whole model; needs --model\n"
    "                    overhead    the host's cost of a small run\n"
    "                    transfers   8-bit pixels against the plain GL calls\n"
    "                    generation  needs a capture of the reference's kernels\n"
    "                    pictures, fluid, deposit\n"
    "                                kernels against hand-written shaders\n"
    "                    primitives  @reduce, @scan and @scatter\n"
    "                                or one subject of those four, by its id\n"
    "  --quick         run those four at small sizes, only to check their results\n"
    "  --list          print the workloads' ids, useful work and shapes\n"
    "  --json FILE     also write the figures as JSON\n"
    "  --budget MS     the time spent sampling one figure [600]\n"
    "  --host          also time runs from host to host\n"
    "  --copy          also time a plain copy of the same bytes\n"
    "  --plan          print the passes, timed\n"
    "  --shaders       the same, with their shaders\n"
    "  --model DIR     the folder that bench/network.py has made\n"
    "  --warmup N      untimed passes over the capture [20]\n"
    "  --runs N        timed generations of each case [51]\n";

enum { EXIT_USAGE = 2, MAX_NUMBER = 1000000 };

typedef struct Options {
    Settings settings;
    const char *only, *json;
    bool copy, list, help;
} Options;

static bool show_device(const Settings *settings, Report *report, fk_error *error)
{
    (void)settings;
    (void)report;
    fk_device *device = fk_device_create(NULL, error);
    fk_device_info info;
    bool ok = fk_device_get_info(device, &info, error);
    if (ok)
        printf("%s, %s\n", info.renderer, info.version);
    fk_device_destroy(device);
    return ok;
}

/* The parts that are no workloads. Most need libraries that a build may lack. */
static const struct {
    const char *name;
    Part *run;
} parts[] = {
    {"device", show_device},         {"programs", count_programs},
    {"checks", time_checks},         {"network", time_network},
#ifdef WITH_OVERHEAD
    {"overhead", time_overhead},
#endif
#ifdef WITH_TRANSFERS
    {"transfers", time_transfers},
#endif
#ifdef WITH_GENERATION
    {"generation", time_generation},
#endif
};

enum { PART_COUNT = sizeof parts / sizeof *parts };

#ifndef WITH_CONTESTS
bool hold_contest(const Subject *subject, const Settings *settings, Report *report, fk_error *error)
{
    (void)subject, (void)settings, (void)report;
    return fk_error_set(error, FK_ERROR_UNSUPPORTED, "this build lacks EGL and GLES");
}
#endif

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

static bool wants_subject(const Options *options, const Subject *subject)
{
    return wants_part(options, subject->part) || wants_part(options, subject->id);
}

static bool is_known(const char *word)
{
    for (size_t i = 0; i < workload_count; i++)
        if (word_covers(word, &workloads[i]))
            return true;
    for (size_t i = 0; i < PART_COUNT; i++)
        if (word_is(word, parts[i].name))
            return true;
    for (size_t i = 0; i < subject_count; i++)
        if (word_is(word, subjects[i].part) || word_is(word, subjects[i].id))
            return true;
    fprintf(stderr, "fragkit-bench: this build has nothing called '%.*s'\n",
            (int)strcspn(word, ","), word);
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
    case 'q': settings->quick = true; return true;
    case 'c': options->copy = true; return true;
    case 'm': settings->model = optarg; return true;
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
        {"only", required_argument, NULL, 'o'},   {"list", no_argument, NULL, 'l'},
        {"json", required_argument, NULL, 'j'},   {"budget", required_argument, NULL, 'b'},
        {"host", no_argument, NULL, 'H'},         {"quick", no_argument, NULL, 'q'},
        {"copy", no_argument, NULL, 'c'},         {"model", required_argument, NULL, 'm'},
        {"plan", no_argument, NULL, 'p'},         {"shaders", no_argument, NULL, 's'},
        {"warmup", required_argument, NULL, 'w'}, {"runs", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},         {0},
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
    return argc - optind <= 1;
}

/* Running ------------------------------------------------------------------------------------ */

/* In millions: of operations where arithmetic is the work, and else of bytes. */
static double useful_work(const Workload *workload)
{
    double flops = useful_flops(workload);
    return (flops > 0 ? flops : (double)bytes_moved(workload)) / 1e6;
}

static const char *unit_of_work(const Workload *workload)
{
    return useful_flops(workload) > 0 ? "FLOP" : "B";
}

static void list_workloads(void)
{
    for (const Workload *workload = workloads; workload < workloads + workload_count; workload++) {
        printf("%-24s %9.3f M%-4s", workload->id, useful_work(workload), unit_of_work(workload));
        for (size_t i = 0; i < input_count(workload); i++) {
            fk_shape shape = shape_of(&workload->inputs[i]);
            for (int axis = 0; axis < shape.rank; axis++)
                printf("%c%d", axis ? 'x' : ' ', shape.dims[axis]);
        }
        putchar('\n');
    }
}

static bool time_and_report(const Workload *workload, const Options *options, Report *report,
                            fk_error *error)
{
    const Settings *settings = &options->settings;
    Workload copy = copy_like(workload);
    Settings briefly = {.budget_ms = settings->budget_ms / 2};
    Figures got = {0}, copied = {0};
    if (!time_workload(workload, settings, &got, error) ||
        (options->copy && !time_workload(&copy, &briefly, &copied, error)))
        return false;

    printf("%-24s %8.3f ms steady %6.1f ms cold %2zu passes %2zu programs", workload->id,
           got.steady_ms, got.cold_ms, got.passes, got.programs);
    if (settings->host)
        printf(" %8.3f ms host to host", got.host_ms);
    if (options->copy)
        printf(" %6.3f ms copy", copied.steady_ms);
    printf(" %6.2f G%s/s\n", useful_work(workload) / got.steady_ms, unit_of_work(workload));
    fflush(stdout);
    report_add(report, workload->id,
               FIELDS({"steady_ms", got.steady_ms}, {"cold_ms", got.cold_ms},
                      {"passes", (double)got.passes},
                      {settings->host ? "host_ms" : NULL, got.host_ms},
                      {options->copy ? "copy_ms" : NULL, copied.steady_ms}));
    return true;
}

/* Tells of the error, and clears it: what fails has no figures, and does not stop the rest. */
static bool complain(const char *name, fk_error *error)
{
    fprintf(stderr, "fragkit-bench: %s: %s\n", name, error->message);
    *error = (fk_error){0};
    return false;
}

static bool run(const Options *options)
{
    fk_error error = {0};
    Report report = {0};
    if (options->json && !report_open(&report, options->json, &error))
        return complain("--json", &error);
    bool ok = true;
    for (const Workload *workload = workloads; workload < workloads + workload_count; workload++)
        if (wants_workload(options, workload) &&
            !time_and_report(workload, options, &report, &error))
            ok = complain(workload->id, &error);
    for (size_t i = 0; i < PART_COUNT; i++)
        if (wants_part(options, parts[i].name) &&
            !parts[i].run(&options->settings, &report, &error))
            ok = complain(parts[i].name, &error);
    for (const Subject *subject = subjects; subject < subjects + subject_count; subject++)
        if (wants_subject(options, subject) &&
            !hold_contest(subject, &options->settings, &report, &error))
            ok = complain(subject->id, &error);
    return report_close(&report, &error) ? ok : complain("--json", &error);
}

int main(int argc, char **argv)
{
    Options options;
    if (!parse_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    /* A cold figure includes the driver's compiler, as the peers' figures do. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("__GL_SHADER_DISK_CACHE", "0", 1);
    if (options.help)
        fputs(usage, stdout);
    else if (options.list)
        list_workloads();
    else if (!run(&options))
        return EXIT_FAILURE;
    return EXIT_SUCCESS;
}

/* onnx-run: a small ONNX runtime on fragkit's public API. This file is its command line;
 * session.c is the part to read for how to embed the graph. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "conformance.h"
#include "session.h"

static const char HELP[] =
    "Usage: onnx-run MODEL.onnx [FILE]... [OPTION]...\n"
    "       onnx-run --test DIR... [OPTION]...\n"
    "\n"
    "Runs an ONNX model on fragment shaders, and prints its outputs or saves them.\n"
    "A FILE holds a tensor: .npy, or .pb for a TensorProto.\n"
    "\n"
    "  --in [NAME=]FILE   An input. Files without names take the model's order\n"
    "  --out [NAME=]FILE  Save an output; likewise. In .npy, integers and bools are int32\n"
    "  --test             Run folders in the layout of ONNX's tests, or folders of them.\n"
    "                     A refused model is skipped; only a wrong answer fails\n"
    "  --filter TEXT      Run only the tests whose names hold TEXT\n"
    "  --target TARGET    es100, es300 or gl330\n"
    "  --layout LAYOUT    auto, unpacked, packed, packed4 or image\n"
    "  --storage STORAGE  auto, f32, f16, f32-in-rgba8 or unorm8\n"
    "  --no-fusion        Give every kernel a draw of its own\n"
    "  --unchecked        Look for no faults in a run, such as an index out of range\n"
    "  --plan             Print the passes\n"
    "  --shaders          Print the passes with their shaders\n"
    "  --time             Print the passes with their times, and those of the whole\n"
    "  --help\n"
    "\n"
    "Exit status: 0, 1 for a failure or a wrong answer, 2 for wrong usage.\n";

enum { EXIT_USAGE = 2 };

/* Options ------------------------------------------------------------------------------------- */

typedef struct Argument {
    const char *name; /* NULL if none is given */
    const char *path;
} Argument;

typedef struct Arguments {
    Argument *items;
    size_t count;
} Arguments;

typedef struct Options {
    Arguments operands, inputs, outputs;
    fk_device_desc device;
    fk_graph_desc graph;
    fk_plan_desc plan;
    const char *filter;
    bool show_plan, test, help;
} Options;

static void add_file(Arguments *files, char *text)
{
    char *equals = strchr(text, '=');
    if (equals)
        *equals = '\0';
    files->items[files->count++] = equals ? (Argument){text, equals + 1} : (Argument){NULL, text};
}

/* Steps `value` through its enum, which `name_of` spells, until it is the one in optarg. */
#define CHOOSE(value, name_of, what)                                                             \
    for ((value) = 0; name_of(value) || FAIL(error, "unknown " what " '%s'", optarg); (value)++) \
        if (strcmp(name_of(value), optarg) == 0)                                                 \
    break

static void apply_option(Options *options, int letter, const char *text, fk_error *error)
{
    switch (letter) {
    case 1: options->operands.items[options->operands.count++].path = optarg; break;
    case 'i': add_file(&options->inputs, optarg); break;
    case 'o': add_file(&options->outputs, optarg); break;
    case 'T': options->test = true; break;
    case 'f': options->filter = optarg; break;
    case 't': CHOOSE(options->device.target, fk_target_name, "target"); break;
    case 'l': CHOOSE(options->graph.layout, fk_layout_name, "layout"); break;
    case 's': CHOOSE(options->graph.storage, fk_storage_name, "storage"); break;
    case 'n': options->graph.no_fusion = true; break;
    case 'u': options->graph.unchecked = true; break;
    case 'p': options->show_plan = true; break;
    case 'S': options->show_plan = options->plan.shaders = true; break;
    case 'm': options->show_plan = options->plan.timed = true; break;
    case 'h': options->help = true; break;
    case ':': set_error(error, "%s needs a value", text); break;
    default: set_error(error, "unknown option %s", text);
    }
}

static bool check_options(const Options *options, fk_error *error)
{
    if (!options->operands.count)
        return FAIL(error, "no %s is given", options->test ? "folder" : "model");
    if (options->test && (options->inputs.count || options->outputs.count))
        return FAIL(error, "--test takes no --in or --out");
    if (!options->test && options->filter)
        return FAIL(error, "--filter needs --test");
    for (size_t i = 0; i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i].path;
        if (!ends_with(path, ".pb") && file_format_for(path) == FILE_UNKNOWN)
            return FAIL(error, "the name of %s must end in .npy or .pb", path);
        if (options->show_plan && strcmp(path, "-") == 0)
            return FAIL(error, "a tensor and the plan cannot share standard output");
        for (size_t k = 0; k < i; k++)
            if (is_same_destination(path, options->outputs.items[k].path))
                return FAIL(error, "two outputs are saved to %s", path);
    }
    return true;
}

static bool parse_options(Options *options, int argc, char **argv, fk_error *error)
{
    static const struct option known[] = {
        {"in", required_argument, NULL, 'i'},      {"out", required_argument, NULL, 'o'},
        {"test", no_argument, NULL, 'T'},          {"filter", required_argument, NULL, 'f'},
        {"target", required_argument, NULL, 't'},  {"layout", required_argument, NULL, 'l'},
        {"storage", required_argument, NULL, 's'}, {"no-fusion", no_argument, NULL, 'n'},
        {"unchecked", no_argument, NULL, 'u'},     {"plan", no_argument, NULL, 'p'},
        {"shaders", no_argument, NULL, 'S'},       {"time", no_argument, NULL, 'm'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    *options = (Options){.operands.items = allocate((size_t)argc, sizeof(Argument)),
                         .inputs.items = allocate((size_t)argc, sizeof(Argument)),
                         .outputs.items = allocate((size_t)argc, sizeof(Argument))};
    for (int letter, at = 1; (letter = getopt_long(argc, argv, "-:h", known, NULL)) != -1;
         at = optind)
        apply_option(options, letter, argv[at], error);
    while (optind < argc)
        options->operands.items[options->operands.count++].path = argv[optind++];
    return error->status == FK_OK && (options->help || check_options(options, error));
}

/* Running a model ----------------------------------------------------------------------------- */

static bool load_inputs(Session *session, const Options *options, fk_error *error)
{
    size_t position = 0;
    for (size_t i = 1; i < options->operands.count; i++)
        session_load_input(session, NULL, position++, options->operands.items[i].path, error);
    for (size_t i = 0; i < options->inputs.count; i++) {
        const Argument *file = &options->inputs.items[i];
        session_load_input(session, file->name, file->name ? 0 : position++, file->path, error);
    }
    return error->status == FK_OK;
}

/* Which of the model's outputs each --out takes. */
static bool match_outputs(size_t *indices, const Onnx__GraphProto *graph, const Arguments *files,
                          fk_error *error)
{
    for (size_t i = 0, position = 0; i < files->count; i++) {
        const Argument *file = &files->items[i];
        size_t index = file->name ? 0 : position++;
        while (file->name && index < graph->n_output &&
               strcmp(or_empty(graph->output[index]->name), file->name) != 0)
            index++;
        if (index >= graph->n_output)
            return file->name ? FAIL(error, "the model has no output named '%s'", file->name)
                              : FAIL(error, "the model has no output left for %s", file->path);
        indices[i] = index;
    }
    return true;
}

static bool save_outputs(const Session *session, const Arguments *outputs, const size_t *indices,
                         fk_error *error)
{
    TensorFile *files = allocate(outputs->count, sizeof *files);
    for (size_t i = 0; i < outputs->count; i++) {
        const Tensor *tensor = &session->outputs[indices[i]];
        files[i].path = outputs->items[i].path;
        if (ends_with(files[i].path, ".pb"))
            files[i].encoded =
                tensor_encode(tensor, session->model->graph->output[indices[i]]->name);
        else
            files[i].tensor = &tensor->host;
    }
    bool saved = host_tensors_save(files, outputs->count, error);
    for (size_t i = 0; i < outputs->count; i++)
        free(files[i].encoded.data);
    free(files);
    return saved;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool compute(Session *session, fk_device *device, const Options *options, fk_error *error)
{
    double start = milliseconds();
    if (!session_prepare(session, device, &options->graph, error) || !session_run(session, error))
        return false;
    double first = milliseconds() - start;
    if (options->show_plan)
        fputs(or_empty(fk_graph_plan(session->graph, &options->plan, error)), stdout);
    start = milliseconds();
    if (options->plan.timed && session_run(session, error))
        printf("preparing and the first run: %.1f ms\na later run, with transfers: %.2f ms\n",
               first, milliseconds() - start);
    return error->status == FK_OK;
}

static bool run_session(Session *session, fk_device *device, const Options *options,
                        fk_error *error)
{
    const Onnx__GraphProto *graph = session->model->graph;
    size_t *indices = allocate(options->outputs.count, sizeof *indices);
    bool ok = match_outputs(indices, graph, &options->outputs, error) &&
              load_inputs(session, options, error) && compute(session, device, options, error) &&
              save_outputs(session, &options->outputs, indices, error);
    for (size_t i = 0; ok && !options->outputs.count && i < graph->n_output; i++)
        host_tensor_print(&session->outputs[i].host, graph->output[i]->name);
    free(indices);
    return ok;
}

static bool run_model(fk_device *device, const Options *options, fk_error *error)
{
    Model model;
    bool ok = model_load(&model, options->operands.items[0].path, error);
    if (ok) {
        Session session = session_create(&model);
        ok = run_session(&session, device, options, error);
        session_destroy(&session);
    }
    model_free(&model);
    return ok;
}

/* Running tests ------------------------------------------------------------------------------- */

static bool run_tests(fk_device *device, const Options *options, fk_error *error)
{
    Suite suite = {.device = device,
                   .graph = options->graph,
                   .filter = options->filter,
                   .plan = options->show_plan ? &options->plan : NULL};
    for (size_t i = 0; i < options->operands.count; i++)
        if (!suite_run(&suite, options->operands.items[i].path, error))
            return false;
    size_t count = suite.passed + suite.refused + suite.wrong;
    if (!count)
        return FAIL(error, "no test has '%s' in its name", options->filter);
    printf("\nOf %zu: %zu pass, %zu refused, %zu wrong\n", count, suite.passed, suite.refused,
           suite.wrong);
    printf("%zu passed, %zu failed, %zu skipped\n", suite.passed, suite.wrong, suite.refused);
    return suite.wrong == 0;
}

static bool run(const Options *options, fk_error *error)
{
    fk_device *device = fk_device_create(&options->device, error);
    bool ok = device && (options->test ? run_tests : run_model)(device, options, error);
    fk_device_destroy(device);
    return ok;
}

int main(int argc, char **argv)
{
    Options options;
    fk_error error = {0};
    int status = EXIT_SUCCESS;
    if (!parse_options(&options, argc, argv, &error))
        status = EXIT_USAGE;
    else if (options.help)
        fputs(HELP, stdout);
    else if (!run(&options, &error))
        status = EXIT_FAILURE;

    if (fflush(stdout) != 0 || ferror(stdout)) {
        set_error(&error, "cannot write standard output");
        status = EXIT_FAILURE;
    }
    if (error.status != FK_OK)
        fprintf(stderr, "onnx-run: error: %s\n%s", error.message,
                status == EXIT_USAGE ? "Try 'onnx-run --help'.\n" : "");
    free(options.operands.items);
    free(options.inputs.items);
    free(options.outputs.items);
    return status;
}

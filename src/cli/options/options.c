/* Turns the arguments into Options, and refuses all that can be seen to be wrong in them. */
#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "embed_options.h"
#include "generate/dump.h"
#include "layout/traits.h"
#include "model_options.h"
#include "selftest/selftest.h"
#include "values.h"

/* Those with a short form are their letters. */
typedef enum OptionId {
    OPERAND = 1, /* getopt's name for an argument that is no option */
    DEFINE = 'D',
    INCLUDE = 'I',
    C_FILE = 'o',
    HELP = 'h',
    IN = 256,
    SHAPE,
    SET,
    OUT,
    STEPS,
    EVERY,
    FEED,
    REFLECT,
    DUMP_AFTER,
    MINIFY,
    UNIFORM_SIZES,
    PREFIX,
    GUARD,
    DUMP,
    DEPFILE,
    ATTR,
    OPSET,
    PLAN,
    LIB,
    SAFE,
    UNCHECKED,
    CHECK,
    TARGET,
    LAYOUT,
    STORAGE,
    ADAPTER,
    CACHE,
    RENDERER,
    ONLY,
    SECONDS,
    STATS,
    MODEL_INFO,
    TEST,
    FILTER,
    TOLERANCE,
    LOOP_STEPS,
    NO_FUSION,
    SHADERS,
    TIME,
    VERSION,
} OptionId;

typedef struct Option {
    OptionId id;
    const char *name;
    int argument;
    int commands; /* 0 for all, and for none */
} Option;

static const char SHORT_OPTIONS[] = "-:D:I:o:h";

static const Option OPTIONS[] = {
    {IN, "--in", required_argument, RUN | GEN | OP | MODEL},
    {SHAPE, "--shape", required_argument, RUN | GEN},
    {SET, "--set", required_argument, RUN},
    {OUT, "--out", required_argument, RUN | OP | MODEL},
    {STEPS, "--steps", required_argument, RUN},
    {EVERY, "--every", required_argument, RUN},
    {FEED, "--feed", required_argument, RUN | MODEL},
    {REFLECT, "--reflect", no_argument, GEN},
    {DUMP_AFTER, "--dump-after", required_argument, GEN},
    {MINIFY, "--minify", no_argument, GEN | EMBED},
    {UNIFORM_SIZES, "--uniform-sizes", no_argument, GEN},
    {C_FILE, "-o", required_argument, EMBED},
    {PREFIX, "--prefix", required_argument, EMBED},
    {GUARD, "--guard", required_argument, EMBED},
    {DUMP, "--dump", required_argument, EMBED},
    {DEPFILE, "--depfile", required_argument, EMBED},
    {ATTR, "--attr", required_argument, OP},
    {OPSET, "--opset", required_argument, OP},
    {PLAN, "--plan", no_argument, OP | MODEL},
    {DEFINE, "-D", required_argument, RUN | GEN},
    {INCLUDE, "-I", required_argument, RUN | GEN},
    {LIB, "--lib", required_argument, RUN | GEN},
    {SAFE, "--safe", no_argument, RUN | GEN},
    {CHECK, "--check", no_argument, RUN | GEN},
    {UNCHECKED, "--unchecked", no_argument, RUN | GEN | OP | MODEL},
    {TARGET, "--target", required_argument, RUN | GEN | OP | INFO | SELFTEST | MODEL},
    {LAYOUT, "--layout", required_argument, RUN | GEN | OP | MODEL},
    {STORAGE, "--storage", required_argument, RUN | GEN | OP | MODEL},
    {ADAPTER, "--adapter", required_argument, RUN | OP | INFO | SELFTEST | MODEL},
    {CACHE, "--cache", required_argument, RUN | OP | MODEL},
    {RENDERER, "--renderer", required_argument, RUN | GEN | OP | INFO | SELFTEST | MODEL},
    {ONLY, "--only", required_argument, SELFTEST},
    {SECONDS, "--seconds", required_argument, SELFTEST},
    {STATS, "--stats", no_argument, RUN},
    {MODEL_INFO, "--info", no_argument, MODEL},
    {TEST, "--test", no_argument, MODEL},
    {FILTER, "--filter", required_argument, MODEL},
    {TOLERANCE, "--tolerance", required_argument, MODEL},
    {LOOP_STEPS, "--loop-steps", required_argument, MODEL},
    {NO_FUSION, "--no-fusion", no_argument, MODEL},
    {SHADERS, "--shaders", no_argument, MODEL},
    {TIME, "--time", no_argument, MODEL},
    {HELP, "--help", no_argument, 0},
    {VERSION, "--version", no_argument, 0},
};

#define NEXT(list) (&(list).items[(list).count++])

const char *command_name(Command command)
{
    static const char *const names[] = {
        [RUN] = "run",   [GEN] = "gen",           [OP] = "op",      [EMBED] = "embed",
        [INFO] = "info", [SELFTEST] = "selftest", [MODEL] = "model"};
    return names[command];
}

/* One option ---------------------------------------------------------------------------------- */

/* Ends `argument` after a leading name and its '=', and returns the rest; NULL if it has none.
 * Besides what an identifier has, the name may hold the characters in `extra`. */
static char *split_name(char *argument, const char *extra)
{
    char *end = argument;
    while (isalnum((unsigned char)*end) || *end == '_' || (*end && strchr(extra, *end)))
        end++;
    if (*end != '=' || end == argument || isdigit((unsigned char)*argument))
        return NULL;
    *end = '\0';
    return end + 1;
}

static bool take_tensor(Input *input, const char *text, fk_error *error)
{
    if (is_tensor_literal(text))
        return host_tensor_parse(&input->tensor, text, error);
    input->path = text;
    return true;
}

static bool add_operator_input(Options *options, const char *argument, fk_error *error)
{
    Input *input = NEXT(options->inputs);
    input->is_zeros = is_zeros_literal(argument);
    if (is_tensor_literal(argument))
        host_tensor_parse_integers(&input->integers, argument, NULL);
    return !*argument || take_tensor(input, argument, error);
}

static bool add_attribute(Options *options, char *argument, fk_error *error)
{
    const char *value = split_name(argument, "");
    if (!value)
        return WRONG(error, "expected NAME=V[,V...], such as axis=1");
    Attribute *attribute = NEXT(options->attributes);
    attribute->fields.name = argument;
    /* Of all ONNX's attributes, only that of Constant and ConstantOfShape is a tensor. */
    if (strcmp(argument, "value") == 0 && options->operand && strstr(options->operand, "Constant"))
        return take_tensor(&attribute->tensor, value, error);
    return parse_attribute(value, &attribute->fields, error);
}

static bool add_input(Options *options, char *argument, fk_error *error)
{
    if (options->command == MODEL)
        return take_model_input(options, argument, error);
    if (options->command == OP)
        return add_operator_input(options, argument, error);
    const char *value = split_name(argument, "");
    if (options->command == GEN && !value)
        return WRONG(error, "expected NAME=SPEC, such as A=3,4");
    if (options->command == RUN && (!value || !*value))
        return WRONG(error, "expected NAME=FILE, such as A=a.npy or A='[1,2]'");
    if (find_input(options, argument))
        return WRONG(error, "the input %s is given twice", argument);

    Input *input = NEXT(options->inputs);
    input->name = argument;
    if (options->command == GEN)
        return parse_spec(value, &input->spec, error);
    return take_tensor(input, value, error);
}

static bool add_setting(Options *options, char *argument, fk_error *error)
{
    const char *value = split_name(argument, ".[]");
    if (!value)
        return WRONG(error, "expected NAME=V[,V...], such as alpha=0.5");
    Setting *setting = NEXT(options->settings);
    setting->name = argument;
    return parse_numbers(value, setting, error);
}

static bool add_output(Options *options, char *argument, fk_error *error)
{
    if (options->command == MODEL)
        return take_model_output(options, argument, error);
    const char *path = options->command == OP ? NULL : split_name(argument, "");
    Output *output = NEXT(options->outputs);
    *output = (Output){.name = path ? argument : NULL, .path = path ? path : argument};
    if (!parse_file_name(&output->file, output->path, options->command == RUN, error))
        return false;
    FilePath first = file_name_path(&output->file, 0);
    const char *objection = objection_to_saving(file_format_for(first.text));
    if (objection)
        return WRONG(error, "%s", objection);
    for (const Output *earlier = options->outputs.items; earlier < output; earlier++)
        if (is_same_destination(file_name_path(&earlier->file, 0).text, first.text))
            return WRONG(error, "an earlier --out writes the same file");
    return true;
}

static bool add_feed(Options *options, char *argument, fk_error *error)
{
    const char *output = argument;
    const char *input =
        options->command == MODEL ? split_at_equals(argument, &output) : split_name(argument, "");
    if (!output || !input || !*input)
        return WRONG(error, "expected OUT=IN, such as out=A");
    for (size_t i = 0; i < options->feeds.count; i++)
        if (strcmp(options->feeds.items[i].input, input) == 0)
            return WRONG(error, "the input %s is fed twice", input);
    *NEXT(options->feeds) = (Feed){argument, input};
    return true;
}

static bool take_path(const char **path, const char *argument, fk_error *error)
{
    *path = argument;
    return *argument || WRONG(error, "expected a path");
}

static bool take_pass(Options *options, const char *name, fk_error *error)
{
    options->dumps = true;
    options->dumps_all = strcmp(name, "all") == 0;
    for (options->pass = 0; fk_pass_name(options->pass); options->pass++) {
        if (options->dumps_all || strcmp(name, fk_pass_name(options->pass)) == 0)
            return true;
    }
    fputs("The passes, in order:\n", stderr);
    for (size_t i = 0; fk_pass_name(i); i++)
        fprintf(stderr, "  %-13s %s\n", fk_pass_name(i), fk_pass_summary(i));
    return WRONG(error, "there is no such pass; give one of those above, or all");
}

static bool take_renderer(Options *options, const char *name, fk_error *error)
{
    options->renderer = name;
    const DeviceTraits *row = fk_device_traits(name);
    if (row->signs[0] || strcmp(name, row->name) == 0)
        return true;
    WRONG(error, "expected a GL_RENDERER that fragkit knows, or one of");
    for (size_t i = 0; (row = fk_traits_row(i)); i++)
        fk_error_append(error, "%s %s", i ? "," : "", row->name);
    return false;
}

static bool take_group(Options *options, const char *name, fk_error *error)
{
    options->group = name;
    for (size_t i = 0; selftest_group_name(i); i++)
        if (strcmp(name, selftest_group_name(i)) == 0)
            return true;
    WRONG(error, "expected %s", selftest_group_name(0));
    for (size_t i = 1; selftest_group_name(i); i++)
        fk_error_append(error, "%s%s", selftest_group_name(i + 1) ? ", " : " or ",
                        selftest_group_name(i));
    return false;
}

static bool apply(Options *options, OptionId id, char *argument, fk_error *error)
{
    switch (id) {
    case IN: return add_input(options, argument, error);
    case SET: return add_setting(options, argument, error);
    case OUT: return add_output(options, argument, error);
    case FEED: return add_feed(options, argument, error);
    case ATTR: return add_attribute(options, argument, error);
    case OPSET: return parse_count(argument, &options->opset, error);
    case SHAPE: return parse_spec(argument, &options->shape, error);
    case STEPS: return parse_count(argument, &options->steps, error);
    case EVERY: return parse_count(argument, &options->every, error);
    case ADAPTER: return parse_count(argument, &options->adapter, error);
    case CACHE: return take_path(&options->cache, argument, error);
    case RENDERER: return take_renderer(options, argument, error);
    case ONLY: return take_group(options, argument, error);
    case SECONDS: return parse_count(argument, &options->seconds, error);
    case TARGET: return parse_target(argument, &options->target, error);
    case LAYOUT: return parse_layout(argument, &options->layout, error);
    case STORAGE: return parse_storage(argument, &options->storage, error);
    case DUMP_AFTER: return take_pass(options, argument, error);
    case C_FILE: return take_c_file(&options->embed, argument, error);
    case PREFIX: return take_prefix(&options->embed, argument, error);
    case GUARD: return take_guard(&options->embed, argument, error);
    case DUMP: return take_path(&options->embed.dump, argument, error);
    case DEPFILE: return take_path(&options->embed.depfile, argument, error);
    case TOLERANCE: return take_tolerance(&options->model, argument, error);
    case LOOP_STEPS: return parse_count(argument, &options->model.loop_steps, error);
    case FILTER: options->model.filter = argument; break;
    case MODEL_INFO: options->model.info = true; break;
    case TEST: options->model.test = true; break;
    case NO_FUSION: options->model.no_fusion = true; break;
    case SHADERS: options->plan = options->model.plan.shaders = true; break;
    case TIME: options->plan = options->model.plan.timed = true; break;
    case DEFINE: *NEXT(options->defines) = argument; break;
    case INCLUDE: *NEXT(options->include_paths) = argument; break;
    case LIB: *NEXT(options->libraries) = argument; break;
    case SAFE: options->safe = true; break;
    case CHECK: options->check = true; break;
    case UNCHECKED: options->unchecked = true; break;
    case UNIFORM_SIZES: options->uniform_sizes = true; break;
    case MINIFY: options->minify = true; break;
    case REFLECT: options->reflect = true; break;
    case STATS: options->stats = true; break;
    case PLAN: options->plan = true; break;
    case HELP: options->help = true; break;
    case VERSION: options->version = true; break;
    case OPERAND: break;
    }
    return true;
}

/* As apply, with the option and its argument before any complaint. */
static bool apply_option(Options *options, const Option *option, char *argument, fk_error *error)
{
    if (option->commands && !(option->commands & options->command))
        return WRONG(error, "%s is no option of fragkit %s", option->name,
                     command_name(options->command));
    enum { LONGEST_QUOTE = 60 };
    char quote[LONGEST_QUOTE + 1] = "";
    bool cut = option->argument && snprintf(quote, sizeof quote, "%s", argument) > LONGEST_QUOTE;
    fk_error cause = {0};
    return apply(options, option->id, argument, &cause) ||
           WRONG(error, "%s '%s%s': %s", option->name, quote, cut ? "..." : "", cause.message);
}

/* All of them --------------------------------------------------------------------------------- */

/* An option as it was given, or an operand. */
typedef struct Argument {
    const Option *option; /* NULL for an operand */
    char *value;
} Argument;

typedef LIST(Argument) Arguments;

static const Option *find_option(int id)
{
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if ((int)OPTIONS[i].id == id)
            return &OPTIONS[i];
    return NULL;
}

static bool refuse_option(int problem, const char *text, fk_error *error)
{
    const Option *option = find_option(optopt);
    if (option)
        return WRONG(error, problem == ':' ? "%s needs a value" : "%s takes no value",
                     option->name);
    return optopt ? WRONG(error, "unknown option -%c", optopt)
                  : WRONG(error, "unknown option %s", text);
}

/* getopt accepts the start of a long option, which a later release could make ambiguous. */
static bool is_abbreviation(const char *text, const Option *option)
{
    return text[1] == '-' && strncmp(text, option->name, strlen(option->name)) != 0;
}

/* `arguments` has room for every character, since short options can be run together. */
static bool scan(Arguments *arguments, int argc, char **argv, fk_error *error)
{
    struct option long_options[COUNT_OF(OPTIONS) + 1] = {{0}};
    for (size_t i = 0, used = 0; i < COUNT_OF(OPTIONS); i++)
        if (OPTIONS[i].name[1] == '-')
            long_options[used++] =
                (struct option){OPTIONS[i].name + 2, OPTIONS[i].argument, NULL, OPTIONS[i].id};

    for (int id, at = optind;
         (id = getopt_long(argc, argv, SHORT_OPTIONS, long_options, NULL)) != -1; at = optind) {
        if (id == '?' || id == ':')
            return refuse_option(id, argv[optind - 1], error);
        const Option *option = find_option(id);
        if (option && is_abbreviation(argv[at], option))
            return WRONG(error, "unknown option %s; did you mean %s?", argv[at], option->name);
        *NEXT(*arguments) = (Argument){option, optarg};
    }
    while (optind < argc)
        *NEXT(*arguments) = (Argument){NULL, argv[optind++]};
    return true;
}

static Command find_command(const char *name)
{
    for (Command command = RUN; command <= MODEL; command *= 2)
        if (strcmp(name, command_name(command)) == 0)
            return command;
    return NO_COMMAND;
}

static bool takes_operand(Command command)
{
    return command != INFO && command != SELFTEST;
}

static const char *operand_name(const Options *options)
{
    if (options->command == EMBED || options->model.test)
        return "folder";
    return options->command == OP ? "operator" : options->command == MODEL ? "model" : "kernel";
}

static bool apply_operand(Options *options, char *operand, fk_error *error)
{
    if (options->command == NO_COMMAND) {
        options->command = find_command(operand);
        options->help |= strcmp(operand, "help") == 0;
        return options->command != NO_COMMAND || strcmp(operand, "help") == 0 ||
               WRONG(error,
                     "unknown command '%s'; expected run, gen, op, model, embed, info or selftest",
                     operand);
    }
    if (!takes_operand(options->command))
        return WRONG(error, "unexpected argument '%s'", operand);
    if (options->operand && options->command == MODEL) {
        *NEXT(options->model.operands) = operand;
        return true;
    }
    if (options->operand)
        return WRONG(error, "unexpected argument '%s'; the %s is already '%s'", operand,
                     operand_name(options), options->operand);
    options->operand = operand;
    return true;
}

static bool is_stdin(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool complete_frames(Options *options, fk_error *error)
{
    bool has_frames = false;
    for (size_t i = 0; i < options->outputs.count; i++)
        has_frames |= options->outputs.items[i].file.is_numbered;
    if (!has_frames)
        return !options->every ||
               WRONG(error, "--every needs an --out with a frame number, such as frame%%04d.png");
    if (options->every > options->steps)
        return WRONG(error, "--every %d would save no frame, since --steps is %d", options->every,
                     options->steps);
    if (!options->every)
        options->every = 1;
    return check_files_differ(options, 0, error) &&
           check_files_differ(options, count_frames(options) - 1, error);
}

static bool check_together(Options *options, fk_error *error)
{
    if (takes_operand(options->command) && !options->operand)
        return WRONG(error, "no %s is given", operand_name(options));
    if (options->dumps_all && options->reflect)
        return WRONG(error, "--reflect describes one shader, and --dump-after all prints many");
    if (options->command == EMBED)
        return complete_embed_options(&options->embed, error);
    if (options->command == MODEL && !complete_model_options(options, error))
        return false;
    for (size_t i = 0; options->command == RUN && i < options->feeds.count; i++) {
        const Feed *feed = &options->feeds.items[i];
        if (!find_input(options, feed->input))
            return WRONG(error, "--feed '%s=%s': no --in is named %s", feed->output, feed->input,
                         feed->input);
    }
    if (!complete_frames(options, error))
        return false;
    int readers = is_stdin(options->operand);
    for (size_t i = 0; i < options->inputs.count; i++)
        readers += is_stdin(options->inputs.items[i].path);
    for (size_t i = 0; i < options->attributes.count; i++)
        readers += is_stdin(options->attributes.items[i].tensor.path);
    for (size_t i = 0; i < options->libraries.count; i++)
        readers += is_stdin(options->libraries.items[i]);
    return readers <= 1 || WRONG(error, "only one file can be '-', standard input");
}

/* The command comes first, wherever it stands, since it decides what the options mean. */
static bool interpret(Options *options, const Arguments *arguments, fk_error *error)
{
    const Argument *end = arguments->items + arguments->count;
    for (const Argument *at = arguments->items; at < end; at++) {
        if (!at->option && !apply_operand(options, at->value, error))
            return false;
        if (at->option && !at->option->commands)
            apply(options, at->option->id, at->value, error);
    }
    if (options->help || options->version)
        return true;
    if (options->command == NO_COMMAND)
        return WRONG(error,
                     "no command is given; expected run, gen, op, model, embed, info or selftest");
    for (const Argument *at = arguments->items; at < end; at++)
        if (at->option && !apply_option(options, at->option, at->value, error))
            return false;
    return check_together(options, error);
}

bool options_parse(Options *options, int argc, char **argv, fk_error *error)
{
    size_t room = (size_t)argc;
    *options = (Options){
        .inputs.items = allocate(room, sizeof(Input)),
        .attributes.items = allocate(room, sizeof(Attribute)),
        .settings.items = allocate(room, sizeof(Setting)),
        .outputs.items = allocate(room, sizeof(Output)),
        .feeds.items = allocate(room, sizeof(Feed)),
        .defines.items = allocate(room, sizeof(char *)),
        .include_paths.items = allocate(room, sizeof(char *)),
        .libraries.items = allocate(room, sizeof(char *)),
        .embed.guards.items = allocate(room, sizeof(EmbedGuard)),
        .model = {.operands.items = allocate(room, sizeof(char *)), .tolerance = -1},
        .steps = 1,
    };
    for (int i = 0; i < argc; i++)
        room += strlen(argv[i]);
    Arguments arguments = {allocate(room, sizeof(Argument)), 0};
    bool ok = scan(&arguments, argc, argv, error) && interpret(options, &arguments, error);
    free(arguments.items);
    if (!ok && options->command == NO_COMMAND && argc > 1)
        options->command = find_command(argv[1]); /* to say which help to read */
    return ok;
}

void options_free(Options *options)
{
    for (size_t i = 0; i < options->inputs.count; i++) {
        host_tensor_free(&options->inputs.items[i].tensor);
        host_tensor_free(&options->inputs.items[i].integers);
    }
    for (size_t i = 0; i < options->attributes.count; i++) {
        Attribute *attribute = &options->attributes.items[i];
        free((void *)attribute->fields.ints);
        free((void *)attribute->fields.floats);
        host_tensor_free(&attribute->tensor.tensor);
    }
    for (size_t i = 0; i < options->settings.count; i++)
        free(options->settings.items[i].numbers);
    for (size_t i = 0; i < options->outputs.count; i++)
        free(options->outputs.items[i].file.text);
    free(options->inputs.items);
    free(options->attributes.items);
    free(options->settings.items);
    free(options->outputs.items);
    free(options->feeds.items);
    free(options->defines.items);
    free(options->include_paths.items);
    free(options->libraries.items);
    free(options->embed.guards.items);
    free(options->embed.prefix);
    free(options->model.operands.items);
}

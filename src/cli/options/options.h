/* The command line, parsed. Whatever is refused here is wrong usage. */
#ifndef FK_CLI_OPTIONS_H
#define FK_CLI_OPTIONS_H

#include <fragkit/graph.h>

#include "allocate.h"
#include "embed/embed.h"
#include "file_names.h"
#include "files.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum Command {
    NO_COMMAND = 0,
    RUN = 1,
    GEN = 2,
    OP = 4,
    EMBED = 8,
    INFO = 16,
    SELFTEST = 32,
    MODEL = 64
} Command;

/* A SPEC, with room for its sizes. It points into itself, so it is never copied. */
typedef struct Spec {
    fk_spec fields;
    int dims[FK_MAX_RANK];
} Spec;

typedef struct Input {
    const char *name;    /* NULL for op, whose inputs go by order */
    Spec spec;           /* for gen */
    const char *path;    /* NULL for a literal, and for an input that op leaves out */
    HostTensor tensor;   /* the literal, or the file once it is loaded */
    HostTensor integers; /* for op and model: the literal once more, if it is spelled with integers
                            alone */
    bool is_zeros;       /* for op: such a literal, which may be too large to look through */
} Input;

typedef struct Attribute {
    fk_attribute fields; /* owns `ints` and `floats` */
    Input tensor;
} Attribute;

typedef struct Setting {
    const char *name;
    double *numbers;
    size_t count;
} Setting;

typedef struct Output {
    const char *name; /* NULL if none was given */
    const char *path; /* as it was given */
    FileName file;
} Output;

typedef struct Feed {
    const char *output, *input;
} Feed;

#define LIST(Type)    \
    struct {          \
        Type *items;  \
        size_t count; \
    }

typedef struct EmbedOptions {
    const char *output, *dump, *depfile;
    char *prefix;
    LIST(EmbedGuard) guards;
} EmbedOptions;

typedef struct ModelOptions {
    LIST(char *) operands; /* after the first: inputs, or else folders of tests */
    const char *filter;
    double tolerance; /* negative for ONNX's own */
    int loop_steps;
    fk_plan_desc plan;
    bool info, test, no_fusion;
} ModelOptions;

typedef struct Options {
    Command command;
    const char *operand; /* the kernel, op's operator, the model or embed's folder */
    LIST(Input) inputs;
    LIST(Attribute) attributes;
    LIST(Setting) settings;
    LIST(Output) outputs;
    LIST(Feed) feeds;
    LIST(const char *) defines, include_paths, libraries;
    EmbedOptions embed;
    ModelOptions model;
    Spec shape;
    int steps, adapter, opset;
    int every;            /* the steps to a frame; 0 if no --out is numbered */
    const char *renderer; /* the device to plan for */
    const char *cache;    /* a folder, or "off" */
    const char *group;    /* selftest's --only */
    int seconds;
    fk_target target;
    fk_layout layout;
    fk_storage storage;
    bool safe, check, unchecked, minify, uniform_sizes, reflect, stats, plan, help, version;
    bool dumps, dumps_all; /* --dump-after */
    size_t pass;           /* its number; the first for all */
} Options;

#define WRONG(error, ...) fk_error_set(error, FK_ERROR_ARGUMENT, __VA_ARGS__)

/* The options point into `argv`, whose strings are split in place. Free them on failure too. */
bool options_parse(Options *options, int argc, char **argv, fk_error *error);
void options_free(Options *options);

/* Such as "run"; NULL for no command. */
const char *command_name(Command command);

/* chosen.c */

/* The device that --adapter, --target, --renderer and --cache ask for. */
fk_device *create_device(const Options *options, fk_error *error);

/* NULL if there is none. */
const Input *find_input(const Options *options, const char *name);

/* The bits of the deepest picture that has been loaded; 0 if there is none. */
int deepest_picture(const Options *options);

/* How many files each numbered --out stands for. */
int count_frames(const Options *options);

/* Fails if an --out would, at this frame, write a file that another writes at any. */
bool check_files_differ(const Options *options, int frame, fk_error *error);

#endif

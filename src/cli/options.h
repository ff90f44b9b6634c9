/* The command line, parsed. Whatever is refused here is wrong usage. */
#ifndef FK_CLI_OPTIONS_H
#define FK_CLI_OPTIONS_H

#include <fragkit/generate.h>

#include "files.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum Command { NO_COMMAND = 0, RUN = 1, GEN = 2, INFO = 4 } Command;

/* A SPEC, with room for its sizes. It points into itself, so it is never copied. */
typedef struct Spec {
    fk_spec fields;
    int dims[FK_MAX_RANK];
} Spec;

typedef struct Input {
    const char *name;
    Spec spec;         /* for gen */
    const char *path;  /* for run; NULL for a literal */
    HostTensor tensor; /* for run: the literal, or the file once it is loaded */
} Input;

typedef struct Setting {
    const char *name;
    double *numbers;
    size_t count;
} Setting;

typedef struct Output {
    const char *name; /* NULL if none was given */
    const char *path;
} Output;

typedef struct Feed {
    const char *output, *input;
} Feed;

#define LIST(Type)    \
    struct {          \
        Type *items;  \
        size_t count; \
    }

typedef struct Options {
    Command command;
    const char *kernel;
    LIST(Input) inputs;
    LIST(Setting) settings;
    LIST(Output) outputs;
    LIST(Feed) feeds;
    LIST(const char *) defines, include_paths, libraries;
    Spec shape;
    int steps, adapter;
    fk_target target;
    fk_layout layout;
    fk_storage storage;
    bool safe, check, reflect, stats, help, version;
} Options;

/* The options point into `argv`, whose strings are split in place. Free them on failure too. */
bool options_parse(Options *options, int argc, char **argv, fk_error *error);
void options_free(Options *options);

/* NULL if there is none. */
const Input *find_input(const Options *options, const char *name);

/* "run", "gen" or "info"; NULL for no command. */
const char *command_name(Command command);

/* As calloc, for small lists; without memory it ends the process. */
void *allocate(size_t count, size_t size);

#endif

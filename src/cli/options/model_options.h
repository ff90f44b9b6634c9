/* The options that only `model` has. */
#ifndef FK_CLI_MODEL_OPTIONS_H
#define FK_CLI_MODEL_OPTIONS_H

#include "options.h"

/* Whether it names a .pb file. */
bool is_proto_path(const char *path);

/* A name in a model may hold anything but '='. Returns the rest; with no name, all of it. */
char *split_at_equals(char *argument, const char **name);

/* Both take [NAME=]FILE. An input may be a literal. */
bool take_model_input(Options *options, char *argument, fk_error *error);
bool take_model_output(Options *options, char *argument, fk_error *error);

bool take_tolerance(ModelOptions *options, const char *argument, fk_error *error);

/* Once all are taken: makes inputs of the operands after the model, and checks the whole. */
bool complete_model_options(Options *options, fk_error *error);

#endif

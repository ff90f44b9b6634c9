/* The commands. Each prints its result to standard output, and leaves errors to its caller. */
#ifndef FK_CLI_COMMANDS_H
#define FK_CLI_COMMANDS_H

#include "options/options.h"

/* These load the input files into `options`. */
bool command_run(Options *options, fk_error *error);
bool command_op(Options *options, fk_error *error);
bool command_model(Options *options, fk_error *error);

/* `model --test`. */
bool run_model_tests(fk_device *device, const Options *options, fk_error *error);

bool command_gen(const Options *options, fk_error *error);
bool command_embed(const Options *options, fk_error *error);
bool command_info(const Options *options, fk_error *error);
bool command_selftest(const Options *options, fk_error *error);

/* For NO_COMMAND, an overview. */
void print_help(Command command);

#endif

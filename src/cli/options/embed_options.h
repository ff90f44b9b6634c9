/* The options that only `fragkit embed` has. */
#ifndef FK_CLI_EMBED_OPTIONS_H
#define FK_CLI_EMBED_OPTIONS_H

#include "options.h"

bool take_c_file(EmbedOptions *options, const char *path, fk_error *error);
bool take_prefix(EmbedOptions *options, const char *prefix, fk_error *error);

/* Splits the argument in place. */
bool take_guard(EmbedOptions *options, char *argument, fk_error *error);

/* Requires -o, and takes the prefix from it if none is given. */
bool complete_embed_options(EmbedOptions *options, fk_error *error);

#endif

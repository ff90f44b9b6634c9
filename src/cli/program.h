/* A kernel with its libraries, and its shader for the tensors on the command line. */
#ifndef FK_CLI_PROGRAM_H
#define FK_CLI_PROGRAM_H

#include "options/options.h"

typedef struct Program {
    Bytes text;
    fk_source source;
    fk_registry *registry;
} Program;

/* Free the program on failure too. */
bool program_load(Program *program, const Options *options, fk_error *error);
void program_free(Program *program);

/* Applies --layout and --storage to each input and output that they suit, and generates.
 * The shader's reflection tells what came of them. To run a kernel of several shaders, it is
 * an outline, whose outputs may be left open. */
fk_shader *program_generate(const Program *program, const Options *options, fk_target target,
                            fk_limits limits, fk_error *error);

/* --shape, if it is not the outputs' own, and so has to be given beside them. */
fk_shape program_own_shape(const fk_shader *shader, const Options *options);

/* An empty one is NULL, as the library wants it. */
fk_names names_of(const char *const *items, size_t count);

#endif

/* fragkit gen: prints a kernel's shader, or its reflection. It makes no device. */
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "program.h"

static void print_reflection(const fk_shader *shader)
{
    size_t size = fk_shader_json(shader, NULL, 0) + 1;
    char *json = allocate(size, 1);
    fk_shader_json(shader, json, size);
    fputs(json, stdout);
    free(json);
}

bool command_gen(const Options *options, fk_error *error)
{
    Program program;
    fk_shader *shader = NULL;
    if (program_load(&program, options, error))
        shader = program_generate(&program, options, options->target, (fk_limits){0}, error);
    program_free(&program);
    if (!shader)
        return false;
    if (options->reflect)
        print_reflection(shader);
    else
        fputs(shader->fragment, stdout);
    fk_shader_destroy(shader);
    return true;
}

/* fragkit gen: prints a kernel's shader, or its reflection. It makes no device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "generate/dump.h"
#include "program.h"

static void print_reflection(const fk_shader *shader)
{
    size_t size = fk_shader_json(shader, NULL, 0) + 1;
    char *json = allocate(size, 1);
    fk_shader_json(shader, json, size);
    fputs(json, stdout);
    free(json);
}

static fk_shader *generate(const Program *program, const Options *options, fk_error *error)
{
    fk_limits limits = {.renderer = options->renderer};
    return program_generate(program, options, options->target, limits, error);
}

static bool print_shader(const Program *program, const Options *options, fk_error *error)
{
    fk_shader *shader = generate(program, options, error);
    if (!shader)
        return false;
    if (options->reflect)
        print_reflection(shader);
    else
        fputs(shader->fragment, stdout);
    fk_shader_destroy(shader);
    return true;
}

/* The shader after each pass that changes its text, up to one that fails. */
static bool print_changes(const Program *program, Options options, fk_error *error)
{
    fk_shader *before = NULL;
    for (; fk_pass_name(options.pass) && (before || !options.pass); options.pass++) {
        fk_shader *after = generate(program, &options, error);
        if (after && (!before || strcmp(before->fragment, after->fragment) != 0))
            printf("%s// After %s: %s.\n%s", before ? "\n" : "", fk_pass_name(options.pass),
                   fk_pass_summary(options.pass), after->fragment);
        fk_shader_destroy(before);
        before = after;
    }
    bool is_complete = before != NULL;
    fk_shader_destroy(before);
    return is_complete;
}

bool command_gen(const Options *options, fk_error *error)
{
    Program program;
    bool done = program_load(&program, options, error) &&
                (options->dumps_all ? print_changes(&program, *options, error)
                                    : print_shader(&program, options, error));
    program_free(&program);
    return done;
}

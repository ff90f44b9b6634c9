/* The fragkit command: dispatch, error reports and the exit status. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "commands.h"
#include "platform/process.h"

enum { EXIT_USAGE = 2 };

static bool dispatch(Options *options, fk_error *error)
{
    if (options->help)
        print_help(options->command);
    else if (options->version)
        puts("fragkit " FK_VERSION);
    else if (options->command == RUN)
        return command_run(options, error);
    else if (options->command == GEN)
        return command_gen(options, error);
    else if (options->command == OP)
        return command_op(options, error);
    else if (options->command == MODEL)
        return command_model(options, error);
    else if (options->command == EMBED)
        return command_embed(options, error);
    else if (options->command == SELFTEST)
        return command_selftest(options, error);
    else
        return command_info(options, error);
    return true;
}

static bool flush_output(fk_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fk_error_set(error, FK_ERROR_FILE, "cannot write standard output: %s", strerror(errno));
}

static void report(const fk_error *error)
{
    fprintf(stderr, "%s%s\n", error->line ? "" : "fragkit: error: ", error->message);
}

int main(int argc, char **argv)
{
    if (!fk_process_prepare(&argc, &argv)) {
        fputs("fragkit: error: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    Options options;
    fk_error error = {0};
    int status = EXIT_SUCCESS;
    if (!options_parse(&options, argc, argv, &error)) {
        const char *command = command_name(options.command);
        report(&error);
        fprintf(stderr, "Try 'fragkit %s%s--help'.\n", command ? command : "", command ? " " : "");
        status = EXIT_USAGE;
    } else if (!dispatch(&options, &error) || !flush_output(&error)) {
        report(&error);
        status = EXIT_FAILURE;
    }
    options_free(&options);
    return status;
}

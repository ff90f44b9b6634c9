#include "model_options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

bool is_proto_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".pb") == 0;
}

char *split_at_equals(char *argument, const char **name)
{
    char *equals = strchr(argument, '=');
    *name = equals ? argument : NULL;
    if (equals)
        *equals = '\0';
    return equals ? equals + 1 : argument;
}

bool take_model_input(Options *options, char *argument, fk_error *error)
{
    Input *input = &options->inputs.items[options->inputs.count++];
    const char *value = split_at_equals(argument, &input->name);
    if (!is_tensor_literal(value))
        return *(input->path = value) || WRONG(error, "expected [NAME=]FILE, such as x=a.npy");
    host_tensor_parse_integers(&input->integers, value, NULL);
    return host_tensor_parse(&input->tensor, value, error);
}

bool take_model_output(Options *options, char *argument, fk_error *error)
{
    Output *output = &options->outputs.items[options->outputs.count++];
    output->path = split_at_equals(argument, &output->name);
    if (!is_proto_path(output->path) && objection_to_saving(file_format_for(output->path)))
        return WRONG(error, "the name must end in .npy, .pb or .png");
    for (const Output *earlier = options->outputs.items; earlier < output; earlier++)
        if (is_same_destination(earlier->path, output->path))
            return WRONG(error, "an earlier --out writes the same file");
    return true;
}

bool take_tolerance(ModelOptions *options, const char *argument, fk_error *error)
{
    char *end;
    options->tolerance = strtod(argument, &end);
    return (*argument && !*end && options->tolerance >= 0 && isfinite(options->tolerance)) ||
           WRONG(error, "expected a number of at least 0, such as 1e-3");
}

/* They come before those of --in, and a '=' in them is part of the path. */
static void take_operands(Options *options)
{
    size_t count = options->model.operands.count;
    Input *inputs = options->inputs.items;
    memmove(inputs + count, inputs, options->inputs.count * sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i] = (Input){.path = options->model.operands.items[i]};
    options->inputs.count += count;
}

bool complete_model_options(Options *options, fk_error *error)
{
    const ModelOptions *model = &options->model;
    if (!model->test)
        take_operands(options);
    bool has_files = options->inputs.count || options->outputs.count;
    if (model->info && (model->test || has_files || options->plan))
        return WRONG(error, "--info runs nothing, so it takes no --test, --plan, --in or --out");
    if (model->test && has_files)
        return WRONG(error, "--test takes no --in or --out");
    if (!model->test && (model->filter || model->tolerance >= 0 || options->feeds.count))
        return WRONG(error, "--filter, --tolerance and --feed need --test");
    for (size_t i = 0; options->plan && i < options->outputs.count; i++)
        if (strcmp(options->outputs.items[i].path, "-") == 0)
            return WRONG(error, "a tensor and the plan cannot share standard output");
    return true;
}

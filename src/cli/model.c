/* fragkit model: describing an ONNX model, or running it on files. */
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "model_files.h"
#include "platform/clock.h"

/* Describing --------------------------------------------------------------------------------- */

/* The file is not trusted with the terminal. */
static void print_text(const char *text)
{
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' || *text == 0x7F ? '?' : *text);
}

static void print_port(const fk_model_port *port)
{
    fputs("  ", stdout);
    print_text(port->name);
    printf(": %s", port->type_name ? port->type_name : "any type");
    if (!port->shape.dims) {
        puts(", any shape");
        return;
    }
    fputs(" [", stdout);
    for (int axis = 0; axis < port->shape.rank; axis++) {
        fputs(axis ? ", " : "", stdout);
        if (port->shape.dims[axis] >= 0)
            printf("%d", port->shape.dims[axis]);
        else
            print_text(port->size_names[axis] ? port->size_names[axis] : "?");
    }
    puts("]");
}

/* Older exporters list every weight as an input with a default, so those are only counted. */
static void describe(const fk_model *model)
{
    const fk_model_port *port;
    size_t defaults = 0;
    puts("inputs:");
    for (size_t i = 0; (port = fk_model_input(model, i)); i++) {
        if (!port->has_default)
            print_port(port);
        defaults += port->has_default;
    }
    if (defaults)
        printf("  and %zu with a default\n", defaults);
    puts("outputs:");
    for (size_t i = 0; (port = fk_model_output(model, i)); i++)
        print_port(port);
    fk_names unsupported = fk_model_unsupported(model);
    puts(unsupported.count ? "unsupported:" : "unsupported: nothing");
    for (size_t i = 0; i < unsupported.count; i++) {
        fputs("  ", stdout);
        print_text(unsupported.items[i]);
        putchar('\n');
    }
}

/* Running ------------------------------------------------------------------------------------ */

static bool set_inputs(fk_model *model, const Options *options, fk_error *error)
{
    Input *inputs = options->inputs.items;
    for (size_t i = 0, position = 0; i < options->inputs.count; i++) {
        if (!set_model_input(model, &inputs[i], inputs[i].name ? 0 : position++, error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(inputs[earlier].name, inputs[i].name) == 0)
                return WRONG(error, "input '%s' is given twice", inputs[i].name);
    }
    return true;
}

/* Before anything is computed. */
static bool name_outputs(const fk_model *model, const Options *options, fk_error *error)
{
    for (size_t i = 0, position = 0; i < options->outputs.count; i++) {
        Output *file = &options->outputs.items[i];
        const fk_model_port *port = fk_model_output(model, file->name ? 0 : position++);
        for (size_t k = 1; file->name && port && strcmp(port->name, file->name) != 0; k++)
            port = fk_model_output(model, k);
        if (!port)
            return file->name ? WRONG(error, "the model has no output named '%s'", file->name)
                              : WRONG(error, "the model has no output left for %s", file->path);
        file->name = port->name;
    }
    return true;
}

static bool run_to_host(fk_model *model, fk_error *error)
{
    fk_model_run(model, error);
    const fk_model_port *port;
    for (size_t i = 0; (port = fk_model_output(model, i)); i++)
        fk_model_get(model, port->name, &(fk_array){0}, error);
    return !fk_has_failed(error);
}

/* A later run is timed with its uploads, and the first without reading the inputs' files. */
static bool compute(fk_model *model, const Options *options, fk_error *error)
{
    if (!set_inputs(model, options, error))
        return false;
    double start = fk_seconds();
    if (!run_to_host(model, error))
        return false;
    double first = fk_seconds() - start;
    if (!print_model_plan(model, options, error))
        return false;
    if (!options->model.plan.timed)
        return true;
    start = fk_seconds();
    if (set_inputs(model, options, error) && run_to_host(model, error))
        printf("preparing and the first run: %.1f ms\na later run, with transfers: %.2f ms\n",
               first * 1e3, (fk_seconds() - start) * 1e3);
    return !fk_has_failed(error);
}

static bool get_tensor(HostTensor *tensor, fk_model *model, const char *name, fk_error *error)
{
    fk_array array;
    if (!fk_model_get(model, name, &array, error))
        return false;
    if (!host_tensor_of_array(tensor, &array, error))
        fk_error_label(error, name);
    return !fk_has_failed(error);
}

static bool print_outputs(fk_model *model, fk_error *error)
{
    const fk_model_port *port;
    for (size_t i = 0; !fk_has_failed(error) && (port = fk_model_output(model, i)); i++) {
        HostTensor tensor = {0};
        if (get_tensor(&tensor, model, port->name, error))
            host_tensor_print(&tensor, port->name);
        host_tensor_free(&tensor);
    }
    return !fk_has_failed(error);
}

static bool save_outputs(fk_model *model, const Options *options, fk_error *error)
{
    size_t count = options->outputs.count;
    TensorFile *files = allocate(count, sizeof *files);
    HostTensor *tensors = allocate(count, sizeof *tensors);
    for (size_t i = 0; i < count; i++) {
        const Output *output = &options->outputs.items[i];
        fk_array array;
        files[i].path = output->path;
        if (!is_proto_path(output->path) && get_tensor(&tensors[i], model, output->name, error))
            files[i].tensor = &tensors[i];
        else if (fk_model_get(model, output->name, &array, error))
            proto_encode(&files[i].encoded, &array, output->name, error);
        tensors[i].depth = deepest_picture(options);
    }
    bool saved = host_tensors_save(files, count, error);
    for (size_t i = 0; i < count; i++) {
        free(files[i].encoded.data);
        host_tensor_free(&tensors[i]);
    }
    free(tensors);
    free(files);
    return saved;
}

bool command_model(Options *options, fk_error *error)
{
    fk_device *device = options->model.info ? NULL : create_device(options, error);
    fk_model *model =
        options->model.test ? NULL : load_model(device, options->operand, options, error);
    bool ok = !fk_has_failed(error);
    if (ok && options->model.test)
        ok = run_model_tests(device, options, error);
    else if (ok && options->model.info)
        describe(model);
    else if (ok)
        ok = name_outputs(model, options, error) && compute(model, options, error) &&
             (options->outputs.count ? save_outputs(model, options, error)
                                     : print_outputs(model, error));
    fk_model_destroy(model);
    fk_device_destroy(device);
    return ok;
}

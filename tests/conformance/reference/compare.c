/* Runs one captured case through the public API, and compares its elements with the record. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "files.h"
#include "replay.h"

static const double absolute_tolerance = 1e-4, relative_tolerance = 1e-3;

static bool load_floats(HostTensor *tensor, const CapturedCase *test, const char *name,
                        size_t count, fk_error *error)
{
    char *path = join_path(test->folder, name, error);
    bool ok = path && host_tensor_load(tensor, path, error);
    if (ok && (tensor->dtype != FK_FLOAT32 || tensor->count != count))
        ok = fk_error_set(error, FK_ERROR_FILE, "%s does not hold %zu floats", path, count);
    free(path);
    return ok;
}

/* Turns one-channel texels into those that sampling them gives. */
static bool widen_to_rgba(HostTensor *texels, fk_error *error)
{
    HostTensor wide = {0};
    if (!host_tensor_create(&wide, FK_SHAPE((int)texels->count, 4), FK_FLOAT32, error))
        return false;
    for (size_t i = 0; i < texels->count; i++) {
        wide.floats[4 * i] = texels->floats[i];
        wide.floats[4 * i + 3] = 1.0f;
    }
    host_tensor_free(texels);
    *texels = wide;
    return true;
}

/* Uploads the recorded texture as it was, padding included. */
static fk_tensor *upload_input(const Trial *trial, size_t input, fk_device *device, fk_error *error)
{
    const fk_spec *spec = &trial->test->inputs[input].spec;
    bool one_value = spec->layout == FK_LAYOUT_UNPACKED;
    bool one_channel = one_value && trial->target != FK_TARGET_ES100;
    size_t count = (size_t)spec->width * (size_t)spec->height * (one_value ? 1 : 4);
    char name[48];
    snprintf(name, sizeof name, "in%zu.texels.npy", input);

    HostTensor texels = {0};
    if (load_floats(&texels, trial->test, name, count, error) && one_value && !one_channel)
        widen_to_rgba(&texels, error);
    fk_tensor_desc desc = {
        .shape = spec->shape,
        .layout = spec->layout,
        .width = spec->width,
        .height = spec->height,
        .format = one_channel ? FK_FORMAT_R32F : FK_FORMAT_RGBA32F,
        .texels = texels.data,
        .texels_size =
            (size_t)spec->width * (size_t)spec->height * (one_channel ? 1 : 4) * sizeof(float),
    };
    fk_tensor *tensor = fk_tensor_create(device, &desc, error);
    host_tensor_free(&texels);
    return tensor;
}

static bool is_close(double actual, double expected)
{
    if (!isfinite(expected))
        return isnan(expected) ? isnan(actual) : actual == expected;
    return fabs(actual - expected) <= absolute_tolerance + relative_tolerance * fabs(expected);
}

static bool compare(const HostTensor *actual, const HostTensor *expected, fk_error *error)
{
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < expected->count; i++)
        if (!is_close(actual->floats[i], expected->floats[i]) && wrong++ == 0)
            first = i;
    return wrong == 0 ||
           fk_error_set(error, FK_ERROR_CHECK,
                        "%zu of %zu elements differ; element %zu is %.9g, not %.9g", wrong,
                        expected->count, first, actual->floats[first], expected->floats[first]);
}

static bool check_output(const CapturedCase *test, fk_tensor *output, fk_error *error)
{
    fk_shape shape = test->output.shape;
    HostTensor actual = {0}, expected = {0};
    bool ok = host_tensor_create(&actual, shape, FK_FLOAT32, error) &&
              fk_tensor_read(output, actual.data, host_tensor_bytes(&actual), error) &&
              load_floats(&expected, test, "out.npy", actual.count, error) &&
              compare(&actual, &expected, error);
    host_tensor_free(&actual);
    host_tensor_free(&expected);
    return ok;
}

static fk_kernel *case_kernel(const CapturedCase *test, fk_device *device, fk_error *error)
{
    const char *names[MAX_CAPTURED_ITEMS];
    for (size_t i = 0; i < test->input_count; i++)
        names[i] = test->inputs[i].name;
    fk_kernel_desc desc = {
        .source = test->source,
        .name = "kernel.glsl",
        .inputs = {test->input_count ? names : NULL, test->input_count},
        .parameters = test->parameter_count ? test->parameters : NULL,
        .parameter_count = test->parameter_count,
    };
    return fk_kernel_create(device, &desc, error);
}

bool replay_case(const Trial *trial, fk_device *device, fk_error *error)
{
    const CapturedCase *test = trial->test;
    fk_kernel *kernel = case_kernel(test, device, error);
    for (size_t i = 0; i < test->parameter_count; i++) {
        double values[MAX_CAPTURED_VALUES];
        size_t count = captured_values(test, i, values);
        fk_kernel_set_numbers(kernel, test->parameters[i].name, values, count, error);
    }
    fk_tensor *inputs[MAX_CAPTURED_ITEMS];
    for (size_t i = 0; i < test->input_count; i++)
        inputs[i] = upload_input(trial, i, device, error);

    fk_run_desc run = {.inputs = {test->input_count ? inputs : NULL, test->input_count},
                       .output = test->output};
    fk_tensor *output = fk_kernel_run(kernel, &run, error);
    bool ok = output && check_output(test, output, error);

    fk_kernel_destroy(kernel);
    fk_tensor_destroy(output);
    for (size_t i = 0; i < test->input_count; i++)
        fk_tensor_destroy(inputs[i]);
    return ok;
}

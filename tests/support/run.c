/* Running a case on a device, and comparing what comes out. */
#include <string.h>

#include "layout/layout.h"
#include "support/internal.h"

enum { MAX_REPORTED = 8 };

static fk_kernel *create_kernel(const Case *test, const fk_generate_desc *desc, fk_device *device,
                                fk_error *error)
{
    const char *names[MAX_CASE_ITEMS];
    for (size_t i = 0; i < desc->input_count; i++)
        names[i] = desc->inputs[i].name;
    fk_kernel *kernel = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = test->source,
                          .name = test->name,
                          .inputs = {desc->inputs ? names : NULL, desc->input_count},
                          .preprocess = test->preprocess,
                          .parameters = test->parameters,
                          .parameter_count = test->parameter_count,
                          .registry = desc->registry,
                          .passes = test->passes,
                          .safe = test->safe,
                          .unchecked = test->unchecked,
                          .check = test->check},
        error);
    for (size_t i = 0; i < MAX_CASE_ITEMS && test->settings[i].name; i++) {
        const Setting *setting = &test->settings[i];
        fk_kernel_set_numbers(kernel, setting->name, setting->numbers, setting->count, error);
    }
    return kernel;
}

static const void *values_of(const Data *data)
{
    return data->ints ? (const void *)data->ints : data->floats;
}

static fk_tensor *upload(fk_device *device, const fk_spec *spec, const Data *data, fk_error *error)
{
    return fk_tensor_create(device,
                            &(fk_tensor_desc){.shape = spec->shape,
                                              .dtype = spec->dtype,
                                              .data = values_of(data),
                                              .layout = spec->layout,
                                              .storage = spec->storage},
                            error);
}

static Data download(fk_tensor *tensor, fk_error *error)
{
    const fk_spec *spec = fk_tensor_spec(tensor);
    int *dims = test_memory(FK_MAX_RANK * sizeof *dims);
    memcpy(dims, spec->shape.dims, (size_t)spec->shape.rank * sizeof *dims);
    size_t count = fk_shape_count(spec->shape);
    void *values = test_memory(count * sizeof(float));
    fk_tensor_read(tensor, values, count * sizeof(float), error);
    return (Data){.floats = spec->dtype == FK_FLOAT32 ? values : NULL,
                  .ints = spec->dtype == FK_INT32 ? values : NULL,
                  .count = count,
                  .shape = {dims, spec->shape.rank},
                  .layout = spec->layout,
                  .storage = spec->storage};
}

bool run_case(const Case *test, fk_device *device, Data outputs[MAX_CASE_ITEMS], fk_error *error)
{
    fk_generate_desc desc = describe_case(test, FK_TARGET_AUTO);
    fk_kernel *kernel = create_kernel(test, &desc, device, error);
    fk_tensor *inputs[MAX_CASE_ITEMS] = {0}, *results[MAX_CASE_ITEMS] = {0};
    for (size_t i = 0; i < desc.input_count; i++)
        inputs[i] = upload(device, &desc.inputs[i].spec, &test->inputs[i], error);

    fk_run_desc run = {.inputs = {desc.inputs ? inputs : NULL, desc.input_count},
                       .output = desc.output};
    const fk_shader *shader = fk_kernel_prepare(kernel, &run, error);
    size_t count = shader ? shader->output_count : 0;
    assert_true(count <= MAX_CASE_ITEMS);
    fk_kernel_run_many(kernel, &run, results, count, error);

    for (size_t i = 0; i < MAX_CASE_ITEMS; i++) {
        outputs[i] = results[i] ? download(results[i], error) : (Data){0};
        fk_tensor_destroy(results[i]);
        fk_tensor_destroy(inputs[i]);
    }
    fk_kernel_destroy(kernel);
    return error->status == FK_OK;
}

static double element(const Data *data, size_t index)
{
    return data->ints ? (double)data->ints[index] : (double)data->floats[index];
}

static bool is_close(const Case *test, double found, double expected)
{
    if (isnan(found) || isnan(expected))
        return isnan(found) && isnan(expected);
    if (found == expected)
        return !test->signed_zeros || !signbit(found) == !signbit(expected);
    return isfinite(found) && isfinite(expected) &&
           fabs(found - expected) <= test->absolute + test->relative * fabs(expected);
}

static const char *values_mismatch(const Case *test, const Data *found, const Data *expected)
{
    const char *list = "";
    size_t wrong = 0;
    for (size_t i = 0; i < found->count; i++) {
        double value = element(found, i), wanted = element(expected, i);
        if ((found->ints ? value == wanted : is_close(test, value, wanted)) ||
            wrong++ >= MAX_REPORTED)
            continue;
        list = test_format("%s\n  element %zu is %.10g, not %.10g", list, i, value, wanted);
    }
    return wrong ? test_format("%zu of %zu values are wrong:%s", wrong, found->count, list) : NULL;
}

static const char *output_mismatch(const Case *test, const Data *found, const Data *expected)
{
    if (expected->shape.dims && !fk_shape_equal(found->shape, expected->shape))
        return test_format("its shape is %s, not %s", fk_shape_text(found->shape).text,
                           fk_shape_text(expected->shape).text);
    size_t count =
        expected->count || !expected->shape.dims ? expected->count : fk_shape_count(found->shape);
    if (found->count != count)
        return test_format("it has %zu elements, not %zu", found->count, count);
    if (count == 0)
        return NULL;
    if (!values_of(expected) || !found->ints != !expected->ints)
        return test_format("it holds %s, which were not expected", found->ints ? "ints" : "floats");
    return values_mismatch(test, found, expected);
}

static const char *run_mismatch(const Case *test, fk_device *device)
{
    fk_error error = {0};
    Data outputs[MAX_CASE_ITEMS];
    if (!run_case(test, device, outputs, &error) || test->error.status != FK_OK)
        return error_mismatch(&error, test->error);

    size_t count = count_data(test->outputs);
    if (count_data(outputs) != count)
        return test_format("there are %zu outputs, not %zu", count_data(outputs), count);
    for (size_t i = 0; i < count; i++) {
        const char *problem = output_mismatch(test, &outputs[i], &test->outputs[i]);
        if (problem)
            return test_format("output %zu: %s", i, problem);
    }
    return NULL;
}

void expect_run(const Case *test, Caller caller)
{
    FOR_EACH_TARGET (target) {
        if (is_recording() && applies_to(test, target))
            record_case(test, target);
        fk_device *device = applies_to(test, target) ? find_device(target, test->limits) : NULL;
        const char *problem = device ? run_mismatch(test, device) : NULL;
        if (problem)
            fail_case(test, target, problem, caller);
    }
}

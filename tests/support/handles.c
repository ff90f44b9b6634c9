#include "support/handles.h"

enum { MAX_HANDLES = 512 };

static fk_tensor *tensors[MAX_HANDLES];
static fk_kernel *kernels[MAX_HANDLES];
static size_t tensor_count, kernel_count;

static void assert_no_error(const fk_error *error, Caller caller)
{
    assert_error(error, (Failure){.status = FK_OK}, caller);
}

static fk_tensor *keep(fk_tensor *tensor)
{
    assert_non_null(tensor);
    assert_true(tensor_count < MAX_HANDLES);
    return tensors[tensor_count++] = tensor;
}

fk_tensor *make_tensor(fk_device *device, const fk_tensor_desc *desc, Caller caller)
{
    fk_error error = {0};
    fk_tensor *tensor = fk_tensor_create(device, desc, &error);
    assert_no_error(&error, caller);
    return keep(tensor);
}

fk_kernel *make_kernel(fk_device *device, const fk_kernel_desc *desc, Caller caller)
{
    fk_error error = {0};
    assert_true(kernel_count < MAX_HANDLES);
    kernels[kernel_count] = fk_kernel_create(device, desc, &error);
    assert_no_error(&error, caller);
    return kernels[kernel_count++];
}

fk_tensor *run_kernel(fk_kernel *kernel, const fk_run_desc *desc, Caller caller)
{
    fk_error error = {0};
    if (desc->outputs.count) {
        bool ran = fk_kernel_run_into(kernel, desc, &error);
        assert_no_error(&error, caller);
        assert_true(ran);
        return desc->outputs.items[0];
    }
    fk_tensor *output = fk_kernel_run(kernel, desc, &error);
    assert_no_error(&error, caller);
    return keep(output);
}

void destroy_handles(void)
{
    while (kernel_count)
        fk_kernel_destroy(kernels[--kernel_count]);
    while (tensor_count)
        fk_tensor_destroy(tensors[--tensor_count]);
}

void assert_run_fails(fk_device *device, fk_kernel *kernel, const fk_run_desc *desc,
                      Failure expected, Caller caller)
{
    fk_error error = {0};
    size_t draws = fk_device_get_stats(device).draws;
    bool ran = desc->outputs.count ? fk_kernel_run_into(kernel, desc, &error)
                                   : fk_kernel_run(kernel, desc, &error) != NULL;
    assert_error(&error, expected, caller);
    assert_false(ran);
    assert_int_equal(fk_device_get_stats(device).draws, draws);
}

void assert_tensor_fails(fk_device *device, const fk_tensor_desc *desc, Failure expected,
                         Caller caller)
{
    fk_error error = {0};
    fk_tensor *tensor = fk_tensor_create(device, desc, &error);
    assert_error(&error, expected, caller);
    assert_null(tensor);
}

void *read_tensor(fk_tensor *tensor, Caller caller)
{
    fk_error error = {0};
    size_t size = fk_shape_count(fk_tensor_spec(tensor)->shape) * sizeof(float);
    void *elements = test_memory(size);
    fk_tensor_read(tensor, elements, size, &error);
    assert_no_error(&error, caller);
    return elements;
}

void assert_holds(fk_tensor *tensor, const float *expected, size_t count, Caller caller)
{
    const float *found = read_tensor(tensor, caller);
    _assert_int_equal(fk_shape_count(fk_tensor_spec(tensor)->shape), count, caller.file,
                      caller.line);
    for (size_t i = 0; i < count; i++) {
        if (found[i] == expected[i])
            continue;
        print_error("element %zu is %.9g, not %.9g\n", i, found[i], expected[i]);
        _fail(caller.file, caller.line);
    }
}

void assert_works(fk_device *device, Caller caller)
{
    fk_tensor *x = make_tensor(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(3), .data = VALUES(1.5f, -2, 3)}, caller);
    fk_kernel *kernel =
        make_kernel(device,
                    &(fk_kernel_desc){.source = "float process() { return 2.0 * A(); }",
                                      .inputs = FK_NAMES("A")},
                    caller);
    assert_holds(run_kernel(kernel, &(fk_run_desc){.inputs = FK_TENSORS(x)}, caller),
                 VALUES(3, -4, 6), 3, caller);
    destroy_handles();
}

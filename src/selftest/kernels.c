#include "selftest/kernels.h"

fk_kernel *kernel_create(Exam *exam, const char *source, size_t input_count)
{
    static const char *const names[MOST_KERNEL_INPUTS] = {"A", "B", "C", "D", "E", "F", "G", "H"};
    fk_kernel_desc desc = {.source = source, .inputs = {names, input_count}};
    return exam_own_kernel(exam, fk_kernel_create(exam->device, &desc, &exam->error));
}

fk_tensor *kernel_run(Exam *exam, fk_kernel *kernel, HostArrays inputs, fk_spec output)
{
    fk_tensor *tensors[MOST_KERNEL_INPUTS];
    for (size_t i = 0; i < inputs.count; i++)
        tensors[i] = array_upload(exam, inputs.items[i]);
    fk_run_desc run = {.inputs = {tensors, inputs.count}, .output = output};
    return exam_own_tensor(exam, fk_kernel_run(kernel, &run, &exam->error));
}

void expect_kernel(Exam *exam, const char *source, HostArrays inputs, HostArray expected,
                   ErrorBound bound)
{
    fk_kernel *kernel = kernel_create(exam, source, inputs.count);
    expect_tensor(exam, kernel_run(exam, kernel, inputs, expected.spec), expected, bound);
}

void expect_each(Exam *exam, const char *source, HostArray a, double (*answer)(double a),
                 ErrorBound bound)
{
    HostArray expected = array_of_zeros(exam, a.spec);
    for (int i = 0; i < a.count; i++)
        expected.values[i] = answer(a.values[i]);
    expect_kernel(exam, source, ARRAYS(a), expected, bound);
}

void expect_each_pair(Exam *exam, const char *source, HostArray a, HostArray b,
                      double (*answer)(double a, double b), ErrorBound bound)
{
    HostArray expected = array_of_zeros(exam, a.spec);
    for (int i = 0; i < a.count; i++)
        expected.values[i] = answer(a.values[i], b.values[i]);
    expect_kernel(exam, source, ARRAYS(a, b), expected, bound);
}

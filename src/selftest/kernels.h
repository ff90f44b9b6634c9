/* Running a check's kernel, whose inputs are named A, B, C and so on. */
#ifndef FK_SELFTEST_KERNELS_H
#define FK_SELFTEST_KERNELS_H

#include "selftest/arrays.h"

/* As many textures as every device lets a shader read. */
enum { MOST_KERNEL_INPUTS = 8 };

typedef struct HostArrays {
    const HostArray *items;
    size_t count;
} HostArrays;

#define ARRAYS(...) \
    ((HostArrays){(const HostArray[]){__VA_ARGS__}, FK_COUNT(HostArray, __VA_ARGS__)})

/* A vector that fills several rows of a texture, and leaves padding in the last. */
#define SOME_ELEMENTS FK_SHAPE(251)

fk_kernel *kernel_create(Exam *exam, const char *source, size_t input_count);
fk_tensor *kernel_run(Exam *exam, fk_kernel *kernel, HostArrays inputs, fk_spec output);

/* The output gets the spec of `expected`. */
void expect_kernel(Exam *exam, const char *source, HostArrays inputs, HostArray expected,
                   ErrorBound bound);

/* For an element-wise kernel of one input or of two, whose output is like the first. */
void expect_each(Exam *exam, const char *source, HostArray a, double (*answer)(double a),
                 ErrorBound bound);
void expect_each_pair(Exam *exam, const char *source, HostArray a, HostArray b,
                      double (*answer)(double a, double b), ErrorBound bound);

#endif

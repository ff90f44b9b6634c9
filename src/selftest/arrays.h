/* Tensors on the host: making them, moving them, and comparing the device's with them. */
#ifndef FK_SELFTEST_ARRAYS_H
#define FK_SELFTEST_ARRAYS_H

#include "selftest/exam.h"

/* A double holds any float32 or int32, so one kind of array serves both. The check owns it. */
typedef struct HostArray {
    fk_spec spec;
    double *values;
    int count;
} HostArray;

/* An element may be off by absolute + relative * |expected|. NaN equals NaN, and -0 equals 0. */
typedef struct ErrorBound {
    double absolute, relative;
} ErrorBound;

#define EXACTLY ((ErrorBound){0, 0})

/* A level of unorm8 comes back as the float nearest to it, and the next is 1/255 away. */
#define SAME_LEVEL ((ErrorBound){.absolute = 1e-6})

HostArray array_of_zeros(Exam *exam, fk_spec spec);

/* Whole numbers. Sums and products of small ones are exact, in any order and however a device
 * rounds, so most checks need no tolerance. */
HostArray array_at_random(Exam *exam, fk_spec spec, double least, double most);

void array_scale(HostArray array, double factor);

/* Replaces the first elements. */
#define ARRAY_BEGIN_WITH(array, ...) \
    array_begin_with(array, (const double[]){__VA_ARGS__}, FK_COUNT(double, __VA_ARGS__))
void array_begin_with(HostArray array, const double *values, size_t count);

/* As floats or int32_t, of ELEMENT_BYTES each. */
enum { ELEMENT_BYTES = 4 };
void *array_elements(Exam *exam, HostArray array);

fk_tensor *array_upload(Exam *exam, HostArray array);
void array_write(Exam *exam, HostArray array, fk_tensor *tensor);
HostArray array_read(Exam *exam, fk_tensor *tensor);

/* Both end the check at the first wrong element. */
void expect_element(Exam *exam, HostArray found, int offset, double expected, ErrorBound bound);
void expect_tensor(Exam *exam, fk_tensor *tensor, HostArray expected, ErrorBound bound);

#endif

/* Short ways to make, run and read. Each fails the test on an error. */
#ifndef FK_TESTS_SUPPORT_HANDLES_H
#define FK_TESTS_SUPPORT_HANDLES_H

#include "support/support.h"

/* Unlike assert_float_equal, it fails on NaN. */
#define ASSERT_NEAR(found, expected, tolerance)                          \
    do {                                                                 \
        double found_ = (found), expected_ = (expected);                 \
        if (!(fabs(found_ - expected_) <= (tolerance)))                  \
            fail_msg("%s is %.9g, not %.9g", #found, found_, expected_); \
    } while (0)

#define VALUES(...) ((const float[]){__VA_ARGS__})

/* What these make lasts until destroy_handles, which comes before the device is destroyed. */
#define TENSOR(device, ...) make_tensor(device, &(fk_tensor_desc){__VA_ARGS__}, HERE)
fk_tensor *make_tensor(fk_device *device, const fk_tensor_desc *desc, Caller caller);

#define KERNEL(device, ...) make_kernel(device, &(fk_kernel_desc){.source = __VA_ARGS__}, HERE)
fk_kernel *make_kernel(fk_device *device, const fk_kernel_desc *desc, Caller caller);

#define RUN(kernel, ...) run_kernel(kernel, &(fk_run_desc){__VA_ARGS__}, HERE)
/* Returns the new output, or else the first of `desc->outputs`. */
fk_tensor *run_kernel(fk_kernel *kernel, const fk_run_desc *desc, Caller caller);

void destroy_handles(void);

/* The run fails, and draws nothing. */
#define ASSERT_RUN_FAILS(device, kernel, status, text, ...) \
    assert_run_fails(device, kernel, &(fk_run_desc){__VA_ARGS__}, (Failure){status, 0, text}, HERE)
void assert_run_fails(fk_device *device, fk_kernel *kernel, const fk_run_desc *desc,
                      Failure expected, Caller caller);

#define ASSERT_TENSOR_FAILS(device, status, text, ...) \
    assert_tensor_fails(device, &(fk_tensor_desc){__VA_ARGS__}, (Failure){status, 0, text}, HERE)
void assert_tensor_fails(fk_device *device, const fk_tensor_desc *desc, Failure expected,
                         Caller caller);

/* The elements, in test_memory. */
#define READ(tensor) read_tensor(tensor, HERE)
void *read_tensor(fk_tensor *tensor, Caller caller);

#define ASSERT_HOLDS(tensor, ...) \
    assert_holds(tensor, VALUES(__VA_ARGS__), FK_COUNT(float, __VA_ARGS__), HERE)
void assert_holds(fk_tensor *tensor, const float *expected, size_t count, Caller caller);

/* Doubles a small tensor on the device, and destroys all handles. */
#define ASSERT_WORKS(device) assert_works(device, HERE)
void assert_works(fk_device *device, Caller caller);

#endif

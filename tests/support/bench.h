/* A graph under test, with the values that go into it. Every call shares one error. */
#ifndef FK_TESTS_SUPPORT_BENCH_H
#define FK_TESTS_SUPPORT_BENCH_H

#include "support/operators.h"

enum { MAX_BENCH_ITEMS = 128 };

typedef struct Bench {
    fk_device *device;
    fk_graph *graph;
    fk_error error;
    fk_value *inputs[MAX_BENCH_ITEMS];
    const Host *hosts[MAX_BENCH_ITEMS];
    size_t input_count;
    fk_kernel *kernels[MAX_BENCH_ITEMS];
    size_t kernel_count;
} Bench;

/* The zeroed config is ES 3.00 with the graph's defaults. Skips the test if there is no device. */
#define OPEN_BENCH(...) open_bench((Config){__VA_ARGS__})
Bench *open_bench(Config config);

/* Also asserts that there is no error. */
void close_bench(Bench *bench);

/* An input that run_bench fills, or a constant. */
fk_value *put(Bench *bench, const Host *host);

#define OP(bench, type, ...)                                                           \
    fk_graph_op((bench)->graph, &(fk_op_desc){type, .inputs = FK_VALUES(__VA_ARGS__)}, \
                &(bench)->error)

/* A kernel that lasts as long as the bench, with inputs named A, B and so on. */
fk_kernel *make_kernel(Bench *bench, fk_kernel_desc desc, size_t input_count);
fk_value *apply(Bench *bench, fk_kernel *kernel, fk_values inputs);

#define KERNEL(bench, text, ...)                                                                   \
    apply(bench,                                                                                   \
          make_kernel(bench, (fk_kernel_desc){.source = text}, FK_COUNT(fk_value *, __VA_ARGS__)), \
          FK_VALUES(__VA_ARGS__))

/* With no strides, a reshape. */
fk_value *view(Bench *bench, fk_value *value, Dims dims, int offset, const int *strides);
fk_value *reshape(Bench *bench, fk_value *value, Dims dims);

/* Marks a result, and returns it. */
fk_value *result(Bench *bench, fk_value *value);

/* Fills the inputs and runs. Asserts that the run does nothing but draw, and returns how often. */
size_t run_bench(Bench *bench);

/* Floats may be off by 1e-5, relative or absolute. A failure prints the plan. */
#define ASSERT_RESULT(bench, value, expected) assert_result(bench, value, expected, 1e-5, HERE)
void assert_result(Bench *bench, fk_value *value, const Host *expected, double tolerance,
                   Caller caller);

/* Asserts the error, and clears it. */
#define ASSERT_REFUSED(bench, status, text)             \
    do {                                                \
        ASSERT_ERROR(&(bench)->error, status, 0, text); \
        (bench)->error = (fk_error){0};                 \
    } while (0)

const char *plan_of(Bench *bench);

/* 1, 2, 3 and so on, as floats. */
Host *counting(Dims dims);

#define FLOAT_HOST(dims, ...) HOST(FK_TYPE_FLOAT32, dims, __VA_ARGS__)

#define FOR_EACH_LAYOUT(layout) \
    for (fk_layout layout = FK_LAYOUT_AUTO; layout <= FK_LAYOUT_IMAGE; layout++)

#endif

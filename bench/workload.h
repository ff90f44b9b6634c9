/* What is timed: an operator, with its shapes and parameters, as in peers/workloads.json. */
#ifndef FK_BENCH_WORKLOAD_H
#define FK_BENCH_WORKLOAD_H

#include <fragkit/graph.h>

enum { MAX_OPERANDS = 3, MAX_AXES = 4 };

/* OP_ARITHMETIC takes this many values through this many steps of `value * x + x`. */
enum { ARITHMETIC_CHAINS = 3, ARITHMETIC_STEPS = 256 };

/* The sizes end at the first zero. Images are NCHW and filters OIHW. */
typedef struct Dims {
    int size[MAX_AXES];
} Dims;

typedef enum Operator {
    OP_ADD,
    OP_CHAIN, /* sigmoid(relu(a * b + c)) */
    OP_MATMUL,
    OP_CONV, /* Depthwise, if the filter has one channel. */
    OP_MAXPOOL,
    OP_SOFTMAX,
    OP_SUM_LAST,
    OP_SUM_ALL,
    OP_TRANSPOSE,
    OP_PAD,
    OP_RESIZE,
    /* These two give the floors, and come with a `source`. */
    OP_COPY,
    OP_ARITHMETIC
} Operator;

typedef enum Group {
    GROUP_PEERS,   /* The peers run these too. */
    GROUP_ODD,     /* One of those, with sizes that are one off. */
    GROUP_TENFOLD, /* One of those, with ten times the work. */
    GROUP_KERNEL,  /* It has a `source`. */
    GROUP_COUNT
} Group;

typedef struct Workload {
    const char *id;
    Group group;
    Operator op;
    Dims inputs[MAX_OPERANDS];
    int pad, window, stride, scale, perm[MAX_AXES];
    const char *source; /* If set, this kernel runs through the runtime, in place of a graph, */
    fk_layout layout;   /* on tensors of this layout. */
} Workload;

extern const Workload workloads[];
extern const size_t workload_count;

fk_shape shape_of(const Dims *dims);
size_t count_of(Dims dims);
size_t input_count(const Workload *workload);
Dims result_dims(const Workload *workload);

/* The bytes of the inputs and the result. */
size_t bytes_moved(const Workload *workload);

/* A plain copy, four values a texel, that reads and writes as many bytes in all. */
Workload copy_like(const Workload *workload);

/* The multiplications and additions that define a workload bound by arithmetic; else 0. */
double useful_flops(const Workload *workload);

/* Adds the workload's nodes, and returns the last. */
fk_value *add_nodes(const Workload *workload, fk_graph *graph, fk_value *const *inputs,
                    fk_error *error);

/* Computes the result on the CPU, into elements that start as zeros. */
void compute_expected(const Workload *workload, float *const *inputs, double *expected);

/* Compares every element. */
bool check_result(const Workload *workload, const float *result, const double *expected,
                  fk_error *error);

#endif

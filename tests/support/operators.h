/* What the tests of operators share. A test looks like this:
 *
 *     TEST(relu_agrees_with_the_cpu)
 *     {
 *         FOR_EACH_CASE(number, 10) {
 *             Host *x = random_host(FK_TYPE_FLOAT32, random_dims(0, 4, 5), -2, 2);
 *             Host *y = new_host(x->type, x->dims);
 *             for (size_t i = 0; i < x->count; i++)
 *                 y->values[i] = fmax(x->values[i], 0);
 *             EXPECT_OP(.type = "Relu", .inputs = {x}, .outputs = {y});
 *         }
 *     }
 *
 * FRAGKIT_TEST_SEED changes the seed, and FRAGKIT_TEST_SHADERS makes a failure print the shaders
 * too. A FRAGKIT_TEST_SCALE above 1 multiplies the rounds of FOR_EACH_CASE; with one below 1,
 * EXPECT_OP runs that share of each test's cases. */
#ifndef FK_TESTS_SUPPORT_OPERATORS_H
#define FK_TESTS_SUPPORT_OPERATORS_H

#include "graph/build/op.h"
#include "support/support.h"

/* Random cases ------------------------------------------------------------------------------- */

/* Each round seeds the generator from the test's name and the round's number, so that a case is
 * the same whichever tests run before it. */
#define FOR_EACH_CASE(number, count) \
    for (int number = 0; start_case(__func__, number, count); number++)
bool start_case(const char *test, int number, int count);

int random_int(int least, int most);
double random_real(double least, double most);
bool one_in(int chances);

/* Sizes are from 1 to `largest`. */
Dims random_dims(int least_rank, int most_rank, int largest);

/* Tensors on the host, in test_memory -------------------------------------------------------- */

#define DIMS(...) ((Dims){(int)FK_COUNT(int, __VA_ARGS__), {__VA_ARGS__}})
#define SCALAR_DIMS ((Dims){0})

typedef struct Host {
    fk_type type;
    Dims dims;
    size_t count;
    double *values; /* row-major; as int64, they saturate */
    bool constant;  /* An input that the operator's row wants constant is so anyway. */
} Host;

/* All zeros. */
Host *new_host(fk_type type, Dims dims);

/* Values that the type holds exactly, from `least` to `most`; for a bool, 0 or 1. */
Host *random_host(fk_type type, Dims dims, double least, double most);

/* HOST(FK_TYPE_INT32, DIMS(2), 7, 8); or with one axis, FLOAT_LIST(1, 2) and INT64_LIST(0, -1). */
#define HOST(type, dims, ...) host_of(type, dims, NUMBERS(__VA_ARGS__))
#define LIST_OF(type, ...) HOST(type, DIMS((int)FK_COUNT(double, __VA_ARGS__)), __VA_ARGS__)
#define FLOAT_LIST(...) LIST_OF(FK_TYPE_FLOAT32, __VA_ARGS__)
#define INT64_LIST(...) LIST_OF(FK_TYPE_INT64, __VA_ARGS__)
Host *host_of(fk_type type, Dims dims, const double *values, size_t count);

/* An int64 tensor of one axis. */
Host *host_of_ints(const int *items, int count);

/* Marks it, and returns it. */
Host *as_constant(Host *host);

size_t dims_count(Dims dims);

/* Between a row-major offset and an index for each axis. */
void index_at(Dims dims, size_t offset, int index[FK_MAX_RANK]);
size_t offset_at(Dims dims, const int *index);

/* The element that broadcasts to the one at `offset` of a tensor of shape `dims`. */
double broadcast_at(const Host *host, Dims dims, size_t offset);

/* An attribute from run-time numbers. */
fk_attribute ints_attribute(const char *name, const int *items, int count);
fk_attribute int_attribute(const char *name, int64_t item);
fk_attribute float_attribute(const char *name, double item);

/* Graphs ------------------------------------------------------------------------------------- */

typedef struct Config {
    fk_target target;
    fk_limits limits;
    fk_graph_desc graph;
    bool appended; /* A float result goes through Neg, which is fused into it, and back. */
    bool eager;    /* Small tensors take the tuned paths too, and in as many stages as on a GPU. */
    bool network;  /* It is planned as a part of many layers, which share programs. */
} Config;

/* With the config's desc and tuning. */
fk_graph *create_graph(fk_device *device, Config config);

/* The next in a rotation through the targets, the layouts, tuning, fusion and f32-in-rgba8. */
Config next_config(void);

/* Likewise, among those in which a small tensor takes the tuned paths. In test_memory. */
const Config *next_eager_config(void);

/* The defaults on each target up to last_target in turn, from NULL to NULL. */
const Config *context_after(const Config *previous);

/* An input or a constant of a graph. */
fk_value *add_host(fk_graph *graph, const Host *host, fk_error *error);

/* The tensor of an input, or of a result. */
bool write_host(fk_graph *graph, fk_value *input, const Host *host, fk_error *error);
Host *read_host(fk_graph *graph, fk_value *result, fk_error *error);

/* How they differ in type, shape or values; NULL if they do not. A float may be off by absolute +
 * relative * |expected|, after `expected` is rounded to a float. NaN equals NaN. */
const char *host_mismatch(const Host *actual, const Host *expected, double absolute,
                          double relative);

/* Operators ---------------------------------------------------------------------------------- */

enum { MAX_OP_INPUTS = 72, MAX_OP_ITEMS = 16 };

typedef struct OpCase {
    const char *type;
    int opset;
    Host *inputs[MAX_OP_INPUTS];           /* NULL leaves one out */
    fk_attribute attributes[MAX_OP_ITEMS]; /* those without a name are left out */
    Host *value;                           /* the tensor attribute of that name */
    OpFinder *find;                        /* of an operator that is the test's own */
    const Config *config;                  /* [next_config] */
    bool everywhere;                       /* instead, each of context_after */

    Host *outputs[MAX_OP_ITEMS];
    double absolute, relative;
    bool is_tuned;        /* The plan must show that a tuned kernel ran. */
    const char *cpu_plan; /* What the plan must say, if the device is a CPU. */
    Failure error;        /* instead of `outputs`: from adding the operator, or from preparing */
    bool fails_in_run;    /* The error must come from the run or the read instead. */
    int output_count;     /* to ask for, with `error` [1] */
} OpCase;

/* Runs one operator, and compares with its `outputs` or its `error`. A failure prints the case
 * and the plan. Integers also go in as constants, which the host computes. */
#define EXPECT_OP(...) expect_op(&(OpCase){__VA_ARGS__}, HERE)
void expect_op(const OpCase *test, Caller caller);

/* EXPECT_OP_REFUSAL(FK_ERROR_SHAPE, "axis", .type = "Concat", ...) */
#define EXPECT_OP_REFUSAL(status, text, ...) EXPECT_OP(.error = {status, 0, text}, __VA_ARGS__)

/* A fault that only the data of a run shows. The message must name the operator. */
#define EXPECT_OP_FAULT(name, ...) \
    EXPECT_OP(.type = name, .error = {FK_ERROR_CHECK, 0, name}, .fails_in_run = true, __VA_ARGS__)

#endif

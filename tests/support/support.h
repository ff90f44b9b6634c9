/* What the test suites share. A whole suite looks like this:
 *
 *     #include "support/support.h"
 *
 *     TEST(scales_its_input)
 *     {
 *         EXPECT(.source = "uniform float k; float process() { return k * A(); }",
 *                .inputs = {{FLOATS(1, 2, 3, 4), .shape = FK_SHAPE(2, 2)}},
 *                .settings = {{"k", NUMBERS(2)}},
 *                .outputs = {{FLOATS(2, 4, 6, 8)}});
 *     }
 *
 *     TEST(refuses_an_unknown_name)
 *     {
 *         EXPECT_REFUSAL(.source = "float process() { return x; }", .error = {FK_ERROR_TYPE, 1,
 * "x"});
 *     }
 *
 *     SUITE(cmocka_unit_test(scales_its_input), cmocka_unit_test(refuses_an_unknown_name))
 *
 * Given arguments, its program runs only the tests whose names contain one of them. */
#ifndef FK_TESTS_SUPPORT_H
#define FK_TESTS_SUPPORT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#ifdef _WIN32
/* cmocka formats with msvcrt, which has no %zu. */
#include <stdio.h>
#define print_error(...) fprintf(stderr, __VA_ARGS__)
#endif

#include <fragkit/runtime.h>

#include "base/error.h"
#include "base/memory.h"

/* Suites ------------------------------------------------------------------------------------- */

#define TEST(name) static void name(void **state __attribute__((unused)))

#define SUITE(...)                                            \
    int main(int argc, char **argv)                           \
    {                                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};      \
        return run_suite(tests, COUNT_OF(tests), argc, argv); \
    }

/* The exit status: 1 if a test failed, else 77 if anything was skipped, else 0. */
int run_suite(const struct CMUnitTest *tests, size_t count, int argc, char **argv);

/* Both say why and make the suite count as skipped. The first also leaves the test. */
_Noreturn void skip_test(const char *format, ...) PRINTF_LIKE(1, 2);
void skip_part(const char *format, ...) PRINTF_LIKE(1, 2);

/* Zeroed memory that lasts until the test ends. */
void *test_memory(size_t size);

/* As sprintf, into test_memory. */
char *test_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Where in a test a check stands. */
typedef struct Caller {
    const char *file;
    int line;
} Caller;

#define HERE ((Caller){__FILE__, __LINE__})

/* FRAGKIT_TEST_SCALE [1]. */
double test_scale(void);

/* Whether to run the next of a test's slow cases. With a scale below 1, it picks that share of
 * them: always the same ones, and always the first. Each FRAGKIT_TEST_SHARE [0] picks others. */
bool takes_case(void);

/* Devices ------------------------------------------------------------------------------------ */

/* If FRAGKIT_TEST_DRIVER is set, "RENDERER; VERSION" must match that regular expression. */
void assert_named_driver(const char *renderer, const char *version);

/* Whether FRAGKIT_TEST_LACKS names it. Its cases are then left out, and do not count as skipped. */
bool driver_lacks(fk_target target);

/* Only es100, where the environment has lowered Mesa's version of ES to 2.0; and not gl330, where
 * the driver lacks it. */
fk_target last_target(void);

#define FOR_EACH_TARGET(target) \
    for (fk_target target = FK_TARGET_ES100; target <= last_target(); target++)

/* A headless device that is made once and lasts until the suite ends. Skips the test if the
 * machine has none for the target. But if FRAGKIT_TEST_DRIVER is set, there must be one, of that
 * driver. */
fk_device *test_device(fk_target target);

/* Likewise, with lowered limits; but where there is none it notes the skip and returns NULL. */
fk_device *find_device(fk_target target, fk_limits limits);

/* Cases -------------------------------------------------------------------------------------- */

enum { MAX_CASE_ITEMS = 10 };

/* A tensor on the host. With only a shape, an input is float zeros. */
typedef struct Data {
    const float *floats;
    const int32_t *ints;
    size_t count;     /* [that of the shape] */
    fk_shape shape;   /* [of an input: one axis; of an output: not compared] */
    const char *name; /* of an input [A, B, C and so on] */
    fk_layout layout; /* of an input [the case's] */
    fk_storage storage;
} Data;

#define FLOATS(...) .floats = (const float[]){__VA_ARGS__}, .count = FK_COUNT(float, __VA_ARGS__)
#define INTS(...) .ints = (const int32_t[]){__VA_ARGS__}, .count = FK_COUNT(int32_t, __VA_ARGS__)

/* The value of a parameter of any type. */
typedef struct Setting {
    const char *name;
    const double *numbers;
    size_t count;
} Setting;

#define NUMBERS(...) (const double[]){__VA_ARGS__}, FK_COUNT(double, __VA_ARGS__)

/* An expected error: its status, its line (0 for any) and a piece of its first line of text. */
typedef struct Failure {
    fk_status status;
    int line;
    const char *text;
} Failure;

#define ON(target) (1u << (target))
enum { ON_ES100 = ON(FK_TARGET_ES100), ON_ES300 = ON(FK_TARGET_ES300) };
enum { ON_GL330 = ON(FK_TARGET_GL330), NOT_ON_ES100 = ON_ES300 | ON_GL330 };

/* A kernel, what it is given and what should come of it. Zero is the default throughout. */
typedef struct Case {
    const char *source;
    const char *name;
    Data inputs[MAX_CASE_ITEMS];
    Setting settings[MAX_CASE_ITEMS];
    fk_shape shape;   /* asked of the outputs */
    fk_layout layout; /* of the outputs, and of inputs that name none */
    fk_storage storage;

    unsigned targets; /* ON_ES100 and its kin [all] */
    fk_limits limits;
    fk_passes passes;
    bool safe, check, unchecked;
    fk_preprocess preprocess;
    const fk_registry *registry;
    const fk_parameter *parameters;
    size_t parameter_count;

    Data outputs[MAX_CASE_ITEMS];
    /* A float may be off by absolute + relative * |expected|. NaN equals NaN. */
    double absolute, relative;
    bool signed_zeros; /* -0 differs from 0 */
    Failure error;     /* instead of `outputs` */
} Case;

/* Runs a case on each of its targets, and compares with its `outputs` or its `error`. A failure
 * prints the kernel and the generated shader. */
#define EXPECT(...) expect_run(&(Case){__VA_ARGS__}, HERE)
void expect_run(const Case *test, Caller caller);

/* Runs a case on one device and fills `outputs`, in test_memory. False if the run failed. */
bool run_case(const Case *test, fk_device *device, Data outputs[MAX_CASE_ITEMS], fk_error *error);

/* Shaders, with no GL ------------------------------------------------------------------------ */

/* What a case asks of the generator, in test_memory. Its inputs need only shapes. */
fk_generate_desc describe_case(const Case *test, fk_target target);

/* The fragment shader, in test_memory. An error fails the test. */
#define GENERATE(target, ...) generate_case(&(Case){__VA_ARGS__}, target, HERE)
const char *generate_case(const Case *test, fk_target target, Caller caller);

/* For each of its targets, generating the case ends in its `error`. */
#define EXPECT_REFUSAL(...) expect_refusal(&(Case){__VA_ARGS__}, HERE)
void expect_refusal(const Case *test, Caller caller);

/* For each of its targets, glslang accepts the case's shader. It takes some 100 ms a shader. */
#define EXPECT_VALID(...) expect_valid(&(Case){__VA_ARGS__}, HERE)
void expect_valid(const Case *test, Caller caller);

/* glslang's complaints about a fragment shader, in test_memory; NULL if it has none. ES 1.00 is
 * held to the limits of its Appendix A. Skips the test if glslang is missing. */
const char *glslang_complaints(const char *fragment);

/* Checks ------------------------------------------------------------------------------------- */

#define ASSERT_OK(error) assert_error(error, (Failure){FK_OK, 0, NULL}, HERE)
#define ASSERT_ERROR(error, status, line, text) \
    assert_error(error, (Failure){status, line, text}, HERE)
void assert_error(const fk_error *error, Failure expected, Caller caller);

#define ASSERT_CONTAINS(text, piece) assert_piece(text, piece, true, HERE)
#define ASSERT_LACKS(text, piece) assert_piece(text, piece, false, HERE)
void assert_piece(const char *text, const char *piece, bool present, Caller caller);

#endif

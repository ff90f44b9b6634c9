/* Eight threads generate from one registry. Each must get what one thread alone gets, and under
 * ThreadSanitizer none may race. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <fragkit/generate.h>

static const char library[] =
    "struct Ramp { float low, high; };\n"
    "const Ramp unit = Ramp(0.0, 1.0);\n"
    "@inline float ramp(float x) { if (x < unit.low) return unit.low; return min(x, unit.high); }\n"
    "float series(float x) {\n"
    "  float terms[4];\n"
    "  for (int i = 0; i < 4; i++) terms[i] = pow(x, float(i));\n"
    "  return terms[int(x)];\n"
    "}";

static const char *const kernels[] = {
    "uniform float k; float process() { return ramp(k * A() + B()); }",
    "float process(int idx[2]) {\n"
    "  float sum = 0.0;\n"
    "  @unroll for (int k = 0; k < dim_A(1); k++) sum += A_wrap(idx[0], k) * B_zero(k, idx[1]);\n"
    "  return series(sum);\n"
    "}",
    "void process(out float low, out int high) { low = tanh(A()); high = int(round(B())) % 3; }",
    "vec4 process(int idx[2]) { return vec4(halve(_A(idx))); }",
    "float process() { return series(unknown); }",
};

enum { KERNELS = sizeof kernels / sizeof *kernels, TARGETS = 3, OPTIONS = 4 };
enum { CASES = KERNELS * TARGETS * OPTIONS, THREADS = 8 };

static bool provide(const fk_request *request, fk_text *text, void *user)
{
    (void)user;
    if (strcmp(request->name, "halve") == 0)
        fk_text_printf(text, "float halve(float x) { return ramp(x) / 2.0; }");
    return true;
}

/* A shader, or why there is none. */
typedef struct Outcome {
    fk_shader *shader;
    fk_error error;
} Outcome;

typedef struct Worker {
    pthread_t thread;
    const fk_registry *registry;
    int first_case;
    Outcome outcomes[CASES];
} Worker;

static void *generate_all(void *argument)
{
    Worker *worker = argument;
    const fk_binding inputs[] = {{"A", .spec.shape = FK_SHAPE(3, 3)},
                                 {"B", .spec.shape = FK_SHAPE(3, 3)}};
    for (int i = 0; i < CASES; i++) {
        int number = (worker->first_case + i) % CASES, option = number / KERNELS / TARGETS;
        Outcome *outcome = &worker->outcomes[number];
        outcome->shader = fk_generate(
            &(fk_generate_desc){.source.text = kernels[number % KERNELS],
                                .registry = worker->registry,
                                .inputs = inputs,
                                .input_count = 2,
                                .target = (fk_target)(FK_TARGET_ES100 + number / KERNELS % TARGETS),
                                .safe = option == 1,
                                .check = option == 2,
                                .minify = option == 3},
            &outcome->error);
    }
    return NULL;
}

static void compare(const Outcome *found, const Outcome *expected, bool is_faulty)
{
    assert_string_equal(found->error.message, expected->error.message);
    if (is_faulty) {
        assert_int_equal(found->error.status, FK_ERROR_TYPE);
    } else {
        assert_string_equal(found->error.message, "");
        assert_string_equal(found->shader->fragment, expected->shader->fragment);
    }
}

static void eight_threads_generate_what_one_does(void **state)
{
    (void)state;
    fk_registry *registry = fk_registry_create(NULL, NULL);
    assert_true(fk_registry_add(registry, &(fk_library_desc){.source = library}, NULL));
    assert_true(fk_registry_add(registry, &(fk_library_desc){.provide = provide}, NULL));

    /* The lone one comes last, so that anything made on first use is made among the threads. */
    Worker *workers = test_calloc(THREADS + 1, sizeof *workers), *alone = &workers[THREADS];
    for (int i = 0; i <= THREADS; i++) {
        workers[i].registry = registry;
        workers[i].first_case = i * CASES / THREADS;
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, generate_all, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    generate_all(alone);

    for (int number = 0; number < CASES; number++) {
        for (int i = 0; i < THREADS; i++)
            compare(&workers[i].outcomes[number], &alone->outcomes[number],
                    number % KERNELS == KERNELS - 1);
        for (int i = 0; i <= THREADS; i++)
            fk_shader_destroy(workers[i].outcomes[number].shader);
    }
    test_free(workers);
    fk_registry_destroy(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(eight_threads_generate_what_one_does)};
    return cmocka_run_group_tests(tests, NULL, NULL) ? EXIT_FAILURE : EXIT_SUCCESS;
}

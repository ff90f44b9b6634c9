/* Runs the .test files in the folder that FRAGKIT_DEQP_DIR names. A valid case must give its
 * values, as it is and with every function inlined. An invalid one must be refused by the front
 * end, with no help from a driver. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/deqp/deqp.h"
#include "support/options.h"

enum { EXIT_USAGE = 2, EXIT_SKIP = 77 };

/* The files round some expected floats to two decimals. dEQP itself allows 0.05 + 0.05 |x|. */
static const double TOLERANCE = 0.005;

/* What these test is in their vertex shaders, and their fragment shaders are plain. */
static const char *const vertex_cases[] = {
    "declarations.invalid_declarations.in_in_vertex_main",
    "declarations.invalid_declarations.out_in_vertex_main",
    "declarations.invalid_declarations.uniform_in_vertex_main",
    "declarations.invalid_declarations.invariant_attribute",
    "declarations.invalid_declarations.invariant_uniform",
    "preprocessor.pragmas.pragma_vertex",
};

static const char usage[] =
    "usage: FRAGKIT_DEQP_DIR=FOLDER test-deqp [OPTION]... [FILTER]\n"
    "  FILTER           only the cases whose names contain it\n"
    "  --target TARGET  es100, es300 (the default) or gl330\n"
    "  --validate       have glslang judge each shader; ES 1.00 is held to its Appendix A\n"
    "  --verbose        print every refusal, and the kernel and shader of a failure\n";

typedef struct Harness {
    const char *filter;
    fk_target target;
    bool validate, verbose;
    fk_device *device;
    fk_registry *registry;
    int valid, valid_passed, changed_by_inlining, invalid, invalid_refused;
    int beyond_target, left_out;
} Harness;

static int first_line_length(const char *text)
{
    return (int)strcspn(text, "\n");
}

/* One row of texels, four values in each. */
static fk_spec output_spec(const ShaderCase *test)
{
    int *length = test_memory(sizeof *length);
    *length = 4 * texel_count(test);
    return (fk_spec){
        .shape = {length, 1}, .layout = FK_LAYOUT_PACKED4, .width = *length / 4, .height = 1};
}

/* The fragment shader; NULL on an error. */
static const char *generate(const Harness *harness, const ShaderCase *test, fk_passes passes,
                            fk_error *error)
{
    fk_shader *shader = fk_generate(&(fk_generate_desc){.source = {.text = kernel_source(test)},
                                                        .registry = harness->registry,
                                                        .output = output_spec(test),
                                                        .target = harness->target,
                                                        .passes = passes,
                                                        .minify = suite_minifies()},
                                    error);
    const char *fragment = shader ? test_format("%s", shader->fragment) : NULL;
    fk_shader_destroy(shader);
    return fragment;
}

static void report_failure(const Harness *harness, const ShaderCase *test, fk_passes passes,
                           const char *problem)
{
    printf("FAILED %s%s: %s\n", test->name, passes == FK_PASSES_INLINE_ALL ? ", inlined" : "",
           problem);
    if (harness->verbose) {
        const char *fragment = generate(harness, test, passes, NULL);
        printf("--- kernel\n%s\n--- shader\n%s\n", kernel_source(test), fragment ? fragment : "");
    }
}

/* Each of these returns what is wrong, or NULL. */

static const char *compare_round(const ShaderCase *test, int round, const float *texels)
{
    const float *texel = texels;
    for (int i = 0; i < test->variable_count; i++) {
        const Variable *variable = test->variables[i];
        if (variable->role != ROLE_OUTPUT)
            continue;
        double tolerance = strchr("fvm", variable->type[0]) ? TOLERANCE : 0;
        for (int k = 0; k < variable->rows * variable->columns; k++) {
            double expected = value_in_round(variable, round)[k];
            double found = texel[k / variable->rows * 4 + k % variable->rows];
            if (!(fabs(found - expected) <= tolerance))
                return test_format("in round %d, component %d of %s is %.9g, not %.9g", round, k,
                                   variable->name, found, expected);
        }
        texel += 4 * variable->columns;
    }
    for (int k = 0; texel == texels && k < 4; k++) {
        if (texels[k] != 1)
            return "the colour is not white";
    }
    return NULL;
}

static const char *run_round(const ShaderCase *test, int round, fk_kernel *kernel)
{
    fk_error error = {0};
    for (int i = 0; i < test->variable_count; i++) {
        const Variable *variable = test->variables[i];
        if (variable->role != ROLE_OUTPUT)
            fk_kernel_set_numbers(kernel, variable->name, value_in_round(variable, round),
                                  (size_t)variable->rows * (size_t)variable->columns, &error);
    }
    size_t size = (size_t)texel_count(test) * 4 * sizeof(float);
    float *texels = test_memory(size);
    fk_tensor *result = fk_kernel_run(kernel, &(fk_run_desc){.output = output_spec(test)}, &error);
    fk_tensor_read(result, texels, size, &error);
    fk_tensor_destroy(result);
    if (error.status)
        return test_format("%s", error.message);
    return test->expectation == EXPECT_VALUES ? compare_round(test, round, texels) : NULL;
}

static const char *run_rounds(const Harness *harness, const ShaderCase *test, fk_passes passes)
{
    fk_error error = {0};
    fk_kernel_desc desc = {
        .source = kernel_source(test), .registry = harness->registry, .passes = passes};
    fk_kernel *kernel = fk_kernel_create(harness->device, &desc, &error);
    const char *problem = kernel ? NULL : test_format("%s", error.message);
    for (int round = 0; !problem && round < test->round_count; round++)
        problem = run_round(test, round, kernel);
    fk_kernel_destroy(kernel);
    return problem;
}

static void check_valid(Harness *harness, const ShaderCase *test)
{
    static const fk_passes variants[] = {FK_PASSES_DEFAULT, FK_PASSES_INLINE_ALL};
    const char *previous = NULL, *problem = NULL;
    for (size_t i = 0; !problem && i < COUNT_OF(variants); i++) {
        fk_error error = {0};
        const char *fragment = generate(harness, test, variants[i], &error);
        if (!previous && error.status == FK_ERROR_UNSUPPORTED &&
            harness->target == FK_TARGET_ES100) {
            harness->beyond_target++;
            if (harness->verbose)
                printf("beyond the target %s: %.*s\n", test->name, first_line_length(error.message),
                       error.message);
            return;
        }
        if (!fragment) {
            problem = test_format("%s", error.message);
        } else if (!previous || strcmp(fragment, previous) != 0) {
            harness->changed_by_inlining += previous != NULL;
            problem = harness->validate ? glslang_complaints(fragment) : NULL;
            problem = problem ? problem : run_rounds(harness, test, variants[i]);
        }
        if (problem)
            report_failure(harness, test, variants[i], problem);
        previous = fragment;
    }
    harness->valid++;
    harness->valid_passed += !problem;
}

static void check_invalid(Harness *harness, const ShaderCase *test)
{
    fk_error error = {0};
    generate(harness, test, FK_PASSES_DEFAULT, &error);
    harness->invalid++;
    /* Any other status, such as a feature that the target lacks, is no verdict on the language. */
    if (error.status != FK_ERROR_SYNTAX && error.status != FK_ERROR_TYPE &&
        error.status != FK_ERROR_LINK && error.status != FK_ERROR_LIMIT) {
        report_failure(harness, test, FK_PASSES_DEFAULT,
                       error.status ? error.message : "it is invalid, but was accepted");
        return;
    }
    harness->invalid_refused++;
    if (harness->verbose)
        printf("refused %s: %.*s\n", test->name, first_line_length(error.message), error.message);
}

static bool is_vertex_case(const ShaderCase *test)
{
    for (size_t i = 0; i < COUNT_OF(vertex_cases); i++) {
        if (strcmp(test->name, vertex_cases[i]) == 0)
            return true;
    }
    return false;
}

static void check_case(const ShaderCase *test, void *user)
{
    Harness *harness = user;
    if (!strstr(test->name, harness->filter))
        return;
    if (is_vertex_case(test)) {
        printf("left out %s: what it tests is in its vertex shader\n", test->name);
        harness->left_out++;
    } else if (test->expectation == EXPECT_ERROR) {
        check_invalid(harness, test);
    } else {
        check_valid(harness, test);
    }
}

static int is_test_file(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ".test") == 0;
}

static void check_folder(Harness *harness, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_test_file, alphasort);
    if (count <= 0)
        printf("found no .test file in %s\n", folder);
    for (int i = 0; i < count; i++) {
        read_cases(folder, entries[i]->d_name, check_case, harness);
        free(entries[i]);
    }
    free(entries);
}

static int summarise(const Harness *harness)
{
    int passed = harness->valid_passed + harness->invalid_refused;
    int failed = harness->valid + harness->invalid - passed;
    printf("valid: %d of %d pass on %s, plain and inlined (inlining changes the shader of %d)\n",
           harness->valid_passed, harness->valid, fk_target_name(harness->target),
           harness->changed_by_inlining);
    printf("invalid: %d of %d are refused by the front end\n", harness->invalid_refused,
           harness->invalid);
    if (harness->beyond_target)
        printf("beyond the target, and refused by name: %d\n", harness->beyond_target);
    printf("left out: %d\n%d passed, %d failed\n", harness->left_out, passed, failed);
    return failed || !passed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static fk_target target_named(const char *name)
{
    FOR_EACH_TARGET (target) {
        if (name && strcmp(name, fk_target_name(target)) == 0)
            return target;
    }
    return FK_TARGET_AUTO;
}

static bool read_options(Harness *harness, char **arguments)
{
    for (; harness->target && *arguments; arguments++) {
        if (strcmp(*arguments, "--target") == 0)
            harness->target = target_named(*++arguments);
        else if (strcmp(*arguments, "--validate") == 0)
            harness->validate = true;
        else if (strcmp(*arguments, "--verbose") == 0)
            harness->verbose = true;
        else if (**arguments != '-' && !*harness->filter)
            harness->filter = *arguments;
        else
            return false;
    }
    return harness->target != FK_TARGET_AUTO;
}

int main(int argc, char **argv)
{
    Harness harness = {.filter = "", .target = FK_TARGET_ES300};
    if (argc < 1 || !read_options(&harness, argv + 1)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    const char *folder = getenv("FRAGKIT_DEQP_DIR");
    if (!folder || !*folder) {
        puts("skipped: FRAGKIT_DEQP_DIR does not name the folder of the .test files");
        return EXIT_SKIP;
    }

    fk_error error = {0};
    harness.registry = fk_registry_create(NULL, &error);
    harness.device = fk_device_create(&(fk_device_desc){.target = harness.target}, &error);
    apply_suite_options(harness.device);
    int status = error.status == FK_ERROR_DEVICE ? EXIT_SKIP : EXIT_FAILURE;
    if (harness.device) {
        check_folder(&harness, folder);
        status = summarise(&harness);
    } else {
        printf("%s: %s\n", status == EXIT_SKIP ? "skipped" : "failed", error.message);
    }
    fk_device_destroy(harness.device);
    fk_registry_destroy(harness.registry);
    return status;
}

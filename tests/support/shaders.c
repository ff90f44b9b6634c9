/* Generating the shader of a case, and having glslang judge it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/internal.h"
#include "support/options.h"

static fk_registry *built_in_registry;

static void destroy_registry(void)
{
    fk_registry_destroy(built_in_registry);
}

static const fk_registry *registry_of(const Case *test)
{
    if (test->registry)
        return test->registry;
    if (!built_in_registry) {
        fk_error error = {0};
        built_in_registry = fk_registry_create(NULL, &error);
        ASSERT_OK(&error);
        at_suite_end(destroy_registry);
    }
    return built_in_registry;
}

size_t count_data(const Data items[MAX_CASE_ITEMS])
{
    size_t count = 0;
    while (count < MAX_CASE_ITEMS &&
           (items[count].floats || items[count].ints || items[count].shape.dims))
        count++;
    return count;
}

static fk_binding describe_input(const Case *test, size_t number)
{
    const Data *input = &test->inputs[number];
    fk_shape shape = input->shape;
    if (!shape.dims) {
        int *length = test_memory(sizeof *length);
        *length = (int)input->count;
        shape = (fk_shape){length, 1};
    } else if (input->count) {
        assert_int_equal(input->count, fk_shape_count(shape));
    }
    return (fk_binding){.name = input->name ? input->name : test_format("%c", (int)('A' + number)),
                        .spec = {.shape = shape,
                                 .dtype = input->ints ? FK_INT32 : FK_FLOAT32,
                                 .layout = input->layout ? input->layout : test->layout,
                                 .storage = input->storage ? input->storage : test->storage}};
}

fk_generate_desc describe_case(const Case *test, fk_target target)
{
    size_t count = count_data(test->inputs);
    fk_binding *inputs = test_memory(count * sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i] = describe_input(test, i);
    return (fk_generate_desc){
        .source = {.text = test->source,
                   .name = test->name,
                   .preprocess = test->preprocess,
                   .parameters = test->parameters,
                   .parameter_count = test->parameter_count},
        .registry = registry_of(test),
        .inputs = count ? inputs : NULL,
        .input_count = count,
        .output = {.shape = test->shape, .layout = test->layout, .storage = test->storage},
        .target = target,
        .limits = test->limits,
        .passes = test->passes,
        .safe = test->safe,
        .unchecked = test->unchecked,
        .check = test->check,
        .minify = suite_minifies(),
        .uniform_sizes = suite_has_uniform_sizes()};
}

static const char *try_to_generate(const Case *test, fk_target target, fk_error *error)
{
    fk_generate_desc desc = describe_case(test, target);
    fk_shader *shader = fk_generate(&desc, error);
    const char *fragment = shader ? test_format("%s", shader->fragment) : NULL;
    fk_shader_destroy(shader);
    if (fragment || error)
        record(fragment ? fragment : error->message);
    return fragment;
}

void record_case(const Case *test, fk_target target)
{
    try_to_generate(test, target, &(fk_error){0});
}

void fail_case(const Case *test, fk_target target, const char *problem, Caller caller)
{
    const char *fragment = try_to_generate(test, target, NULL);
    fprintf(stderr, "--- kernel\n%s\n", test->source);
    if (fragment)
        fprintf(stderr, "--- shader, as generated without a device\n%s", fragment);
    fprintf(stderr, "--- %s, layout %s, storage %s\n%s\n", fk_target_name(target),
            fk_layout_name(test->layout), fk_storage_name(test->storage), problem);
    fail_at(caller);
}

const char *generate_case(const Case *test, fk_target target, Caller caller)
{
    fk_error error = {0};
    const char *fragment = try_to_generate(test, target, &error);
    if (!fragment)
        fail_case(test, target, error.message, caller);
    return fragment;
}

void expect_refusal(const Case *test, Caller caller)
{
    assert_int_not_equal(test->error.status, FK_OK);
    FOR_EACH_TARGET (target) {
        if (!applies_to(test, target))
            continue;
        fk_error error = {0};
        try_to_generate(test, target, &error);
        const char *problem = error_mismatch(&error, test->error);
        if (problem)
            fail_case(test, target, problem, caller);
    }
}

void expect_valid(const Case *test, Caller caller)
{
    if (is_recording())
        skip_part("a suite that records uses no validator");
    FOR_EACH_TARGET (target) {
        if (!applies_to(test, target))
            continue;
        const char *fragment = generate_case(test, target, caller);
        const char *complaints = is_recording() ? NULL : glslang_complaints(fragment);
        if (complaints)
            fail_case(test, target, complaints, caller);
    }
}

#ifdef GLSLANG_VALIDATOR
const char *glslang_complaints(const char *fragment)
{
    enum { MAX_LOG = 4096 };
    if (is_recording())
        skip_test("a suite that records uses no validator");
    const char *folder = getenv("TMPDIR");
    char *path = test_format("%s/fragkit-test-XXXXXX", folder ? folder : "/tmp");
    int file = mkstemp(path);
    assert_true(file >= 0);
    assert_int_equal(write(file, fragment, strlen(fragment)), strlen(fragment));
    close(file);

    bool is_es100 = !strstr(fragment, "#version 3");
    FILE *glslang = popen(test_format("'%s' %s -S frag '%s' 2>&1", GLSLANG_VALIDATOR,
                                      is_es100 ? "'" APPENDIX_A_LIMITS "'" : "", path),
                          "r");
    assert_non_null(glslang);
    char *log = test_memory(MAX_LOG + 1);
    log[fread(log, 1, MAX_LOG, glslang)] = '\0';
    int status = pclose(glslang);
    unlink(path);
    return status == 0 ? NULL : log;
}
#else
const char *glslang_complaints(const char *fragment)
{
    (void)fragment;
    skip_test("glslangValidator was not found when the build was configured");
}
#endif

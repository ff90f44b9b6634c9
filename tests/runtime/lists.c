/* A list has a pointer and a count, or neither. */
#include "support/handles.h"

static const char one[] = "float process() { return 1.0; }";
static const char *const names[] = {"A"};
static const fk_parameter parameter = {.name = "k"};

/* The first of each pair lacks the count, and the second the pointer. */
#define HALVES(pointer, value, count) \
    {.pointer = (value)},             \
    {                                 \
        .count = 1                    \
    }

static void assert_half_refused(const fk_error *error, const char *list, size_t number)
{
    ASSERT_ERROR(error, FK_ERROR_ARGUMENT, 0, list);
    ASSERT_CONTAINS(error->message, number % 2 ? "has a count, but is NULL" : "its count is 0");
}

TEST(generating_refuses_half_a_list)
{
    const fk_binding input = {.name = "A", .spec.shape = FK_SHAPE(2)};
    const fk_stage stage = {.name = "first", .source.text = one};
    static const char *const lists[] = {"inputs",     "stages",  "outputs",
                                        "parameters", "defines", "include_paths"};
    fk_generate_desc descs[] = {
        HALVES(inputs, &input, input_count),
        HALVES(stages, &stage, stage_count),
        HALVES(outputs, &input.spec, output_count),
        HALVES(source.parameters, &parameter, source.parameter_count),
        HALVES(source.preprocess.defines.items, names, source.preprocess.defines.count),
        HALVES(source.preprocess.include_paths.items, names, source.preprocess.include_paths.count),
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        fk_error error = {0};
        descs[i].source.text = one;
        assert_null(fk_generate(&descs[i], &error));
        assert_half_refused(&error, lists[i / 2], i);
    }
}

TEST(a_stage_refuses_half_a_list)
{
    const fk_binding input = {.name = "A", .spec.shape = FK_SCALAR};
    static const char *const lists[] = {"inputs", "parameters"};
    fk_stage stages[] = {HALVES(inputs, &input, input_count),
                         HALVES(source.parameters, &parameter, source.parameter_count)};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        fk_error error = {0};
        stages[i].name = "first";
        stages[i].source.text = one;
        assert_null(fk_generate(
            &(fk_generate_desc){.source.text = one, .stages = &stages[i], .stage_count = 1},
            &error));
        assert_half_refused(&error, lists[i / 2], i);
    }
}

static bool provide_nothing_but_a_size(const fk_request *request, fk_text *text, void *user)
{
    (void)request, (void)user;
    fk_text_append(text, NULL, 5);
    return true;
}

TEST(a_library_refuses_half_a_list)
{
    static const char *const lists[] = {"defines", "include_paths"};
    fk_library_desc descs[] = {
        HALVES(preprocess.defines.items, names, preprocess.defines.count),
        HALVES(preprocess.include_paths.items, names, preprocess.include_paths.count)};
    fk_registry *registry = fk_registry_create(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        fk_error error = {0};
        descs[i].source = "float f() { return 1.0; }";
        assert_false(fk_registry_add(registry, &descs[i], &error));
        assert_half_refused(&error, lists[i / 2], i);
    }
    fk_error error = {0};
    fk_library_desc provider = {.provide = provide_nothing_but_a_size, .source_size = 5};
    assert_false(fk_registry_add(registry, &provider, &error));
    assert_half_refused(&error, "source", 1);

    provider.source_size = 0;
    assert_true(fk_registry_add(registry, &provider, NULL));
    EXPECT_REFUSAL(.source = "float process() { return f(); }", .registry = registry,
                   .error = {FK_ERROR_ARGUMENT, 0, "has a count, but is NULL"});
    fk_registry_destroy(registry);
}

TEST(a_kernel_refuses_half_a_list)
{
    static const char *const lists[] = {"inputs", "parameters", "defines", "include_paths"};
    fk_kernel_desc descs[] = {
        HALVES(inputs.items, names, inputs.count), HALVES(parameters, &parameter, parameter_count),
        HALVES(preprocess.defines.items, names, preprocess.defines.count),
        HALVES(preprocess.include_paths.items, names, preprocess.include_paths.count)};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        fk_error error = {0};
        descs[i].source = one;
        assert_null(fk_kernel_create(test_device(FK_TARGET_AUTO), &descs[i], &error));
        assert_half_refused(&error, lists[i / 2], i);
    }
}

TEST(a_run_refuses_half_a_list)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_kernel *kernel = KERNEL(device, one);
    fk_tensor *x = RUN(kernel, 0);
    static const fk_view view;
    static const char *const lists[] = {"inputs", "outputs", "views"};
    const fk_run_desc descs[] = {HALVES(inputs.items, &x, inputs.count),
                                 HALVES(outputs.items, &x, outputs.count),
                                 HALVES(views, &view, view_count)};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        fk_error error = {0};
        assert_null(fk_kernel_run(kernel, &descs[i], &error));
        assert_half_refused(&error, lists[i / 2], i);
    }
    /* The kernel has a shader for a run with no shape by now. */
    ASSERT_RUN_FAILS(device, kernel, FK_ERROR_ARGUMENT, "shape", .output.shape.rank = 2);
    destroy_handles();
}

TEST(a_tensor_refuses_half_a_list)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "`texels` has a count", .shape = FK_SHAPE(4),
                        .texels_size = sizeof(float[4]));
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "`texels` is set", .shape = FK_SHAPE(4),
                        .texels = VALUES(1, 2, 3, 4));
    ASSERT_TENSOR_FAILS(device, FK_ERROR_SHAPE, "no shape", .shape.rank = 2);
}

SUITE(cmocka_unit_test(generating_refuses_half_a_list),
      cmocka_unit_test(a_stage_refuses_half_a_list),
      cmocka_unit_test(a_library_refuses_half_a_list),
      cmocka_unit_test(a_kernel_refuses_half_a_list), cmocka_unit_test(a_run_refuses_half_a_list),
      cmocka_unit_test(a_tensor_refuses_half_a_list))

/* Each allocation fails in turn. Under AddressSanitizer arenas take every object from the
 * allocator, so there every place that allocates is reached. */
#include "support/ledger.h"
#include "support/scene.h"

static const char kernel[] =
    "#define TWICE(x) (2.0 * (x))\n"
    "uniform float k;\n"
    "@inline float weigh(float x) { if (x < 0.0) return 0.0; return k * x; }\n"
    "float process(int idx[1]) {\n"
    "  float sum = 0.0;\n"
    "  @unroll for (int i = 0; i < 2; i++) sum += weigh(A_clamp(idx[0] + i));\n"
    "  return TWICE(square(sum));\n"
    "}";

static void fail_after(Ledger *ledger, size_t allowed)
{
    ledger->failing_request = ledger->requests + allowed + 1;
}

/* Whether the allocator has failed since fail_after. If so, that must be the error. */
static bool ran_out(const Ledger *ledger, const fk_error *error)
{
    bool failed = ledger->requests >= ledger->failing_request;
    ASSERT_ERROR(error, failed ? FK_ERROR_MEMORY : FK_OK, 0, failed ? "out of memory" : NULL);
    return failed;
}

static void add_library_at_last(fk_registry *registry, Ledger *ledger)
{
    const fk_library_desc library = {.source = "float square(float x) { return x * x; }"};
    for (size_t allowed = 0;; allowed++) {
        fk_error error = {0};
        fail_after(ledger, allowed);
        fk_registry_add(registry, &library, &error);
        if (!ran_out(ledger, &error))
            return;
    }
}

TEST(a_generation_fails_cleanly_and_then_gives_the_same_shader)
{
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_registry *registry = fk_registry_create(&allocator, NULL);
    add_library_at_last(registry, &ledger);
    fk_generate_desc desc = {.source.text = kernel,
                             .registry = registry,
                             .inputs = &(fk_binding){"A", .spec.shape = FK_SHAPE(5)},
                             .input_count = 1,
                             .output.layout = FK_LAYOUT_UNPACKED,
                             .target = FK_TARGET_ES100,
                             .safe = true,
                             .minify = true};
    ledger.failing_request = 0;
    fk_shader *expected = fk_generate(&desc, NULL), *shader = NULL;
    assert_non_null(expected);

    size_t allowed = 0, live = ledger.live_blocks;
    for (; !shader; allowed++) {
        fk_error error = {0};
        assert_int_equal(ledger.live_blocks, live);
        fail_after(&ledger, allowed);
        shader = fk_generate(&desc, &error);
        assert_int_equal(ran_out(&ledger, &error), shader == NULL);
    }
    assert_true(allowed > 1);
    assert_string_equal(shader->fragment, expected->fragment);
    print_message("%zu allocations\n", allowed - 1);
    fk_shader_destroy(shader);
    fk_shader_destroy(expected);
    fk_registry_destroy(registry);
    assert_int_equal(ledger.live_blocks, 0);
}

/* Returns how often the call failed. */
static size_t advance_at_last(Scene *scene, Ledger *ledger)
{
    for (size_t allowed = 0, failures = 0;; failures++) {
        fk_error error = {0};
        size_t compiles = fk_device_get_stats(scene->device).compiles;
        fail_after(ledger, allowed);
        advance_scene(scene, &error);
        if (!ran_out(ledger, &error))
            return failures;
        /* A program stays cached, which brings each later allocation one place forward. */
        allowed += fk_device_get_stats(scene->device).compiles == compiles;
    }
}

TEST(each_call_on_a_graph_fails_cleanly_and_can_be_repeated)
{
    Host host = open_host(HOST_ES);
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    Scene scene = {.device = open_device(&host, (fk_device_desc){.allocator = &allocator})};
    ASSERT_WORKS(scene.device);

    size_t failures = 0;
    while (!is_over(&scene))
        failures += advance_at_last(&scene, &ledger);
    assert_true(failures > (size_t)scene.calls_done);
    print_message("%zu allocations\n", failures);
    clear_scene(&scene);
    assert_int_equal(fk_device_get_stats(scene.device).texture_bytes, 0);
    close_host(&host);
    assert_int_equal(ledger.live_blocks, 0);
    assert_int_equal(mock.live_objects, 0);
}

TEST(a_fault_is_still_reported_after_memory_ran_out_while_it_was_read)
{
    Host host = open_host(HOST_ES);
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_device *device = open_device(&host, (fk_device_desc){.allocator = &allocator});
    const fk_kernel_desc desc = {.source = "float process() { return A(int(A())); }",
                                 .inputs = FK_NAMES("A")};
    fk_kernel *gather = fk_kernel_create(device, &desc, NULL);
    fk_tensor *x = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(2), .data = (const float[]){0, 7}}, NULL);
    fk_tensor *y = fk_kernel_run(gather, &(fk_run_desc){.inputs = FK_TENSORS(x)}, NULL);
    assert_non_null(y);

    fk_error error = {.status = FK_ERROR_MEMORY};
    size_t allowed = 0;
    for (; error.status == FK_ERROR_MEMORY; allowed++) {
        error = (fk_error){0};
        fail_after(&ledger, allowed);
        fk_device_finish(device, &error);
    }
    assert_true(allowed > 1);
    ASSERT_ERROR(&error, FK_ERROR_CHECK, 1, "A");
    fk_tensor_destroy(y);
    fk_tensor_destroy(x);
    fk_kernel_destroy(gather);
    close_host(&host);
    assert_int_equal(ledger.live_blocks, 0);
}

/* A run of several shaders allocates too often to fail at every place, so the steps lengthen. */
static void run_at_last(fk_kernel *form, const fk_run_desc *run, Ledger *ledger)
{
    for (size_t allowed = 0;; allowed += 1 + allowed / 16) {
        fk_error error = {0};
        fail_after(ledger, allowed);
        fk_kernel_run_into(form, run, &error);
        if (!ran_out(ledger, &error))
            break;
    }
    ledger->failing_request = 0;
}

TEST(a_run_of_several_passes_fails_cleanly_and_can_be_repeated)
{
    static const char *const sources[] = {
        "uniform float k = 0.5;\n"
        "@shape(40, 2) @reduce(add, 0) vec2 process() { return vec2(A_linear(k), 1); }",
        "int f(int a, int b) { return a + b; }\n"
        "@shape(17) @scan(f, 0) int process() { return 1; }",
        "@scatter(add, 9) float process(out int at[1]) { at[0] = int(A()); return 2.0; }"};
    Host host = open_host(HOST_ES);
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_device *device = open_device(&host, (fk_device_desc){.allocator = &allocator});
    fk_tensors x = FK_TENSORS(TENSOR(device, FK_SHAPE(2), .data = VALUES(1, 8)));
    fk_tensor *outputs[] = {TENSOR(device, .shape = FK_SHAPE(3)),
                            TENSOR(device, FK_SHAPE(17), .dtype = FK_INT32),
                            TENSOR(device, .shape = FK_SHAPE(9))};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        run_at_last(KERNEL(device, sources[i], .inputs = FK_NAMES("A")),
                    &(fk_run_desc){x, {&outputs[i], 1}, .at = i ? (fk_position){0} : FK_AT(1)},
                    &ledger);
    ASSERT_HOLDS(outputs[0], 0, 180, 40);
    assert_int_equal(((const int32_t *)READ(outputs[1]))[16], 17);
    ASSERT_HOLDS(outputs[2], 0, 2, 0, 0, 0, 0, 0, 0, 2);
    destroy_handles();
    assert_int_equal(fk_device_get_stats(device).texture_bytes, 0);
    close_host(&host);
    assert_int_equal(ledger.live_blocks, 0);
    assert_int_equal(mock.live_objects, 0);
}

SUITE(cmocka_unit_test(a_run_of_several_passes_fails_cleanly_and_can_be_repeated),
      cmocka_unit_test(a_generation_fails_cleanly_and_then_gives_the_same_shader),
      cmocka_unit_test(each_call_on_a_graph_fails_cleanly_and_can_be_repeated),
      cmocka_unit_test(a_fault_is_still_reported_after_memory_ran_out_while_it_was_read))

/* Devices with a program cache, on a driver that takes its binaries back and on ones that do not.
 */
#include "support/ledger.h"
#include "support/scene.h"
#include "support/storage.h"
#include "support/system.h"

static fk_device_info info_of(fk_device *device)
{
    fk_device_info info;
    assert_true(fk_device_get_info(device, &info, NULL));
    return info;
}

static Host open_host_with_binaries(HostKind kind)
{
    set_variable("MESA_SHADER_CACHE_DISABLE", NULL);
    Host host = open_host(kind);
    GLint formats = 0;
    gl.GetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    if (!formats) {
        close_host(&host);
        skip_test("the driver has no program binaries");
    }
    return host;
}

static void finish_with(Host *host)
{
    close_host(host);
    assert_int_equal(mock.live_objects, 0);
}

/* Two kernels on a new device. Only one has a uniform, and only the other reads TexCoords. */
static fk_device_stats run_both(Host *host, fk_device_desc desc)
{
    fk_device *device = open_device(host, desc);
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(1, 2, 4), .layout = FK_LAYOUT_IMAGE,
                          .data = VALUES(1, 2, 3, 4, 5, 6, 7, 8));
    fk_kernel *scale = KERNEL(device, "uniform float k; float process() { return k * A(); }",
                              .inputs = FK_NAMES("A"));
    fk_kernel *mirror = KERNEL(device, "void main() { outputColor = texture(A, 1.0 - TexCoords); }",
                               .inputs = FK_NAMES("A"));
    fk_kernel_set_float(scale, "k", 3, NULL);
    fk_run_desc run = {.inputs = FK_TENSORS(x), .output = *fk_tensor_spec(x)};
    ASSERT_HOLDS(run_kernel(scale, &run, HERE), 3, 6, 9, 12, 15, 18, 21, 24);
    ASSERT_HOLDS(run_kernel(mirror, &run, HERE), 5, 6, 7, 8, 1, 2, 3, 4);
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    return fk_device_get_stats(device);
}

typedef struct Counts {
    size_t compiles, hits, rejections, stores;
} Counts;

static void expect_counts(fk_device_stats found, Counts expected, Caller caller)
{
    static const char format[] = "%zu compiles, %zu hits, %zu rejections, %zu stores";
    _assert_string_equal(
        test_format(format, found.compiles, found.cache_hits, found.cache_rejections,
                    found.cache_stores),
        test_format(format, expected.compiles, expected.hits, expected.rejections, expected.stores),
        caller.file, caller.line);
}

#define EXPECT_COUNTS(host, desc, ...) \
    expect_counts(run_both(host, desc), (Counts){__VA_ARGS__}, HERE)

/* Hits and misses ---------------------------------------------------------------------------- */

TEST(a_later_device_compiles_nothing)
{
    Storage storage = {0};
    FOR_EACH_HOST(kind)
    {
        Host host = open_host_with_binaries(kind);
        fk_device_desc desc = {.cache = cache_in(&storage)};
        EXPECT_COUNTS(&host, desc, .compiles = 2, .stores = 2);
        assert_true(info_of(host.device).program_binaries);
        mock.rejected_text = "outputColor";
        EXPECT_COUNTS(&host, desc, .hits = 2);
        finish_with(&host);
    }
}

/* The scene is a graph. Of the two names, only llvmpipe's makes programs separable. */
TEST(a_graph_is_restored_as_separable_and_as_whole_programs)
{
    static const char *const renderers[] = {NULL, "softpipe"};
    for (size_t i = 0; i < COUNT_OF(renderers); i++) {
        Storage storage = {0};
        Host host = open_host_with_binaries(HOST_ES);
        mock.renderer = renderers[i];
        for (int is_warm = 0; is_warm < 2; is_warm++) {
            fk_error error = {0};
            Scene scene = {.device =
                               open_device(&host, (fk_device_desc){.cache = cache_in(&storage)})};
            play_scene(&scene, &error);
            ASSERT_OK(&error);
            assert_true(storage.count >= 2);
            expect_counts(fk_device_get_stats(scene.device),
                          is_warm ? (Counts){.hits = storage.count}
                                  : (Counts){storage.count, .stores = storage.count},
                          HERE);
            clear_scene(&scene);
        }
        finish_with(&host);
    }
}

TEST(a_restored_checker_finds_the_fault)
{
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_ES);
    for (int i = 0; i < 2; i++) {
        fk_error error = {0};
        Case checked = {.source = "int process() { return 12 / A(); }", .inputs = {{INTS(3, 0)}}};
        run_case(&checked, open_device(&host, (fk_device_desc){.cache = cache_in(&storage)}),
                 checked.outputs, &error);
        ASSERT_ERROR(&error, FK_ERROR_CHECK, 1, "division by zero");
    }
    expect_counts(fk_device_get_stats(host.device), (Counts){.hits = 2}, HERE);
    finish_with(&host);
}

TEST(the_entries_of_another_driver_are_not_offered)
{
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_ES);
    fk_device_desc desc = {.cache = cache_in(&storage)};
    run_both(&host, desc);
    mock.renderer = test_format("%s, revised", gl.GetString(GL_RENDERER));
    EXPECT_COUNTS(&host, desc, .compiles = 2, .stores = 2);
    assert_int_equal(storage.count, 4);
    assert_int_equal(mock.binaries, 0);
    finish_with(&host);
}

TEST(a_shader_that_fails_its_trial_is_not_stored)
{
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.cache = cache_in(&storage)});
    mock.skipped_text = "1234.5";
    ASSERT_RUN_FAILS(device, KERNEL(device, "float process(int i[1]) { return 1234.5; }"),
                     FK_ERROR_COMPILE, "skips its draws", .output.shape = FK_SHAPE(4));
    assert_int_equal(storage.count, 0);
    finish_with(&host);
}

/* Which drivers have binaries ---------------------------------------------------------------- */

TEST(es_2_has_binaries_by_its_extension)
{
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_ES);
    fk_device_desc desc = {.cache = cache_in(&storage)};
    mock.poses_as_es2 = true;
    EXPECT_COUNTS(&host, desc, .compiles = 2, .stores = 2);
    EXPECT_COUNTS(&host, desc, .hits = 2);
    mock.hidden_extensions[0] = "GL_OES_get_program_binary";
    EXPECT_COUNTS(&host, desc, .compiles = 2);
    assert_false(info_of(host.device).program_binaries);
    finish_with(&host);
}

TEST(gl_needs_the_extension_only_before_4_1)
{
    if (last_host_kind() == HOST_ES)
        return;
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_CORE);
    fk_device_desc desc = {.cache = cache_in(&storage)};
    GLint major = 0, minor = 0;
    gl.GetIntegerv(GL_MAJOR_VERSION, &major);
    gl.GetIntegerv(GL_MINOR_VERSION, &minor);
    EXPECT_COUNTS(&host, desc, .compiles = 2, .stores = 2);
    EXPECT_COUNTS(&host, desc, .hits = 2);
    mock.hidden_extensions[0] = "GL_ARB_get_program_binary";
    assert_int_equal(run_both(&host, desc).cache_hits, 10 * major + minor >= 41 ? 2 : 0);
    finish_with(&host);
}

/* What goes wrong ---------------------------------------------------------------------------- */

TEST(a_damaged_entry_never_reaches_the_driver_and_is_replaced)
{
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_ES);
    fk_device_desc desc = {.cache = cache_in(&storage)};
    run_both(&host, desc);
    StoredEntry *first = &storage.entries[0], *second = &storage.entries[1];
    first->bytes[first->size - 20] ^= 1;
    second->size--;
    EXPECT_COUNTS(&host, desc, .compiles = 2, .rejections = 2, .stores = 2);
    assert_int_equal(mock.binaries, 0);
    *first = (StoredEntry){first->name, second->bytes, second->size};
    EXPECT_COUNTS(&host, desc, .compiles = 1, .hits = 1, .rejections = 1, .stores = 1);
    assert_int_equal(mock.binaries, 1);
    EXPECT_COUNTS(&host, desc, .hits = 2);
    finish_with(&host);
}

TEST(a_binary_that_does_not_work_is_compiled_and_replaced)
{
    Storage storage = {0};
    FOR_EACH_HOST(kind)
    {
        Host host = open_host_with_binaries(kind);
        fk_device_desc desc = {.cache = cache_in(&storage)};
        run_both(&host, desc);
        for (mock.binary_fate = BINARY_UNLINKED; mock.binary_fate <= BINARY_SKIPPED;
             mock.binary_fate++)
            EXPECT_COUNTS(&host, desc, .compiles = 2, .rejections = 2, .stores = 2);
        mock.binary_fate = BINARY_WORKS;
        EXPECT_COUNTS(&host, desc, .hits = 2);
        finish_with(&host);
    }
}

TEST(a_binary_that_is_withheld_is_no_error)
{
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_ES);
    mock.withholds_binaries = true;
    EXPECT_COUNTS(&host, (fk_device_desc){.cache = cache_in(&storage)}, .compiles = 2);
    assert_int_equal(storage.count, 0);
    finish_with(&host);
}

TEST(a_context_that_is_lost_at_a_binary_is_reported)
{
    Storage storage = {0};
    Host host = open_host_with_binaries(HOST_ES);
    Case constant = {.source = "float process(int i[1]) { return 2.0; }", .shape = FK_SHAPE(4)};
    fk_device_desc desc = {.cache = cache_in(&storage)};
    fk_error error = {0};
    assert_true(run_case(&constant, open_device(&host, desc), constant.outputs, &error));
    mock.binary_fate = BINARY_LOSES_CONTEXT;
    run_case(&constant, open_device(&host, desc), constant.outputs, &error);
    ASSERT_ERROR(&error, FK_ERROR_CONTEXT_LOST, 0, "lost");
    close_host(&host);
}

/* One that the cache makes is a miss, and any other an error. */
TEST(each_allocation_may_fail)
{
    Host host = open_host_with_binaries(HOST_ES);
    Storage storage = {0};
    for (int is_warm = 0; is_warm < 2; is_warm++) {
        int misses = 0;
        Ledger ledger = {0};
        for (size_t request = 1; ledger.requests >= ledger.failing_request; request++) {
            ledger = (Ledger){.failing_request = request};
            storage.count *= is_warm;
            fk_allocator allocator = allocator_of(&ledger);
            fk_error error = {0};
            fk_device *device = fk_device_create(&(fk_device_desc){FK_CONTEXT_HOST, load_mock,
                                                                   .allocator = &allocator,
                                                                   .cache = cache_in(&storage)},
                                                 &error);
            fk_kernel *kernel = fk_kernel_create(
                device, &(fk_kernel_desc){.source = "float process(int i[1]) { return 2.0; }"},
                &error);
            fk_tensor *y =
                fk_kernel_run(kernel, &(fk_run_desc){.output.shape = FK_SHAPE(1)}, &error);
            float value = 0;
            if (fk_tensor_read(y, &value, sizeof value, &error)) {
                fk_device_stats stats = fk_device_get_stats(device);
                misses += !(is_warm ? stats.cache_hits : stats.cache_stores);
                assert_true(value == 2);
            } else {
                assert_int_equal(error.status, FK_ERROR_MEMORY);
            }
            fk_tensor_destroy(y);
            fk_kernel_destroy(kernel);
            fk_device_destroy(device);
            assert_int_equal(ledger.live_blocks, 0);
        }
        assert_int_equal(misses, 1);
    }
    finish_with(&host);
}

SUITE(cmocka_unit_test(a_later_device_compiles_nothing),
      cmocka_unit_test(a_graph_is_restored_as_separable_and_as_whole_programs),
      cmocka_unit_test(a_restored_checker_finds_the_fault),
      cmocka_unit_test(the_entries_of_another_driver_are_not_offered),
      cmocka_unit_test(a_shader_that_fails_its_trial_is_not_stored),
      cmocka_unit_test(es_2_has_binaries_by_its_extension),
      cmocka_unit_test(gl_needs_the_extension_only_before_4_1),
      cmocka_unit_test(a_damaged_entry_never_reaches_the_driver_and_is_replaced),
      cmocka_unit_test(a_binary_that_does_not_work_is_compiled_and_replaced),
      cmocka_unit_test(a_binary_that_is_withheld_is_no_error),
      cmocka_unit_test(a_context_that_is_lost_at_a_binary_is_reported),
      cmocka_unit_test(each_allocation_may_fail))

/* Devices: starting, living beside other contexts and on several threads, and the error rule. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/host.h"

static fk_device *create(const fk_device_desc *desc)
{
    test_device(FK_TARGET_AUTO); /* skips the test on a machine with no driver */
    fk_error error = {0};
    fk_device *device = fk_device_create(desc, &error);
    ASSERT_OK(&error);
    return device;
}

static fk_device_info info_of(fk_device *device)
{
    fk_error error = {0};
    fk_device_info info;
    fk_device_get_info(device, &info, &error);
    ASSERT_OK(&error);
    return info;
}

static void assert_refused(fk_device_desc desc, fk_status status, const char *text)
{
    fk_error error = {0};
    assert_null(fk_device_create(&desc, &error));
    ASSERT_ERROR(&error, status, 0, NULL);
    ASSERT_CONTAINS(error.message, text);
}

TEST(starts_with_no_display_and_says_what_it_runs_on)
{
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    fk_device *device = create(NULL);
    fk_device_info info = info_of(device);
    assert_true(*info.vendor && *info.renderer && *info.version);
    if (strstr(info.renderer, "llvmpipe"))
        assert_true(info.software && info.nan && info.storage == FK_STORAGE_F32);
    fk_device_stats stats = fk_device_get_stats(device);
    assert_memory_equal(&stats, &(fk_device_stats){0}, sizeof stats);
    ASSERT_WORKS(device);
    assert_true(fk_device_finish(device, NULL));
    fk_device_destroy(device);
}

TEST(a_missing_adapter_is_an_error_that_lists_what_was_tried)
{
    fk_device_destroy(create(&(fk_device_desc){.adapter = 1}));
    assert_refused((fk_device_desc){.adapter = 99}, FK_ERROR_DEVICE, "tried:\n  adapter 99");
}

TEST(a_wrong_desc_is_refused)
{
    assert_refused((fk_device_desc){.target = 9}, FK_ERROR_ARGUMENT, "not a target");
    assert_refused((fk_device_desc){.context = 9}, FK_ERROR_ARGUMENT, "kind of context");
    assert_refused((fk_device_desc){.limits.inputs = -1}, FK_ERROR_ARGUMENT, "negative");
    assert_refused((fk_device_desc){.context = FK_CONTEXT_HOST}, FK_ERROR_ARGUMENT, "`load`");
    assert_refused((fk_device_desc){.load = eglGetProcAddress}, FK_ERROR_ARGUMENT, "HOST");
    assert_refused((fk_device_desc){.context = FK_CONTEXT_HOST, .load = eglGetProcAddress},
                   FK_ERROR_DEVICE, "no GL context is current");

    Host host = open_host(HOST_ES);
    assert_refused(
        (fk_device_desc){.context = FK_CONTEXT_HOST, .load = load_mock, .target = FK_TARGET_GL330},
        FK_ERROR_UNSUPPORTED, "cannot run gl330");
    close_host(&host);
}

TEST(limits_can_be_lowered_but_not_raised)
{
    fk_limits own = info_of(test_device(FK_TARGET_AUTO)).limits;
    fk_device *device = create(&(fk_device_desc){
        .limits = {
            .texture_size = 64, .inputs = 1000, .loop_iterations = 50, .no_float_textures = true}});
    fk_device_info info = info_of(device);
    assert_int_equal(info.limits.texture_size, 64);
    assert_int_equal(info.limits.inputs, own.inputs);
    assert_int_equal(info.limits.outputs, own.outputs);
    assert_int_equal(info.limits.loop_iterations, 50);
    assert_int_equal(info.storage, FK_STORAGE_F32_IN_RGBA8);
    ASSERT_WORKS(device);
    fk_device_destroy(device);
}

TEST(closing_one_device_harms_neither_another_nor_the_host)
{
    Host host = open_host(HOST_ES);
    fk_device *a = create(NULL), *b = create(&(fk_device_desc){.target = FK_TARGET_GL330});
    fk_device *adopted = open_device(&host, (fk_device_desc){0});
    fk_device_destroy(a);
    ASSERT_WORKS(b);
    ASSERT_WORKS(adopted);
    fk_device_destroy(b);
    make_current(&host);
    ASSERT_WORKS(adopted);
    close_host(&host);
    ASSERT_WORKS(test_device(FK_TARGET_AUTO));
}

TEST(the_callers_context_is_current_again_after_each_call)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        EGLenum api = eglQueryAPI();
        fk_device *device = create(
            &(fk_device_desc){.target = kind == HOST_ES ? FK_TARGET_GL330 : FK_TARGET_ES300});
        assert_ptr_equal(eglGetCurrentContext(), host.context);
        ASSERT_WORKS(device);
        assert_ptr_equal(eglGetCurrentContext(), host.context);
        fk_device_destroy(device);
        assert_ptr_equal(eglGetCurrentContext(), host.context);
        assert_int_equal(eglQueryAPI(), api);
        close_host(&host);
    }
    ASSERT_WORKS(test_device(FK_TARGET_AUTO));
    assert_null(eglGetCurrentContext());
}

TEST(a_host_device_needs_its_own_context_current)
{
    Host other = open_host(HOST_ES), host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_tensor *x = fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SHAPE(2)}, NULL);
    fk_kernel *copy = KERNEL(device, "float process() { return A(); }", .inputs = FK_NAMES("A"));

    eglMakeCurrent(host.display, NULL, NULL, NULL);
    ASSERT_RUN_FAILS(device, copy, FK_ERROR_DEVICE, "no GL context", .inputs = FK_TENSORS(x));
    make_current(&other);
    ASSERT_RUN_FAILS(device, copy, FK_ERROR_DEVICE, "another GL context", .inputs = FK_TENSORS(x));

    /* Destroying there must not delete the other context's texture of the same name. */
    GLuint name = fk_tensor_texture(x);
    gl.BindTexture(GL_TEXTURE_2D, name);
    fk_tensor_destroy(x);
    assert_true(gl.IsTexture(name));

    make_current(&host);
    ASSERT_WORKS(device);
    close_host(&host);
    close_host(&other);
}

/* Threads ------------------------------------------------------------------------------------ */

typedef struct Work {
    fk_device *device; /* NULL for one of the thread's own */
    float addend, sum;
    fk_error error;
} Work;

enum { THREADS = 4, ADDITIONS = 50 };

static void *add_repeatedly(void *user)
{
    Work *work = user;
    fk_error *error = &work->error;
    fk_device *device = work->device ? work->device : fk_device_create(NULL, error);
    fk_kernel *add = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "uniform float k; float process() { return A() + k; }",
                          .inputs = FK_NAMES("A")},
        error);
    fk_kernel_set_float(add, "k", work->addend, error);
    fk_tensor *sum = fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SCALAR}, error);
    for (int i = 0; i < ADDITIONS; i++) {
        fk_tensor *next = fk_kernel_run(add, &(fk_run_desc){.inputs = FK_TENSORS(sum)}, error);
        fk_tensor_destroy(sum);
        sum = next;
    }
    fk_tensor_read(sum, &work->sum, sizeof work->sum, error);
    fk_tensor_destroy(sum);
    fk_kernel_destroy(add);
    if (!work->device)
        fk_device_destroy(device);
    eglReleaseThread();
    return NULL;
}

static void join(pthread_t thread, const Work *work)
{
    assert_int_equal(pthread_join(thread, NULL), 0);
    ASSERT_OK(&work->error);
    ASSERT_NEAR(work->sum, work->addend * ADDITIONS, 0);
}

TEST(threads_run_devices_of_their_own_at_once)
{
    test_device(FK_TARGET_AUTO);
    pthread_t threads[THREADS];
    Work *works = test_memory(THREADS * sizeof *works);
    for (int i = 0; i < THREADS; i++) {
        works[i].addend = (float)i + 1;
        assert_int_equal(pthread_create(&threads[i], NULL, add_repeatedly, &works[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        join(threads[i], &works[i]);
}

TEST(a_device_can_be_handed_from_thread_to_thread)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        Work work = {.device = device, .addend = (float)i + 1};
        assert_int_equal(pthread_create(&thread, NULL, add_repeatedly, &work), 0);
        join(thread, &work);
        ASSERT_WORKS(device);
    }
}

/* Errors ------------------------------------------------------------------------------------- */

enum { CALL_COUNT = 13 };

/* Makes one of the calls that take a handle. */
static bool call(int which, fk_device *device, fk_tensor *tensor, fk_kernel *kernel,
                 fk_error *error)
{
    fk_device_info info;
    float value = 0;
    fk_tensor *output;
    const fk_run_desc run = {.output.shape = FK_SCALAR};
    switch (which) {
    case 0: return fk_device_get_info(device, &info, error);
    case 1: return fk_device_finish(device, error);
    case 2: return fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SCALAR}, error);
    case 3: return fk_kernel_create(device, &(fk_kernel_desc){.source = ""}, error);
    case 4: return fk_tensor_read(tensor, &value, sizeof value, error);
    case 5: return fk_tensor_write(tensor, &value, sizeof value, error);
    case 6: return fk_kernel_set_float(kernel, "k", 1, error);
    case 7: return fk_kernel_set_int(kernel, "k", 1, error);
    case 8: return fk_kernel_set_numbers(kernel, "k", &(double){1}, 1, error);
    case 9: return fk_kernel_prepare(kernel, &run, error);
    case 10: return fk_kernel_run(kernel, &run, error);
    case 11: return fk_kernel_run_many(kernel, &run, &output, 1, error);
    default:
        return fk_kernel_run_into(kernel, &(fk_run_desc){.outputs = FK_TENSORS(tensor)}, error);
    }
}

TEST(null_handles_are_errors)
{
    for (int which = 0; which < CALL_COUNT; which++) {
        fk_error error = {0};
        assert_false(call(which, NULL, NULL, NULL, &error));
        ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "is NULL");
        assert_false(call(which, NULL, NULL, NULL, NULL));
    }
    assert_null(fk_tensor_spec(NULL));
    assert_int_equal(fk_tensor_texture(NULL), 0);
    assert_int_equal(fk_device_get_stats(NULL).draws, 0);
    fk_tensor_destroy(NULL);
    fk_kernel_destroy(NULL);
    fk_device_destroy(NULL);
}

TEST(the_first_error_is_kept_and_later_calls_do_nothing)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    fk_tensor *tensor = TENSOR(device, .shape = FK_SCALAR, .data = VALUES(7));
    fk_kernel *kernel = KERNEL(device, "float process() { return 1.0; }");
    fk_error error = {0};
    assert_null(fk_tensor_create(device, &(fk_tensor_desc){.shape = FK_SHAPE(-1)}, &error));
    for (int which = 0; which < CALL_COUNT; which++) {
        assert_false(call(which, device, tensor, kernel, &error));
        assert_false(call(which, NULL, NULL, NULL, &error));
    }
    assert_null(fk_device_create(NULL, &error));
    ASSERT_ERROR(&error, FK_ERROR_SHAPE, 0, "negative");
    ASSERT_HOLDS(tensor, 7);
    destroy_handles();
}

SUITE(cmocka_unit_test(starts_with_no_display_and_says_what_it_runs_on),
      cmocka_unit_test(a_missing_adapter_is_an_error_that_lists_what_was_tried),
      cmocka_unit_test(a_wrong_desc_is_refused),
      cmocka_unit_test(limits_can_be_lowered_but_not_raised),
      cmocka_unit_test(closing_one_device_harms_neither_another_nor_the_host),
      cmocka_unit_test(the_callers_context_is_current_again_after_each_call),
      cmocka_unit_test(a_host_device_needs_its_own_context_current),
      cmocka_unit_test(threads_run_devices_of_their_own_at_once),
      cmocka_unit_test(a_device_can_be_handed_from_thread_to_thread),
      cmocka_unit_test(null_handles_are_errors),
      cmocka_unit_test(the_first_error_is_kept_and_later_calls_do_nothing))

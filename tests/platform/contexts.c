/* Contexts on machines that are unlike this one. LD_LIBRARY_PATH holds the stand-in under one
 * system's names, and an empty library under the others'. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "platform/stand_in.h"
#include "support/handles.h"

static StandIn *machine;
static int last_node;

/* The linker sends the runtime's calls here. Node 1 is another user's, and 2 is missing. */
int __wrap_open64(const char *path, int flags, ...)
{
    if (strcmp(path, "/dev/dri/renderD130") == 0 || strcmp(path, "/dev/dri/renderD131") == 0)
        return last_node = open("/dev/null", flags);
    errno = strcmp(path, "/dev/dri/renderD128") == 0 ? EACCES : ENOENT;
    return -1;
}

static int reset_machine(void **state)
{
    (void)state;
    /* The first library to be loaded by a name keeps it, and Mesa needs the real GBM. */
    void *library = dlopen("libgbm.so.1", RTLD_LAZY);
    dlopen(REAL_GBM, RTLD_LAZY | RTLD_GLOBAL);
    dlopen("libEGL.so.1", RTLD_LAZY);
    machine = library ? dlsym(library, "stand_in") : NULL;
    if (!machine)
        return -1;
    *machine = (StandIn){0};
    return 0;
}

static void expect_to_work(fk_context context)
{
    fk_error error = {0};
    fk_device *device = fk_device_create(&(fk_device_desc){.context = context}, &error);
    ASSERT_OK(&error);
    ASSERT_WORKS(device);
    fk_device_destroy(device);
}

static fk_error refusal(fk_context context)
{
    fk_error error = {0};
    assert_null(fk_device_create(&(fk_device_desc){.context = context}, &error));
    return error;
}

TEST(finds_egl_by_its_name_and_leaves_gbm_for_last)
{
    last_node = -1;
    expect_to_work(FK_CONTEXT_HEADLESS);
    assert_int_equal(machine->contexts_made, 1);
    assert_int_equal(last_node, -1);
    assert_int_equal(machine->gbm_displays, 0);
}

TEST(takes_core_functions_from_gles_before_egl_1_5)
{
    machine->is_egl_1_4 = true;
    expect_to_work(FK_CONTEXT_HEADLESS);
    expect_to_work(FK_CONTEXT_GLFW);
}

static void assert_gbm_is_closed(void)
{
    assert_int_equal(machine->gbm_devices, 0);
    assert_int_equal(machine->gbm_displays, 0);
    assert_true(last_node > 0 && fcntl(last_node, F_GETFD) < 0);
}

TEST(takes_the_first_render_node_that_works)
{
    *machine = (StandIn){.has_only_gbm = true, .failing_displays = 1};
    expect_to_work(FK_CONTEXT_HEADLESS);
    assert_gbm_is_closed();
}

TEST(lists_the_render_nodes_that_fail)
{
    *machine = (StandIn){.has_only_gbm = true, .failing_displays = 2};
    fk_error error = refusal(FK_CONTEXT_HEADLESS);
    ASSERT_CONTAINS(error.message, "render node 1: Permission denied\n  GBM, render node 3: ");
    ASSERT_CONTAINS(error.message, "render node 4: ");
    assert_gbm_is_closed();
}

TEST(a_window_is_robust_only_if_it_can_be)
{
    expect_to_work(FK_CONTEXT_GLFW);
    assert_int_equal(machine->robust_windows_made, 1);
    machine->refuses_robustness = true;
    expect_to_work(FK_CONTEXT_GLFW);
    assert_int_equal(machine->windows, 0);
}

TEST(refuses_a_window_of_another_system)
{
    machine->has_foreign_contexts = true;
    fk_error error = refusal(FK_CONTEXT_GLFW);
    assert_int_equal(error.status, FK_ERROR_UNSUPPORTED);
    ASSERT_CONTAINS(error.message, "use FK_CONTEXT_HOST");
    assert_int_equal(machine->windows, 0);
}

#define ON_STAND_IN(test) cmocka_unit_test_setup(test, reset_machine)

SUITE(ON_STAND_IN(finds_egl_by_its_name_and_leaves_gbm_for_last),
      ON_STAND_IN(takes_core_functions_from_gles_before_egl_1_5),
      ON_STAND_IN(takes_the_first_render_node_that_works),
      ON_STAND_IN(lists_the_render_nodes_that_fail),
      ON_STAND_IN(a_window_is_robust_only_if_it_can_be),
      ON_STAND_IN(refuses_a_window_of_another_system))

/* Devices in hidden GLFW windows, and beside a host's window. Needs a display. */
#include "support/host.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static fk_device *create(fk_device_desc desc)
{
    fk_error error = {0};
    fk_device *device = fk_device_create(&desc, &error);
    ASSERT_OK(&error);
    return device;
}

TEST(a_hidden_window_serves_every_target)
{
    FOR_EACH_TARGET (target) {
        fk_device *device = create((fk_device_desc){.context = FK_CONTEXT_GLFW, .target = target});
        ASSERT_WORKS(device);
        assert_null(glfwGetCurrentContext());
        fk_device_destroy(device);
    }
}

TEST(a_hidden_window_works_beside_a_host_of_egl)
{
    Host host = open_host(HOST_ES);
    fk_device *device = create((fk_device_desc){.context = FK_CONTEXT_GLFW});
    ASSERT_WORKS(device);
    fk_device_destroy(device);
    assert_ptr_equal(eglGetCurrentContext(), host.context);
    ASSERT_WORKS(open_device(&host, (fk_device_desc){0}));
    close_host(&host);
}

TEST(every_kind_of_device_works_beside_a_hosts_window)
{
    fk_device *earlier = create((fk_device_desc){0});
    assert_true(glfwInit());
    GLFWwindow *window = glfwCreateWindow(8, 8, "host", NULL, NULL);
    assert_non_null(window);
    glfwMakeContextCurrent(window);
    fk_device *adopted =
        create((fk_device_desc){.context = FK_CONTEXT_HOST, .load = glfwGetProcAddress});
    fk_device *others[] = {earlier, create((fk_device_desc){0}),
                           create((fk_device_desc){.context = FK_CONTEXT_GLFW})};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ASSERT_WORKS(others[i]);
        fk_device_destroy(others[i]);
        assert_ptr_equal(glfwGetCurrentContext(), window);
        ASSERT_WORKS(adopted);
    }

    glfwMakeContextCurrent(NULL);
    ASSERT_TENSOR_FAILS(adopted, FK_ERROR_DEVICE, "no GL context", .shape = FK_SCALAR);
    glfwMakeContextCurrent(window);
    fk_device_destroy(adopted);
    glfwDestroyWindow(window);
}

SUITE(cmocka_unit_test(a_hidden_window_serves_every_target),
      cmocka_unit_test(a_hidden_window_works_beside_a_host_of_egl),
      cmocka_unit_test(every_kind_of_device_works_beside_a_hosts_window))

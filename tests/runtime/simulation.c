/* A simulation of two fields: one kernel with two outputs, stepped between two pairs of tensors. */
#include <stdlib.h>

#include "support/gray_scott.h"
#include "support/host.h"

enum { HEIGHT = 21, WIDTH = 26, COMPARED_STEPS = 20, STEPS = 1000 };

static size_t allocations;

static void *allocate(size_t size, void *user)
{
    (void)user;
    allocations++;
    return malloc(size);
}

static void release(void *memory, void *user)
{
    (void)user;
    free(memory);
}

/* The patch of V lies across a corner, so that wrapping matters from the first step. */
static Fields seed(void)
{
    Fields fields = create_fields(HEIGHT, WIDTH);
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        bool in_patch = (i / WIDTH + 2) % HEIGHT < 7 && (i % WIDTH + 3) % WIDTH < 8;
        fields.v[i] = in_patch ? 0.25f : 0;
        fields.u[i] = in_patch ? 0.5f : 1;
    }
    return fields;
}

static void advance(fk_kernel *kernel, fk_tensor *pairs[2][2], int from, int to)
{
    for (int i = from; i < to; i++) {
        assert_true(fk_kernel_set_float(kernel, "feed", (float)FEED, NULL));
        assert_true(fk_kernel_set_float(kernel, "kill", (float)KILL, NULL));
        RUN(kernel, .inputs = {pairs[i % 2], 2}, .outputs = {pairs[1 - i % 2], 2});
    }
}

static void advance_making_nothing(fk_device *device, fk_kernel *kernel, fk_tensor *pairs[2][2],
                                   int from, int to)
{
    size_t allocations_before = allocations, generations = fk_device_get_stats(device).generations;
    mock.creations = mock.compiles = mock.reads = 0;
    advance(kernel, pairs, from, to);
    assert_int_equal(allocations, allocations_before);
    assert_int_equal(fk_device_get_stats(device).generations, generations);
    assert_int_equal(mock.creations + mock.compiles + mock.reads, 0);
}

static void compare(fk_tensor *pair[2], const Fields *expected, double tolerance)
{
    const float *u = READ(pair[0]), *v = READ(pair[1]);
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        ASSERT_NEAR(u[i], expected->u[i], tolerance);
        ASSERT_NEAR(v[i], expected->v[i], tolerance);
    }
}

static void simulate(Host *host, fk_target target, size_t draws_per_step)
{
    fk_device *device =
        open_device(host, (fk_device_desc){.target = target,
                                           .allocator = &(fk_allocator){allocate, release, NULL}});
    fk_kernel *kernel = KERNEL(device, "@include \"gray-scott.glsl\"", .inputs = FK_NAMES("U", "V"),
                               .preprocess.include_paths = FK_NAMES(KERNEL_FOLDER));
    Fields fields = seed();
    const fk_shape shape = FK_SHAPE(HEIGHT, WIDTH);
    fk_tensor *pairs[2][2] = {{TENSOR(device, .shape = shape, .data = fields.u),
                               TENSOR(device, .shape = shape, .data = fields.v)},
                              {TENSOR(device, .shape = shape), TENSOR(device, .shape = shape)}};

    advance(kernel, pairs, 0, 1);
    advance_making_nothing(device, kernel, pairs, 1, COMPARED_STEPS);
    step_on_cpu(&fields, COMPARED_STEPS);
    compare(pairs[0], &fields, 1e-5);

    advance_making_nothing(device, kernel, pairs, COMPARED_STEPS, STEPS);
    step_on_cpu(&fields, STEPS - COMPARED_STEPS);
    compare(pairs[0], &fields, 1e-3);
    assert_int_equal(fk_device_get_stats(device).draws, STEPS * draws_per_step);
}

TEST(gray_scott_agrees_with_the_cpu_and_makes_nothing_after_its_first_step)
{
    Host host = open_host(HOST_ES);
    simulate(&host, FK_TARGET_ES100, gl.EXT_draw_buffers ? 1 : 2);
    if (host.version_3) {
        simulate(&host, FK_TARGET_ES300, 1);
    } else {
        mock.hidden_extensions[0] = "GL_EXT_draw_buffers";
        simulate(&host, FK_TARGET_ES100, 2);
    }
    close_host(&host);

    if (last_host_kind() >= HOST_CORE) {
        host = open_host(HOST_CORE);
        simulate(&host, FK_TARGET_GL330, 1);
        close_host(&host);
    }
}

SUITE(cmocka_unit_test(gray_scott_agrees_with_the_cpu_and_makes_nothing_after_its_first_step))

/* Textures are reused, within a cap, and their bytes are accounted for. */
#include "support/scene.h"

enum { MEBIBYTE = 1 << 20 };

static const char copying[] = "float process() { return A(); }";

static fk_tensor *square(fk_device *device, int side)
{
    return TENSOR(device, .shape = FK_SHAPE(side, side), .layout = FK_LAYOUT_PACKED4);
}

/* The kernel knows no size, so one program serves them all. */
TEST(two_thousand_sizes_keep_the_pool_under_its_cap)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.pool_bytes = MEBIBYTE});
    float *values = test_memory(2000 * 4 * sizeof(float));
    size_t most = 0;
    for (int size = 1; size <= 2000; size++) {
        values[4 * size - 1] = (float)size;
        fk_tensor_desc desc = {FK_SHAPE(1, size, 4), .layout = FK_LAYOUT_IMAGE};
        fk_tensor *y = make_tensor(device, &desc, HERE);
        desc.data = values;
        fk_tensor *x = make_tensor(device, &desc, HERE);
        RUN(KERNEL(device, "void main() { outputColor = texture(A, TexCoords); }",
                   .inputs = FK_NAMES("A")),
            .inputs = FK_TENSORS(x), .outputs = FK_TENSORS(y));
        assert_memory_equal(READ(y), values, 4 * (size_t)size * sizeof(float));
        assert_int_equal(fk_device_get_stats(device).texture_bytes, 2 * 16 * size);
        destroy_handles();

        fk_device_stats stats = fk_device_get_stats(device);
        assert_int_equal(stats.texture_bytes, 0);
        assert_in_range(stats.pooled_bytes, 1, MEBIBYTE);
        most = stats.pooled_bytes > most ? stats.pooled_bytes : most;
    }
    assert_true(most > MEBIBYTE * 9 / 10);
    assert_in_range(fk_device_get_stats(device).peak_texture_bytes, most, MEBIBYTE + 2 * 16 * 2000);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

TEST(a_loop_of_runs_into_new_tensors_reuses_one_texture)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_kernel *copy = KERNEL(device, copying, .inputs = FK_NAMES("A"));
    fk_run_desc run = {
        .inputs = FK_TENSORS(TENSOR(device, .shape = FK_SHAPE(4), .data = VALUES(1, 2, 3, 4)))};
    fk_tensor_destroy(fk_kernel_run(copy, &run, NULL));
    size_t creations = mock.creations;
    for (int i = 0; i < 10; i++)
        fk_tensor_destroy(fk_kernel_run(copy, &run, NULL));
    /* What the texture held does not show. */
    ASSERT_HOLDS(TENSOR(device, .shape = FK_SHAPE(4)), 0, 0, 0, 0);
    assert_int_equal(mock.creations, creations);
    close_host(&host);
}

TEST(a_texture_over_the_cap_or_known_to_the_host_is_deleted)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.pool_bytes = 1000});
    square(device, 16);
    GLuint name = fk_tensor_texture(square(device, 4));
    square(device, 8);
    assert_int_equal(fk_device_get_stats(device).texture_bytes, 1024 + 64 + 256);
    destroy_handles();
    assert_int_equal(fk_device_get_stats(device).pooled_bytes, 256);
    assert_int_equal(fk_device_get_stats(device).peak_texture_bytes, 1024 + 64 + 256);
    assert_false(gl.IsTexture(name));
    close_host(&host);
}

TEST(the_pool_is_given_up_when_gl_runs_out_of_memory)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    square(device, 16);
    destroy_handles();
    mock.failing_call = mock.calls + 1;
    square(device, 8);
    assert_int_equal(fk_device_get_stats(device).pooled_bytes, 0);
    assert_int_equal(fk_device_get_stats(device).texture_bytes, 256);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

SUITE(cmocka_unit_test(two_thousand_sizes_keep_the_pool_under_its_cap),
      cmocka_unit_test(a_loop_of_runs_into_new_tensors_reuses_one_texture),
      cmocka_unit_test(a_texture_over_the_cap_or_known_to_the_host_is_deleted),
      cmocka_unit_test(the_pool_is_given_up_when_gl_runs_out_of_memory))

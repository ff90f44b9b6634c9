/* Blended points against a loop on the host, and the probe on drivers that cannot draw them. */
#include "gl/points.h"
#include "gl/probe.h"

#include "runtime/tensor.h"
#include "support/host.h"
#include "support/ledger.h"

typedef struct Scatter {
    int count, width; /* of the points, and of their textures */
    int cells, copies, totals_width;
    int channels;
    Blend blend;
} Scatter;

static fk_tensor *texture_of(fk_device *device, int width, int height, int channels,
                             const float *values)
{
    return TENSOR(device, .shape = FK_SHAPE(height, width, channels), .data = values,
                  .layout = channels == 1 ? FK_LAYOUT_UNPACKED : FK_LAYOUT_IMAGE, .width = width,
                  .height = height);
}

/* Quarters, whose sums are exact in any order, and a few that are not finite. */
static float value_of(int point, int channel)
{
    const float rare[] = {NAN, INFINITY, -INFINITY};
    int number = point * 4 + channel;
    return number % 1009 == 8 ? rare[number / 1009 % 3] : (float)(number * 37 % 20011 - 9000) / 4;
}

static float combine(Blend blend, float a, float b)
{
    if (isnan(a) || isnan(b))
        return NAN;
    return blend == BLEND_ADD ? a + b : (a < b) == (blend == BLEND_MIN) ? a : b;
}

static void check_scatter(fk_device *device, Scatter s)
{
    int height = s.count / s.width + 1, rows = (s.cells * s.copies - 1) / s.totals_width + 1;
    size_t texels = (size_t)s.width * height, slots = (size_t)s.totals_width * rows * s.channels;
    float *places = test_memory(texels * sizeof(float));
    float *values = test_memory(texels * s.channels * sizeof(float));
    float *expected = test_memory(slots * sizeof(float));
    for (size_t i = 0; i < slots; i++)
        expected[i] = s.blend == BLEND_ADD ? 0 : s.blend == BLEND_MIN ? INFINITY : -INFINITY;
    for (int i = 0; i < (int)texels; i++) {
        int place = (int)((i + 1) * 7919LL % (s.cells + 1));
        places[i] = (float)place;
        for (int c = 0; c < s.channels; c++) {
            values[i * s.channels + c] = value_of(i, c);
            if (i >= s.count || !place)
                continue;
            float *total = &expected[(i / 65536 % s.copies * s.cells + place - 1) * s.channels + c];
            *total = combine(s.blend, *total, value_of(i, c));
        }
    }
    fk_tensor *totals = texture_of(device, s.totals_width, rows, s.channels, NULL);
    PointDraw draw = {&texture_of(device, s.width, height, 1, places)->texture,
                      &texture_of(device, s.width, height, s.channels, values)->texture,
                      &totals->texture,
                      s.count,
                      s.cells,
                      s.copies,
                      s.blend};
    fk_error error = {0};
    size_t draws = fk_device_get_stats(device).draws;
    assert_true(fk_gpu_enter(&device->gpu, &error));
    fk_draw_points(&device->gpu, &draw, &error);
    fk_gpu_leave(&device->gpu);
    ASSERT_OK(&error);
    if (s.blend == BLEND_ADD)
        assert_int_equal(fk_device_get_stats(device).draws - draws, (s.count + 65535) / 65536);
    const float *found = READ(totals);
    for (size_t i = 0; i < slots; i++)
        if (isnan(expected[i]) ? !isnan(found[i]) : found[i] != expected[i])
            fail_msg("blend %d of %d points: total %zu is %g, not %g", s.blend, s.count, i,
                     found[i], expected[i]);
    destroy_handles();
}

static void check_scatters(fk_device *device)
{
    for (Blend blend = BLEND_ADD; blend <= BLEND_MAX; blend++) {
        check_scatter(device, (Scatter){0, 1, 3, 1, 2, 4, blend});
        check_scatter(device, (Scatter){2, 1, 1, 1, 1, 1, blend});
        check_scatter(device, (Scatter){5000, 41, 300, 1, 16, 1, blend});
        check_scatter(device, (Scatter){3 * 65536 + 5, 1023, 5003, 2, 64, 4, blend});
    }
}

TEST(points_are_combined_as_on_the_host)
{
    FOR_EACH_TARGET (target) {
        check_scatters(test_device(target));
    }
    Host host = open_host(HOST_ES);
    mock.poses_as_es2 = true;
    mock.hidden_extensions[0] = "GL_OES_vertex_array_object";
    check_scatters(open_device(&host, (fk_device_desc){0}));
    close_host(&host);
}

TEST(the_last_of_2_to_the_24_cells_is_reached)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_tensor *totals = texture_of(device, 4096, 4096, 1, NULL);
    PointDraw draw = {&texture_of(device, 2, 1, 1, VALUES(16777216, 16777214))->texture,
                      &texture_of(device, 2, 1, 1, VALUES(3, 5))->texture,
                      &totals->texture,
                      2,
                      1 << 24,
                      1,
                      BLEND_ADD};
    assert_true(fk_gpu_enter(&device->gpu, NULL) && fk_draw_points(&device->gpu, &draw, NULL));
    fk_gpu_leave(&device->gpu);
    assert_memory_equal((float *)READ(totals) + (1 << 24) - 4, VALUES(0, 5, 0, 3), 16);
    destroy_handles();
}

static bool probe(fk_device *device, fk_error *error)
{
    assert_true(fk_gpu_enter(&device->gpu, NULL));
    bool tried = fk_probe_blending(&device->gpu, error);
    fk_gpu_leave(&device->gpu);
    return tried;
}

static void assert_blending(Host *host, fk_limits limits, bool adds, bool has_extremes)
{
    fk_device *device = open_device(host, (fk_device_desc){.limits = limits});
    fk_device_info info = {0};
    assert_true(probe(device, NULL) && fk_device_get_info(device, &info, NULL));
    assert_int_equal(info.limits.no_blending, !adds);
    assert_int_equal(info.limits.pictures, !limits.no_float_textures);
    assert_int_equal(device->gpu.profile.blends_extremes, has_extremes);
    assert_memory_equal((fk_device_stats[]){fk_device_get_stats(device)}, &(fk_device_stats){0},
                        sizeof(fk_device_stats));
    size_t calls = mock.calls;
    assert_true(probe(device, NULL));
    assert_int_equal(mock.calls, calls);
    ASSERT_WORKS(device);
}

TEST(the_probe_finds_what_a_driver_lacks)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        assert_blending(&host, (fk_limits){0}, true, true);
        close_host(&host);
    }
    Host host = open_host(HOST_ES);
    assert_blending(&host, (fk_limits){.no_blending = true}, false, false);
    assert_blending(&host, (fk_limits){.no_float_textures = true}, false, false);
    mock.poses_as_es2 = true;
    assert_blending(&host, (fk_limits){0}, true, true);
    mock.poses_as_es2 = false;
    bool *const wants[] = {&mock.no_vertex_textures, &mock.no_float_blending,
                           &mock.ignores_blending, &mock.no_extremes};
    for (size_t i = 0; i < COUNT_OF(wants); i++) {
        *wants[i] = true;
        assert_blending(&host, (fk_limits){0}, wants[i] == &mock.no_extremes, false);
        *wants[i] = false;
    }
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

TEST(a_want_of_memory_or_a_loss_is_not_taken_for_a_want_of_blending)
{
    Host host = open_host(HOST_ES);
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_device *device = open_device(&host, (fk_device_desc){.allocator = &allocator});
    int failures = 0;
    for (fk_error error = {0};; error = (fk_error){0}, failures++) {
        ledger.failing_request = failures < 2 ? ledger.requests + 1 + (size_t)failures : 0;
        mock.failing_call = failures < 2 ? 0 : mock.calls + (size_t)failures;
        if (probe(device, &error))
            break;
        assert_int_equal(error.status, failures < 2 ? FK_ERROR_MEMORY : FK_ERROR_DEVICE_MEMORY);
    }
    assert_true(failures > 10 && !device->gpu.profile.limits.no_blending &&
                device->gpu.profile.blends_extremes);
    mock.failing_call = 0;

    device = open_device(&host, (fk_device_desc){0});
    assert_int_equal(ledger.live_blocks, 0);
    fk_error error = {0};
    mock.fault = LOSS_UNFLAGGED;
    mock.failing_call = mock.calls + 20;
    assert_false(probe(device, &error));
    assert_int_equal(error.status, FK_ERROR_CONTEXT_LOST);
    close_host(&host);
}

SUITE(cmocka_unit_test(points_are_combined_as_on_the_host),
      cmocka_unit_test(the_last_of_2_to_the_24_cells_is_reached),
      cmocka_unit_test(the_probe_finds_what_a_driver_lacks),
      cmocka_unit_test(a_want_of_memory_or_a_loss_is_not_taken_for_a_want_of_blending))

/* Reads that do not block. The mock counts the GL calls that would wait for the GPU. */
#include "pictures.h"

static void finish(fk_readback *readback, void *data, size_t size)
{
    fk_error error = {0};
    fk_readback_finish(readback, data, size, &error);
    ASSERT_OK(&error);
}

/* Three are pending while the tensor is written again. They end in another order. */
static void check_pending_reads(const Picture *picture)
{
    size_t count = size_of(picture, 0), stride = picture->row + 3;
    write_elements(picture, 1);
    const float *before = READ(picture->tensor);
    size_t waits = mock.waits;
    fk_readback *elements = fk_readback_begin(picture->tensor, NULL);
    fk_readback *first = fk_readback_begin_pixels(picture->tensor, 0, NULL);
    write_elements(picture, 2);
    fk_readback *second = fk_readback_begin_pixels(picture->tensor, stride, NULL);
    if (gl.ES_VERSION_3_0 || gl.VERSION_3_3)
        assert_int_equal(mock.waits, waits);
    write_elements(picture, 3);
    destroy_handles();

    uint8_t *pixels = pixels_of(picture, stride, -1);
    finish(second, pixels, size_of(picture, stride));
    assert_pixels(picture, pixels, stride, 2);
    float *found = test_memory(count * sizeof *found);
    finish(elements, found, count * sizeof *found);
    assert_memory_equal(found, before, count * sizeof *found);
    finish(first, pixels, count);
    assert_pixels(picture, pixels, 0, 1);
}

TEST(everywhere_a_read_gives_the_tensor_as_it_was_at_its_beginning)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        fk_device *device = open_device(&host, (fk_device_desc){0});
        for_each_form(device, check_pending_reads);
        const int32_t integers[] = {-7, 16777217, 0};
        int32_t found[3];
        fk_tensor *tensor =
            TENSOR(device, .shape = FK_SHAPE(3), .dtype = FK_INT32, .data = integers);
        finish(fk_readback_begin(tensor, NULL), found, sizeof found);
        assert_memory_equal(found, integers, sizeof found);
        close_host(&host);
        assert_int_equal(mock.live_objects, 0);
    }
}

/* On a new device, which passes for a GPU and has no query to spare. */
TEST(nothing_waits_while_16_megabytes_are_pending)
{
    enum { SIDE = 1024, COUNT = SIDE * SIDE * 4 };
    Host host = open_host(HOST_ES);
    mock.renderer = "a GPU";
    fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = SIZE_MAX});
    fk_kernel *small = KERNEL(device, "float process() { return 1.0; }");
    fk_tensor *one = TENSOR(device, .shape = FK_SHAPE(1));
    for (int i = 0; i < 300; i++)
        RUN(small, .outputs = FK_TENSORS(one));
    fk_kernel *ramp = KERNEL(
        device, "float process(int i[3]) { return float((i[0] + i[1] + i[2]) % 256) / 255.0; }");
    fk_tensor *large = RUN(ramp, .output.shape = FK_SHAPE(SIDE, SIDE, 4));
    fk_tensor *hosts =
        TENSOR(device, .shape = FK_SHAPE(1, 1, 4),
               .texture = host_texture(GL_RGBA16F, 1, 1, GL_RGBA, GL_FLOAT, VALUES(1, 2, 3, 4)));

    mock.waits = 0;
    mock.is_busy = true;
    fk_readback *reads[] = {fk_readback_begin(large, NULL),
                            fk_readback_begin_pixels(large, 0, NULL),
                            fk_readback_begin(hosts, NULL), fk_readback_begin(large, NULL)};
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        assert_false(fk_readback_poll(reads[i]));
    fk_readback_cancel(reads[3]);
    mock.is_busy = false;
    gl.Finish();
    assert_true(fk_readback_poll(reads[0]));
    assert_int_equal(mock.waits, 0);

    float *elements = test_memory(COUNT * sizeof *elements), four[4];
    uint8_t *pixels = test_memory(COUNT);
    finish(reads[0], elements, COUNT * sizeof *elements);
    finish(reads[1], pixels, COUNT);
    finish(reads[2], four, sizeof four);
    assert_memory_equal(four, VALUES(1, 2, 3, 4), sizeof four);
    for (int i = 0; i < COUNT; i++) {
        int byte = (i / 4 / SIDE + i / 4 % SIDE + i % 4) % 256;
        ASSERT_NEAR(elements[i], byte / 255.0, 0x1p-23);
        ASSERT_NEAR(pixels[i], byte, 0);
    }
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

static fk_tensor *gather(fk_device *device, float index)
{
    fk_kernel *kernel =
        KERNEL(device, "float process() { return A(int(I())); }", .inputs = FK_NAMES("A", "I"));
    return RUN(kernel, .output.shape = FK_SHAPE(1),
               .inputs = FK_TENSORS(TENSOR(device, .shape = FK_SHAPE(2), .data = VALUES(5, 6)),
                                    TENSOR(device, .shape = FK_SHAPE(1), .data = &index)));
}

TEST(everywhere_finishing_reports_the_faults_of_earlier_runs_only)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_readback *good = fk_readback_begin(gather(device, 1), NULL);
    fk_tensor *wrong = gather(device, 2);
    fk_readback *cancelled = fk_readback_begin(wrong, NULL), *bad = fk_readback_begin(wrong, NULL);
    float found = 0;
    fk_error error = {0};
    if (!host.version_3) {
        /* With no queries all reports are read, and one of them has the fault. */
        fk_readback_cancel(good);
    } else {
        finish(good, &found, sizeof found);
        assert_true(found == 6);
    }
    fk_readback_cancel(cancelled);
    assert_false(fk_readback_finish(bad, &found, sizeof found, &error));
    assert_int_equal(error.status, FK_ERROR_CHECK);
    ASSERT_WORKS(device);
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

TEST(finishing_reports_a_dropped_draw_and_waits_for_no_later_run)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){.draw_budget = SIZE_MAX});
    fk_kernel *kernel = KERNEL(device, "float process() { return 5.0; }");
    fk_tensor *y = RUN(kernel, .output.shape = FK_SHAPE(1));
    fk_readback *good = fk_readback_begin(y, NULL);
    mock.dropped_draw = mock.draws + 1;
    RUN(kernel, .outputs = FK_TENSORS(y));
    fk_readback *bad = fk_readback_begin(y, NULL);
    gather(device, 0);

    float found = 0;
    mock.waits = mock.answers = 0;
    finish(good, &found, sizeof found);
    assert_true(found == 5);
    assert_int_equal(mock.answers, 1);
    assert_int_equal(mock.waits, 2); /* The other is for the buffer. */
    fk_error error = {0};
    assert_false(fk_readback_finish(bad, &found, sizeof found, &error));
    ASSERT_ERROR(&error, FK_ERROR_DEVICE, 0, "dropped a draw");
    close_host(&host);
}

TEST(everywhere_a_read_ends_whatever_goes_wrong)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_tensor *x = TENSOR(device, .shape = FK_SHAPE(2));
    float found[2];
    finish(fk_readback_begin(x, NULL), found, sizeof found);
    long objects = mock.live_objects;
    fk_error error = {0};
    assert_false(fk_readback_finish(fk_readback_begin(x, NULL), found, 4, &error));
    ASSERT_ERROR(&error, FK_ERROR_ARGUMENT, 0, "has 8 bytes");
    assert_false(fk_readback_finish(fk_readback_begin(x, NULL), found, sizeof found, &error));
    assert_null(fk_readback_begin(x, &error));
    assert_null(fk_readback_begin(NULL, NULL));
    assert_null(fk_readback_begin_pixels(x, 0, NULL));
    assert_true(fk_readback_poll(NULL));
    assert_false(fk_readback_finish(NULL, found, sizeof found, NULL));
    fk_readback_cancel(NULL);
    assert_int_equal(mock.live_objects, objects);

    for (Fault fault = LOSS_FLAGGED; fault <= LOSS_UNTOLD; fault++) {
        mock.lost = false;
        fk_readback *readback = fk_readback_begin(
            TENSOR(open_device(&host, (fk_device_desc){0}), .shape = FK_SHAPE(2)), NULL);
        strike(fault);
        mock.is_busy = true;
        assert_true(fk_readback_poll(readback));
        error = (fk_error){0};
        assert_false(fk_readback_finish(readback, found, sizeof found, &error));
        assert_int_equal(error.status, FK_ERROR_CONTEXT_LOST);
    }
    close_host(&host);
}

SUITE(cmocka_unit_test(everywhere_a_read_gives_the_tensor_as_it_was_at_its_beginning),
      cmocka_unit_test(nothing_waits_while_16_megabytes_are_pending),
      cmocka_unit_test(everywhere_finishing_reports_the_faults_of_earlier_runs_only),
      cmocka_unit_test(finishing_reports_a_dropped_draw_and_waits_for_no_later_run),
      cmocka_unit_test(everywhere_a_read_ends_whatever_goes_wrong))

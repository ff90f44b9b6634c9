/* 8-bit pixels in and out. Each direction is held against the calls that move floats. */
#include "pictures.h"
#include "support/ledger.h"

static void write_pixels(const Picture *picture, size_t stride, int pattern)
{
    fk_error error = {0};
    fk_tensor_write_pixels(picture->tensor, pixels_of(picture, stride, pattern),
                           size_of(picture, stride), stride, &error);
    ASSERT_OK(&error);
}

static void check_read(const Picture *picture, size_t stride, int pattern)
{
    fk_error error = {0};
    uint8_t *found = pixels_of(picture, stride, -1);
    fk_tensor_read_pixels(picture->tensor, found, size_of(picture, stride), stride, &error);
    ASSERT_OK(&error);
    assert_pixels(picture, found, stride, pattern);
}

static void check_both_ways(const Picture *picture)
{
    const size_t strides[] = {0, picture->row + 1, picture->row + 12};
    for (int i = 0; i < (int)COUNT_OF(strides); i++) {
        write_elements(picture, i);
        check_read(picture, strides[i], i);
        check_read(picture, strides[i], i);
        write_pixels(picture, strides[i], i + 5);
        assert_elements(picture, i + 5);
    }
}

TEST(everywhere_each_layout_and_storage_takes_and_gives_pixels)
{
    FOR_EACH_TARGET (target) {
        for_each_form(test_device(target), check_both_ways);
    }
}

/* The large ones take several bands, and in packed4 have other rows than their textures. */
static void check_sizes(fk_device *device)
{
    const int sizes[][2] = {{1, 1}, {3, 2}, {2, 8}, {150, 301}, {260, 512}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (int channels = 0; channels <= 4; channels++) {
            Picture picture = make_picture(device, sizes[i][0], sizes[i][1], channels,
                                           FK_LAYOUT_AUTO, FK_STORAGE_UNORM8);
            size_t draws = fk_device_get_stats(device).draws;
            check_both_ways(&picture);
            assert_int_equal(fk_device_get_stats(device).draws, draws);
        }
        destroy_handles();
    }
}

TEST(everywhere_a_picture_in_unorm8_needs_no_draw)
{
    Host host = open_host(HOST_ES);
    check_sizes(open_device(&host, (fk_device_desc){0}));
    if (!host.version_3) {
        mock.hidden_extensions[0] = "GL_EXT_texture_rg";
        mock.hidden_extensions[1] = "GL_EXT_unpack_subimage";
        mock.hidden_extensions[2] = "GL_NV_pack_subimage";
        check_sizes(open_device(&host, (fk_device_desc){0}));
    }
    close_host(&host);
    assert_int_equal(mock.live_objects, 0);
}

TEST(everywhere_a_texture_without_padding_serves_kernels_and_the_host)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    for (int channels = 1; channels <= 2; channels++) {
        Picture in = make_picture(device, 6, 9, channels, FK_LAYOUT_IMAGE, FK_STORAGE_UNORM8);
        Picture out = make_picture(device, 6, 9, channels, FK_LAYOUT_IMAGE, FK_STORAGE_UNORM8);
        fk_kernel *copy =
            KERNEL(device, "float process() { return A(); }", .inputs = FK_NAMES("A"));
        for (int frame = 0; frame < 3; frame++) {
            fk_device_stats before = fk_device_get_stats(device);
            write_pixels(&in, 0, frame);
            RUN(copy, .inputs = FK_TENSORS(in.tensor), .outputs = FK_TENSORS(out.tensor));
            check_read(&out, 0, frame);
            fk_device_stats after = fk_device_get_stats(device);
            assert_int_equal(after.bytes_uploaded - before.bytes_uploaded, size_of(&in, 0));
            if (frame > 0)
                assert_int_equal(after.bytes_read - before.bytes_read, size_of(&out, 0));
        }
        GLuint texture = fk_tensor_texture(out.tensor);
        const uint8_t *texels = host_read(texture, 9, 6);
        for (size_t i = 0; i < size_of(&out, 0); i++)
            assert_int_equal(texels[i / channels * 4 + i % channels], byte_of(i, 2));
        check_both_ways(&out);
        assert_int_equal(fk_tensor_texture(out.tensor), texture);
    }
    destroy_handles();
    assert_int_equal(fk_device_get_stats(device).texture_bytes, 0);
    close_host(&host);
}

TEST(the_hosts_textures_take_and_give_pixels)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    const GLenum formats[][2] = {
        {GL_R8, GL_RED}, {GL_RG8, GL_RG}, {GL_RGB8, GL_RGB}, {GL_RGBA8, GL_RGBA}};
    for (int channels = 1; channels <= 4; channels++) {
        const GLenum *format = formats[channels - 1];
        GLuint texture = host_texture(format[0], 5, 3, format[1], GL_UNSIGNED_BYTE, NULL);
        Picture picture = {TENSOR(device, .shape = FK_SHAPE(3, 5, channels), .texture = texture),
                           3,
                           5,
                           channels,
                           5 * (size_t)channels,
                           "the host's"};
        write_pixels(&picture, 24, 1);
        const uint8_t *texels = host_read(texture, 5, 3);
        for (size_t i = 0; i < size_of(&picture, 0); i++)
            assert_int_equal(texels[i / channels * 4 + i % channels], byte_of(i, 1));
        check_read(&picture, 0, 1);
    }
    close_host(&host);
}

static void assert_refused(fk_tensor *tensor, size_t size, size_t stride, fk_status status,
                           const char *text)
{
    fk_error writing = {0}, reading = {0};
    assert_false(fk_tensor_write_pixels(tensor, test_memory(64), size, stride, &writing));
    assert_false(fk_tensor_read_pixels(tensor, test_memory(64), size, stride, &reading));
    ASSERT_ERROR(&writing, status, 0, text);
    ASSERT_ERROR(&reading, status, 0, text);
}

TEST(what_is_no_picture_or_does_not_fit_is_refused)
{
    fk_device *device = test_device(FK_TARGET_ES300);
    fk_tensor *rgb = TENSOR(device, .shape = FK_SHAPE(2, 2, 3));
    assert_refused(NULL, 0, 0, FK_ERROR_ARGUMENT, "NULL");
    assert_refused(TENSOR(device, .shape = FK_SHAPE(4)), 4, 0, FK_ERROR_SHAPE, "[4]");
    assert_refused(TENSOR(device, .shape = FK_SHAPE(1, 1, 5)), 5, 0, FK_ERROR_SHAPE, "from 1 to 4");
    assert_refused(TENSOR(device, .shape = FK_SHAPE(2, 2), .dtype = FK_INT32), 4, 0,
                   FK_ERROR_ARGUMENT, "int32");
    assert_refused(rgb, 16, 0, FK_ERROR_ARGUMENT, "take 12 bytes, but the buffer has 16");
    assert_refused(rgb, 13, 8, FK_ERROR_ARGUMENT, "take 14 bytes");
    assert_refused(rgb, 12, 5, FK_ERROR_ARGUMENT, "stride cannot be 5");
    assert_refused(rgb, 5, SIZE_MAX, FK_ERROR_ARGUMENT, "stride cannot be");
    assert_false(fk_tensor_read_pixels(rgb, NULL, 12, 0, NULL));
    assert_true(fk_tensor_read_pixels(rgb, test_memory(16), 16, 8, NULL));

    fk_tensor *empty = TENSOR(device, .shape = FK_SHAPE(0, 3, 1), .storage = FK_STORAGE_UNORM8);
    assert_true(fk_tensor_write_pixels(empty, NULL, 0, 0, NULL));
    assert_true(fk_tensor_read_pixels(empty, NULL, 0, 4, NULL));
    assert_true(fk_readback_finish(fk_readback_begin(empty, NULL), NULL, 0, NULL));
    destroy_handles();
}

/* Uses each call, and a read of each kind that sheds padding. */
static bool move_pixels(const Picture *picture, fk_error *error)
{
    size_t stride = picture->row + 1, size = size_of(picture, stride);
    uint8_t *found = pixels_of(picture, stride, -1);
    for (int i = 0; i < 2; i++)
        if (!fk_tensor_read_pixels(picture->tensor, found, size, stride, error))
            return false;
    bool is_moved = fk_tensor_write_pixels(picture->tensor, pixels_of(picture, stride, 3), size,
                                           stride, error) &&
                    fk_readback_finish(fk_readback_begin_pixels(picture->tensor, stride, error),
                                       found, size, error);
    if (is_moved)
        assert_pixels(picture, found, stride, 3);
    return is_moved;
}

static void check_failures(fk_device *device, Ledger *ledger, fk_layout layout, fk_storage storage,
                           bool in_gl)
{
    size_t victim = 0;
    for (bool has_struck = true; has_struck;) {
        Picture picture = make_picture(device, 3, 4, 2, layout, storage);
        fk_error error = {0};
        size_t *failing = in_gl ? &mock.failing_call : &ledger->failing_request;
        const size_t *count = in_gl ? &mock.calls : &ledger->requests;
        *failing = *count + ++victim;
        if (!move_pixels(&picture, &error))
            assert_int_equal(error.status, in_gl ? FK_ERROR_DEVICE_MEMORY : FK_ERROR_MEMORY);
        has_struck = *count >= *failing;
        *failing = 0;
        assert_true(move_pixels(&picture, NULL));
        destroy_handles();
        assert_int_equal(fk_device_get_stats(device).texture_bytes, 0);
    }
    assert_true(victim > 2);
}

TEST(everywhere_a_want_of_memory_is_a_clean_error)
{
    Host host = open_host(HOST_ES);
    Ledger ledger = {0};
    fk_allocator allocator = allocator_of(&ledger);
    fk_device *device =
        open_device(&host, (fk_device_desc){.allocator = &allocator, .pool_bytes = 1});
    for (int in_gl = 0; in_gl < 2; in_gl++) {
        check_failures(device, &ledger, FK_LAYOUT_IMAGE, FK_STORAGE_UNORM8, in_gl);
        check_failures(device, &ledger, FK_LAYOUT_UNPACKED, FK_STORAGE_AUTO, in_gl);
        check_failures(device, &ledger, FK_LAYOUT_PACKED, FK_STORAGE_UNORM8, in_gl);
    }
    close_host(&host);
    assert_int_equal(ledger.live_blocks, 0);
    assert_int_equal(mock.live_objects, 0);
}

SUITE(cmocka_unit_test(everywhere_each_layout_and_storage_takes_and_gives_pixels),
      cmocka_unit_test(everywhere_a_picture_in_unorm8_needs_no_draw),
      cmocka_unit_test(everywhere_a_texture_without_padding_serves_kernels_and_the_host),
      cmocka_unit_test(the_hosts_textures_take_and_give_pixels),
      cmocka_unit_test(what_is_no_picture_or_does_not_fit_is_refused),
      cmocka_unit_test(everywhere_a_want_of_memory_is_a_clean_error))

/* Tensors: in and out of textures, in every layout and storage. */
#include <string.h>

#include "layout/format.h"
#include "support/handles.h"

static void check_round_trip(fk_device *device, fk_tensor_desc desc)
{
    size_t count = fk_shape_count(desc.shape), size = count * sizeof(float);
    float *floats = test_memory(size);
    int32_t *ints = test_memory(size);
    for (size_t i = 0; i < count; i++) {
        ints[i] = fk_storage_is_byte(desc.storage)
                      ? (int32_t)(i * 85 % 256) + (int32_t)fk_storage_range(desc.storage).low
                      : 1000003 - 7919 * (int32_t)i;
        floats[i] = desc.storage == FK_STORAGE_UNORM8 ? (float)(i % 256) / 255
                    : desc.storage == FK_STORAGE_F16  ? 100.5f - (float)i
                                                      : (float)ints[i] / 3;
    }
    const void *data = desc.dtype == FK_INT32 ? (void *)ints : (void *)floats;

    fk_tensor *tensor = make_tensor(device, &desc, HERE);
    assert_memory_equal(READ(tensor), test_memory(size), size);
    assert_true(fk_tensor_write(tensor, data, size, NULL));
    assert_memory_equal(READ(tensor), data, size);
    desc.data = data;
    assert_memory_equal(READ(make_tensor(device, &desc, HERE)), data, size);
    destroy_handles();
}

static void check_shape(fk_device *device, fk_shape shape)
{
    for (fk_layout layout = FK_LAYOUT_AUTO; fk_layout_name(layout); layout++) {
        if (layout == FK_LAYOUT_IMAGE && (shape.rank != 3 || shape.dims[2] > 4))
            continue;
        for (fk_storage storage = FK_STORAGE_AUTO; fk_storage_name(storage); storage++) {
            if (storage == FK_STORAGE_F32_IN_RGBA8 && layout > FK_LAYOUT_UNPACKED)
                continue;
            fk_tensor_desc desc = {.shape = shape, .layout = layout, .storage = storage};
            for (; fk_dtype_name(desc.dtype); desc.dtype++)
                if (fk_storage_holds(storage, desc.dtype))
                    check_round_trip(device, desc);
        }
    }
}

TEST(tensors_start_as_zeros_and_keep_what_is_written)
{
    const fk_shape shapes[] = {FK_SCALAR,         FK_SHAPE(0),       FK_SHAPE(2, 0, 3),
                               FK_SHAPE(7),       FK_SHAPE(1, 1, 3), FK_SHAPE(3, 5, 3),
                               FK_SHAPE(3, 5, 4), FK_SHAPE(4, 6),    FK_SHAPE(2, 3, 2, 3, 5)};
    FOR_EACH_TARGET (target)
        for (size_t i = 0; i < COUNT_OF(shapes); i++)
            check_shape(test_device(target), shapes[i]);
}

TEST(a_texture_may_be_larger_than_its_elements_need)
{
    FOR_EACH_TARGET (target)
        for (fk_layout layout = FK_LAYOUT_UNPACKED; layout <= FK_LAYOUT_PACKED4; layout++)
            check_round_trip(test_device(target), (fk_tensor_desc){.shape = FK_SHAPE(3, 7),
                                                                   .layout = layout,
                                                                   .width = 4,
                                                                   .height = 9});
}

TEST(texels_are_taken_as_they_are)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    ASSERT_HOLDS(TENSOR(device, .shape = FK_SHAPE(2, 3), .layout = FK_LAYOUT_PACKED,
                        .texels = VALUES(1, 2, 4, 5, 3, 0, 6, 0), .texels_size = 8 * sizeof(float)),
                 1, 2, 3, 4, 5, 6);
    ASSERT_HOLDS(TENSOR(device, .shape = FK_SHAPE(1, 2, 1), .format = FK_FORMAT_RGBA8,
                        .texels = (const uint8_t[]){255, 1, 2, 3, 51, 4, 5, 6}, .texels_size = 8),
                 1, 0.2f);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "has 16 bytes, but `texels_size` is 12",
                        .shape = FK_SHAPE(3), .layout = FK_LAYOUT_PACKED4,
                        .texels = VALUES(1, 2, 3), .texels_size = 3 * sizeof(float));
    destroy_handles();
}

TEST(wrong_tensors_and_buffers_are_refused)
{
    fk_device *device = test_device(FK_TARGET_AUTO);
    float values[4] = {0};
    ASSERT_TENSOR_FAILS(device, FK_ERROR_SHAPE, "no shape", .data = values);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_LIMIT, "limit", .shape = FK_SHAPE(1 << 20, 1 << 20));
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "only one of", .shape = FK_SHAPE(4),
                        .data = values, .texels = values);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "`external`", .shape = FK_SHAPE(4),
                        .external = true);
    ASSERT_TENSOR_FAILS(device, FK_ERROR_ARGUMENT, "host's context", .shape = FK_SHAPE(4),
                        .texture = 1);

    fk_tensor *tensor = TENSOR(device, .shape = FK_SHAPE(3));
    fk_error long_read = {0}, short_write = {0}, no_buffer = {0};
    assert_false(fk_tensor_read(tensor, values, sizeof values, &long_read));
    ASSERT_ERROR(&long_read, FK_ERROR_ARGUMENT, 0, "has 12 bytes, but the buffer has 16");
    assert_false(fk_tensor_write(tensor, values, 3, &short_write));
    ASSERT_ERROR(&short_write, FK_ERROR_ARGUMENT, 0, "the buffer has 3");
    assert_false(fk_tensor_read(tensor, NULL, 12, &no_buffer));
    ASSERT_ERROR(&no_buffer, FK_ERROR_ARGUMENT, 0, "NULL");
    assert_true(fk_tensor_read(TENSOR(device, .shape = FK_SHAPE(0)), NULL, 0, NULL));
    destroy_handles();
}

SUITE(cmocka_unit_test(tensors_start_as_zeros_and_keep_what_is_written),
      cmocka_unit_test(a_texture_may_be_larger_than_its_elements_need),
      cmocka_unit_test(texels_are_taken_as_they_are),
      cmocka_unit_test(wrong_tensors_and_buffers_are_refused))

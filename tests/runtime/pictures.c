#include "pictures.h"

#include <string.h>

#include "layout/layout.h"

Picture make_picture(fk_device *device, int height, int width, int channels, fk_layout layout,
                     fk_storage storage)
{
    const int dims[] = {height, width, channels};
    int count = channels ? channels : 1;
    return (Picture){
        TENSOR(device, .shape = {dims, channels ? 3 : 2}, .layout = layout, .storage = storage),
        height,
        width,
        count,
        (size_t)width * (size_t)count,
        test_format("[%d, %d, %d] in layout %d and %s", height, width, channels, layout,
                    fk_storage_name(storage))};
}

void for_each_form(fk_device *device, void (*check)(const Picture *picture))
{
    fk_device_info info;
    assert_true(fk_device_get_info(device, &info, NULL));
    const fk_layout layouts[] = {FK_LAYOUT_UNPACKED, FK_LAYOUT_PACKED, FK_LAYOUT_PACKED4,
                                 FK_LAYOUT_IMAGE,
                                 fk_layout_quads(0, info.target == FK_TARGET_ES100 ? 1 : 2)};
    int turn = (int)info.target;
    for (fk_storage storage = FK_STORAGE_F32; storage <= FK_STORAGE_UNORM8; storage++) {
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            if ((storage == FK_STORAGE_F32 && info.limits.no_float_textures) ||
                (storage == FK_STORAGE_F16 && !info.half_floats) ||
                (storage == FK_STORAGE_F32_IN_RGBA8 && layouts[i] != FK_LAYOUT_UNPACKED))
                continue;
            int channels = layouts[i] >= FK_LAYOUT_IMAGE ? turn % 4 + 1 : turn % 5;
            Picture picture = make_picture(device, 5, 7, channels, layouts[i], storage);
            check(&picture);
            destroy_handles();
            turn += 3;
        }
    }
}

uint8_t byte_of(size_t index, int pattern)
{
    return (uint8_t)(index * 37 + index / 251 + (size_t)pattern * 101);
}

size_t size_of(const Picture *picture, size_t stride)
{
    return (size_t)(picture->height - 1) * (stride ? stride : picture->row) + picture->row;
}

uint8_t *pixels_of(const Picture *picture, size_t stride, int pattern)
{
    uint8_t *pixels = memset(test_memory(size_of(picture, stride)), GAP, size_of(picture, stride));
    for (size_t y = 0; pattern >= 0 && y < (size_t)picture->height; y++)
        for (size_t x = 0; x < picture->row; x++)
            pixels[y * (stride ? stride : picture->row) + x] =
                byte_of(y * picture->row + x, pattern);
    return pixels;
}

void write_elements(const Picture *picture, int pattern)
{
    size_t count = size_of(picture, 0);
    float *elements = test_memory(count * sizeof *elements);
    for (size_t i = 0; i < count; i++) {
        int byte = byte_of(i, pattern);
        elements[i] = byte == 0     ? -3
                      : byte == 255 ? 7
                                    : ((float)byte + (i % 2 ? 0.3f : -0.3f)) / 255;
    }
    assert_true(fk_tensor_write(picture->tensor, elements, count * sizeof *elements, NULL));
}

void assert_elements(const Picture *picture, int pattern)
{
    const float *found = READ(picture->tensor);
    double step = fk_tensor_spec(picture->tensor)->storage == FK_STORAGE_F16 ? 0x1p-11 : 0x1p-23;
    for (size_t i = 0; i < size_of(picture, 0); i++)
        if (!(fabs(found[i] - byte_of(i, pattern) / 255.0) <= step))
            fail_msg("%s: element %zu is %g / 255, not %d", picture->title, i, found[i] * 255,
                     byte_of(i, pattern));
}

void assert_pixels(const Picture *picture, const uint8_t *found, size_t stride, int pattern)
{
    const uint8_t *expected = pixels_of(picture, stride, pattern);
    for (size_t i = 0; i < size_of(picture, stride); i++)
        if (found[i] != expected[i])
            fail_msg("%s, stride %zu: byte %zu is %d, not %d", picture->title, stride, i, found[i],
                     expected[i]);
}

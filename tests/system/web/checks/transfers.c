/* Pixels, reads through a buffer, showing in the canvas, and blended points. */
#include <GLES2/gl2.h>
#include <emscripten/html5_webgl.h>
#include <string.h>

#include <fragkit/transfer.h>

#include "expect.h"

enum { HEIGHT = 3, WIDTH = 5, STRIDE = 24, SIZE = HEIGHT * STRIDE };

static void expect_round_trip(fk_device *device, int channels, fk_storage storage)
{
    uint8_t pixels[SIZE] = {0}, at_once[SIZE] = {0}, later[SIZE] = {0};
    float wanted[HEIGHT * WIDTH * 4], found[HEIGHT * WIDTH * 4] = {0};
    int row = WIDTH * channels;
    size_t count = (size_t)row * HEIGHT;
    for (int i = 0; i < HEIGHT * row; i++) {
        pixels[i / row * STRIDE + i % row] = (uint8_t)(i * 37);
        wanted[i] = (float)(i * 37 % 256) / 255;
    }
    fk_error error = {0};
    fk_tensor_desc desc = {.shape = FK_SHAPE(HEIGHT, WIDTH, channels), .storage = storage};
    fk_tensor *picture = fk_tensor_create(device, &desc, &error);
    fk_tensor_write_pixels(picture, pixels, SIZE, STRIDE, &error);
    fk_tensor_read_pixels(picture, at_once, SIZE, STRIDE, &error);
    fk_readback *bytes = fk_readback_begin_pixels(picture, STRIDE, &error);
    fk_readback *floats = fk_readback_begin(picture, &error);
    fk_tensor_destroy(picture);
    /* WebGL 2 reaches no fence before the event loop has turned. */
    fk_device_info info = {0};
    fk_device_get_info(device, &info, &error);
    EXPECT(fk_readback_poll(bytes) == (info.target == FK_TARGET_ES100));
    fk_readback_finish(bytes, later, SIZE, &error);
    fk_readback_finish(floats, found, count * sizeof *found, &error);
    EXPECT_STATUS(&error, FK_OK);
    EXPECT(memcmp(at_once, pixels, SIZE) == 0 && memcmp(later, pixels, SIZE) == 0);
    EXPECT_NEAR(found, wanted, count, 0x1p-23);
}

CHECK(elements_need_not_be_aligned)
{
    const float wanted[16] = {1.1f, -2.2f, 3.3f, 4.4f, 5.5f, 6.6f, 7.7f, 8.8f, 9.9f};
    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    for (size_t shift = 1; shift < sizeof(float); shift++) {
        _Alignas(float) char in[sizeof wanted + sizeof(float)], out[sizeof in] = {0};
        memcpy(in + shift, wanted, sizeof wanted);
        fk_tensor_desc desc = {.shape = FK_SHAPE(4, 4), .data = in + shift};
        fk_tensor *tensor = fk_tensor_create(device, &desc, &error);
        float found[COUNT_OF(wanted)] = {0};
        fk_tensor_read(tensor, found, sizeof found, &error);
        EXPECT_NEAR(found, wanted, COUNT_OF(wanted), 0);
        fk_tensor_read(tensor, out + shift, sizeof wanted, &error);
        EXPECT_NEAR(memcpy(found, out + shift, sizeof found), wanted, COUNT_OF(wanted), 0);
        EXPECT_STATUS(&error, FK_OK);
        fk_tensor_destroy(tensor);
    }
    fk_device_destroy(device);
}

CHECK(pixels_go_in_and_out)
{
    fk_device *device = create_device(webgl, NULL);
    for (int channels = 1; channels <= 4; channels++) {
        expect_round_trip(device, channels, FK_STORAGE_UNORM8);
        expect_round_trip(device, channels, FK_STORAGE_F32);
    }
    fk_device_destroy(device);
}

CHECK(a_tensor_is_shown_in_the_canvas)
{
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE hosts = create_hosts_context(webgl);
    fk_error error = {0};
    fk_device *device = fk_device_create(&(fk_device_desc){.context = FK_CONTEXT_HOST}, &error);
    fk_tensor *grey = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(2, 1), .data = (const float[]){1, 0.2f}},
        &error);
    glViewport(0, 0, 1, 2);
    fk_tensor_show(grey, NULL, &error);
    EXPECT_STATUS(&error, FK_OK);
    uint8_t found[8] = {0};
    glReadPixels(0, 0, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, found);
    EXPECT(memcmp(found, (const uint8_t[]){51, 51, 51, 255, 255, 255, 255, 255}, 8) == 0);
    fk_tensor_destroy(grey);
    fk_device_destroy(device);
    emscripten_webgl_destroy_context(hosts);
}

CHECK(points_are_blended)
{
    fk_device *device = create_device(webgl, NULL);
    fk_kernel *count = fk_kernel_create(
        device,
        &(fk_kernel_desc){.source = "@scatter(add, 2) float process(int i[1], out int at[1]) {"
                                    "    at[0] = i[0] / 3; return 1.0; }"},
        NULL);
    fk_tensor *counts = fk_kernel_run(count, &(fk_run_desc){.output.shape = FK_SHAPE(5)}, NULL);
    float found[2] = {0};
    EXPECT(fk_tensor_read(counts, found, sizeof found, NULL) && found[0] == 3 && found[1] == 2);
    fk_device_info info = {0};
    EXPECT(fk_device_get_info(device, &info, NULL) && !info.limits.no_blending);
    fk_device_destroy(device);
}

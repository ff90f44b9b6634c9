/* The examples of docs/transfers.md, each of which goes on from the one before. */
#include <fragkit/transfer.h>

#include "examples.h"
#include "host_context.h"

static void do_other_work(void)
{
    glFinish();
}

static GLuint bind_new_framebuffer(int width, int height)
{
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

TEST(a_frame_is_inverted_read_and_shown)
{
    if (!host_context_open())
        skip_test("there is no GL context");
    fk_error error = {0};
    fk_device *device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = eglGetProcAddress}, &error);
    enum { height = 2, width = 1, stride = 4 };
    const uint8_t camera[] = {0, 10, 20, 99, 255, 200, 100, 99};
    const uint8_t inverted[] = {255, 245, 235, 0, 55, 155};
    uint8_t pixels[sizeof inverted] = {0};
#include "transfers/invert.inc"
    assert_memory_equal(pixels, inverted, sizeof pixels);

    memset(pixels, 0, sizeof pixels);
#include "transfers/readback.inc"
    assert_memory_equal(pixels, inverted, sizeof pixels);

    GLuint framebuffer = bind_new_framebuffer(64, 32);
#include "transfers/show.inc"
    ASSERT_OK(&error);
    glReadPixels(63, 31, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_memory_equal(pixels, inverted, 3);

    fk_kernel_destroy(invert);
    fk_tensor_destroy(result);
    fk_tensor_destroy(frame);
    fk_device_destroy(device);
    host_context_close();
}

SUITE(cmocka_unit_test(a_frame_is_inverted_read_and_shown))

/* Showing a tensor in the host's framebuffer. gl-host-state tries it amid the host's state. */
#include <string.h>

#include "pictures.h"

enum { SCREEN = 32, ZOOM = 3, LEFT = 4, BOTTOM = 9 };

static GLuint screen, framebuffer;

static void open_screen(void)
{
    const size_t size = (size_t)SCREEN * SCREEN * 4;
    screen = host_picture(SCREEN, SCREEN, memset(test_memory(size), GAP, size));
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, screen, 0);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
}

static int expected_byte(const Picture *picture, int x, int y, int channel)
{
    if (x < LEFT || x >= LEFT + ZOOM * picture->width || y < BOTTOM ||
        y >= BOTTOM + ZOOM * picture->height)
        return GAP;
    int row = picture->height - 1 - (y - BOTTOM) / ZOOM, column = (x - LEFT) / ZOOM;
    int first = (row * picture->width + column) * picture->channels;
    if (channel < picture->channels)
        return byte_of((size_t)first + (size_t)channel, 4);
    return channel == 3 ? 255 : picture->channels == 1 ? byte_of((size_t)first, 4) : 0;
}

static void check_shown(const Picture *picture, fk_show_desc desc)
{
    fk_error error = {0};
    open_screen();
    desc.framebuffer = framebuffer;
    write_elements(picture, 4);
    fk_tensor_show(picture->tensor, &desc, &error);
    ASSERT_OK(&error);
    const uint8_t *found = host_read(screen, SCREEN, SCREEN);
    for (int i = 0; i < SCREEN * SCREEN * 4; i++) {
        int x = i / 4 % SCREEN, y = i / 4 / SCREEN, expected = expected_byte(picture, x, y, i % 4);
        if (found[i] != expected)
            fail_msg("%s: channel %d at (%d, %d) is %d, not %d", picture->title, i % 4, x, y,
                     found[i], expected);
    }
}

static void check_in_rectangle(const Picture *picture)
{
    check_shown(picture,
                (fk_show_desc){.x = LEFT, BOTTOM, ZOOM * picture->width, ZOOM * picture->height});
}

TEST(everywhere_each_layout_and_storage_is_shown_upright)
{
    FOR_EACH_HOST(kind)
    {
        Host host = open_host(kind);
        for_each_form(open_device(&host, (fk_device_desc){0}), check_in_rectangle);
        close_host(&host);
        assert_int_equal(mock.live_objects, 0);
    }
}

TEST(everywhere_the_default_rectangle_is_the_viewport)
{
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    gl.Viewport(LEFT, BOTTOM, ZOOM * 4, ZOOM * 3);
    for (int channels = 0; channels <= 4; channels++) {
        Picture picture = make_picture(device, 3, 4, channels, FK_LAYOUT_AUTO, FK_STORAGE_AUTO);
        check_shown(&picture, (fk_show_desc){0});
    }
    close_host(&host);
}

static void assert_refused(fk_tensor *tensor, const fk_show_desc *desc, const char *text)
{
    fk_error error = {0};
    assert_false(fk_tensor_show(tensor, desc, &error));
    ASSERT_CONTAINS(error.message, text);
}

TEST(what_cannot_be_shown_says_why)
{
    assert_refused(TENSOR(test_device(FK_TARGET_ES300), .shape = FK_SHAPE(2, 2)), NULL,
                   "host's context");
    Host host = open_host(HOST_ES);
    fk_device *device = open_device(&host, (fk_device_desc){0});
    fk_tensor *grey = TENSOR(device, .shape = FK_SHAPE(2, 2));
    assert_refused(NULL, NULL, "NULL");
    assert_refused(TENSOR(device, .shape = FK_SHAPE(2)), NULL, "a picture is [H, W]");
    assert_refused(grey, NULL, "no window");
    assert_refused(grey, &(fk_show_desc){.framebuffer = 9999}, "9999 is not a framebuffer");
    assert_refused(grey, &(fk_show_desc){.x = 3}, "positive width");
    device = open_device(&host, (fk_device_desc){.host_manages_state = true});
    assert_refused(TENSOR(device, .shape = FK_SHAPE(2, 2)), NULL, "give a rectangle");
    close_host(&host);
}

SUITE(cmocka_unit_test(everywhere_each_layout_and_storage_is_shown_upright),
      cmocka_unit_test(everywhere_the_default_rectangle_is_the_viewport),
      cmocka_unit_test(what_cannot_be_shown_says_why))

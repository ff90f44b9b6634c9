/* The samples that end in a picture. */
#include "sample.h"

TEST(the_host_with_raw_gl_draws_its_rings)
{
    static const double palette[4][3] = {{0, .2, .4}, {0, .6, .6}, {1, .8, .4}, {1, .4, .2}};
    char *path = picture_path("rings");
    run_sample("generator-only", path, NULL);
    HostTensor rings = take_picture(path, 256, 256, 3);
    for (int i = 0; i < 256 * 256 * 3; i++) {
        int y = i / 3 / 256, x = i / 3 % 256, channel = i % 3;
        double ring = hypot(x - 127.5, y - 127.5) / 12, part = ring - floor(ring);
        double expected = palette[(int)ring % 4][channel] * (1 - part) +
                          palette[((int)ring + 1) % 4][channel] * part;
        ASSERT_NEAR(pixel(&rings, y, x, channel), expected, 0.51 / 255);
    }
    host_tensor_free(&rings);
}

/* tests/gl compares the pipeline with the CPU; this looks at the program around it. */
TEST(the_camera_finds_the_bright_spots)
{
    char *frame_path = picture_path("frame"), *mask_path = picture_path("mask");
    run_sample("camera", frame_path, mask_path);
    HostTensor frame = take_picture(frame_path, 240, 320, 4);
    HostTensor mask = take_picture(mask_path, 150, 200, 4);
    for (int y = 0; y < 150; y++) {
        for (int x = 0; x < 200; x++) {
            /* Without noise, the edge of the mask would be where this is 0.4. */
            double light = sin((1.6 * x + 0.3) / 20) * sin((1.6 * y + 0.3) / 20);
            if (fabs(light - 0.4) > 0.25)
                ASSERT_NEAR(pixel(&mask, y, x, 0), light > 0.4, 0);
            ASSERT_NEAR(pixel(&mask, y, x, 3), 1, 0);
        }
    }
    assert_true(pixel(&frame, 31, 31, 1) > 0.6f && pixel(&frame, 31, 94, 1) < 0.3f);
    host_tensor_free(&frame);
    host_tensor_free(&mask);
}

SUITE(cmocka_unit_test(the_host_with_raw_gl_draws_its_rings),
      cmocka_unit_test(the_camera_finds_the_bright_spots))

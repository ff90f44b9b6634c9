/* A host that owns the GL context and the textures, and lends them to the pipeline. Its camera
 * sees noisy, bright spots.
 *
 *     sample-camera frame.png mask.png */
#include <math.h>
#include <stdio.h>

#include "camera/pipeline.h"
#include "files.h"
#include "host_context.h"

enum { FRAME_WIDTH = 320, FRAME_HEIGHT = 240, MASK_WIDTH = 200, MASK_HEIGHT = 150 };

static Picture create_picture(int width, int height, const void *pixels)
{
    Picture picture = {.width = width, .height = height};
    glGenTextures(1, &picture.texture);
    glBindTexture(GL_TEXTURE_2D, picture.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return picture;
}

static Picture capture_frame(void)
{
    static uint8_t pixels[FRAME_HEIGHT][FRAME_WIDTH][4];
    uint32_t noise = 1;
    for (int y = 0; y < FRAME_HEIGHT; y++) {
        for (int x = 0; x < FRAME_WIDTH; x++) {
            double light = 90 + 80 * sin(x / 20.0) * sin(y / 20.0);
            for (int channel = 0; channel < 3; channel++) {
                noise = noise * 1664525 + 1013904223;
                pixels[y][x][channel] = (uint8_t)(light + (noise >> 26));
            }
            pixels[y][x][3] = 255;
        }
    }
    return create_picture(FRAME_WIDTH, FRAME_HEIGHT, pixels);
}

/* Only to show the pictures; an application would go on to draw with the texture. */
static void save(fk_tensor *tensor, const char *path, fk_error *error)
{
    HostTensor picture = {0};
    if (tensor && host_tensor_create(&picture, fk_tensor_spec(tensor)->shape, FK_FLOAT32, error) &&
        fk_tensor_read(tensor, picture.data, host_tensor_bytes(&picture), error))
        host_tensor_save(&picture, path, error);
    host_tensor_free(&picture);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s FRAME.png MASK.png\n", argv[0]);
        return 2;
    }
    if (!host_context_open())
        return 1;
    Picture frame = capture_frame(), mask = create_picture(MASK_WIDTH, MASK_HEIGHT, NULL);

    fk_error error = {0};
    fk_device *device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = eglGetProcAddress}, &error);
    Pipeline pipeline = pipeline_create(device, frame, mask, &error);
    pipeline_run(&pipeline, 0.475f, 0.16f, 0.8f, &error);

    save(pipeline.tensors[0], argv[1], &error);
    save(pipeline.tensors[STAGE_COUNT], argv[2], &error);
    if (error.status)
        fprintf(stderr, "%s\n", error.message);
    pipeline_destroy(&pipeline);
    fk_device_destroy(device);
    host_context_close();
    return error.status != FK_OK;
}

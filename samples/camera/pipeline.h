/* Camera frames to a mask: resize, normalise, blur and threshold, from one of the host's textures
 * into another. Nothing is read back, and it runs on ES 2.0 without float textures. */
#ifndef SAMPLES_CAMERA_PIPELINE_H
#define SAMPLES_CAMERA_PIPELINE_H

#include <fragkit/runtime.h>

/* An RGBA8 texture of the host's. */
typedef struct Picture {
    unsigned texture;
    int width, height;
} Picture;

enum { RESIZE, NORMALISE, BLUR, THRESHOLD, STAGE_COUNT };

/* Stage n reads tensor n and writes tensor n + 1. */
typedef struct Pipeline {
    fk_kernel *stages[STAGE_COUNT];
    fk_tensor *tensors[STAGE_COUNT + 1];
} Pipeline;

/* Destroy it even after a failure. */
Pipeline pipeline_create(fk_device *device, Picture frame, Picture mask, fk_error *error);

/* Once for each frame. `level` is in deviations from the mean brightness. */
bool pipeline_run(const Pipeline *pipeline, float mean, float deviation, float level,
                  fk_error *error);

void pipeline_destroy(const Pipeline *pipeline);

#endif

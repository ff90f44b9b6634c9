#include "gl/blend_and_mask.h"

#include "gl/draw.h"
#include "gl/points.h"
#include "runtime/tensor.h"

static fk_tensor *texels_of(fk_device *device, int count, const float *values)
{
    return TENSOR(device, .shape = FK_SHAPE(1, count, 4), .layout = FK_LAYOUT_IMAGE,
                  .data = values);
}

/* The later draw and the clear show that neither the blending nor the mask stays. */
void blend_and_mask(fk_device *device)
{
    if (device->gpu.profile.limits.no_float_textures)
        return;
    fk_tensor *places = texels_of(device, 2, VALUES(2, 0, 0, 0, 2, 0, 0, 0));
    fk_tensor *values = texels_of(device, 2, VALUES(1, 2, 3, 4, 40, 30, 20, 10));
    fk_tensor *sums = texels_of(device, 2, NULL),
              *cleared = texels_of(device, 1, VALUES(1, 2, 3, 4));
    Gpu *gpu = &device->gpu;
    fk_error error = {0};
    assert_true(fk_gpu_enter(gpu, &error));
    PointDraw points = {&places->texture, &values->texture, &sums->texture, 2, 2, 1, BLEND_ADD};
    fk_draw_points(gpu, &points, &error);
    GlProgram *program =
        fk_program_build(&gpu->programs, NULL, "void main() { result = vec4(7.0); }", &error);
    ASSERT_OK(&error);
    fk_program_use(&gpu->programs, program);
    Draw draw = {program, .targets = &points.totals, .target_count = 1, .kept_channels = 1 | 4};
    fk_draw(gpu, &draw, NULL, true, &error);
    fk_program_release(program);
    points.totals = &cleared->texture;
    points.count = 0;
    fk_draw_points(gpu, &points, &error);
    fk_gpu_leave(gpu);
    ASSERT_OK(&error);
    ASSERT_HOLDS(sums, 0, 7, 0, 7, 41, 7, 23, 7);
    ASSERT_HOLDS(cleared, 0, 0, 0, 0);
}

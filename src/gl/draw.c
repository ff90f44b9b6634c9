#include "gl/draw.h"

#include "runtime/device.h"

static void bind_inputs(fk_device *device, const Draw *draw)
{
    int unit = 0;
    for (size_t i = 0; i < draw->input_count; i++)
        if (draw->sampler_locations[i] >= 0)
            fk_texture_bind(device, draw->inputs[i], unit++);
}

/* Where two triangles meet, blocks of fragments are shaded once for each. So one triangle covers
 * the target, from a viewport of twice its size, unless that would be too large. */
static void cover(fk_device *device, const Texture *target)
{
    int half_limit = device->limits.texture_size / 2;
    bool triangle = target->width <= half_limit && target->height <= half_limit;
    float scale = triangle ? 2 : 1;
    fk_state_set(&device->state, &(GlSetting){SET_VIEWPORT, GL_VIEWPORT,
                                              .floats = {0, 0, scale * (float)target->width,
                                                         scale * (float)target->height}});
    if (triangle)
        device->driver.gl.DrawArrays(GL_TRIANGLES, FIRST_OF_TRIANGLE, 3);
    else
        device->driver.gl.DrawArrays(GL_TRIANGLE_STRIP, FIRST_OF_STRIP, 4);
}

bool fk_draw(fk_device *device, const Draw *draw, const Box *box, bool queried, fk_error *error)
{
    if (!fk_framebuffer_bind(device, draw->targets, draw->target_count, error))
        return false;
    bind_inputs(device, draw);
    fk_state_bind_vertices(&device->state);
    fk_state_scissor(&device->state, box);

    queried = (queried || draw->written_at) && fk_draw_query_begin(device);
    if (!queried && draw->written_at && !*draw->written_at)
        *draw->written_at = ++device->last_stamp;
    cover(device, draw->targets[draw->target_count - 1]);
    bool counts = !box || box->width > 0;
    device->stats.draws += counts;
    bool accepted = fk_driver_check(&device->driver, "running a kernel", error);
    if (queried)
        fk_draw_query_end(device, accepted && counts, draw->written_at);
    return accepted;
}

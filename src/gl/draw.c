#include "gl/draw.h"

static void bind_inputs(Gpu *gpu, const Draw *draw)
{
    int unit = 0;
    for (size_t i = 0; i < draw->input_count; i++)
        if (draw->sampler_locations[i] >= 0)
            fk_texture_bind(&gpu->state, draw->inputs[i], unit++);
}

/* ES 1.00 has only the varying for a position. Over a thin target the viewport is made thicker, so
 * that it is interpolated as over one that is not. */
static Widening choose_widening(const Gpu *gpu, Box target)
{
    if (gpu->profile.target != FK_TARGET_ES100 || !fk_is_thin(target.width, target.height) ||
        !fk_has_quirk(gpu->profile.traits, QUIRK_INEXACT_VARYINGS))
        return WIDEN_NONE;
    return target.width < target.height ? WIDEN_ACROSS : WIDEN_DOWN;
}

/* Where two triangles meet, blocks of fragments are shaded once for each. So one triangle covers
 * the target, from a viewport of twice its size, unless that would be too large. */
static void cover(Gpu *gpu, Box target)
{
    Widening widening = choose_widening(gpu, target);
    int width = target.width * (widening == WIDEN_ACROSS ? LEAST_SAFE_SIDE : 1);
    int height = target.height * (widening == WIDEN_DOWN ? LEAST_SAFE_SIDE : 1);
    int half_limit = gpu->profile.limits.texture_size / 2,
        first = (int)widening * CORNERS_A_WIDENING;
    bool triangle = width <= half_limit && height <= half_limit;
    float scale = triangle ? 2 : 1;
    fk_state_set(&gpu->state, &(GlSetting){SET_VIEWPORT, GL_VIEWPORT,
                                           .floats = {0, (float)target.y, scale * (float)width,
                                                      scale * (float)height}});
    if (triangle)
        gpu->driver.gl.DrawArrays(GL_TRIANGLES, first + FIRST_OF_TRIANGLE, 3);
    else
        gpu->driver.gl.DrawArrays(GL_TRIANGLE_STRIP, first + FIRST_OF_STRIP, 4);
}

Box fk_draw_area(const Draw *draw)
{
    const Texture *target = draw->targets[draw->target_count - 1];
    return draw->band.rows ? (Box){0, draw->band.first_row, target->width, draw->band.rows}
                           : (Box){0, 0, target->width, target->height};
}

bool fk_draw(Gpu *gpu, const Draw *draw, const Box *box, bool queried, fk_error *error)
{
    if (!fk_framebuffer_bind(&gpu->framebuffers, draw->targets, draw->target_count, error))
        return false;
    bind_inputs(gpu, draw);
    fk_state_bind_vertices(&gpu->state);
    Box area = fk_draw_area(draw);
    fk_state_scissor(&gpu->state, !box && draw->band.rows ? &area : box);
    if (draw->band.rows)
        area.height = draw->band.height;

    queried = (queried || draw->written_at) && fk_draw_query_begin(&gpu->queries);
    if (!queried && draw->written_at && !*draw->written_at)
        *draw->written_at = ++gpu->queries.clock;
    if (draw->kept_channels)
        fk_state_keep_channels(&gpu->state, draw->kept_channels);
    cover(gpu, area);
    if (draw->kept_channels)
        fk_state_keep_channels(&gpu->state, 0);
    bool counts = !draw->is_trial;
    gpu->stats.draws += counts;
    bool accepted = fk_driver_check(&gpu->driver, "running a kernel", error);
    if (queried)
        fk_draw_query_end(&gpu->queries, accepted && counts, draw->written_at);
    return accepted;
}

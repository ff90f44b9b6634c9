/* A watchdog times all that is submitted together, so each band is waited for. The wait also shows
 * how fast the device runs the program, and whether the band was drawn.
 *
 * Work is counted in steps: a trip of a loop, or a few lines of straight code. A program starts
 * with an allowance that a small board gets through in time, and earns more from the bands that it
 * has drawn. On a fast device its draws are soon whole again. */
#include "exec/bands.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/error.h"
#include "generate/traits.h"
#include "gl/objects/transfer.h"
#include "layout/layout.h"
#include "runtime/device.h"

enum {
    FIRST_ALLOWANCE = 1 << 24, /* steps */
    MAX_GROWTH = 4,            /* of the allowance, from one band to the next */
    TEXT_BYTES_PER_STEP = 256,
    ASSUMED_ITERATIONS = 1024, /* of an element whose loops have no known bound */
    BRIEF_STEPS = 4096,
    MIN_BAND_TEXELS = 256 /* Fewer would take a GPU just as long. */
};

/* Watchdogs allow from half a second up; the margin is for texels that cost more than others. */
static const double BAND_SECONDS = 0.03;

/* The budget --------------------------------------------------------------------------------- */

typedef struct Budget {
    double forced_texels; /* by the caller, or 0 */
    double steps_per_texel, allowance;
} Budget;

static const Texture *last_target(const Draw *draw)
{
    return draw->targets[draw->target_count - 1];
}

static int count_attachments(const Draw *draw)
{
    int count = 0;
    for (int i = 0; i < draw->target_count; i++)
        count += draw->targets[i] ? draw->targets[i]->layers : 0;
    return count;
}

static Budget find_budget(const fk_device *device, const Draw *draw, const fk_shader *shader)
{
    double outputs_per_texel = fk_tiling(&shader->outputs[0].spec).lanes * count_attachments(draw);
    if (device->draw_budget)
        return (Budget){.forced_texels =
                            fmax(1, floor((double)device->draw_budget / outputs_per_texel))};
    double bound = fk_shader_traits(shader)->loop_iterations;
    double iterations = isinf(bound) ? ASSUMED_ITERATIONS : bound;
    const Program *program = draw->program;
    return (Budget){.steps_per_texel = (double)program->size / TEXT_BYTES_PER_STEP +
                                       iterations * outputs_per_texel,
                    .allowance = program->allowance > 0 ? program->allowance : FIRST_ALLOWANCE};
}

static double texels_per_band(const Budget *budget)
{
    if (budget->forced_texels > 0)
        return budget->forced_texels;
    return fmax(MIN_BAND_TEXELS, budget->allowance / budget->steps_per_texel);
}

/* The time of a small remainder is mostly overhead, and says nothing. */
static void learn(Budget *budget, Box band, double seconds)
{
    double texels = (double)band.width * band.height;
    if (2 * texels >= texels_per_band(budget))
        budget->allowance = texels * budget->steps_per_texel * BAND_SECONDS /
                            fmax(seconds, BAND_SECONDS / MAX_GROWTH);
}

/* Whole rows, or else a part of one. */
static Box next_band(const Texture *target, int x, int y, double texels)
{
    if (x > 0 || texels < target->width)
        return (Box){x, y, (int)fmin(texels, target->width - x), 1};
    return (Box){0, y, target->width, (int)fmin(texels / target->width, target->height - y)};
}

/* Seeing that a band is drawn ---------------------------------------------------------------- */

/* A band's first and last texel, as read. */
typedef struct Corners {
    uint32_t texels[2][4];
} Corners;

typedef struct Band {
    fk_device *device;
    const Draw *draw;
    Box box;
    double seconds;
} Band;

static Box corner_of(Box box, int index)
{
    return (Box){box.x + index * (box.width - 1), box.y + index * (box.height - 1), 1, 1};
}

static bool read_corners(const Band *band, Corners *corners, fk_error *error)
{
    Texture *target = band->draw->targets[band->draw->target_count - 1];
    fk_format format = fk_read_format(band->device, target->format);
    *corners = (Corners){0};
    for (int i = 0; i < 2; i++)
        if (!fk_texture_read_box(band->device, target, corner_of(band->box, i), format,
                                 corners->texels[i], error))
            return false;
    return true;
}

static double look_at_clock(void)
{
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool draw_and_wait(Band *band, Corners *after, fk_error *error)
{
    double start = look_at_clock();
    bool drawn = fk_draw(band->device, band->draw, &band->box, false, error) &&
                 read_corners(band, after, error) &&
                 fk_driver_check_fully(&band->device->driver, "running a kernel", error);
    band->seconds = look_at_clock() - start;
    return drawn;
}

static bool mark_corners(const Band *band, float mark, fk_error *error)
{
    Texture *target = band->draw->targets[band->draw->target_count - 1];
    for (int i = 0; i < 2; i++) {
        Box corner = corner_of(band->box, i);
        if (!fk_texture_fill(band->device, target, &corner, mark, error))
            return false;
    }
    return true;
}

static bool have_a_texel_in_common(const Corners *a, const Corners *b)
{
    return memcmp(a->texels[0], b->texels[0], sizeof a->texels[0]) == 0 ||
           memcmp(a->texels[1], b->texels[1], sizeof a->texels[1]) == 0;
}

/* A corner that keeps its mark was not drawn, unless the mark happens to be its result. Then it
 * comes out the same over another mark. */
static bool draw_over_marks(Band *band, fk_error *error)
{
    const float first_mark = 0.3719f, second_mark = 0.6143f;
    Corners marked, drawn, redrawn;
    if (!mark_corners(band, first_mark, error) || !read_corners(band, &marked, error) ||
        !draw_and_wait(band, &drawn, error))
        return false;
    if (!have_a_texel_in_common(&marked, &drawn))
        return true;
    if (!mark_corners(band, second_mark, error) || !draw_and_wait(band, &redrawn, error))
        return false;
    return memcmp(&drawn, &redrawn, sizeof drawn) == 0 ||
           fk_error_set(error, FK_ERROR_DEVICE,
                        "the driver dropped a draw of %dx%d texels, as a watchdog may; run again, "
                        "with a lower `draw_budget` if it recurs",
                        band->box.width, band->box.height);
}

/* Drawing ------------------------------------------------------------------------------------ */

static bool draw_bands(fk_device *device, const Draw *draw, bool discards, Budget *budget,
                       fk_error *error)
{
    const Texture *target = last_target(draw);
    for (int x = 0, y = 0; y < target->height;) {
        Band band = {device, draw, .box = next_band(target, x, y, texels_per_band(budget))};
        /* Where a texel may keep what it held, it cannot be marked. */
        if (!(discards ? draw_and_wait(&band, &(Corners){0}, error)
                       : draw_over_marks(&band, error)))
            return false;
        learn(budget, band.box, band.seconds);
        x = (x + band.box.width) % target->width;
        y += x == 0 ? band.box.height : 0;
    }
    return true;
}

bool fk_draw_within_budget(fk_device *device, const Draw *draw, const fk_shader *shader,
                           fk_error *error)
{
    const Texture *target = last_target(draw);
    double texels = (double)target->width * target->height;
    Budget budget = find_budget(device, draw, shader);
    /* No watchdog ends a draw so short, and a query would add half to its cost. */
    bool is_brief = !device->draw_budget && texels * budget.steps_per_texel < BRIEF_STEPS;
    /* Nothing times a driver that runs on the CPU. */
    if ((device->software && !device->draw_budget) || texels_per_band(&budget) >= texels)
        return fk_draw(device, draw, NULL, !shader->discards && !is_brief, error);

    if (!draw_bands(device, draw, shader->discards, &budget, error)) {
        draw->program->allowance = 0;
        return false;
    }
    /* Loops without a bound may take far longer with the next parameters. */
    if (!isinf(fk_shader_traits(shader)->loop_iterations))
        draw->program->allowance = budget.allowance;
    return true;
}

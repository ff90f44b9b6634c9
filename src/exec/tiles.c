/* A watchdog times all that is submitted together, so each tile is waited for. The wait also shows
 * how fast the device runs the program, and whether the tile was drawn.
 *
 * Work is counted in steps: a trip of a loop, or a few lines of straight code. A program starts
 * with an allowance that a small board gets through in time, and earns more from the tiles that it
 * has drawn. On a fast device its draws are soon whole again.
 *
 * A kernel under `max_operations` earns nothing, since its next tile may be far slower than its
 * last. Its tiles are cut for the worst case, and on a CPU too. */
#include "exec/tiles.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "generate/traits.h"
#include "gl/texels.h"
#include "gl/transfer.h"
#include "layout/layout.h"
#include "platform/clock.h"

enum {
    FIRST_ALLOWANCE = 1 << 24, /* steps */
    MAX_GROWTH = 4,            /* of the allowance, from one tile to the next */
    TEXT_BYTES_PER_STEP = 256,
    BRIEF_STEPS = 4096,
    MIN_TILE_TEXELS = 256 /* Fewer would take a GPU just as long. */
};

/* Watchdogs allow from half a second up; the margin is for texels that cost more than others. */
static const double TILE_SECONDS = 0.03;

/* Of a tile under `max_operations`. Either is some tenths of a second on a slow one. */
static const double CPU_TILE_OPERATIONS = 1 << 28, GPU_TILE_OPERATIONS = 16.0 * (1 << 28);

/* The budget --------------------------------------------------------------------------------- */

typedef struct Budget {
    double forced_texels; /* by the caller or by `max_operations`; or 0 */
    double steps_per_texel, allowance;
} Budget;

static int count_attachments(const Draw *draw)
{
    int count = 0;
    for (int i = 0; i < draw->target_count; i++)
        count += draw->targets[i] ? draw->targets[i]->layers : 0;
    return count;
}

double fk_likely_iterations(const fk_shader *shader)
{
    enum { ASSUMED_ITERATIONS = 1024 };
    double bound = fk_shader_traits(shader)->loop_iterations;
    return isinf(bound) ? ASSUMED_ITERATIONS : bound;
}

/* INFINITY if nothing forces it. */
static double forced_texels(const Gpu *gpu, const Draw *draw, const fk_shader *shader)
{
    double lanes = fk_tiling(&shader->outputs[0].spec).lanes, texels = INFINITY;
    double operations = fk_shader_traits(shader)->operations * lanes;
    if (operations > 0)
        texels = (gpu->driver.traits->is_software ? CPU_TILE_OPERATIONS : GPU_TILE_OPERATIONS) /
                 operations;
    if (gpu->draw_budget)
        texels = fmin(texels, (double)gpu->draw_budget / (lanes * count_attachments(draw)));
    return fmax(1, floor(texels));
}

static Budget find_budget(const Gpu *gpu, const Draw *draw, const fk_shader *shader)
{
    double forced = forced_texels(gpu, draw, shader);
    if (!isinf(forced))
        return (Budget){.forced_texels = forced};
    double outputs_per_texel = fk_tiling(&shader->outputs[0].spec).lanes * count_attachments(draw);
    const GlProgram *program = draw->program;
    return (Budget){.steps_per_texel = (double)program->size / TEXT_BYTES_PER_STEP +
                                       fk_likely_iterations(shader) * outputs_per_texel,
                    .allowance = program->allowance > 0 ? program->allowance : FIRST_ALLOWANCE};
}

static double texels_per_tile(const Budget *budget)
{
    if (budget->forced_texels > 0)
        return budget->forced_texels;
    return fmax(MIN_TILE_TEXELS, budget->allowance / budget->steps_per_texel);
}

/* The time of a small remainder is mostly overhead, and says nothing. */
static void learn(Budget *budget, Box tile, double seconds)
{
    double texels = (double)tile.width * tile.height;
    if (2 * texels >= texels_per_tile(budget))
        budget->allowance = texels * budget->steps_per_texel * TILE_SECONDS /
                            fmax(seconds, TILE_SECONDS / MAX_GROWTH);
}

/* Whole rows, or else a part of one. */
static Box next_tile(Box area, int x, int y, double texels)
{
    if (x > 0 || texels < area.width)
        return (Box){x, y, (int)fmin(texels, area.width - x), 1};
    return (Box){0, y, area.width, (int)fmin(texels / area.width, area.y + area.height - y)};
}

/* Seeing that a tile is drawn ---------------------------------------------------------------- */

/* A tile's first and last texel, as read. */
typedef struct Corners {
    uint32_t texels[2][4];
} Corners;

typedef struct Tile {
    Gpu *gpu;
    const Draw *draw;
    Box box;
    double seconds;
} Tile;

static Box corner_of(Box box, int index)
{
    return (Box){box.x + index * (box.width - 1), box.y + index * (box.height - 1), 1, 1};
}

static bool read_corners(const Tile *tile, Corners *corners, fk_error *error)
{
    Texture *target = tile->draw->targets[tile->draw->target_count - 1];
    fk_format format = fk_read_format(tile->gpu, target->format);
    *corners = (Corners){0};
    for (int i = 0; i < 2; i++)
        if (!fk_texture_read_box(tile->gpu, target, corner_of(tile->box, i), format,
                                 corners->texels[i], error))
            return false;
    return true;
}

static bool draw_and_wait(Tile *tile, Corners *after, fk_error *error)
{
    double start = fk_seconds();
    bool drawn = fk_draw(tile->gpu, tile->draw, &tile->box, false, error) &&
                 read_corners(tile, after, error) &&
                 fk_driver_check_fully(&tile->gpu->driver, "running a kernel", error);
    tile->seconds = fk_seconds() - start;
    return drawn;
}

static bool mark_corners(const Tile *tile, float mark, fk_error *error)
{
    Texture *target = tile->draw->targets[tile->draw->target_count - 1];
    for (int i = 0; i < 2; i++) {
        Box corner = corner_of(tile->box, i);
        if (!fk_texture_fill(tile->gpu, target, &corner, mark, error))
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
static bool draw_over_marks(Tile *tile, fk_error *error)
{
    const float first_mark = 0.3719f, second_mark = 0.6143f;
    Corners marked, drawn, redrawn;
    if (!mark_corners(tile, first_mark, error) || !read_corners(tile, &marked, error) ||
        !draw_and_wait(tile, &drawn, error))
        return false;
    if (!have_a_texel_in_common(&marked, &drawn))
        return true;
    if (!mark_corners(tile, second_mark, error) || !draw_and_wait(tile, &redrawn, error))
        return false;
    return memcmp(&drawn, &redrawn, sizeof drawn) == 0 ||
           fk_error_set(error, FK_ERROR_DEVICE,
                        "the driver dropped a draw of %dx%d texels, as a watchdog may; run again, "
                        "with a lower `draw_budget` if it recurs",
                        tile->box.width, tile->box.height);
}

/* Drawing ------------------------------------------------------------------------------------ */

static bool look_for_writes(const Tile *tile, bool *has_written, fk_error *error)
{
    uint8_t *bytes = tile->draw->search_room;
    if (!fk_texture_read_box(tile->gpu, tile->draw->targets[0], tile->box, FK_FORMAT_RGBA8, bytes,
                             error))
        return false;
    size_t size = sizeof(uint32_t) * (size_t)tile->box.width * (size_t)tile->box.height;
    for (size_t i = 0; i < size && !*has_written; i++)
        *has_written = bytes[i] != 0;
    return true;
}

static bool draw_tiles(Gpu *gpu, const Draw *draw, bool discards, Budget *budget, fk_error *error)
{
    Box area = fk_draw_area(draw);
    bool is_found = false;
    for (int x = 0, y = area.y; y < area.y + area.height && !is_found;) {
        Tile tile = {gpu, draw, .box = next_tile(area, x, y, texels_per_tile(budget))};
        /* Where a texel may keep what it held, it cannot be marked. */
        if (!(discards ? draw_and_wait(&tile, &(Corners){0}, error)
                       : draw_over_marks(&tile, error)))
            return false;
        if (draw->search_room && !look_for_writes(&tile, &is_found, error))
            return false;
        learn(budget, tile.box, tile.seconds);
        x = (x + tile.box.width) % area.width;
        y += x == 0 ? tile.box.height : 0;
    }
    return true;
}

/* No watchdog ends a brief draw, and a query would add half to its cost. A block that is shared has
 * one at every size, since llvmpipe compiles a program anew for draws that differ in that. */
static bool is_queried(const Budget *budget, const fk_shader *shader)
{
    const fk_spec *output = &shader->outputs[0].spec;
    double steps = (double)output->width * output->height * budget->steps_per_texel;
    bool is_shared_block = shader->size_count && fk_shader_traits(shader)->has_blocks;
    return !shader->discards &&
           (budget->forced_texels > 0 || steps >= BRIEF_STEPS || is_shared_block);
}

bool fk_is_queried(const Gpu *gpu, const Draw *draw, const fk_shader *shader)
{
    Budget budget = find_budget(gpu, draw, shader);
    return is_queried(&budget, shader);
}

bool fk_draw_within_budget(Gpu *gpu, const Draw *draw, const fk_shader *shader, fk_error *error)
{
    Box area = fk_draw_area(draw);
    double texels = (double)area.width * area.height;
    Budget budget = find_budget(gpu, draw, shader);
    /* Nothing times a driver that runs on the CPU. */
    if ((gpu->driver.traits->is_software && budget.forced_texels == 0) ||
        texels_per_tile(&budget) >= texels)
        return fk_draw(gpu, draw, NULL, is_queried(&budget, shader), error);

    if (!draw_tiles(gpu, draw, shader->discards, &budget, error)) {
        draw->program->allowance = 0;
        return false;
    }
    /* Loops without a bound may take far longer with the next parameters. */
    if (!isinf(fk_shader_traits(shader)->loop_iterations))
        draw->program->allowance = budget.allowance;
    return true;
}

/* Joining with no copy. The texels of a join's parts may follow each other in its texture as whole
 * rows. Each part then has a band of those, which whoever computes it draws into. */
#include "base/integers.h"
#include "dispatch/specialise.h"
#include "graph/plan/planning.h"
#include "layout/layout.h"

/* A texture is made narrower until the bands are whole rows, but no narrower than a GPU's tiles or
 * llvmpipe's stamps. That shades bins of rows side by side, so a band should have several. */
enum { TILE_WIDTH = 32, STAMP_WIDTH = 4, BIN_ROWS = 64, AMPLE_BINS = 4 };

/* Parts -------------------------------------------------------------------------------------- */

/* The task that computes just this part, and for the join alone; or NULL. */
static const Task *writer_of(const Planning *planning, const fk_value *part)
{
    const Task *producer = fk_producer(planning, part);
    bool is_free = producer && !producer->is_kept && !producer->runs_once && fk_is_reshape(part) &&
                   fk_placement(planning, part->base)->reads == 1;
    return is_free ? producer : NULL;
}

/* How its writer lays it out, in the shape that the join gives it. False unless that is quads. */
static bool find_written_spec(const Planning *planning, const fk_value *part, fk_spec *spec)
{
    const Task *writer = writer_of(planning, part);
    const Dispatch *dispatch = writer ? writer->dispatch : NULL;
    if (!dispatch || dispatch->clears_outputs || dispatch->outputs.count > 1)
        return false;
    const fk_spec *written = &dispatch->outputs.items[0]->spec;
    return fk_layout_is_quads(written->layout) &&
           fk_relabel(planning, written, fk_value_shape(part), spec);
}

static bool is_in_place(const Planning *planning, const fk_value *part, const fk_spec *whole)
{
    fk_spec spec;
    return find_written_spec(planning, part, &spec) && spec.storage == whole->storage &&
           fk_layout_layers(spec.layout) == fk_layout_layers(whole->layout) &&
           fk_quad_axis(spec.layout, spec.shape) == fk_quad_axis(whole->layout, whole->shape);
}

static int count_texels(const fk_value *part, fk_spec whole)
{
    whole.shape = fk_value_shape(part);
    return fk_tiling(&whole).texels;
}

/* The whole ---------------------------------------------------------------------------------- */

static bool do_parts_follow(const Node *join, const fk_spec *whole)
{
    int axis = *join->hints.joined_axis, texels[FK_MAX_RANK];
    fk_texel_shape(whole, texels);
    bool follow = fk_shape_count((fk_shape){texels, axis}) == 1;
    for (size_t i = 0; i < join->input_count; i++) {
        const fk_value *part = join->inputs[i];
        bool ends_with_texel = part->view.dims.sizes[axis] % fk_block_size(whole, axis) == 0;
        follow &=
            part->type == join->outputs[0]->type && (ends_with_texel || i + 1 == join->input_count);
    }
    return follow;
}

static int count_copies(const Planning *planning, const Node *join, const fk_spec *whole)
{
    int copies = 0;
    for (size_t i = 0; i < join->input_count; i++)
        copies += !is_in_place(planning, join->inputs[i], whole);
    return copies;
}

static bool fit_width(const Planning *planning, const Node *join, fk_spec *whole)
{
    int width = whole->width, least = INT32_MAX;
    if (width & (width - 1))
        return false;
    for (size_t i = 0; i < join->input_count; i++) {
        int texels = count_texels(join->inputs[i], *whole);
        least = (int)fk_smaller(least, texels);
        while (i + 1 < join->input_count && texels % width)
            width /= 2;
    }
    if (width == whole->width)
        return true;
    bool has_bins = fk_has_quirk(planning->profile->traits, QUIRK_LIKES_NARROW_TEXTURES);
    while (has_bins && width > STAMP_WIDTH && least < AMPLE_BINS * BIN_ROWS * width)
        width /= 2;
    bool suits =
        has_bins ? width >= STAMP_WIDTH && 2 * least >= 3 * BIN_ROWS * width : width >= TILE_WIDTH;
    return suits && fk_set_width(planning, join->outputs[0], width, whole);
}

/* It lies as one of its parts does. A join is one draw, so at most one part may be copied; and that
 * may be another program, which a small join alone would not repay. */
static bool choose_whole(const Planning *planning, const Task *join, fk_spec *whole)
{
    const Node *node = join->node;
    int axis = fk_placement(planning, node->outputs[0])->quad_axis;
    int most_copies = planning->has_copied_part || !fk_is_slight(planning, node);
    for (size_t i = 0; i < node->input_count; i++) {
        fk_spec part;
        if (!find_written_spec(planning, node->inputs[i], &part) ||
            fk_quad_axis(part.layout, part.shape) != axis)
            continue;
        SpecNeeds needs = {join->is_partial,
                           .blocks = fk_layout_quads(axis, fk_layout_layers(part.layout))};
        *whole = fk_choose_spec(planning, node->outputs[0], needs);
        if (fk_layout_is_quads(whole->layout) && do_parts_follow(node, whole) &&
            count_copies(planning, node, whole) <= most_copies && fit_width(planning, node, whole))
            return true;
    }
    return false;
}

/* A parameter would be for dequantising a part. */
static bool may_be_in_place(const Planning *planning, const Task *join)
{
    return join->node->hints.joined_axis && !planning->graph->desc.no_fusion &&
           join->group.size == 1 && !join->is_kept && !join->runs_once &&
           !join->node->parameter_count;
}

bool fk_may_join_in_layers(const Planning *planning, const Task *join)
{
    if (!may_be_in_place(planning, join))
        return false;
    size_t layered = 0;
    for (size_t i = 0; i < join->node->input_count; i++) {
        const Task *writer = writer_of(planning, join->node->inputs[i]);
        layered += writer && fk_writes_layers(writer);
    }
    return layered == join->node->input_count;
}

static Dispatch *make_writer(Planning *planning, fk_value *part, fk_spec whole, int rows)
{
    if (!is_in_place(planning, part, &whole)) {
        planning->has_copied_part = true;
        whole.shape = fk_value_shape(part);
        whole.height = rows;
        return fk_copy_as(planning, part, whole, false)->dispatch;
    }
    Dispatch *writer = writer_of(planning, part)->dispatch;
    fk_spec *spec = &writer->output_specs[0];
    if (spec->width != whole.width) {
        spec->width = whole.width;
        spec->height = rows;
        fk_insist(planning->job,
                  fk_dispatch_settle(&planning->result->plan, writer, planning->job->error));
    }
    return writer;
}

bool fk_join_in_place(Planning *planning, Task *join)
{
    const Node *node = join->node;
    fk_spec whole;
    if (!may_be_in_place(planning, join) || !choose_whole(planning, join, &whole))
        return false;
    Buffer *buffer = fk_buffer_new(planning, node->outputs[0], whole);
    int first_row = 0;
    for (size_t i = 0; i < node->input_count; i++) {
        int rows = (int)fk_divide_up(count_texels(node->inputs[i], whole), whole.width);
        Dispatch *writer = make_writer(planning, node->inputs[i], whole, rows);
        writer->outputs.items[0] = buffer;
        writer->band = (OutputBand){first_row, rows, node->label};
        first_row += rows;
    }
    return join->is_built = true;
}

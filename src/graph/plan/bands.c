/* Joining with no copy. The texels of a join's parts may follow each other in its texture as whole
 * rows. Each part then has a band of those, which whoever computes it draws into. */
#include "base/integers.h"
#include "graph/plan/planning.h"
#include "layout/layout.h"

/* The dispatch that computes just this part, and for the join alone; or NULL. */
static Dispatch *writer_of(const Planning *planning, const fk_value *part)
{
    const Task *producer = fk_producer(planning, part);
    Dispatch *writer = producer ? producer->dispatch : NULL;
    bool is_free = writer && !producer->is_kept && !writer->runs_once && !writer->clears_outputs &&
                   writer->outputs.count == 1 && fk_placement(planning, part->base)->reads == 1;
    return is_free && fk_is_reshape(part) ? writer : NULL;
}

/* How its writer lays it out, in the shape that the join gives it. False unless that is quads. */
static bool find_written_spec(const Planning *planning, const fk_value *part, fk_spec *spec)
{
    const Dispatch *writer = writer_of(planning, part);
    return writer && fk_layout_is_quads(writer->outputs.items[0]->spec.layout) &&
           fk_relabel(planning, &writer->outputs.items[0]->spec, fk_value_shape(part), spec);
}

static bool is_in_place(const Planning *planning, const fk_value *part, const fk_spec *whole)
{
    fk_spec spec;
    return find_written_spec(planning, part, &spec) && spec.width == whole->width &&
           spec.storage == whole->storage && spec.dtype == whole->dtype &&
           fk_layout_layers(spec.layout) == fk_layout_layers(whole->layout) &&
           fk_quad_axis(spec.layout, spec.shape) == fk_quad_axis(whole->layout, whole->shape);
}

static fk_spec spec_of_band(const fk_value *part, fk_spec whole)
{
    whole.shape = fk_value_shape(part);
    whole.height = (int)fk_divide_up(fk_tiling(&whole).texels, whole.width);
    return whole;
}

static bool has_bands(const Planning *planning, const Node *join, const fk_spec *whole)
{
    int axis = *join->hints.joined_axis, texels[FK_MAX_RANK], copies = 0;
    fk_texel_shape(whole, texels);
    if (fk_shape_count((fk_shape){texels, axis}) != 1)
        return false;
    for (size_t i = 0; i < join->input_count; i++) {
        const fk_value *part = join->inputs[i];
        fk_spec band = spec_of_band(part, *whole);
        bool ends_with_row = band.shape.dims[axis] % fk_block_size(whole, axis) == 0 &&
                             fk_tiling(&band).texels % whole->width == 0;
        if (part->type != join->outputs[0]->type || (!ends_with_row && i + 1 < join->input_count))
            return false;
        copies += !is_in_place(planning, part, whole);
    }
    /* A join is one draw. A copy in its stead may be another program, which a small one would not
     * repay. */
    return copies <= !fk_is_slight(planning, join);
}

/* That of a part decides. */
static bool choose_whole(const Planning *planning, const Task *join, fk_spec *whole)
{
    const Node *node = join->node;
    const fk_value *output = node->outputs[0];
    int axis = fk_placement(planning, output)->quad_axis;
    for (size_t i = 0; i < node->input_count; i++) {
        fk_spec part;
        if (!find_written_spec(planning, node->inputs[i], &part) ||
            fk_quad_axis(part.layout, part.shape) != axis)
            continue;
        SpecNeeds needs = {join->is_partial,
                           .blocks = fk_layout_quads(axis, fk_layout_layers(part.layout))};
        *whole = fk_choose_spec(planning, output, needs);
        if (fk_layout_is_quads(whole->layout) && has_bands(planning, node, whole))
            return true;
    }
    return false;
}

bool fk_join_in_place(Planning *planning, Task *join)
{
    const Node *node = join->node;
    fk_spec whole;
    /* A parameter would be for dequantising a part. */
    if (!node->hints.joined_axis || planning->graph->desc.no_fusion || join->group.size > 1 ||
        join->is_kept || join->runs_once || node->parameter_count ||
        !choose_whole(planning, join, &whole))
        return false;
    Buffer *buffer = fk_buffer_new(planning, node->outputs[0], whole);
    int first_row = 0;
    for (size_t i = 0; i < node->input_count; i++) {
        fk_value *part = node->inputs[i];
        fk_spec band = spec_of_band(part, whole);
        Dispatch *writer = is_in_place(planning, part, &whole)
                               ? writer_of(planning, part)
                               : fk_copy_as(planning, part, band, false)->dispatch;
        writer->outputs.items[0] = buffer;
        writer->band = (Band){first_row, band.height, node->label};
        first_row += band.height;
    }
    return join->is_built = true;
}

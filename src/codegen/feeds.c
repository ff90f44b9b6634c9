/* What A() gives. `main` fetches it, because it can see what the elements of a texel have in
 * common: an input that lies as the output does is read once for all of them. In a shader that is
 * not plain, the entry reads for itself. */
#include "codegen/parts.h"

/* Where an input has its elements for the lanes of a texel. */
typedef enum FeedKind {
    FEED_PLACE,   /* in the texel at this fragment's own place, lane for lane */
    FEED_TEXEL,   /* in one texel elsewhere */
    FEED_QUAD,    /* in two texels; or anywhere, but gathered once for all the layers */
    FEED_ELEMENT, /* they are one element */
    FEED_LANES    /* anywhere */
} FeedKind;

typedef struct InputFeed {
    KernelInput *input;
    int number; /* among the shader's inputs */
    FeedKind kind;
    Expr *value; /* the variable that A() returns */
    Expr *texel; /* for the layer at hand */
} InputFeed;

static bool lies_alike(const fk_spec *a, const fk_spec *b)
{
    Tiling x = fk_tiling(a), y = fk_tiling(b);
    return a->width == b->width && a->height == b->height && x.batches == y.batches &&
           x.rows == y.rows && x.columns == y.columns && x.block_rows == y.block_rows &&
           x.block_columns == y.block_columns &&
           fk_layout_layers(a->layout) == fk_layout_layers(b->layout);
}

/* Whether the input differs along an axis of the output, rather than being broadcast. */
static bool varies_along(const KernelInput *input, fk_shape output, int axis)
{
    return fk_size_from_end(input->binding->spec.shape, output.rank - axis) > 1;
}

static bool varies_by_lane(const KernelInput *input, const LeadOutput *output)
{
    fk_shape shape = output->spec.shape;
    bool varies = output->grid.is_flat;
    for (int axis = 0; axis < shape.rank && !varies; axis++)
        varies = fk_is_lane_axis(&output->grid, axis) && varies_along(input, shape, axis);
    return varies;
}

static FeedKind choose_kind(const KernelInput *input, const LeadOutput *output)
{
    const fk_spec *spec = &input->binding->spec;
    const Grid *grid = &output->grid;
    if (!input->strides && lies_alike(spec, &output->spec))
        return FEED_PLACE;
    size_t count = fk_shape_count(spec->shape);
    if (count <= 1 || !varies_by_lane(input, output))
        return FEED_ELEMENT;
    int quad_axis = fk_input_quad_axis(input);
    if (quad_axis >= 0 && !grid->is_flat &&
        quad_axis + output->spec.shape.rank - spec->shape.rank == grid->quad_axis)
        return FEED_TEXEL;
    int own_axis = grid->quad_axis + spec->shape.rank - grid->rank;
    bool is_shared = grid->layers > 1 && !varies_along(input, output->spec.shape, grid->rank - 2);
    bool is_shuffled = !grid->is_flat && grid->quad_axis >= 0 && own_axis >= 0 &&
                       fk_takes_every_other(input, own_axis);
    if ((is_shared || is_shuffled) && spec->dtype == FK_FLOAT32)
        return FEED_QUAD;
    bool lanes_match = spec->layout == FK_LAYOUT_PACKED ||
                       (grid->is_flat && count == fk_shape_count(output->spec.shape));
    return lanes_match && !input->strides && spec->layout == grid->layout ? FEED_TEXEL : FEED_LANES;
}

Feeds fk_plan_feeds(const Linker *linker)
{
    Feeds feeds = {0};
    if (!fk_are_plain(linker))
        return feeds;
    for (size_t i = 0; i < linker->inputs.count; i++) {
        KernelInput *input = linker->inputs.items[i];
        if (input->stage || !fk_is_reached(input->value))
            continue;
        InputFeed feed = {input, (int)i, choose_kind(input, &linker->last->output),
                          fk_var_ref(linker->module, input->value, NULL), NULL};
        PUSH(linker->module->job, feeds.inputs, feed);
        linker->module->feeds_lanes |= feed.kind == FEED_LANES;
        feeds.counts_texels |= feed.kind == FEED_TEXEL || feed.kind == FEED_QUAD;
        feeds.needs_indices |=
            feed.kind != FEED_PLACE && fk_shape_count(input->binding->spec.shape) > 1;
    }
    return feeds;
}

static Expr *read_element(Code *code, KernelInput *input, fk_shape output, const Indices *element)
{
    Indices own = fk_broadcast_indices(code, input->binding->spec.shape, output, element);
    return fk_read_element(code, input, &own);
}

static Expr *read_texel(Code *code, const InputFeed *feed, const Fragment *fragment,
                        const Indices *first, int layer)
{
    const Grid *grid = fragment->grid;
    KernelInput *input = feed->input;
    if (feed->kind == FEED_PLACE)
        return fk_sample(code, input,
                         fk_in_layer(code, &input->grid, fragment->centre, INT(layer)));
    Indices texel = fragment->texel;
    if (grid->layers > 1)
        texel.axes[grid->rank - 2] = first->axes[grid->rank - 2];
    if (!grid->is_flat)
        texel = fk_broadcast_indices(code, input->binding->spec.shape, fragment->shape, &texel);
    int axis = grid->quad_axis + input->binding->spec.shape.rank - grid->rank;
    return feed->kind == FEED_QUAD ? fk_read_quad(code, input, axis, &texel)
                                   : fk_fetch_quad(code, input, &texel);
}

void fk_feed_layer(Code *code, Calls *calls, Feeds *feeds, const Fragment *fragment,
                   const Indices *first, int layer)
{
    fk_shape shape = fragment->shape;
    for (size_t i = 0; i < feeds->inputs.count; i++) {
        InputFeed *feed = &feeds->inputs.items[i];
        /* What all layers share is read with the first. */
        if (layer && !varies_along(feed->input, shape, shape.rank - 2))
            continue;
        if (feed->kind == FEED_ELEMENT)
            fk_set_input(code, calls, feed->value, read_element(code, feed->input, shape, first));
        else if (feed->kind != FEED_LANES)
            feed->texel = fk_local(code, NAMED("input%d", feed->number),
                                   read_texel(code, feed, fragment, first, layer));
    }
}

/* The lane of the input's texel that goes with a lane of the output's. */
static int matching_lane(const InputFeed *feed, const Fragment *fragment, int lane)
{
    const Grid *grid = fragment->grid;
    if (feed->kind == FEED_PLACE || grid->is_flat)
        return lane;
    int own = 0;
    for (int axis = 0; axis < grid->rank; axis++) {
        if (varies_along(feed->input, fragment->shape, axis))
            own += fk_slot_offset(grid, lane, axis) * grid->steps[axis];
    }
    return own;
}

void fk_feed_lane(Code *code, Calls *calls, const Feeds *feeds, const Fragment *fragment,
                  const Indices *element, int lane)
{
    for (size_t i = 0; i < feeds->inputs.count; i++) {
        const InputFeed *feed = &feeds->inputs.items[i];
        if (feed->kind == FEED_ELEMENT)
            continue;
        fk_set_input(
            code, calls, feed->value,
            feed->kind == FEED_LANES  ? read_element(code, feed->input, fragment->shape, element)
            : feed->kind == FEED_QUAD ? fk_components(code, feed->texel, lane, 1)
                                      : fk_decoded(code, feed->input, feed->texel,
                                                   INT(matching_lane(feed, fragment, lane))));
    }
}

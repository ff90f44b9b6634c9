/* How each of a graph's own tensors lies in its texture. */
#include "base/integers.h"
#include "graph/build/quads.h"
#include "graph/plan/planning.h"
#include "layout/format.h"
#include "layout/layout.h"

/* `auto` is exact on every device, which even f32 is not for integers on ES 2.0. */
fk_storage fk_choose_storage(const Planning *planning, const fk_value *value, SpecNeeds needs)
{
    if (fk_byte_storage(value) && !needs.plain)
        return fk_byte_storage(value);
    fk_storage wanted = planning->graph->desc.storage;
    bool is_exact = needs.full_precision || value->is_constant || value->type != FK_TYPE_FLOAT32;
    bool is_lossy = wanted == FK_STORAGE_F16 || wanted == FK_STORAGE_UNORM8;
    if (needs.plain || wanted == FK_STORAGE_F32 || fk_storage_is_byte(wanted) ||
        (is_lossy && is_exact))
        return FK_STORAGE_AUTO;
    return wanted;
}

static fk_spec request(const Planning *planning, const fk_value *value, SpecNeeds needs)
{
    return (fk_spec){.shape = fk_value_shape(value),
                     .dtype = fk_type_dtype(value->type),
                     .storage = fk_choose_storage(planning, value, needs)};
}

bool fk_can_lie(const Planning *planning, const fk_value *value, SpecNeeds needs, fk_layout layout)
{
    const DeviceProfile *profile = planning->profile;
    fk_spec spec = request(planning, value, needs);
    spec.layout = layout;
    return fk_profile_resolve(profile, &spec, NULL) &&
           (fk_stacked_layers(layout, profile->target) == 1 || profile->stacks[spec.format]);
}

fk_spec fk_adopt_spec(const Planning *planning, const fk_value *value, fk_spec spec)
{
    spec.shape = fk_value_shape(value);
    fk_insist(planning->job,
              fk_profile_settle_format(planning->profile, &spec, false, planning->job->error));
    return spec;
}

/* Such values all lie in one way, so that their readers can share programs. */
static bool is_inside_network(const Planning *planning, const fk_value *value)
{
    return fk_graph_shares_programs(planning->graph) && !value->is_input && !value->is_result;
}

/* Where packed4 holds the same quads it stands in, since a caller's tensors lie so by default; but
 * not for a constant, since quads are cheaper to address. A block kernel keeps its own layout for a
 * small output, which that spreads over more threads. */
static fk_layout wanted_layout(const Planning *planning, const fk_value *value, SpecNeeds needs)
{
    enum { SMALL_OUTPUT = 1 << 15 };
    fk_shape shape = fk_value_shape(value);
    if (fk_has_io_layout(value) && !needs.blocks)
        return planning->graph->desc.io_layout;
    bool is_small = fk_shape_count(shape) < SMALL_OUTPUT && !fk_has_io_layout(value);
    if (needs.blocks && (fk_layout_layers(needs.blocks) > 1 || is_small))
        return needs.blocks;
    int axis =
        needs.blocks ? fk_quad_axis(needs.blocks, shape) : fk_placement(planning, value)->quad_axis;
    if (planning->graph->desc.layout != FK_LAYOUT_AUTO || axis < 0)
        return planning->graph->desc.layout;
    return axis == fk_quad_axis(FK_LAYOUT_PACKED4, shape) && !value->is_constant &&
                   !is_inside_network(planning, value)
               ? FK_LAYOUT_PACKED4
               : fk_layout_quads(axis, 1);
}

/* A spare row keeps such a driver from compiling a shared program again. A flat texture that each
 * run writes gets none outside a network, since that would double its draw. */
static void avoid_binary_height(const Planning *planning, const fk_value *value, fk_spec *spec)
{
    enum { LEAST_OTHER_HEIGHT = 3 };
    if (!fk_has_quirk(planning->profile->traits, QUIRK_RECOMPILES_BY_HEIGHT) ||
        !fk_layout_is_quads(spec->layout) || value->is_input || value->is_result ||
        spec->height & (spec->height - 1) ||
        (spec->height < LEAST_OTHER_HEIGHT && !value->is_constant &&
         !is_inside_network(planning, value)))
        return;
    fk_spec taller = *spec;
    taller.height = spec->height < LEAST_OTHER_HEIGHT ? LEAST_OTHER_HEIGHT : spec->height + 1;
    if (fk_profile_resolve(planning->profile, &taller, NULL))
        *spec = taller;
}

fk_spec fk_choose_spec(const Planning *planning, const fk_value *value, SpecNeeds needs)
{
    fk_spec wanted = request(planning, value, needs), fallback = wanted;
    if (needs.one_value)
        fallback.layout = FK_LAYOUT_UNPACKED;
    fk_insist(planning->job,
              fk_profile_resolve(planning->profile, &fallback, planning->job->error));

    wanted.layout = wanted_layout(planning, value, needs);
    wanted.storage = fallback.storage;
    bool suits = wanted.layout != FK_LAYOUT_AUTO &&
                 fk_profile_resolve(planning->profile, &wanted, NULL) &&
                 (!needs.one_value || fk_tiling(&wanted).lanes == 1);
    if (suits)
        avoid_binary_height(planning, value, &wanted);
    if (suits && fk_placement(planning, value)->is_general && fk_layout_is_quads(wanted.layout) &&
        fk_layout_layers(wanted.layout) == 1)
        wanted.layout = fk_general_layout(wanted.layout);
    return fk_adopt_spec(planning, value, suits ? wanted : fallback);
}

bool fk_set_width(const Planning *planning, const fk_value *value, int width, fk_spec *spec)
{
    spec->width = width;
    spec->height = (int)fk_divide_up(fk_tiling(spec).texels, width);
    if (!fk_profile_resolve(planning->profile, spec, NULL))
        return false;
    avoid_binary_height(planning, value, spec);
    return true;
}

/* In texels, from one to the next along the axis. */
static int64_t step_along(const fk_spec *spec, int axis)
{
    int texels[FK_MAX_RANK];
    fk_texel_shape(spec, texels);
    return (int64_t)fk_shape_count((fk_shape){texels + axis + 1, spec->shape.rank - axis - 1});
}

/* Rows of the tensor go to layers, if a step is then no longer than a row of the texture. */
static fk_spec shorten_steps(const Planning *planning, fk_spec spec, int axis)
{
    const fk_limits *limits = &planning->profile->limits;
    int quad_axis = fk_quad_axis(spec.layout, spec.shape), row_axis = spec.shape.rank - 2;
    bool has_arrays = planning->profile->target != FK_TARGET_ES100;
    if (step_along(&spec, axis) <= limits->texture_size || axis >= row_axis ||
        quad_axis == row_axis || !has_arrays)
        return spec;
    for (int layers = 2; layers <= limits->outputs && layers <= MAX_LAYERS; layers++) {
        fk_spec layered = {spec.shape, spec.dtype, fk_layout_quads(quad_axis, layers),
                           .storage = spec.storage};
        if (fk_profile_resolve(planning->profile, &layered, NULL) &&
            step_along(&layered, axis) <= limits->texture_size)
            return layered;
    }
    return spec;
}

void fk_lay_rows_along(const Planning *planning, fk_spec *spec, int axis)
{
    if (!fk_layout_is_quads(spec->layout))
        return;
    fk_spec other = shorten_steps(planning, *spec, axis);
    int64_t length = step_along(&other, axis), limit = planning->profile->limits.texture_size;
    int64_t rows_a_step = (length + limit - 1) / limit;
    other.width = (int)((length + rows_a_step - 1) / rows_a_step);
    other.height = (int)((fk_tiling(&other).texels + (int64_t)other.width - 1) / other.width);
    if (other.width >= QUAD && other.height >= QUAD &&
        fk_profile_resolve(planning->profile, &other, NULL))
        *spec = other;
}

fk_spec fk_choose_spec_beside(const Planning *planning, const fk_value *value, SpecNeeds needs,
                              const fk_spec *first)
{
    fk_spec spec = request(planning, value, needs);
    spec.layout = first->layout;
    spec.width = first->width;
    spec.height = first->height;
    fk_insist(planning->job, fk_profile_resolve(planning->profile, &spec, planning->job->error));
    return fk_adopt_spec(planning, value, spec);
}

/* Rows that fill their texels are as good as one long row. */
static Tiling plain_tiling(const fk_spec *spec)
{
    Tiling tiling = fk_tiling(spec);
    if (tiling.block_rows == 1 && tiling.columns % tiling.block_columns == 0) {
        tiling.columns *= tiling.batches * tiling.rows;
        tiling.batches = tiling.rows = 1;
    }
    return tiling;
}

static bool relabel_as(const Planning *planning, const fk_spec *spec, fk_shape shape,
                       fk_layout layout, fk_spec *result)
{
    fk_spec other = *spec;
    other.shape = shape;
    other.layout = layout;
    if (!fk_profile_resolve(planning->profile, &other, NULL))
        return false;
    Tiling a = plain_tiling(spec), b = plain_tiling(&other);
    if (a.batches != b.batches || a.rows != b.rows || a.columns != b.columns ||
        a.block_rows != b.block_rows)
        return false;
    *result = other;
    return true;
}

bool fk_relabel_along(const Planning *planning, const fk_spec *spec, fk_shape shape, int axis,
                      fk_spec *result)
{
    fk_layout quads = fk_layout_quads(axis, 1);
    return axis >= 0 && fk_layout_is_quads(spec->layout) && fk_layout_layers(spec->layout) == 1 &&
           relabel_as(planning, spec, shape,
                      fk_layout_is_general(spec->layout) ? fk_general_layout(quads) : quads,
                      result);
}

bool fk_relabel(const Planning *planning, const fk_spec *spec, fk_shape shape, fk_spec *result)
{
    if (!fk_layout_is_quads(spec->layout) || fk_shape_equal(spec->shape, shape))
        return relabel_as(planning, spec, shape, spec->layout, result);
    if (fk_layout_layers(spec->layout) > 1)
        return false;
    bool is_found = !fk_layout_is_general(spec->layout) &&
                    relabel_as(planning, spec, shape, FK_LAYOUT_PACKED4, result);
    for (int axis = 0; axis < shape.rank && !is_found; axis++)
        is_found = fk_relabel_along(planning, spec, shape, axis, result);
    return is_found;
}

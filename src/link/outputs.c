/* The lead output: its shape, and what layout `auto` means for it. */
#include "layout/format.h"
#include "layout/size.h"
#include "layout/traits.h"
#include "link/parts.h"

/* Its shape ----------------------------------------------------------------------------------- */

/* Were its elements computed one by one, each would run such a stage for a whole vector. */
static bool follows_vector_stage(const Kernel *kernel)
{
    const Linker *linker = kernel->linker;
    fk_shape domain = fk_dims_shape(&kernel->outline.domain);
    bool does = false;
    for (size_t i = 0; !kernel->name && i < linker->kernels.count; i++) {
        const LeadOutput *stage = &linker->kernels.items[i]->output;
        does |= stage->width > 1 && fk_shape_equal(stage->spec.shape, domain);
    }
    return does && kernel->outline.width == 1 && !kernel->form.primitive &&
           fk_written_count(kernel) == 1 && kernel->form.process && !fk_gives_texels(kernel);
}

static int lead_width(const Kernel *kernel)
{
    for (size_t i = 0; !fk_gives_texels(kernel) && i < fk_written_count(kernel); i++)
        if (fk_written_type(kernel, i)->rows > 1)
            return fk_written_type(kernel, i)->rows;
    return 1;
}

static bool has_mixed_widths(const Kernel *kernel)
{
    bool has = false;
    for (size_t i = 1; i < fk_written_count(kernel); i++)
        has |= fk_written_type(kernel, i)->rows != fk_written_type(kernel, 0)->rows;
    return has;
}

static fk_shape lead_shape(Kernel *kernel, Location at)
{
    fk_shape shape = fk_process_shape(kernel, at);
    kernel->output.width = lead_width(kernel);
    if (follows_vector_stage(kernel)) {
        kernel->output.width = fk_size_from_end(shape, 1);
    } else if (kernel->phase) {
        Dims *dims = NEW(kernel->job, Dims);
        *dims = fk_with_width(fk_phase_points(kernel->phase), kernel->output.width);
        shape = fk_dims_shape(dims);
    }
    return shape;
}

/* What `auto` means --------------------------------------------------------------------------- */

int fk_points_a_texel(const fk_spec *spec, int width)
{
    if (width == 1)
        return spec->layout == FK_LAYOUT_UNPACKED;
    Grid grid = fk_grid(spec);
    if (!grid.is_flat && grid.quad_axis == spec->shape.rank - 1 && grid.layers == 1)
        return 1;
    return spec->layout == FK_LAYOUT_PACKED4 && width == 2 ? 2 : 0;
}

/* False, with the spec as it was, if it cannot lie so in the same storage. */
static bool try_layout(const Kernel *kernel, fk_spec *spec, fk_layout layout, Size size)
{
    fk_spec other = {spec->shape,
                     spec->dtype,
                     layout,
                     spec->storage,
                     .width = (int)size.width,
                     .height = (int)size.height};
    if (!fk_spec_resolve(&other, kernel->module->target->id, &kernel->module->limits, NULL))
        return false;
    *spec = other;
    return true;
}

/* A runtime of the caller's own must know how they lie, so it gets no internal layout; and no other
 * than `auto` always gave it, unless one draw needs that. */
static void hold_whole_vectors(const Kernel *kernel, fk_spec *spec)
{
    bool is_on_device = kernel->module->limits.pictures;
    bool needs_own_texel =
        has_mixed_widths(kernel) || fk_is_phase(kernel, PHASE_PLACE) || kernel->style.is_shadertoy;
    int points = fk_points_a_texel(spec, kernel->output.width);
    if (needs_own_texel ? points == 1 : points || !is_on_device)
        return;
    const int *dims = spec->shape.dims;
    bool is_picture = spec->shape.rank == 3 && !(is_on_device && fk_is_thin(dims[1], dims[0]));
    if (!(is_picture && try_layout(kernel, spec, FK_LAYOUT_IMAGE, (Size){0})) && is_on_device)
        try_layout(kernel, spec, fk_layout_quads(spec->shape.rank - 1, 1), (Size){0});
}

/* Totals along the rows share no fetch with their neighbours, and a discard takes a whole texel. */
static bool wants_own_fragments(const Kernel *kernel)
{
    return fk_is_phase(kernel, PHASE_TOTALS)
               ? fk_reduces_rows(&kernel->phase->operands, kernel->phase->axes)
               : fk_is_phase(kernel, PHASE_PLACE);
}

/* An element-wise kernel is fastest where they lie alike, and any other on a picture as one. */
static void follow_inputs(const Kernel *kernel, fk_spec *spec)
{
    fk_layout layout = FK_LAYOUT_AUTO;
    for (size_t i = 0; i < kernel->input_count && layout != FK_LAYOUT_IMAGE; i++) {
        const KernelInput *input = &kernel->inputs[i];
        const fk_spec *own = &input->binding->spec;
        bool leads = own->layout == FK_LAYOUT_IMAGE ||
                     (own->layout == FK_LAYOUT_PACKED4 && !kernel->form.length);
        if (leads && !input->strides && fk_shape_equal(own->shape, spec->shape))
            layout = own->layout;
    }
    if (layout && layout != spec->layout)
        try_layout(kernel, spec, layout, (Size){0});
}

static void choose_layout(const Kernel *kernel, fk_spec *spec)
{
    const fk_limits *limits = &kernel->module->limits;
    int count = (int)fk_shape_count(spec->shape);
    if (kernel->output.width > 1)
        hold_whole_vectors(kernel, spec);
    else if (wants_own_fragments(kernel) && count)
        try_layout(kernel, spec, FK_LAYOUT_UNPACKED, fk_narrow_size(count, limits));
    else if (limits->pictures && spec->shape.rank == 3 && fk_size_from_end(spec->shape, 1) > 1 &&
             spec->storage != FK_STORAGE_UNORM8)
        follow_inputs(kernel, spec);
}

/* Resolving it -------------------------------------------------------------------------------- */

fk_spec fk_output_request(const Kernel *kernel, const fk_spec *given, fk_dtype dtype)
{
    fk_spec spec = *given;
    /* One spec for all outputs asks for its storage where that can hold them. */
    if (!kernel->linker->desc->output_count) {
        if (spec.dtype != FK_INT32 && !fk_storage_holds(spec.storage, dtype)) {
            spec.storage = FK_STORAGE_AUTO;
            spec.format = FK_FORMAT_AUTO;
        }
        spec.dtype = dtype;
    }
    return spec;
}

static bool resolve_output(const Kernel *kernel, fk_spec *spec, bool takes_one_value,
                           fk_error *error)
{
    fk_shape shape = spec->shape;
    fk_spec given = fk_asked_of_outputs(kernel);
    bool is_int = fk_writes_integers(kernel) && !kernel->name;
    *spec = fk_output_request(kernel, &given, is_int ? FK_INT32 : given.dtype);
    spec->shape = shape;
    if (spec->layout == FK_LAYOUT_AUTO && kernel->linker->findings->texel_level)
        spec->layout = kernel->style.is_shadertoy ? FK_LAYOUT_IMAGE : FK_LAYOUT_UNPACKED;
    bool is_free = !spec->layout && !spec->width && !spec->format && !takes_one_value;
    if (!(takes_one_value ? fk_spec_resolve_one_value : fk_spec_resolve_named)(
            spec, "the output", kernel->module->target->id, &kernel->module->limits, error))
        return false;
    if (is_free)
        choose_layout(kernel, spec);
    return true;
}

/* A fault of the shape is shown at the @shape that gave it. */
static _Noreturn void fail_output(Kernel *kernel, const fk_error *cause)
{
    bool is_of_shape = cause->status == FK_ERROR_LIMIT || cause->status == FK_ERROR_SHAPE;
    fk_fail(kernel->job, cause->status,
            kernel->output.is_own_shape && is_of_shape ? kernel->form.shape->at : NULL, "%s",
            cause->message);
}

const fk_spec *fk_output_spec(Kernel *kernel, Location at)
{
    LeadOutput *output = &kernel->output;
    if (output->is_known)
        return &output->spec;
    output->spec.shape = lead_shape(kernel, at);
    fk_error cause = {0};
    if (!resolve_output(kernel, &output->spec, kernel->linker->findings->long_loops, &cause))
        fail_output(kernel, &cause);
    output->grid = fk_grid(&output->spec);
    output->is_known = true;
    return &output->spec;
}

void fk_try_one_value_a_texel(Linker *linker)
{
    const Kernel *kernel = linker->last;
    fk_spec spec = kernel->output.spec;
    if (resolve_output(kernel, &spec, true, NULL) && spec.layout != kernel->output.spec.layout) {
        linker->findings->long_loops = true;
        fk_start_over(linker);
    }
}

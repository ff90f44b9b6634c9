/* The last kernel's outputs: their names, types and specs, and which draw writes each. */
#include "layout/format.h"
#include "link/parts.h"

static const char *name_of_output(const Kernel *kernel, size_t number)
{
    const Function *entry = kernel->entry.function;
    if (kernel->phase && kernel->phase->only_output)
        number = (size_t)kernel->phase->only_output - 1;
    if (fk_is_phase(kernel, PHASE_PLACE))
        return number ? "value" : "cell";
    if (!kernel->form.process || entry->result != TYPE_VOID)
        return "out";
    const Var *param = entry->params[number + fk_takes_indices(entry)];
    if (param->is_unnamed)
        fk_fail(kernel->job, FK_ERROR_TYPE, param->at, "an output of process needs a name");
    return param->name->text;
}

static fk_shape shape_of_width(const Kernel *kernel, int width)
{
    const LeadOutput *lead = &kernel->output;
    if (width == lead->width)
        return lead->spec.shape;
    Dims *dims = NEW(kernel->job, Dims);
    *dims = lead->is_known ? fk_dims_from(lead->spec.shape) : fk_result_points(&kernel->outline);
    dims->rank -= lead->is_known;
    *dims = fk_with_width(*dims, width);
    return fk_dims_shape(dims);
}

static void list_outputs(const Kernel *kernel, Draws *draws)
{
    size_t count = fk_written_count(kernel);
    for (size_t i = 0; i < count; i++) {
        const Type *type = fk_written_type(kernel, i);
        int width = count == 1 && kernel->output.is_known ? kernel->output.width : type->rows;
        KernelOutput output = {name_of_output(kernel, i),
                               {shape_of_width(kernel, width), .dtype = type->base == BASE_INT},
                               .width = width};
        PUSH(kernel->job, draws->outputs, output);
    }
}

/* Specs --------------------------------------------------------------------------------------- */

static void check_request(const Linker *linker, const KernelOutput *output, const fk_spec *given)
{
    Job *job = linker->module->job;
    const Kernel *kernel = linker->last;
    fk_dtype dtype = output->spec.dtype;
    if (given->dtype != dtype && (linker->desc->output_count || given->dtype == FK_INT32))
        fk_fail(job, FK_ERROR_TYPE, kernel->entry.function->at,
                "output '%s' is %s, but %s is asked for", output->name, fk_dtype_name(dtype),
                fk_dtype_name(given->dtype) ? fk_dtype_name(given->dtype) : "?");
    if (given->external)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "an external texture cannot be an output");
    if (!linker->desc->output_count || !fk_shape_is_given(given->shape) ||
        (kernel->outline.width == 1 && !kernel->outline.primitive))
        return;
    fk_insist(job, fk_shape_check(given->shape, "the output", job->error));
    if (!fk_shape_equal(given->shape, output->spec.shape))
        fk_fail(job, FK_ERROR_SHAPE, kernel->entry.function->at,
                "output '%s' is %s, but is given a tensor of %s", output->name,
                fk_shape_text(output->spec.shape).text, fk_shape_text(given->shape).text);
}

static fk_spec request_for(const Linker *linker, const KernelOutput *output, const fk_spec *given)
{
    fk_spec spec = fk_output_request(linker->last, given, output->spec.dtype);
    if (!linker->desc->output_count || !fk_shape_is_given(spec.shape))
        spec.shape = output->spec.shape;
    return spec;
}

static void resolve(const Linker *linker, fk_spec *spec)
{
    Module *module = linker->module;
    fk_insist(module->job, fk_spec_resolve_named(spec, "the output", module->target->id,
                                                 &module->limits, module->job->error));
}

static void resolve_like_lead(const Linker *linker, KernelOutput *output, fk_spec spec)
{
    const fk_spec *lead = &linker->last->output.spec;
    if (spec.layout == FK_LAYOUT_AUTO)
        spec.layout = lead->layout;
    if (!spec.width && !spec.height) {
        spec.width = lead->width;
        spec.height = lead->height;
    }
    resolve(linker, &spec);
    if (!fk_shape_equal(spec.shape, lead->shape) || spec.layout != lead->layout ||
        spec.width != lead->width || spec.height != lead->height)
        fk_fail(linker->module->job, FK_ERROR_SHAPE, NULL,
                "the outputs must agree, but '%s' is %s %s in %dx%d and another is %s %s in %dx%d",
                output->name, fk_shape_text(spec.shape).text, fk_layout_name(spec.layout),
                spec.width, spec.height, fk_shape_text(lead->shape).text,
                fk_layout_name(lead->layout), lead->width, lead->height);
    output->spec = spec;
}

/* For an output of another width than the lead's. False if its points are in other texels. */
static bool resolve_beside_lead(const Linker *linker, KernelOutput *output, fk_spec spec)
{
    const LeadOutput *lead = &linker->last->output;
    const Module *module = linker->module;
    if (output->width == 1 && spec.layout == FK_LAYOUT_IMAGE && !linker->desc->output_count)
        spec.layout = FK_LAYOUT_UNPACKED;
    fk_spec beside = spec;
    if (!beside.layout)
        beside.layout = output->width == 1 ? FK_LAYOUT_UNPACKED
                        : lead->spec.layout == FK_LAYOUT_IMAGE || !module->limits.pictures
                            ? lead->spec.layout
                            : fk_layout_quads(spec.shape.rank - 1, 1);
    if (!beside.width && !beside.height) {
        beside.width = lead->spec.width;
        beside.height = lead->spec.height;
    }
    bool is_beside = fk_points_a_texel(&lead->spec, lead->width) == 1 &&
                     fk_spec_resolve(&beside, module->target->id, &module->limits, NULL) &&
                     fk_points_a_texel(&beside, output->width) == 1 &&
                     beside.width == lead->spec.width && beside.height == lead->spec.height;
    output->spec = is_beside ? beside : spec;
    if (!is_beside)
        resolve(linker, &output->spec);
    return is_beside;
}

/* An unchecked text, such as an operator's, vouches for its bytes. No one can for halves. */
bool fk_checks_storage(const Linker *linker, fk_storage storage)
{
    const Kernel *last = linker->last;
    bool is_checked = !last->given.source.unchecked || (last->phase && last->phase->is_of_checked);
    return storage == FK_STORAGE_F16 || (fk_storage_is_byte(storage) && is_checked);
}

/* Draws --------------------------------------------------------------------------------------- */

/* What outputs must have in common to be written to one attachment by different draws, or, in
 * ES 2.0, to be attached together. */
static int kind_of(const Linker *linker, const KernelOutput *output)
{
    if (linker->module->target->declares_outputs)
        return (int)fk_texel_type(&output->spec)->base;
    return (int)output->spec.format;
}

/* One shader serves all the draws, and a uniform tells it which outputs to write. */
static void assign_draws(Linker *linker)
{
    KernelOutput *outputs = linker->draws.outputs.items;
    int count = (int)linker->draws.outputs.count;
    int limit = linker->module->limits.outputs;
    bool is_typed = linker->module->target->declares_outputs;
    bool is_mixed = false;
    for (int i = 1; i < count; i++)
        is_mixed |= kind_of(linker, &outputs[i]) != kind_of(linker, &outputs[0]);

    bool fits = count <= limit && (is_typed || !is_mixed);
    /* A declared output has one type, so floats and integers get half the attachments each. */
    bool is_halved = !fits && is_typed && is_mixed;
    int room = is_halved && limit > 1 ? limit / 2 : limit;
    for (int i = 0, used = 0, draw = 0; i < count; i++, used++) {
        if (i && !fits &&
            (used == room || kind_of(linker, &outputs[i]) != kind_of(linker, &outputs[i - 1]))) {
            draw++;
            used = 0;
        }
        outputs[i].draw = draw;
        outputs[i].attachment = used;
        if (is_halved && kind_of(linker, &outputs[i]) == BASE_INT)
            outputs[i].attachment += room;
    }
    linker->draws.count = outputs[count - 1].draw + 1;
}

static Grid grid_of_points(const LeadOutput *lead, fk_shape points)
{
    if (fk_points_a_texel(&lead->spec, lead->width) == 2) {
        Grid pairs = lead->grid;
        pairs.sizes[0] = (int)fk_larger(1, pairs.sizes[0] / 2);
        pairs.lanes = pairs.blocks[0] = 2;
        return pairs;
    }
    Grid grid = fk_grid(&(fk_spec){points, .layout = FK_LAYOUT_UNPACKED, .width = lead->spec.width,
                                   .height = lead->spec.height});
    /* A picture's rows are the texture's, whatever its sizes. */
    if (lead->spec.layout == FK_LAYOUT_IMAGE)
        grid.layout = FK_LAYOUT_IMAGE;
    return grid;
}

static void choose_grid(const LeadOutput *lead, Draws *draws)
{
    draws->is_by_points = lead->width > 1 && fk_points_a_texel(&lead->spec, lead->width);
    draws->shape = (fk_shape){lead->spec.shape.dims, lead->spec.shape.rank - draws->is_by_points};
    draws->grid = draws->is_by_points ? grid_of_points(lead, draws->shape) : lead->grid;
}

static _Noreturn void fail_split(const Kernel *kernel)
{
    fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, kernel->entry.function->at,
            "outputs of different widths share a shader only if each lies a point a texel, as in "
            "layout image with float textures; here they take several, so run the kernel on a "
            "device");
}

void fk_plan_draws(Linker *linker)
{
    const fk_generate_desc *desc = linker->desc;
    Kernel *kernel = linker->last;
    Draws *draws = &linker->draws;
    list_outputs(kernel, draws);
    size_t count = draws->outputs.count;
    if (desc->output_count && desc->output_count != count)
        fk_fail(kernel->job, FK_ERROR_ARGUMENT, kernel->entry.function->at,
                "the kernel has %zu output%s, but is given %zu", count, count == 1 ? "" : "s",
                desc->output_count);

    bool is_split = false;
    for (size_t i = 0; i < count; i++) {
        KernelOutput *output = &draws->outputs.items[i];
        const fk_spec *given = desc->output_count ? &desc->outputs[i] : &desc->output;
        check_request(linker, output, given);
        fk_spec request = request_for(linker, output, given);
        if (!kernel->output.is_known)
            output->spec = request;
        else if (output->width == kernel->output.width)
            resolve_like_lead(linker, output, request);
        else
            is_split |= !resolve_beside_lead(linker, output, request);
    }
    if (is_split && (kernel->phase || !linker->may_outline))
        fail_split(kernel);
    kernel->outline.is_split |= is_split;
    if (fk_is_outlined(linker)) {
        draws->shape = fk_dims_shape(&kernel->outline.domain);
        return;
    }

    int layers = kernel->output.grid.layers;
    if (layers > 1 && (count > 1 || layers > linker->module->limits.outputs))
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, NULL,
                "this draw cannot write the %d layers of its output's layout", layers);
    choose_grid(&kernel->output, draws);
    assign_draws(linker);
}

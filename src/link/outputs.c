/* A kernel's outputs: their names, types and specs, and which draw writes each. */
#include "layout/layout.h"
#include "link/linker.h"

static void list_outputs(Linker *linker)
{
    const Function *entry = linker->entry;
    for (int i = 0; i < entry->param_count; i++) {
        const Var *param = entry->params[i];
        if (param->storage != VAR_OUT)
            continue;
        if (param->is_unnamed)
            fk_fail(linker->job, FK_ERROR_TYPE, param->at, "an output of process needs a name");
        Output output = {param->name->text, {.dtype = param->type == TYPE_INT}, 0, 0};
        PUSH(linker->job, linker->outputs, output);
    }
    if (!linker->outputs.count)
        PUSH(linker->job, linker->outputs,
             ((Output){"out", {.dtype = entry->result == TYPE_INT}, 0, 0}));
}

static void resolve(Linker *linker, Output *output, const fk_spec *given)
{
    Job *job = linker->job;
    const fk_spec *shared = &linker->output;
    Location at = linker->entry->at;
    fk_dtype dtype = output->spec.dtype;
    if (given->dtype != dtype && (linker->desc->output_count || given->dtype == FK_INT32))
        fk_fail(job, FK_ERROR_TYPE, at, "output '%s' is %s, but %s is asked for", output->name,
                fk_dtype_name(dtype),
                fk_dtype_name(given->dtype) ? fk_dtype_name(given->dtype) : "?");
    if (given->external)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "an external texture cannot be an output");

    fk_spec spec = fk_output_request(linker, given, dtype);
    if (!spec.shape.dims && !spec.shape.rank)
        spec.shape = shared->shape;
    if (spec.layout == FK_LAYOUT_AUTO)
        spec.layout = shared->layout;
    if (!spec.width && !spec.height) {
        spec.width = shared->width;
        spec.height = shared->height;
    }
    if (!fk_spec_resolve_named(&spec, "the output", linker->module->target->id,
                               &linker->module->limits, job->error))
        fk_escape(job);
    if (!fk_shape_equal(spec.shape, shared->shape) || spec.layout != shared->layout ||
        spec.width != shared->width || spec.height != shared->height)
        fk_fail(job, FK_ERROR_SHAPE, NULL,
                "the outputs must agree, but '%s' is %s %s in %dx%d and another is %s %s in %dx%d",
                output->name, fk_shape_text(spec.shape).text, fk_layout_name(spec.layout),
                spec.width, spec.height, fk_shape_text(shared->shape).text,
                fk_layout_name(shared->layout), shared->width, shared->height);
    output->spec = spec;
}

/* What outputs must have in common to be written to one attachment by different draws, or, in
 * ES 2.0, to be attached together. */
static int kind_of(const Linker *linker, const Output *output)
{
    if (linker->module->target->declares_outputs)
        return (int)fk_texel_type(&output->spec)->base;
    return (int)output->spec.format;
}

/* One shader serves all the draws, and a uniform tells it which outputs to write. */
static void assign_draws(Linker *linker)
{
    Output *outputs = linker->outputs.items;
    int count = (int)linker->outputs.count;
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
    linker->draw_count = outputs[count - 1].draw + 1;
}

void fk_plan_outputs(Linker *linker)
{
    const fk_generate_desc *desc = linker->desc;
    list_outputs(linker);
    if (desc->output_count && desc->output_count != linker->outputs.count)
        fk_fail(linker->job, FK_ERROR_ARGUMENT, linker->entry->at,
                "the kernel has %zu output%s, but is given %zu", linker->outputs.count,
                linker->outputs.count == 1 ? "" : "s", desc->output_count);

    for (size_t i = 0; i < linker->outputs.count; i++) {
        if (linker->outputs.items[i].spec.dtype != FK_INT32 || linker->findings->int_output)
            continue;
        linker->findings->int_output = true;
        if (fk_changes_output(linker, *linker->findings))
            fk_start_over(linker);
    }
    for (size_t i = 0; i < linker->outputs.count; i++)
        resolve(linker, &linker->outputs.items[i],
                desc->output_count ? &desc->outputs[i] : &desc->output);
    int layers = linker->output_grid.layers;
    if (layers > 1 && (linker->outputs.count > 1 || layers > linker->module->limits.outputs))
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, NULL,
                "this draw cannot write the %d layers of its output's layout", layers);
    assign_draws(linker);
}

/* A kernel's outputs: the shape and the layout that they share, their names, types and specs, and
 * which draw writes each. */
#include "link/parts.h"

/* What they share */

fk_spec fk_leading_output(const Kernel *kernel)
{
    const fk_generate_desc *desc = kernel->linker->desc;
    if (kernel->name)
        return (fk_spec){.shape = kernel->given.shape};
    for (size_t i = 0; i < desc->output_count; i++) {
        if (desc->outputs[i].layout != FK_LAYOUT_AUTO)
            return desc->outputs[i];
    }
    return desc->output_count ? desc->outputs[0] : desc->output;
}

static _Noreturn void fail_broadcast(Kernel *kernel, Location at)
{
    Text shapes = {.job = kernel->job};
    for (size_t i = 0; i < kernel->input_count; i++)
        fk_putf(&shapes, "%s%s is %s", i ? ", " : "", kernel->bindings[i].name,
                fk_shape_text(kernel->bindings[i].spec.shape).text);
    fk_fail(kernel->job, FK_ERROR_SHAPE, at,
            "the inputs do not broadcast to one shape (%s), and neither @shape nor the caller "
            "gives the output's",
            fk_text_string(&shapes));
}

static int broadcast_inputs(Kernel *kernel, int dims[FK_MAX_RANK], Location at)
{
    int rank = 0;
    for (size_t i = 0; i < kernel->input_count; i++) {
        if (kernel->bindings[i].spec.shape.rank > rank)
            rank = kernel->bindings[i].spec.shape.rank;
    }
    for (int back = 1; back <= rank; back++) {
        int *size = &dims[rank - back];
        *size = 1;
        for (size_t i = 0; i < kernel->input_count; i++) {
            int own = fk_size_from_end(kernel->bindings[i].spec.shape, back);
            if (own != 1 && *size != 1 && own != *size)
                fail_broadcast(kernel, at);
            if (own != 1)
                *size = own;
        }
    }
    return rank;
}

/* The token after the kernel's "@shape"; NULL if it has none. */
static const Token *find_shape_annotation(Kernel *kernel)
{
    const Token *found = NULL;
    for (const Token *token = kernel->scope.unit.tokens.tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_AT || !fk_token_is_word(token + 1, "shape"))
            continue;
        if (found)
            fk_fail(kernel->job, FK_ERROR_SYNTAX, token->at, "the kernel has a @shape already");
        found = token + 2;
    }
    return found;
}

static fk_shape kernel_shape(Kernel *kernel, Location at)
{
    int *dims = NEW_ARRAY(kernel->job, int, FK_MAX_RANK);
    const Token *annotation = find_shape_annotation(kernel);
    if (!annotation)
        return (fk_shape){dims, broadcast_inputs(kernel, dims, at)};
    kernel->output.is_pending = true;
    int rank = fk_parse_shape(&kernel->scope.unit, annotation, dims);
    kernel->output.is_pending = false;
    return (fk_shape){dims, rank};
}

/* What the caller's spec asks of an output of this dtype. */
static fk_spec output_request(const Kernel *kernel, const fk_spec *given, fk_dtype dtype)
{
    fk_spec spec = *given;
    /* One spec for all outputs asks for its storage where that can hold them. */
    bool is_lossy = spec.storage == FK_STORAGE_F16 || spec.storage == FK_STORAGE_UNORM8;
    if (!kernel->linker->desc->output_count) {
        if (dtype == FK_INT32 && spec.dtype != FK_INT32 && is_lossy) {
            spec.storage = FK_STORAGE_AUTO;
            spec.format = FK_FORMAT_AUTO;
        }
        spec.dtype = dtype;
    }
    return spec;
}

static bool resolve_output(const Kernel *kernel, fk_spec *spec, const AutoFindings *findings,
                           fk_error *error)
{
    fk_shape shape = spec->shape;
    fk_spec given = fk_leading_output(kernel);
    *spec = output_request(kernel, &given, findings->int_output ? FK_INT32 : given.dtype);
    spec->shape = shape;
    if (spec->layout == FK_LAYOUT_AUTO && findings->texel_level)
        spec->layout = FK_LAYOUT_UNPACKED;
    return (findings->long_loops ? fk_spec_resolve_one_value : fk_spec_resolve_named)(
        spec, "the output", kernel->module->target->id, &kernel->module->limits, error);
}

/* A fault of the shape is shown at the @shape that gave it. */
static _Noreturn void fail_output(Kernel *kernel, bool is_own_shape, const fk_error *cause)
{
    bool is_of_shape = cause->status == FK_ERROR_LIMIT || cause->status == FK_ERROR_SHAPE;
    const Token *annotation = is_own_shape && is_of_shape ? find_shape_annotation(kernel) : NULL;
    fk_fail(kernel->job, cause->status, annotation ? annotation->at : NULL, "%s", cause->message);
}

const fk_spec *fk_output_spec(Kernel *kernel, Location at)
{
    if (kernel->output.is_known)
        return &kernel->output.spec;
    if (kernel->output.is_pending)
        fk_fail(kernel->job, FK_ERROR_SHAPE, at, "@shape cannot depend on the output's own shape");

    fk_shape given = fk_leading_output(kernel).shape;
    bool is_own_shape = !given.dims && !given.rank;
    kernel->output.spec.shape = is_own_shape ? kernel_shape(kernel, at) : given;
    fk_error cause = {0};
    if (!resolve_output(kernel, &kernel->output.spec, kernel->linker->findings, &cause))
        fail_output(kernel, is_own_shape, &cause);
    kernel->output.grid = fk_grid(&kernel->output.spec);
    kernel->output.is_known = true;
    return &kernel->output.spec;
}

/* Whether these findings would give the outputs another layout, and one that they fit in. */
static bool changes_output(const Linker *linker, AutoFindings findings)
{
    const Kernel *kernel = linker->last;
    fk_spec spec = kernel->output.spec;
    return resolve_output(kernel, &spec, &findings, NULL) &&
           spec.layout != kernel->output.spec.layout;
}

void fk_try_one_value_a_texel(Linker *linker)
{
    AutoFindings findings = *linker->findings;
    findings.long_loops = true;
    if (changes_output(linker, findings)) {
        *linker->findings = findings;
        fk_start_over(linker);
    }
}

/* Each of them */

static void list_outputs(const Kernel *kernel, Draws *draws)
{
    const Function *entry = kernel->entry.function;
    for (int i = 0; i < entry->param_count && !kernel->entry.block.rows; i++) {
        const Var *param = entry->params[i];
        if (param->storage != VAR_OUT)
            continue;
        if (param->is_unnamed)
            fk_fail(kernel->job, FK_ERROR_TYPE, param->at, "an output of process needs a name");
        KernelOutput output = {param->name->text, {.dtype = param->type == TYPE_INT}, 0, 0};
        PUSH(kernel->job, draws->outputs, output);
    }
    if (!draws->outputs.count)
        PUSH(kernel->job, draws->outputs,
             ((KernelOutput){"out", {.dtype = entry->result == TYPE_INT}, 0, 0}));
}

static void resolve(Linker *linker, KernelOutput *output, const fk_spec *given)
{
    Job *job = linker->module->job;
    const fk_spec *shared = &linker->last->output.spec;
    Location at = linker->last->entry.function->at;
    fk_dtype dtype = output->spec.dtype;
    if (given->dtype != dtype && (linker->desc->output_count || given->dtype == FK_INT32))
        fk_fail(job, FK_ERROR_TYPE, at, "output '%s' is %s, but %s is asked for", output->name,
                fk_dtype_name(dtype),
                fk_dtype_name(given->dtype) ? fk_dtype_name(given->dtype) : "?");
    if (given->external)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "an external texture cannot be an output");

    fk_spec spec = output_request(linker->last, given, dtype);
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

void fk_plan_draws(Linker *linker)
{
    const fk_generate_desc *desc = linker->desc;
    list_outputs(linker->last, &linker->draws);
    size_t count = linker->draws.outputs.count;
    KernelOutput *outputs = linker->draws.outputs.items;
    if (desc->output_count && desc->output_count != count)
        fk_fail(linker->module->job, FK_ERROR_ARGUMENT, linker->last->entry.function->at,
                "the kernel has %zu output%s, but is given %zu", count, count == 1 ? "" : "s",
                desc->output_count);

    for (size_t i = 0; i < count; i++) {
        if (outputs[i].spec.dtype != FK_INT32 || linker->findings->int_output)
            continue;
        linker->findings->int_output = true;
        if (changes_output(linker, *linker->findings))
            fk_start_over(linker);
    }
    for (size_t i = 0; i < count; i++)
        resolve(linker, &outputs[i], desc->output_count ? &desc->outputs[i] : &desc->output);
    int layers = linker->last->output.grid.layers;
    if (layers > 1 && (count > 1 || layers > linker->module->limits.outputs))
        fk_fail(linker->module->job, FK_ERROR_UNSUPPORTED, NULL,
                "this draw cannot write the %d layers of its output's layout", layers);
    assign_draws(linker);
}

/* Linking a shader's kernels from start to finish, and checking what they reach. */
#include <limits.h>

#include "link/parts.h"
#include "link/shadertoy/shadertoy.h"

static Location find_discard(const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        Location at = stmt->kind == STMT_DISCARD ? stmt->at : find_discard(stmt->body);
        if (at || (at = find_discard(stmt->otherwise)))
            return at;
    }
    return NULL;
}

static void check_discards(Kernel *kernel)
{
    bool is_scatter = kernel->form.primitive == PRIMITIVE_SCATTER;
    FOR_EACH (const Function, function, kernel->module->functions) {
        if (!(function->features & HAS_DISCARD))
            continue;
        if (kernel->form.primitive && !is_scatter)
            fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, find_discard(function->body),
                    "only @scatter can discard an element; return a value that changes nothing");
        if (kernel->entry.form == ENTRY_ELEMENT && !is_scatter && !fk_is_phase(kernel, PHASE_PASTE))
            fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, find_discard(function->body),
                    "discard would drop the other elements of the texel too; return a value");
        kernel->linker->draws.discards = true;
    }
}

/* Nothing feeds a sampler that is no input, or a varying that is not ours. */
static void check_globals(Kernel *kernel)
{
    FOR_EACH (const Var, var, kernel->module->globals) {
        if (var->type->has_sampler && !var->input)
            fk_fail(kernel->job, FK_ERROR_LINK, var->at,
                    "'%s' holds a sampler, but the kernel has no input of that name",
                    var->name->text);
        if (var->storage == VAR_VARYING && var->at)
            fk_fail(kernel->job, FK_ERROR_LINK, var->at,
                    "nothing sets '%s': the only varying is 'vec2 TexCoords'", var->name->text);
    }
}

static void check_texel_writes(Kernel *kernel)
{
    const Function *entry = kernel->entry.function;
    bool writes_fragment = fk_is_reached(kernel->fragment);
    Location at = kernel->style.fragment_at ? kernel->style.fragment_at : entry->at;
    if (writes_fragment && kernel->entry.form != ENTRY_MAIN)
        fk_fail(kernel->job, FK_ERROR_TYPE, at,
                "process gives its result by returning it; only main writes the output itself");
    if (kernel->linker->findings->texel_level && fk_layout_is_quads(kernel->output.spec.layout))
        fk_require_texel_shape(kernel->job, &kernel->output.spec, "the kernel", at);
    if (kernel->entry.form == ENTRY_ELEMENT)
        return;
    if (kernel->linker->draws.outputs.items[0].spec.storage == FK_STORAGE_F32_IN_RGBA8 &&
        (kernel->entry.form == ENTRY_TEXEL || (writes_fragment && kernel->style.fragment_at)))
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, at,
                "%s writes a whole texel, which storage f32-in-rgba8 does not allow; use 'float "
                "process' or setOutput, or for values from 0 to 1 ask for storage unorm8",
                writes_fragment ? "main" : "vec4 process");

    for (size_t i = 0; i < kernel->input_count; i++) {
        const KernelInput *input = &kernel->inputs[i];
        if (fk_is_read_across_texel(kernel, input))
            fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, input->broadcast_at,
                    "%s() reads for one element, but this kernel computes a texel of several; "
                    "use texture(%s, TexCoords), or ask for layout unpacked",
                    input->name->text, input->name->text);
    }
}

static TokenList preprocess(Kernel *kernel)
{
    Job *job = kernel->job;
    Names *names = kernel->module->names;
    const fk_source *given = &kernel->given.source;
    /* So that a kernel can choose its indices with #if RANK_A == 2. */
    KnownValue *ranks = NEW_ARRAY(job, KnownValue, kernel->input_count + 1);
    for (size_t i = 0; i < kernel->input_count; i++) {
        const fk_binding *input = &kernel->bindings[i];
        ranks[i] = (KnownValue){fk_name(names, fk_format_string(job, "RANK_%s", input->name)),
                                input->spec.shape.rank};
    }
    const Source *source = fk_source_add(job, given->name ? given->name : "kernel", given->text,
                                         given->size ? given->size : strlen(given->text), NULL);
    size_t count = fk_add_shadertoy_values(names, source, ranks, kernel->input_count);
    return fk_preprocess_source(job, names, source,
                                &(PreprocessOptions){&given->preprocess, ranks, count,
                                                     &kernel->linker->findings->reads_shapes});
}

bool fk_are_plain(const Linker *linker)
{
    bool are_plain = true;
    for (size_t i = 0; i < linker->kernels.count; i++) {
        const Kernel *kernel = linker->kernels.items[i];
        are_plain &= kernel->outline.width == 1 && !kernel->outline.primitive &&
                     !kernel->style.reads_vectors;
    }
    return are_plain;
}

static void check_stages(const Linker *linker)
{
    const Kernel *last = linker->last;
    if (linker->kernels.count > 1 && last->entry.form != ENTRY_ELEMENT)
        fk_fail(last->job, FK_ERROR_UNSUPPORTED, last->entry.function->at,
                "only a kernel that computes elements can have stages");
    for (size_t i = 0; i + 1 < linker->kernels.count; i++) {
        const Kernel *stage = linker->kernels.items[i];
        fk_shape shape = last->output.spec.shape;
        /* Otherwise each A() has seen to its own stage. */
        if (fk_are_plain(linker) && !fk_broadcasts(stage->output.spec.shape, shape))
            fk_fail(last->job, FK_ERROR_SHAPE, stage->entry.function->at,
                    "stage '%s' is %s, which does not broadcast to the output's %s",
                    stage->given.name, fk_shape_text(stage->output.spec.shape).text,
                    fk_shape_text(shape).text);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (linker->kernels.items[earlier]->name == stage->name)
                fk_fail(last->job, FK_ERROR_ARGUMENT, NULL, "two stages are named '%s'",
                        stage->given.name);
        }
    }
}

static Kernel *new_kernel(Linker *linker, fk_stage given)
{
    Module *module = linker->module;
    Kernel *kernel = NEW(module->job, Kernel);
    kernel->linker = linker;
    kernel->module = module;
    kernel->job = module->job;
    kernel->given = given;
    kernel->phase = given.source.phase_;
    if (kernel->phase)
        kernel->outline = kernel->phase->outline;

    Scope *scope = &kernel->scope;
    scope->front.module = module;
    scope->front.resolver = &fk_resolver;
    scope->front.is_checked = !module->unchecked && !given.source.unchecked;
    scope->own = (Unit){.front = &scope->front, .kind = UNIT_BUILT_IN};
    scope->instances.count = scope->instances.capacity = (size_t)linker->registry->library_count;
    scope->instances.items = NEW_ARRAY(module->job, struct Instance *, scope->instances.count);
    return kernel;
}

/* A block is no one element, so it has no A(). */
static void check_block(const Kernel *kernel)
{
    for (const KernelInput *input = kernel->inputs; input < kernel->inputs + kernel->input_count;
         input++) {
        if (input->broadcast_at)
            fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, input->broadcast_at,
                    "%s() reads for one element, but this kernel computes a block of several",
                    input->name->text);
    }
}

static void link_kernel(Kernel *kernel, TokenList *tokens)
{
    Job *job = kernel->job;
    Linker *linker = kernel->linker;
    const fk_source *source = &kernel->given.source;
    if (!source->text)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "there is no kernel: its source is NULL");
    if (!fk_check_list(kernel->given.inputs, kernel->given.input_count, "`inputs`", job->error) ||
        !fk_check_list(source->parameters, source->parameter_count, "`parameters`", job->error) ||
        !fk_check_preprocess(&source->preprocess, job->error))
        fk_escape(job);
    kernel->scope.front.stage = (int)linker->kernels.count;
    fk_declare_interface(kernel);
    if (!tokens->tokens)
        *tokens = preprocess(kernel);
    kernel->scope.unit = (Unit){&kernel->scope.front, UNIT_KERNEL, INT_MAX, *tokens};
    fk_read_form(kernel);
    kernel->style.is_shadertoy = fk_is_shadertoy(kernel);
    if (kernel->style.is_shadertoy) {
        fk_wrap_shadertoy(kernel, kernel->phase ? (fk_shape){0} : fk_stated_shape(kernel));
        fk_read_form(kernel);
    }
    kernel->has_auto_layout |= fk_asked_of_outputs(kernel).layout == FK_LAYOUT_AUTO;

    fk_parse_kernel(&kernel->scope.unit);
    fk_choose_entry(kernel);
    fk_settle_primitive(kernel);
    Function *entry = kernel->entry.function;
    if (kernel->phase || !kernel->form.primitive)
        fk_output_spec(kernel, entry->at);
    if (!fk_phase_input(kernel, STORED_INPUT))
        FOR_EACH (Var, global, fk_link_from(linker, entry))
            global->owner = entry;
    if (kernel->entry.block.rows)
        check_block(kernel);
    fk_settle_vec4_reading(kernel);
    fk_settle_pictures(kernel);
    if (kernel->style.is_shadertoy)
        fk_finish_shadertoy(kernel);
    fk_bound_indices(kernel);
    PUSH(job, linker->kernels, kernel);
}

static void link_stage(Linker *linker, fk_stage given, TokenList *tokens)
{
    Kernel *stage = new_kernel(linker, given);
    stage->name = fk_interface_name(linker->last, given.name, "a stage");
    link_kernel(stage, tokens);
    if (stage->entry.function->result == TYPE_VOID && !stage->entry.block.rows)
        fk_fail(stage->job, FK_ERROR_UNSUPPORTED, stage->entry.function->at,
                "stage '%s' must return its one output", given.name);
    check_texel_writes(stage);
    check_discards(stage);
}

/* Which partial total was being computed would only mislead. */
static const char *title_of_positions(const Linker *linker)
{
    const Kernel *last = linker->last;
    if (fk_is_phase(last, PHASE_TOTALS))
        return last->phase->keeps_parts ? NULL : "output";
    if (fk_is_phase(last, PHASE_SCAN))
        return NULL;
    return last->outline.primitive ? "element" : "output";
}

void fk_link_kernels(Linker *linker, TokenList *tokens)
{
    Module *module = linker->module;
    const fk_generate_desc *desc = linker->desc;
    module->linker = linker;
    /* It is there from the start, since its scope holds the hidden routines that stages share. */
    Kernel *last = linker->last = new_kernel(linker, (fk_stage){.source = desc->source,
                                                                .inputs = desc->inputs,
                                                                .input_count = desc->input_count});
    for (size_t i = 0; i < desc->stage_count; i++)
        link_stage(linker, desc->stages[i], &tokens[i]);
    link_kernel(last, &tokens[desc->stage_count]);
    fk_plan_draws(linker);
    check_discards(last);
    check_globals(last);
    check_texel_writes(last);
    if (!module->unchecked && last->output.is_known)
        fk_refuse_wrong_pictures(last);
    check_stages(linker);

    module->shape = linker->draws.shape;
    module->position_title = title_of_positions(linker);
    module->computes_elements = last->entry.form == ENTRY_ELEMENT;
    for (size_t i = 0; i < linker->draws.outputs.count; i++) {
        fk_storage storage = linker->draws.outputs.items[i].spec.storage;
        if (fk_checks_storage(linker, storage))
            module->checked_storage = storage;
    }
}

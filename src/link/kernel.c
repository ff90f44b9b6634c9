/* Linking one kernel from start to finish: its entry, what that reaches, and a main around it. */
#include <limits.h>

#include "layout/layout.h"
#include "link/linker.h"

static bool is_element(const Type *type)
{
    return type == TYPE_FLOAT || type == TYPE_INT;
}

bool fk_takes_indices(const Function *entry)
{
    const Var *first = entry->param_count ? entry->params[0] : NULL;
    return first && first->storage == VAR_IN && first->type->base == BASE_ARRAY &&
           first->type->element == TYPE_INT;
}

static bool has_entry_form(const Function *function)
{
    int first_output = fk_takes_indices(function);
    for (int i = first_output; i < function->param_count; i++) {
        if (function->params[i]->storage != VAR_OUT || !is_element(function->params[i]->type))
            return false;
    }
    if (function->param_count > first_output)
        return function->result == TYPE_VOID;
    return is_element(function->result) || function->result == fk_vector_type(BASE_FLOAT, 4);
}

static Function *find_entry(Linker *linker)
{
    Function *entry = NULL;
    const Function *misfit = NULL, *second = NULL;
    for (size_t i = 0; i < linker->front.kernel_functions.count; i++) {
        Function *function = linker->front.kernel_functions.items[i];
        if (function->routine->defined && strcmp(function->name->text, "main") == 0)
            return function;
        if (!function->routine->defined || strcmp(function->name->text, "process") != 0)
            continue;
        if (!has_entry_form(function))
            misfit = function;
        else if (entry)
            second = function;
        else
            entry = function;
    }
    if (second)
        fk_fail(linker->job, FK_ERROR_LINK, second->at, "the kernel has a process already");
    if (entry || (entry = fk_find_block(linker)))
        return entry;
    if (misfit)
        fk_fail(linker->job, FK_ERROR_TYPE, misfit->at,
                "process takes 'int idx[RANK]' or nothing, and returns float, int or vec4; or it "
                "is void, and has an 'out float' or 'out int' parameter for each output");
    /* The last function is the likeliest to be the entry, misspelled. */
    size_t count = linker->front.kernel_functions.count;
    const Token *first = linker->kernel.tokens.tokens;
    fk_fail(linker->job, FK_ERROR_LINK,
            count ? linker->front.kernel_functions.items[count - 1]->at : first->at,
            "the kernel defines neither process nor main; the least is "
            "'float process() { return 0.0; }'");
}

void fk_require_texel_shape(Linker *linker, const fk_spec *spec, const char *user, Location at)
{
    int dims[FK_MAX_RANK];
    if (fk_layout_is_quads(spec->layout))
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, at,
                "%s counts in texels, but those of an internal layout may change", user);
    if (!fk_texel_shape(spec, dims) || (spec->layout == FK_LAYOUT_PACKED4 && spec->shape.rank > 1 &&
                                        fk_size_from_end(spec->shape, 1) % QUAD))
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, at,
                "%s counts in texels, but those of %s in layout %s straddle its rows; the last "
                "size must be a multiple of 4",
                user, fk_shape_text(spec->shape).text, fk_layout_name(spec->layout));
}

static void check_indices(Linker *linker, const Function *entry)
{
    static const int one[] = {1};
    Var *indices = entry->params[0];
    fk_shape shape = linker->output.shape;
    if (indices->type->length != fk_index_rank(shape))
        fk_fail(linker->job, FK_ERROR_SHAPE, indices->at,
                "'%s' has %d %s, but the output has rank %d and shape %s", indices->name->text,
                indices->type->length, indices->type->length == 1 ? "index" : "indices", shape.rank,
                fk_shape_text(shape).text);
    if (linker->entry_form == ENTRY_TEXEL)
        fk_require_texel_shape(linker, &linker->output, "vec4 process", indices->at);
    indices->extents = linker->entry_form == ENTRY_TEXEL ? linker->output_grid.texels
                       : shape.rank                      ? shape.dims
                                                         : one;
}

static void choose_entry(Linker *linker)
{
    Module *module = linker->module;
    Function *entry = linker->entry = find_entry(linker);
    linker->entry_form = strcmp(entry->name->text, "main") == 0 ? ENTRY_MAIN
                         : fk_is_vector(entry->result)          ? ENTRY_TEXEL
                                                                : ENTRY_ELEMENT;
    if (linker->entry_form != ENTRY_ELEMENT)
        fk_note_pixels(linker);
    if (linker->entry_form == ENTRY_MAIN)
        entry->label = fk_name(module->names, "run_kernel");
    fk_output_spec(linker, entry->at);

    StmtList *startup = &linker->front.startup;
    Function *first = linker->block ? linker->block : entry;
    if (startup->first) {
        startup->last->next = first->body;
        first->body = startup->first;
    }
}

static Location find_discard(const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        Location at = stmt->kind == STMT_DISCARD ? stmt->at : find_discard(stmt->body);
        if (at || (at = find_discard(stmt->otherwise)))
            return at;
    }
    return NULL;
}

static void check_discards(Linker *linker)
{
    FOR_EACH (const Function, function, linker->module->functions) {
        if (!(function->features & HAS_DISCARD))
            continue;
        if (linker->entry_form == ENTRY_ELEMENT)
            fk_fail(linker->job, FK_ERROR_UNSUPPORTED, find_discard(function->body),
                    "discard would drop the other elements of the texel too; return a value");
        linker->discards = true;
    }
}

/* Nothing feeds a sampler that is no input, or a varying that is not ours. */
static void check_globals(Linker *linker)
{
    FOR_EACH (const Var, var, linker->module->globals) {
        if (var->type->has_sampler && !var->input)
            fk_fail(linker->job, FK_ERROR_LINK, var->at,
                    "'%s' holds a sampler, but the kernel has no input of that name",
                    var->name->text);
        if (var->storage == VAR_VARYING && var->at)
            fk_fail(linker->job, FK_ERROR_LINK, var->at,
                    "nothing sets '%s': the only varying is 'vec2 TexCoords'", var->name->text);
    }
}

static void check_texel_writes(Linker *linker)
{
    const Function *entry = linker->entry;
    bool writes_fragment = linker->fragment && linker->fragment->linked;
    Location at = linker->fragment_at ? linker->fragment_at : entry->at;
    if (writes_fragment && linker->entry_form != ENTRY_MAIN)
        fk_fail(linker->job, FK_ERROR_TYPE, at,
                "process gives its result by returning it; only main writes the output itself");
    if (linker->findings->texel_level && fk_layout_is_quads(linker->output.layout))
        fk_require_texel_shape(linker, &linker->output, "the kernel", at);
    if (linker->entry_form == ENTRY_ELEMENT)
        return;
    if (linker->outputs.items[0].spec.storage == FK_STORAGE_F32_IN_RGBA8 &&
        (linker->entry_form == ENTRY_TEXEL || (writes_fragment && linker->fragment_at)))
        fk_fail(linker->job, FK_ERROR_UNSUPPORTED, at,
                "%s writes a whole texel, which storage f32-in-rgba8 does not allow; use 'float "
                "process' or setOutput, or for values from 0 to 1 ask for storage unorm8",
                writes_fragment ? "main" : "vec4 process");

    for (size_t i = 0; i < linker->input_count; i++) {
        const Input *input = &linker->inputs[i];
        if (fk_is_read_across_texel(linker, input))
            fk_fail(linker->job, FK_ERROR_UNSUPPORTED, input->broadcast_at,
                    "%s() reads for one element, but this kernel computes a texel of several; "
                    "use texture(%s, TexCoords), or ask for layout unpacked",
                    input->name->text, input->name->text);
    }
}

static TokenList preprocess(Linker *linker)
{
    Job *job = linker->job;
    Names *names = linker->module->names;
    const fk_source *kernel = &linker->given.source;
    /* So that a kernel can choose its indices with #if RANK_A == 2. */
    KnownValue *ranks = NEW_ARRAY(job, KnownValue, linker->input_count);
    for (size_t i = 0; i < linker->input_count; i++) {
        const fk_binding *input = &linker->bindings[i];
        ranks[i] = (KnownValue){fk_name(names, fk_format_string(job, "RANK_%s", input->name)),
                                input->spec.shape.rank};
    }
    const Source *source = fk_source_add(job, kernel->name ? kernel->name : "kernel", kernel->text,
                                         kernel->size ? kernel->size : strlen(kernel->text), NULL);
    return fk_preprocess_source(job, names, source,
                                &(PreprocessOptions){&kernel->preprocess, ranks,
                                                     linker->input_count,
                                                     &linker->findings->reads_shapes});
}

static void link_stage(Linker *root, Linker *linker, fk_stage given, TokenList *tokens)
{
    Job *job = root->job;
    if (!given.source.text)
        fk_fail(job, FK_ERROR_ARGUMENT, NULL, "there is no kernel: its source is NULL");
    const fk_source *source = &given.source;
    if (!fk_check_list(given.inputs, given.input_count, "`inputs`", job->error) ||
        !fk_check_list(source->parameters, source->parameter_count, "`parameters`", job->error) ||
        !fk_check_preprocess(&source->preprocess, job->error))
        fk_escape(job);
    linker->given = given;
    linker->front.stage = (int)root->stages.count;
    linker->front.is_checked = !root->module->unchecked && !given.source.unchecked;
    fk_declare_inputs(linker);
    fk_declare_parameters(linker);
    if (!tokens->tokens)
        *tokens = preprocess(linker);
    linker->kernel = (Unit){&linker->front, UNIT_KERNEL, INT_MAX, *tokens};

    fk_parse_kernel(&linker->kernel);
    choose_entry(linker);
    fk_link_from(root, linker->block ? linker->block : linker->entry);
    fk_settle_pictures(linker);
    if (fk_takes_indices(linker->entry))
        check_indices(linker, linker->entry);
    PUSH(job, root->stages, linker);
}

/* The module's first is its root. */
static Linker *new_linker(Module *module, const fk_generate_desc *desc, const fk_registry *registry,
                          Findings *findings)
{
    Linker *linker = NEW(module->job, Linker);
    if (!module->linker)
        module->linker = linker;
    linker->front.module = linker->module = module;
    linker->front.resolver = &fk_resolver;
    linker->root = module->linker;
    linker->job = module->job;
    linker->desc = desc;
    linker->registry = registry;
    linker->findings = findings;
    linker->own = (Unit){.front = &linker->front, .kind = UNIT_BUILT_IN};
    linker->instances.items = NEW_ARRAY(module->job, struct Instance *, registry->library_count);
    linker->instances.count = linker->instances.capacity = (size_t)registry->library_count;
    return linker;
}

void fk_link_kernel(Module *module, const fk_generate_desc *desc, const fk_registry *registry,
                    TokenList *tokens, Findings *findings)
{
    if (findings->with_pictures)
        desc = findings->with_pictures;
    Linker *root = new_linker(module, desc, registry, findings);
    for (size_t i = 0; i < desc->stage_count; i++) {
        Linker *stage = new_linker(module, desc, registry, findings);
        const Name *name = fk_interface_name(root, desc->stages[i].name, "a stage");
        link_stage(root, stage, desc->stages[i], &tokens[i]);
        stage->entry->label = name;
        if (stage->entry->result == TYPE_VOID)
            fk_fail(root->job, FK_ERROR_UNSUPPORTED, stage->entry->at,
                    "stage '%s' must return its one output", name->text);
        check_texel_writes(stage);
    }
    link_stage(root, root,
               (fk_stage){.source = desc->source,
                          .inputs = desc->inputs,
                          .input_count = desc->input_count},
               &tokens[desc->stage_count]);
    fk_plan_outputs(root);
    check_discards(root);
    check_globals(root);
    check_texel_writes(root);
    if (!module->unchecked)
        fk_refuse_wrong_pictures(root);

    const Linker *block_stage = fk_block_stage(root);
    module->block = block_stage ? block_stage->block : NULL;
    module->shape = root->output.shape;
    module->computes_elements = root->entry_form == ENTRY_ELEMENT;
    for (size_t i = 0; i < root->outputs.count; i++)
        module->writes_halves |= root->outputs.items[i].spec.storage == FK_STORAGE_F16;
    module->entry = desc->stage_count ? fk_fuse_stages(root) : root->entry;
    module->main = fk_make_main(root);
    fk_link_from(root, module->main);
    for (size_t i = 0; i < root->stages.count; i++)
        fk_refuse_unreached_cycles(root->stages.items[i]);
}

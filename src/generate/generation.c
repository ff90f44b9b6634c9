#include "generate/generation.h"

#include <math.h>

#include "base/limits.h"
#include "codegen/codegen.h"
#include "generate/stalls.h"
#include "passes/analysis/cost.h"
#include "passes/pipeline.h"

typedef struct Generation {
    Job job;
    const fk_generate_desc *desc;
    Purpose purpose;
    const fk_registry *registry;
    Names names;
    TokenList *tokens; /* of each stage and of the kernel */
    AutoFindings findings;
    Compaction compaction;
    void (*inspect)(Module *module, void *user);
    void *user;
    bool is_rehearsal; /* It takes all passes, only to settle the findings and the compaction. */
} Generation;

static bool check_desc(const fk_generate_desc *desc, fk_error *error)
{
    if (!desc)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "there is no kernel: the desc is NULL");
    if (!fk_check_list(desc->stages, desc->stage_count, "`stages`", error) ||
        !fk_check_list(desc->outputs, desc->output_count, "`outputs`", error))
        return false;
    if (desc->output_count && fk_spec_has_more_than_shape(&desc->output))
        return fk_error_set(error, FK_ERROR_ARGUMENT, "give `output` or `outputs`, and not both");
    if (!fk_target_row(desc->target))
        return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is no target", (int)desc->target);
    if ((unsigned)desc->passes > FK_PASSES_INLINE_ALL)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is no choice of passes",
                            (int)desc->passes);
    if (desc->max_operations < 0 || desc->max_operations > MAX_OPERATIONS)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "`max_operations` is %d, and not from 0 to %d", desc->max_operations,
                            MAX_OPERATIONS);
    return true;
}

static const fk_generate_desc *with_unpacked_outputs(Job *job, const fk_generate_desc *desc)
{
    fk_generate_desc *copy = memcpy(NEW(job, fk_generate_desc), desc, sizeof *desc);
    fk_spec *outputs = NEW_ARRAY(job, fk_spec, desc->output_count);
    for (size_t i = 0; i < desc->output_count; i++)
        outputs[i] = (fk_spec){.shape = desc->outputs[i].shape,
                               .dtype = desc->outputs[i].dtype,
                               .layout = FK_LAYOUT_UNPACKED,
                               .storage = desc->outputs[i].storage};
    copy->outputs = outputs;
    return copy;
}

Purpose fk_real_purpose(fk_generate_desc *desc, unsigned restraints)
{
    Purpose purpose = {.is_tried = true, .restraints = restraints, .defers_faults = desc->check};
    desc->check = false;
    return purpose;
}

static void start(void *argument)
{
    Generation *generation = argument;
    Job *job = &generation->job;
    generation->names = fk_names_make(job, &generation->registry->names);
    generation->tokens = NEW_ARRAY(job, TokenList, generation->desc->stage_count + 1);
    if (generation->purpose.is_unpacked)
        generation->desc = with_unpacked_outputs(job, generation->desc);
}

/* Some drivers silently end all loops once a fragment has gone round so many times. */
static void keep_loop_budget(Module *module)
{
    Linker *linker = module->linker;
    double budget = module->limits.loop_iterations;
    if (!linker->last->output.grid.texel_count)
        return;
    LoopCost cost = fk_loop_cost(module);
    linker->findings->loop_iterations = fmax(cost.bound, module->scalar_iterations);
    if (budget <= 0)
        budget = INFINITY;
    bool asks_too_much =
        cost.bound * module->lanes > budget || cost.loops > module->traits->quick_loops;
    if (module->lanes > 1 && asks_too_much)
        fk_try_one_value_a_texel(linker);
    if (cost.known * module->lanes <= budget)
        return;
    if (cost.known <= budget)
        fk_fail(module->job, FK_ERROR_LIMIT, cost.costliest,
                "the loops take %.0f iterations for the %d elements of a texel, but the driver "
                "silently stops after %.0f; layout auto or unpacked holds one element a texel",
                cost.known * module->lanes, module->lanes, budget);
    fk_fail(module->job, FK_ERROR_LIMIT, cost.costliest,
            "the loops take %.0f iterations for one element, but the driver silently stops after "
            "%.0f; split the work over several runs",
            cost.known, budget);
}

static void keep_input_limit(const Module *module)
{
    int count = 0;
    FOR_EACH (const Var, var, module->globals)
        count += var->input != NULL;
    if (module->limits.inputs > 0 && count > module->limits.inputs)
        fk_fail(module->job, FK_ERROR_LIMIT, NULL,
                "the kernel reads %d inputs, but the device's limit is %d", count,
                module->limits.inputs);
}

static void take_purpose(Module *module, const Purpose *purpose)
{
    Doubts doubts = module->check ? (Doubts){ALL_FAULTS, 0, FK_MAX_RANK} : purpose->watched;
    bool has_trips = doubts.kinds & FAULT_BIT(FAULT_LOOP);
    module->reports = doubts.kinds;
    module->report_words = doubts.kinds ? 1 + doubts.value_count + has_trips : 0;
    module->defers_faults = purpose->defers_faults || module->reports || purpose->bounds;
    module->labels = purpose->labels;
    module->is_tried = purpose->is_tried;
    module->restraints = purpose->restraints;
    if (purpose->restraints & RESTRAIN_OUTPUTS)
        module->limits.outputs = 1;
}

static void bound_parameters(const Linker *linker, const Range *bounds)
{
    for (size_t k = 0; k < linker->kernels.count; k++) {
        const Kernel *kernel = linker->kernels.items[k];
        for (size_t i = 0; i < kernel->parameters.count; i++) {
            kernel->parameters.items[i]->bounds = bounds;
            bounds += kernel->parameters.items[i]->type->scalars;
        }
    }
}

/* Indices into arrays have been clamped, and what the loops take is known only now. */
static void close_doubts(Module *module)
{
    Doubts *doubts = &module->doubts;
    doubts->kinds &= ~FAULT_BIT(FAULT_ARRAY_INDEX);
    if (module->is_metered && !module->reports && !module->unchecked) {
        doubts->kinds |= FAULT_BIT(FAULT_WORK);
        doubts->causes |= FROM_DATA;
    }
    if (module->reports || !fk_may_be_cut(module))
        return;
    doubts->kinds |= FAULT_BIT(FAULT_LOOP);
    doubts->causes |= module->loop_causes;
    if (module->safe && !doubts->value_count)
        doubts->value_count = 1;
}

static void attempt(void *argument)
{
    Generation *generation = argument;
    const fk_generate_desc *desc = generation->desc;
    Module *module = NEW(&generation->job, Module);
    module->job = &generation->job;
    module->names = &generation->names;
    module->target = fk_target_row(fk_target_of_row(desc->target, &desc->limits));
    module->limits = fk_limits_resolve(&desc->limits, module->target->id);
    module->traits = fk_device_traits(module->limits.renderer);
    module->passes = desc->passes;
    module->safe = desc->safe;
    module->check = desc->check;
    module->unchecked = desc->unchecked;
    module->max_operations = desc->max_operations;
    module->minify = desc->minify;
    module->uniform_sizes = desc->uniform_sizes;
    take_purpose(module, &generation->purpose);
    module->is_compact = generation->compaction.state == COMPACTION_TENTATIVE;

    AutoFindings *findings = &generation->findings;
    Linker linker = {.module = module,
                     .desc = findings->with_pictures ? findings->with_pictures : desc,
                     .registry = generation->registry,
                     .supplier = &fk_supplier,
                     .findings = findings,
                     .may_outline = generation->purpose.is_tried};
    fk_link_kernels(&linker, generation->tokens);
    fk_make_main(&linker);
    fk_link_main(&linker);
    Pipeline pipeline = {.module = module};
    if (!generation->is_rehearsal)
        pipeline.pass_limit = generation->purpose.pass_limit;
    if (generation->purpose.bounds) {
        bound_parameters(&linker, generation->purpose.bounds);
        fk_run_passes(&pipeline, MILESTONE_PROVED);
    } else if (fk_is_outlined(&linker)) {
        fk_run_passes(&pipeline, MILESTONE_PROVED);
        findings->loop_iterations = fk_loop_cost(module).bound;
    } else if (fk_run_passes(&pipeline, MILESTONE_LOWERED)) {
        if (module->restraints & RESTRAIN_LANES)
            fk_try_one_value_a_texel(&linker);
        keep_loop_budget(module);
        fk_prevent_stall(module, &generation->compaction);
        keep_input_limit(module);
        fk_run_passes(&pipeline, MILESTONE_FINISHED);
    }
    close_doubts(module);
    if (!generation->is_rehearsal)
        generation->inspect(module, generation->user);
}

/* The error of the reading as a vector stands, unless the kernel turns out to work on texels. */
static bool attempt_as_texel(Generation *generation)
{
    fk_error *error = generation->job.error, failure = {0};
    AutoFindings *findings = &generation->findings;
    if (findings->vec4_reading != VEC4_TRIED_AS_VECTOR ||
        (error && error->status == FK_ERROR_MEMORY))
        return false;
    findings->vec4_reading = VEC4_TRIED_AS_TEXEL;
    generation->job.error = &failure;
    fk_job_run(&generation->job, attempt, generation);
    generation->job.error = error;
    if (error && failure.status == FK_ERROR_MEMORY)
        *error = failure;
    if (findings->vec4_reading != VEC4_IS_TEXEL || failure.status == FK_ERROR_MEMORY)
        return false;
    if (error)
        *error = (fk_error){0};
    return true;
}

/* Each new start has one more finding, or is a step of compaction, so there are few. */
static bool attempt_until_settled(Generation *generation)
{
    do {
        generation->findings.start_over = false;
        if (fk_job_run(&generation->job, attempt, generation))
            return true;
    } while (generation->findings.start_over || attempt_as_texel(generation) ||
             fk_give_up_compaction(&generation->compaction, generation->job.error));
    return false;
}

/* Its failure does not count: the passes before are what explains it. */
static void rehearse(Generation *generation)
{
    fk_error *error = generation->job.error;
    generation->job.error = &(fk_error){0};
    generation->is_rehearsal = true;
    attempt_until_settled(generation);
    generation->is_rehearsal = false;
    generation->job.error = error;
}

static bool run(Generation *generation)
{
    if (!fk_job_run(&generation->job, start, generation))
        return false;
    if (generation->purpose.pass_limit)
        rehearse(generation);
    return attempt_until_settled(generation);
}

bool fk_generation_inspect(const fk_generate_desc *desc, Purpose purpose,
                           void (*inspect)(Module *module, void *user), void *user, fk_error *error)
{
    if (fk_has_failed(error) || !check_desc(desc, error))
        return false;
    fk_registry *built_ins = desc->registry ? NULL : fk_registry_create(NULL, error);
    const fk_registry *registry = desc->registry ? desc->registry : built_ins;
    if (!registry)
        return false;

    Generation generation = {
        .job = {.arena.allocator = registry->job.arena.allocator,
                .error = error,
                .sources = registry->job.sources},
        .desc = desc,
        .purpose = purpose,
        .registry = registry,
        .compaction = fk_first_compaction(purpose.restraints & RESTRAIN_UNROLLING),
        .inspect = inspect,
        .user = user,
    };
    bool done = run(&generation);
    fk_arena_free(&generation.job.arena);
    fk_registry_destroy(built_ins);
    return done;
}

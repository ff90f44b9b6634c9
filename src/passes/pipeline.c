/* The order of the passes.
 *
 * There are three phases, and each takes every function, callees first. Simplifying ends before
 * guarding and lowering start, so that callers inline bodies as they were written, and so that
 * only code which is still reached has to suit the target. The later phases add calls of library
 * routines, which then go through all three. */
#include "passes/passes.h"

#include "link/link.h"
#include "passes/analysis/loops.h"
#include "passes/guard/guard.h"
#include "passes/lower/lower.h"
#include "passes/pipeline.h"
#include "passes/prove/prove.h"
#include "passes/tools/walk.h"
#include "passes/vectorise/vectorise.h"

#ifdef NDEBUG
static const bool validates = false;
#else
static const bool validates = true;
#endif

typedef bool Pass(Module *module, Function *function);

static bool run(Module *module, Function *function, Pass *pass, const char *name)
{
    bool has_changed = pass(module, function);
    if (validates)
        fk_validate(module, function, name, &(Sightings){0});
    return has_changed;
}

static bool is_guarded(const Module *module)
{
    return module->safe || module->reports;
}

static bool needs_trips(const Module *module)
{
    return is_guarded(module) || module->limits.loop_iterations > 0 ||
           !module->target->has_free_loops;
}

/* A compact shader inlines such a function, which then works on the caller's array. */
static bool copies_large_array(Module *module, const Function *function)
{
    bool copies = false;
    for (int i = 0; !function->is_trusted && i < function->param_count; i++)
        copies |= fk_is_costly_to_pass(function->params[i]);
    module->could_be_compact |= copies;
    return copies;
}

static bool is_inlined(Module *module, const Function *function)
{
    if (function->must_inline || (copies_large_array(module, function) && module->is_compact))
        return true;
    /* Guarding has to find these calls. */
    if (function == module->entry ? module->safe || fk_guards_kernel(module)
                                  : is_guarded(module) && function->reads_input)
        return false;
    if (module->passes == FK_PASSES_INLINE_ALL)
        return function->is_inline || !function->is_trusted;
    return function->is_inline && module->passes != FK_PASSES_MINIMAL;
}

static void survey_new_functions(Module *module)
{
    FOR_EACH (Function, function, module->functions) {
        if (function->stage == STAGE_PARSED) {
            function->is_inline = function != module->main && function != module->entry &&
                                  function != module->block && is_inlined(module, function);
            fk_survey(module, function);
        }
    }
}

/* With minimal passes, only where it decides whether the kernel is accepted. */
static bool is_folded(const Module *module, const Function *function)
{
    if (function->features & HAS_SIZE_CALL)
        return true;
    return !function->is_trusted &&
           (module->passes != FK_PASSES_MINIMAL || !module->target->has_free_loops);
}

/* Hoisting can hide a loop's counter, so trips are counted first. */
static void count_before_hoisting(Module *module, Function *function)
{
    unsigned features = function->features;
    bool may_hide = features & (HAS_ORDER_RISK | HAS_INLINE_CALL);
    if (may_hide && (features & HAS_LOOP) && (needs_trips(module) || (features & HAS_UNROLL)))
        fk_count_trips(module, function);
}

/* True if the function may have lost calls or uses of globals. */
static bool simplify(Module *module, Function *function)
{
    bool is_stale = !function->is_trusted && run(module, function, fk_pass_zero, "zero");
    count_before_hoisting(module, function);
    if (!function->is_trusted && (function->features & HAS_ORDER_RISK)) {
        run(module, function, fk_pass_order, "order");
        is_stale = true;
    }
    bool has_changed = false;
    if (function->features & HAS_INLINE_CALL)
        has_changed = run(module, function, fk_pass_inline, "inline");
    if (is_stale || has_changed)
        fk_survey(module, function);

    if (has_changed || is_folded(module, function))
        has_changed |= run(module, function, fk_pass_fold, "fold");
    /* An inline function is unrolled where it is called, and its arguments are known. */
    if ((function->features & HAS_UNROLL) && !function->is_inline &&
        module->passes != FK_PASSES_MINIMAL && (!module->is_compact || function->is_trusted))
        has_changed |= run(module, function, fk_pass_unroll, "unroll");
    return has_changed;
}

static void simplify_new_functions(Module *module)
{
    bool has_changed = false;
    FOR_EACH (Function, function, module->functions) {
        if (function->stage == STAGE_SURVEYED) {
            has_changed |= simplify(module, function);
            function->stage = STAGE_SIMPLIFIED;
        }
    }
    if (has_changed)
        fk_link(module);
}

static void take_in_new_functions(Module *module)
{
    fk_link(module);
    survey_new_functions(module);
    simplify_new_functions(module);
}

/* True if it has to be linked again. */
static bool guard_new_functions(Module *module)
{
    bool has_changed = false, has_lost_effects = false;
    FOR_EACH (Function, function, module->functions) {
        if (function->stage != STAGE_SIMPLIFIED)
            continue;
        if (function->features & HAS_SIZE_CALL)
            fk_check_axes(module, function);
        has_lost_effects |= !is_guarded(module) && fk_has_expectations(function);
        has_changed |= run(module, function, fk_pass_guard, "guard");
        /* What only fed an expectation can go with it. */
        if (has_lost_effects && !function->is_trusted) {
            fk_survey(module, function);
            run(module, function, fk_pass_fold, "fold");
        }
        function->stage = STAGE_GUARDED;
    }
    return has_changed;
}

/* Not before guarding, since it hides the extents of the entry's indices. */
static void inline_entry(Module *module)
{
    Function *main = module->main;
    module->entry->is_inline = true;
    module->calls = NULL;
    fk_survey(module, module->entry);
    fk_survey(module, main);
    simplify(module, main);
    fk_link(module);
}

static bool lower_new_functions(Module *module)
{
    bool has_changed = false;
    FOR_EACH (Function, function, module->functions) {
        if (function->stage != STAGE_GUARDED)
            continue;
        /* Guards have effects of their own. */
        if (is_guarded(module))
            fk_survey(module, function);
        has_changed |= run(module, function, fk_pass_lower, "lower");
        function->stage = STAGE_LOWERED;
    }
    return has_changed;
}

/* The copies of a loop start with the average of all its calls, so they are counted again. */
static void optimise(Module *module)
{
    if (!fk_optimise(module))
        return;
    take_in_new_functions(module);
    if (module->limits.loop_iterations > 0)
        fk_count_all_trips(module);
}

void fk_simplify_and_prove(Module *module)
{
    fk_lower_prepare(module);
    FOR_EACH (Var, global, module->globals)
        global->writes = 0;
    survey_new_functions(module);
    if (fk_pass_globals(module))
        fk_survey(module, module->entry);
    simplify_new_functions(module);

    if (needs_trips(module))
        fk_count_all_trips(module);
    fk_prove(module);
}

void fk_run_passes(Module *module)
{
    bool inlines_entry = is_inlined(module, module->entry);
    fk_simplify_and_prove(module);
    if (guard_new_functions(module))
        take_in_new_functions(module);
    if (inlines_entry)
        inline_entry(module);
    optimise(module);
    while (guard_new_functions(module) || lower_new_functions(module))
        take_in_new_functions(module);

    if (fk_lower_finish(module))
        fk_link(module);
    fk_check_branch_depth(module);
    if (validates) {
        FOR_EACH (Function, function, module->functions)
            fk_validate(module, function, "finish", &(Sightings){0});
    }
}

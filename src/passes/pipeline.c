/* The passes in their order, and what runs them.
 *
 * Neighbouring passes on functions form a group, which takes one function at a time, callees first.
 * So a caller inlines bodies that are simplified, but neither guarded nor lowered, and only code
 * which is still reached has to suit the target. Where a pass adds a call of a library routine, the
 * routine catches up through the groups before. */
#include "passes/pipeline.h"

#include "link/link.h"
#include "passes/fit/fit.h"
#include "passes/floats/floats.h"
#include "passes/guard/guard.h"
#include "passes/lower/lower.h"
#include "passes/prove/prove.h"
#include "passes/simplify/simplify.h"
#include "passes/vectorise/vectorise.h"

typedef struct Pass {
    const char *name;
    /* False only if it has changed nothing. NULL in a row that only has needs. */
    bool (*run)(Module *module, Function *function);
    const char *summary;
    bool is_whole; /* It runs once for the shader, and is given `main`. */
    /* If they are set, it runs only where this holds, and on code with any of these features. */
    bool (*when)(Module *module, Function *function);
    unsigned features;
    unsigned needs, keeps; /* sets of Analysis */
    Milestone reaches;
} Pass;

/* When passes run ----------------------------------------------------------------------------- */

static bool is_users(Module *module, Function *function)
{
    (void)module;
    return !function->is_trusted;
}

/* With minimal passes, only where it decides whether the kernel is accepted. */
static bool is_folded(Module *module, Function *function)
{
    return fk_holds(module, function, HAS_SIZE_CALL | HAS_INLINED_CODE) ||
           (!function->is_trusted &&
            (module->passes != FK_PASSES_MINIMAL || !module->target->has_free_loops));
}

/* An inline function is unrolled where it is called, and its arguments are known. */
static bool is_unrolled(Module *module, Function *function)
{
    return !function->is_inline && module->passes != FK_PASSES_MINIMAL &&
           (!module->is_compact || function->is_trusted);
}

static bool is_refolded(Module *module, Function *function)
{
    return !fk_has_guards(module) && is_folded(module, function);
}

static bool inlines_entry(Module *module, Function *main)
{
    (void)main;
    return module->inlines_entry;
}

static bool has_budget(Module *module, Function *main)
{
    (void)main;
    return module->limits.loop_iterations > 0;
}

static bool is_limited(Module *module, Function *main)
{
    (void)main;
    return module->max_operations > 0;
}

static bool stalls_on_branches(Module *module, Function *main)
{
    (void)main;
    return fk_has_quirk(module->traits, QUIRK_STALLS_ON_BRANCHES);
}

static bool reads_indices_late(Module *module, Function *function)
{
    (void)function;
    return fk_has_quirk(module->traits, QUIRK_READS_INDICES_LATE);
}

/* The passes ---------------------------------------------------------------------------------- */

/* clang-format off */
static const Pass passes[] = {
    {"link", NULL, "Joins the kernel, the routines that it calls, and main",
     .is_whole = true},

    /* Simplifying */
    {"samplers", fk_pass_samplers, "Finds the functions that ES 1.00 only takes inlined",
     .is_whole = false},
    {"choose", fk_pass_choose, "Chooses the functions to inline",
     .is_whole = false},
    {"globals", fk_pass_globals, "Gives each element fresh globals, or makes them constant",
     .is_whole = true, .needs = SURVEY, .keeps = LINKS},
    {"zero", fk_pass_zero, "Zeroes what may be read before it is stored",
     .when = is_users, .needs = SURVEY, .keeps = LINKS},
    /* These two hoist, which can hide a loop's counter, so its trips are counted first. */
    {"order", fk_pass_order, "Spells out the order of effects, where drivers differ",
     .when = is_users, .features = HAS_ORDER_RISK, .needs = TRIPS, .keeps = LINKS},
    {"inline", fk_pass_inline, "Expands the calls of the chosen functions",
     .features = HAS_INLINE_CALL, .needs = TRIPS},
    {"fold", fk_pass_fold, "Computes what is constant, and drops what is dead",
     .when = is_folded, .keeps = SURVEY},
    {"unroll", fk_pass_unroll, "Unrolls the loops that are marked @unroll",
     .when = is_unrolled, .features = HAS_UNROLL, .keeps = SURVEY},

    /* Guarding */
    {"prove", fk_pass_prove, "Rules out the faults that it can, and marks the rest",
     .is_whole = true, .needs = TRIPS, .reaches = MILESTONE_PROVED},
    {"budget", fk_pass_budget, "Gives each element its trips, in safe mode",
     .is_whole = true, .keeps = TRIPS},
    {"meter", fk_pass_meter, "Holds each element to max_operations",
     .is_whole = true, .when = is_limited, .needs = TRIPS, .keeps = TRIPS},
    {"axes", fk_pass_check_axes, "Refuses the size of an axis that does not exist",
     .features = HAS_SIZE_CALL},
    {"guard", fk_pass_guard, "Clamps indices, and guards operations if safe or checked",
     .keeps = TRIPS},
    {"guard-flow", fk_pass_guard_flow, "Guards loops and discards, if safe or checked",
     .when = is_users, .keeps = TRIPS},
    {"refold", fk_pass_fold, "Drops what only fed an operator's checks",
     .when = is_refolded, .keeps = SURVEY | TRIPS},

    /* Optimising */
    {"inline-entry", fk_pass_inline_entry, "Expands the entry in main, if it is chosen",
     .is_whole = true, .when = inlines_entry, .keeps = SURVEY | TRIPS},
    {"vectorise", fk_pass_vectorise, "Runs a texel's elements in step, and merges their fetches",
     .is_whole = true, .needs = SURVEY, .keeps = SURVEY},
    /* The copies of a loop start with the average of all its calls. */
    {"recount", NULL, "Counts the trips again, for a driver with a loop budget",
     .is_whole = true, .when = has_budget, .needs = TRIPS},

    /* Fitting it to the draw */
    {"position", fk_pass_position, "Takes TexCoords from gl_FragCoord, where that is more exact",
     .is_whole = true, .keeps = SURVEY | TRIPS},
    {"bypass", fk_pass_bypass, "Lets the runtime's trial draw go round a kernel that discards",
     .is_whole = true, .keeps = TRIPS},
    {"once", fk_pass_compile_once, "Keeps the driver from compiling a second form of the shader",
     .is_whole = true, .keeps = TRIPS},

    /* Lowering. Statements come first, while a loop's condition is as it was written: a call of a
     * routine that is not linked yet would count as having effects. */
    {"selects", fk_pass_flatten_selects, "Turns deep chains of ?:, && and || into ifs",
     .when = is_users, .needs = SURVEY, .keeps = LINKS | TRIPS},
    {"control", fk_pass_lower_control, "Gives loops and switches a form that drivers get right",
     .needs = SURVEY, .keeps = LINKS | TRIPS},
    {"branches", fk_pass_flatten_branches, "Lays deeply nested branches side by side",
     .when = is_users, .keeps = LINKS | TRIPS},
    {"operations", fk_pass_lower_operations, "Replaces or refuses what the target lacks",
     .keeps = TRIPS},
    {"zeros", fk_pass_hide_zeros, "Keeps the driver from folding products with zero",
     .keeps = TRIPS},
    {"opaque", fk_pass_opaque, "Hides the results that anchoring would not protect",
     .is_whole = true, .keeps = TRIPS},
    {"anchor", fk_pass_anchor, "Keeps the driver from rearranging float arithmetic",
     .is_whole = true, .keeps = TRIPS},
    {"fast-math", fk_pass_forbid_fast_math, "Calls isnan, which turns off fast maths on Metal",
     .is_whole = true, .keeps = TRIPS},
    {"choices", fk_pass_compute_choices, "Computes both sides of ?:, where branches stall",
     .is_whole = true, .when = stalls_on_branches, .needs = SURVEY, .keeps = TRIPS},
    {"arrays", fk_pass_lower_arrays, "Rewrites the uses of arrays that the target lacks",
     .is_whole = true, .keeps = TRIPS},
    {"indices", fk_pass_copy_indices, "Keeps the driver from reading an index after it has changed",
     .when = reads_indices_late, .keeps = LINKS | TRIPS},
    {"nesting", fk_pass_check_nesting, "Refuses branches that nest too deeply through calls",
     .is_whole = true, .reaches = MILESTONE_LOWERED},

    /* Finishing. Sizes come last, so that every check and bound has seen their values. */
    {"fence", fk_pass_fence, "Keeps a long row of loops from stalling the compiler",
     .is_whole = true, .keeps = TRIPS},
    {"sizes", fk_pass_lift_sizes, "Takes sizes from a uniform, if that is asked for",
     .is_whole = true, .keeps = TRIPS, .reaches = MILESTONE_FINISHED},
};
/* clang-format on */

const char *fk_pass_name(size_t number)
{
    return number < COUNT_OF(passes) ? passes[number].name : NULL;
}

const char *fk_pass_summary(size_t number)
{
    return number < COUNT_OF(passes) ? passes[number].summary : NULL;
}

/* Running them -------------------------------------------------------------------------------- */

static void conclude(Pipeline *pipeline, const Pass *pass, Function *function, bool has_changed)
{
    if (has_changed)
        fk_mark_stale(pipeline->module, function, ~(pass->keeps | FOLDED));
    if (VALIDATES && has_changed)
        fk_validate(pipeline->module, function, pass->name, &pipeline->sightings);
    if (VALIDATES)
        fk_check_survey(pipeline->module, function, pass->name);
}

static bool applies(Module *module, const Pass *pass, Function *function)
{
    return (!pass->when || pass->when(module, function)) &&
           (!pass->features || fk_holds(module, function, pass->features));
}

static void run_on_function(Pipeline *pipeline, const Pass *pass, Function *function)
{
    Module *module = pipeline->module;
    if (!applies(module, pass, function))
        return;
    if (pass->needs)
        fk_require(module, function, pass->needs);
    bool has_changed = pass->run(module, function);
    if (has_changed && function == module->main)
        module->calls = NULL;
    conclude(pipeline, pass, function, has_changed);
}

static void run_on_whole(Pipeline *pipeline, const Pass *pass)
{
    Module *module = pipeline->module;
    if (!applies(module, pass, module->main))
        return;
    if (pass->needs)
        fk_require_of_all(module, pass->needs);
    bool has_changed = pass->run && pass->run(module, module->main);
    for (Function *function = module->functions; (VALIDATES || has_changed) && function;
         function = function->next)
        conclude(pipeline, pass, function, has_changed);
}

/* Takes the functions that have not been through it through the group that starts at `first`, or
 * its part before `end`. Returns the pass after that. */
static size_t run_group(Pipeline *pipeline, size_t first, size_t end)
{
    size_t after = first;
    while (after < end && !passes[after].is_whole)
        after++;
    FOR_EACH (Function, function, pipeline->module->functions) {
        if (function->passes_done >= after)
            continue;
        for (size_t i = first; i < after; i++)
            run_on_function(pipeline, &passes[i], function);
        function->passes_done = after;
    }
    return after;
}

/* Links the module if it needs that. True if it then has a function that lags behind. */
static bool link(Pipeline *pipeline)
{
    Module *module = pipeline->module;
    if (module->current & LINKS)
        return false;
    fk_link(module);
    module->current |= LINKS;
    bool lags = false;
    FOR_EACH (const Function, function, module->functions)
        lags |= function->passes_done < module->main->passes_done;
    return lags;
}

bool fk_run_passes(Pipeline *pipeline, Milestone goal)
{
    size_t end = pipeline->done;
    while (passes[end++].reaches != goal)
        continue;
    bool is_cut = pipeline->pass_limit && pipeline->pass_limit <= end;
    end = is_cut ? pipeline->pass_limit : end;

    pipeline->module->current |= LINKS;
    for (size_t next = pipeline->done; next < end;) {
        if (!passes[next].is_whole)
            next = run_group(pipeline, next, end);
        else if (++next > pipeline->done)
            run_on_whole(pipeline, &passes[next - 1]);
        pipeline->done = next > pipeline->done ? next : pipeline->done;
        if (link(pipeline))
            next = 0;
    }
    return !is_cut;
}

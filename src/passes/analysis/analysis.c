/* Computing analyses when they are asked for. */
#include "passes/analysis/analysis.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/loops.h"
#include "passes/analysis/survey.h"
#include "passes/tools/validate.h"

void fk_check_survey(Module *module, Function *function, const char *culprit)
{
    if (VALIDATES && fk_is_surveyed(module, function) &&
        function->fingerprint != fk_fingerprint(function))
        fk_fail(module->job, FK_ERROR_COMPILE, function->at,
                "internal fault in %s: '%s' has changed, but its survey is not marked stale",
                culprit, function->name->text);
}

/* A survey rests on those of the callees. It is rare that one of them comes out differently, so
 * that simply outdates all others. */
static void survey(Module *module, Function *function)
{
    bool had_effects = function->has_effects, read_globals = function->reads_globals;
    fk_survey(module, function);
    if (function->surveyed_in &&
        (had_effects != function->has_effects || read_globals != function->reads_globals))
        module->outdated_surveys++;
    function->surveyed_in = module->outdated_surveys + 1;
    function->current = (function->current | SURVEY) & ~(unsigned)FOLDED;
    function->fingerprint = VALIDATES ? fk_fingerprint(function) : 0;
}

static bool has_use_for_trips(const Module *module)
{
    return fk_has_guards(module) || fk_ends_loops(module) || module->limits.loop_iterations > 0 ||
           !module->target->has_free_loops;
}

void fk_require(Module *module, Function *function, unsigned analyses)
{
    fk_check_survey(module, function, "a pass");
    if (!fk_is_surveyed(module, function))
        survey(module, function);
    if ((analyses & ~function->current & TRIPS) && (function->features & HAS_LOOP) &&
        (has_use_for_trips(module) || (function->features & HAS_UNROLL))) {
        fk_count_trips(module, function);
        function->current |= TRIPS;
    }
}

/* Later passes add loops of their own, so this leaves a margin. */
static bool may_near_budget(Module *module)
{
    LoopCost cost = fk_loop_cost(module);
    return cost.known < cost.bound &&
           2 * cost.bound * module->lanes > module->limits.loop_iterations;
}

void fk_require_of_all(Module *module, unsigned analyses)
{
    FOR_EACH (Function, function, module->functions)
        fk_require(module, function, SURVEY);
    if (!(analyses & ~module->current & TRIPS) || !has_use_for_trips(module))
        return;
    bool do_trips_vary = fk_count_all_trips(module);
    if (do_trips_vary && module->limits.loop_iterations > 0 && may_near_budget(module))
        fk_tally_trips(module);
    module->current |= TRIPS;
}

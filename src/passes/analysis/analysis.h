/* What is worked out about the tree, and kept until the tree changes.
 *
 * Nothing computes an analysis but the one who asks for it, and then only if it is stale. The
 * pipeline asks for what a pass's row `needs`, and marks all that the row does not keep. A pass
 * does either itself only between steps of its own. */
#ifndef FK_PASSES_ANALYSIS_ANALYSIS_H
#define FK_PASSES_ANALYSIS_ANALYSIS_H

#include "glsl/tree/tree.h"

typedef enum Analysis {
    /* The `reads` and `writes` of a function's parameters and locals (an initialiser is no write),
     * its `features`, `has_effects` and `reads_globals`, and the `height` of its expressions. */
    SURVEY = 1 << 0,
    /* The `trips` of its loops. Stale ones are still true, but may be looser than need be. They are
     * left out where neither the target, a budget, a guard nor @unroll has a use for them. */
    TRIPS = 1 << 1,
    /* The module's `functions` and `globals`, and each function's `callees`. */
    LINKS = 1 << 2,
    /* That folding has nothing left to do. It lasts as long as the survey that it was found by. */
    FOLDED = 1 << 3
} Analysis;

/* Both take a set of SURVEY and TRIPS. A survey fails the job if the body nests too deeply. Trips
 * are tighter by the second, which knows what each function is called with. */
void fk_require(Module *module, Function *function, unsigned analyses);
void fk_require_of_all(Module *module, unsigned analyses);

/* After a change of the function. */
static inline void fk_mark_stale(Module *module, Function *function, unsigned analyses)
{
    function->current &= ~analyses;
    module->current &= ~analyses;
}

static inline bool fk_is_surveyed(const Module *module, const Function *function)
{
    return (function->current & SURVEY) && function->surveyed_in > module->outdated_surveys;
}

/* Whether the function holds any of these. */
static inline bool fk_holds(Module *module, Function *function, unsigned features)
{
    if (!fk_is_surveyed(module, function))
        fk_require(module, function, SURVEY);
    return function->features & features;
}

/* In a debug build, fails the job if the survey passes for current but no longer fits the body. */
void fk_check_survey(Module *module, Function *function, const char *culprit);

#endif

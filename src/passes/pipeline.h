/* The passes, as the generator sees them. */
#ifndef FK_PASSES_PIPELINE_H
#define FK_PASSES_PIPELINE_H

#include "passes/tools/validate.h"

/* Where the generator looks at a module on its way through the passes. */
typedef enum Milestone {
    MILESTONE_PROVED = 1, /* its `doubts` are set */
    MILESTONE_LOWERED,    /* it suits its target, and it is known what it costs */
    MILESTONE_FINISHED
} Milestone;

/* A module's way through the passes. It starts with the first two members set. */
typedef struct Pipeline {
    Module *module;    /* linked */
    size_t pass_limit; /* If it is not 0, only so many are run. */
    size_t done;
    Sightings sightings;
} Pipeline;

/* Goes on to the milestone, and leaves the module linked. False if the limit stops it by then. */
bool fk_run_passes(Pipeline *pipeline, Milestone goal);

/* By their order, from 0; NULL after the last. */
const char *fk_pass_name(size_t number);
const char *fk_pass_summary(size_t number);

#endif

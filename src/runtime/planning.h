/* Planning a kernel's run: its dispatches, for the tensors that it is given. */
#ifndef FK_RUNTIME_PLANNING_H
#define FK_RUNTIME_PLANNING_H

#include "dispatch/definition.h"
#include "runtime/device.h"

/* The plan's first buffers are the run's inputs, and the next its outputs. Their specs are what the
 * dispatches need; a flexible tensor may lie otherwise. */
typedef struct RunPlan {
    Plan plan;
    /* Of the kernel as a whole: the first dispatch's, but with the results as its outputs. */
    fk_shader reflection;
    bool is_one_shader;
    Dispatch **pastes; /* for each output, if the run writes only a part; else NULL */
} RunPlan;

/* A kernel that needs one of these is likely to come again, and most others do not mind. */
static inline bool fk_is_lasting_layout(fk_layout layout)
{
    return layout == FK_LAYOUT_UNPACKED || layout == FK_LAYOUT_IMAGE || fk_layout_is_quads(layout);
}

typedef struct RunRequest {
    fk_device *device;
    KernelDefinition *kernel;
    const fk_run_desc *run; /* checked */
    unsigned restraints;
} RunRequest;

/* It is the work of the plan's job. The GPU is entered. `views` are the run's, and last. */
void fk_plan_run(RunPlan *result, const RunRequest *request, const fk_view *views);

/* Checks where a run writes, and tells its pastes. */
bool fk_aim_pastes(const RunPlan *planned, const fk_run_desc *run, fk_error *error);

#endif

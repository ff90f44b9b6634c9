/* A kernel as generated and compiled for one set of tensor specs. Each kernel caches its own. */
#ifndef FK_RUNTIME_SPECIALISATION_H
#define FK_RUNTIME_SPECIALISATION_H

#include "exec/watch.h"
#include "runtime/kernel.h"

/* A tensor as the run that made the specialisation presented it. */
typedef struct Slot {
    fk_spec spec;
    int dims[FK_MAX_RANK];
    bool flexible;
    fk_view view;
    int view_dims[FK_MAX_RANK], view_strides[FK_MAX_RANK];
} Slot;

/* The specs in `pass.shader` are what a draw needs. A flexible tensor may lie otherwise. */
typedef struct Specialisation {
    struct Specialisation *next;
    Pass pass;
    Watch *watch;
    ParameterShare parameters;
    fk_generate_desc desc;
    fk_binding *inputs; /* those of `desc` */
    fk_spec *outputs;   /* likewise */
    bool makes_outputs; /* Then one slot stands for them all, with what was asked of them. */
    double runs_left;   /* until it is worth a program of its own; infinite if it never is */
    Slot slots[];       /* the inputs, then the outputs */
} Specialisation;

/* From the cache if it can. Lasts until the next call for this kernel. `run` has the right number
 * of inputs, and the device is entered. One that is got `for_good` is never compiled again. */
Specialisation *fk_specialisation_get(fk_kernel *kernel, const fk_run_desc *run, bool for_good,
                                      fk_error *error);

void fk_specialisations_free(fk_kernel *kernel);

#endif

/* A kernel as it is planned and loaded for one set of tensor specs. Each kernel caches its own. */
#ifndef FK_RUNTIME_SPECIALISATION_H
#define FK_RUNTIME_SPECIALISATION_H

#include "runtime/planning.h"

typedef struct Specialisation {
    struct Specialisation *next;
    RunPlan planned;
    Player player;
    struct Presented *inputs, *outputs; /* the tensors of the run that it was made for */
    fk_shape shape;                     /* that went with its outputs */
    int at_count;
    bool makes_outputs; /* Then the first output stands for all, with what was asked of them. */
} Specialisation;

typedef struct Specialisations {
    fk_device *device;
    KernelDefinition *kernel;
    Specialisation *first; /* the most recently used */
} Specialisations;

/* From the cache if it can. Lasts until the next such call. `run` has the right number of inputs,
 * and the GPU is entered. */
Specialisation *fk_specialisation_get(Specialisations *cache, const fk_run_desc *run, Tenure tenure,
                                      fk_error *error);

void fk_specialisations_free(Specialisations *cache);

#endif

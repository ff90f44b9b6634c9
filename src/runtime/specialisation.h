/* A kernel as it is planned and loaded for one set of tensor specs. Each kernel caches its own. */
#ifndef FK_RUNTIME_SPECIALISATION_H
#define FK_RUNTIME_SPECIALISATION_H

#include "dispatch/definition.h"
#include "runtime/device.h"

/* The plan's first buffers are the run's inputs, and the next its outputs. Their specs are what the
 * dispatches need; a flexible tensor may lie otherwise. */
typedef struct Specialisation {
    struct Specialisation *next;
    Plan plan;
    Player player;
    struct Presented *inputs, *outputs; /* the tensors of the run that it was made for */
    size_t output_count;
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

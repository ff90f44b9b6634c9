/* The ways through a loop, for a driver whose time to compile one grows with their number. */
#ifndef FK_PASSES_ANALYSIS_PATHS_H
#define FK_PASSES_ANALYSIS_PATHS_H

#include "glsl/tree/tree.h"

typedef struct LoopPaths {
    double count; /* of one trip, with every call expanded; 0 if there is no loop */
    Location at;
} LoopPaths;

/* Those of the loop that has most, in a linked module. */
LoopPaths fk_most_loop_paths(Module *module);

#endif

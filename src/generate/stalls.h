/* Keeping a shader from stalling the driver's compiler. */
#ifndef FK_GENERATE_STALLS_H
#define FK_GENERATE_STALLS_H

#include "glsl/tree/tree.h"

/* How far the trying of a compact shader has got. It starts zeroed, and outlasts new starts. */
typedef struct Compaction {
    enum { COMPACTION_UNTRIED, COMPACTION_TENTATIVE, COMPACTION_GIVEN_UP } state;
    double spelled_seconds; /* what the shader would take to compile otherwise */
    bool is_needed;         /* it would be refused otherwise */
} Compaction;

/* For a module that has been through the passes. Starts the generation over if a cheaper shader is
 * to be had, and fails it if this one would take minutes or gigabytes. */
void fk_prevent_stall(Module *module, Compaction *compaction);

/* After an attempt has failed. True, with the error cleared, if it is to be made again. */
bool fk_give_up_compaction(Compaction *compaction, fk_error *error);

/* How a generation starts. If compaction is wanted, it is given up only if it fails. */
Compaction fk_first_compaction(bool is_wanted);

#endif

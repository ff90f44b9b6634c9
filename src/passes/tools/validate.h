/* The checks that a debug build makes of the passes. */
#ifndef FK_PASSES_TOOLS_VALIDATE_H
#define FK_PASSES_TOOLS_VALIDATE_H

#include "glsl/tree/tree.h"

#ifdef NDEBUG
enum { VALIDATES = false };
#else
enum { VALIDATES = true };
#endif

/* What the validations of one module keep between them, so as not to take memory each time. */
typedef struct Sightings {
    TABLE(unsigned) latest;
    unsigned validations;
} Sightings;

/* Fails the job, blaming `pass`, if the function's tree is not well formed. */
void fk_validate(Module *module, Function *function, const char *pass, Sightings *sightings);

/* It differs once the body reads, writes or calls anything else. */
size_t fk_fingerprint(Function *function);

#endif

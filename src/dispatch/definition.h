/* A user's kernel, apart from any tensors: what was said when it was made, and its parameters. */
#ifndef FK_DISPATCH_DEFINITION_H
#define FK_DISPATCH_DEFINITION_H

#include <fragkit/runtime.h>

#include "base/memory.h"
#include "dispatch/generator.h"
#include "dispatch/parameters.h"

typedef struct KernelDefinition {
    Arena arena;           /* holds the copy of the caller's desc */
    fk_generate_desc desc; /* all but the tensors */
    fk_names inputs;
    Parameters parameters;
} KernelDefinition;

/* `kernel` starts zeroed, and is freed even if this fails. */
bool fk_kernel_define(KernelDefinition *kernel, Generator *generator, const fk_kernel_desc *desc,
                      fk_error *error);

void fk_definition_free(KernelDefinition *kernel);

#endif

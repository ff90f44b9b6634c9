/* The shader between two passes, for `fragkit gen --dump-after`. */
#ifndef FK_GENERATE_DUMP_H
#define FK_GENERATE_DUMP_H

#include "passes/pipeline.h"

/* As fk_generate, but it stops after the pass of this number, so the text need not suit its target
 * yet. It makes the choices of layout that the whole generation makes, and succeeds even if a later
 * pass would fail. */
fk_shader *fk_generate_after(const fk_generate_desc *desc, size_t pass, fk_error *error);

#endif

/* Which parts of a variable may be read before anything is stored in them. */
#ifndef FK_PASSES_ANALYSIS_UNSET_H
#define FK_PASSES_ANALYSIS_UNSET_H

#include "glsl/tree/tree.h"

typedef struct Unset {
    const uint8_t *scalars; /* flattened: nonzero for each that may be; NULL if none or all may */
    int count;              /* of those */
    bool is_table;          /* all that was seen to be stored is constants, outside any loop */
} Unset;

/* `first` is the rest of a local's scope; or the body of an out parameter's function, which the
 * caller reads when it ends; or, for a global, the entry's body. */
Unset fk_find_unset(Module *module, const Stmt *first, const Var *var);

#endif

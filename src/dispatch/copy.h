/* The one kernel that moves elements between layouts, and that gives a view a texture of its own.
 */
#ifndef FK_DISPATCH_COPY_H
#define FK_DISPATCH_COPY_H

#include "dispatch/plan.h"

#define COPY_INPUT "X"

fk_source fk_copy_source(fk_dtype dtype);

/* As fk_plan_make, between resolved specs of one shape and dtype. Buffer 0 is the source, and 1 the
 * target. Unless it is `unchecked`, a value that the target's storage cannot hold is a fault. */
bool fk_plan_copy(Plan *plan, Generator *generator, const fk_spec *from, const fk_spec *to,
                  bool unchecked, fk_error *error);

#endif

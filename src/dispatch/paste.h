/* Writing a result into a part of a tensor.
 *
 * A draw cannot read the texture that it writes, and so cannot put back the other elements of a
 * texel. Where the part shares texels with them, each lane gets a draw, with the others masked. */
#ifndef FK_DISPATCH_PASTE_H
#define FK_DISPATCH_PASTE_H

#include "dispatch/plan.h"

/* It serves any part of this shape. Its own parameters are freed with the plan. */
Dispatch *fk_plan_paste(Plan *plan, Buffer *from, Buffer *to, const TensorPart *part);

/* Comes before each run. */
bool fk_aim_paste(Dispatch *paste, const TensorPart *part, fk_error *error);

#endif

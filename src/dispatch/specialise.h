/* Specialising: giving a dispatch the shader for its tensors.
 *
 * What `auto` means depends on the kernel, which only the generator understands. So the maker of a
 * dispatch first has a draft generated with its choices left open. It reads the draft, changes the
 * specs that it knows better, and settles, which costs a second generation only if it changed any.
 * A failure of either leaves the plan's job running. */
#ifndef FK_DISPATCH_SPECIALISE_H
#define FK_DISPATCH_SPECIALISE_H

#include "dispatch/plan.h"

/* The dispatch has its desc, bindings and members; the inputs of stages are resolved. Afterwards
 * `bindings` and `output_specs` are what the generator made of them. */
bool fk_dispatch_draft(Plan *plan, Dispatch *dispatch, fk_error *error);

/* Afterwards the desc is complete, and refers to no shape of the maker's. */
bool fk_dispatch_settle(Plan *plan, Dispatch *dispatch, fk_error *error);

#endif

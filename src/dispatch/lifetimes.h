/* Which texture holds each buffer. One whose last reader has drawn goes to the next buffer of its
 * size and format. Every dispatch writes all the texels, so nothing of the old contents shows. */
#ifndef FK_DISPATCH_LIFETIMES_H
#define FK_DISPATCH_LIFETIMES_H

#include "dispatch/plan.h"

/* The last step in making a plan. It also gives the dispatches their `layers`. */
void fk_plan_textures(Plan *plan);

#endif

/* Results that a fault may have spoiled.
 *
 * The library reports a fault once, to whoever reads next, and the results since the last good read
 * are then unspecified. With several tasks or threads on a device, their owners need not have
 * heard. So those results are kept in a list, and after a fault they refuse to be read. */
#ifndef FK_BRIDGE_DOUBT_H
#define FK_BRIDGE_DOUBT_H

#include "call.h"

/* For a tensor that a run writes, a read of one that is in doubt, or a model whose run is
 * postponed. Returns it; accepts NULL. */
fk_object *fk_put_in_doubt(fk_object *object);

/* For one that is freed, or whose elements are all replaced. */
void fk_forget_doubt(fk_object *object);

/* Fails if it is spoiled. */
bool fk_check_unspoiled(fk_call *call, const fk_object *object);

/* After a wait for the device's runs up to number `last`, whose outcome is the call's error. */
void fk_settle_doubts(const fk_call *call, fk_object *device, uint64_t last);

#endif

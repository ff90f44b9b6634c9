/* The words for a fault. A checker's shader carries them for each of its sites, since the kernel
 * may be gone by the time that a fault is read back. */
#ifndef FK_PASSES_PROVE_MESSAGE_H
#define FK_PASSES_PROVE_MESSAGE_H

#include "glsl/tree/tree.h"

/* How many numbers a report of it has. */
int fk_fault_value_count(const FaultSite *site);

/* The strings are the job's. */
FaultText fk_describe_site(Module *module, const FaultSite *site);

/* Sets FK_ERROR_CHECK, and returns false. `position` is that of the output's element. */
bool fk_report_fault(const FaultText *text, const int32_t *values, fk_shape position,
                     fk_error *error);

#endif

/* Saving the results of `run` and `op`. */
#ifndef FK_CLI_RESULTS_H
#define FK_CLI_RESULTS_H

#include "options.h"

/* Saves one tensor for each --out, all or none. Pictures get the depth of the deepest that came in,
 * which is set in the tensors. */
bool save_results(HostTensor *const *results, const Options *options, fk_error *error);

#endif

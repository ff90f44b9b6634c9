/* Saving the results of `run` and `op`.
 *
 * `results` has a tensor for each --out. Pictures get the depth of the deepest that came in, which
 * is set in the tensors. */
#ifndef FK_CLI_RESULTS_H
#define FK_CLI_RESULTS_H

#include "options/options.h"

/* Zeroed but for its options, it has saved nothing. */
typedef struct ResultFiles {
    const Options *options;
    Saver saver;
    bool has_warned; /* of a frame's clamped values, which is said once */
} ResultFiles;

/* Saves to the names that are numbered. The files appear at once, unless this frame or an earlier
 * one replaces a file: then they wait for save_results, since the command may yet fail. */
bool save_frame(ResultFiles *files, HostTensor *const *results, int frame, fk_error *error);

/* Saves to the other names, along with the frames that wait: all or none. */
bool save_results(ResultFiles *files, HostTensor *const *results, fk_error *error);

#endif

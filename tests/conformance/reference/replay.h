/* What the parts of replay-reference share. */
#ifndef FK_TESTS_REPLAY_H
#define FK_TESTS_REPLAY_H

#include <fragkit/runtime.h>

#include "capture.h"

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

typedef enum Verdict { PENDING, RUNNING, PASSED, FAILED, REFUSED } Verdict;

/* One case on one target. */
typedef struct Trial {
    const CapturedCase *test;
    fk_target target;
    bool minify;
    fk_shader *shader; /* NULL if it could not be generated. */
    Verdict verdict;
    char reason[600];
} Trial;

/* Sets the verdict from how the trial ended. */
void trial_settle(Trial *trial, const fk_error *error);

/* How many trials from the first on have its shader. Trials are sorted to keep those together. */
size_t count_same_shader(const Trial *trials, size_t count);

/* Runs the trial's case and compares what comes out with what was recorded. */
bool replay_case(const Trial *trial, fk_device *device, fk_error *error);

/* These settle the pending trials, and return an exit status for what no single trial is to blame
 * for. Workers are processes, so `trials` must lie in shared memory. */
int run_in_workers(Trial *trials, size_t count, int workers);
int validate_with_glslang(Trial *trials, size_t count);

/* Prints the shaders' total size against that of the reference's, and fails above `most` percent.
 */
int compare_sizes(Trial *trials, size_t count, long most);

#endif

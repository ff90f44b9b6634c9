/* A progress bar on standard error, shown only if that is a terminal. */
#ifndef FK_CLI_PROGRESS_H
#define FK_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct Progress {
    bool shown;
    int total;
    int due;        /* the step after which the bar is next drawn */
    double started; /* in seconds */
} Progress;

Progress progress_start(int total);

/* Whether the bar wants drawing once `done` steps are complete. It does a few times a second. */
bool progress_is_due(const Progress *progress, int done);
void progress_draw(Progress *progress, int done);

/* Leaves the bar's line. */
void progress_end(const Progress *progress);

#endif

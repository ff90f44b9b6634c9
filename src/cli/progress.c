/* The progress bar of --steps. */
#include "progress.h"

#include <math.h>
#include <stdio.h>

#include "platform/clock.h"
#include "platform/process.h"

static const char FULL_BAR[] = "==============================";
static const double SECONDS_BETWEEN_DRAWS = 0.1;

enum { BAR_WIDTH = sizeof FULL_BAR - 1 };

Progress progress_start(int total)
{
    return (Progress){
        .shown = total > 1 && fk_errors_go_to_terminal(),
        .total = total,
        .due = 1,
        .started = fk_seconds(),
    };
}

bool progress_is_due(const Progress *progress, int done)
{
    return progress->shown && done >= progress->due;
}

void progress_draw(Progress *progress, int done)
{
    double seconds = fk_seconds() - progress->started;
    double share = (double)done / progress->total;
    fprintf(stderr, "\r[%-*.*s] %3d%%  %d/%d steps, ", BAR_WIDTH, (int)(share * BAR_WIDTH),
            FULL_BAR, (int)(share * 100), done, progress->total);
    /* The spaces cover what is left of a longer line. */
    if (done < progress->total)
        fprintf(stderr, "%.0f s left   ", seconds / share - seconds);
    else
        fprintf(stderr, "%.1f s        ", seconds);

    double stride = ceil(SECONDS_BETWEEN_DRAWS * done / seconds);
    progress->due = (int)fmin(done + fmin(stride, done), progress->total);
}

void progress_end(const Progress *progress)
{
    if (progress->shown && progress->due > 1)
        fputc('\n', stderr);
}

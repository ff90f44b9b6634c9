/* Weighs the generated fragment shaders against those that the reference made for the same cases.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "replay.h"

static size_t reference_size(const CapturedCase *test, fk_error *error)
{
    struct stat file = {0};
    char *path = join_path(test->folder, "reference.frag", error);
    if (path && stat(path, &file) != 0)
        fk_error_set(error, FK_ERROR_FILE, "cannot find %s", path);
    free(path);
    return (size_t)file.st_size;
}

int compare_sizes(Trial *trials, size_t count, long most)
{
    size_t ours = 0, theirs = 0;
    for (Trial *trial = trials; trial < trials + count; trial++) {
        if (!trial->shader)
            continue;
        fk_error error = {0};
        ours += strlen(trial->shader->fragment);
        theirs += reference_size(trial->test, &error);
        trial_settle(trial, &error);
    }
    if (theirs == 0)
        return EXIT_FAILURE;
    double percent = 100.0 * (double)ours / (double)theirs;
    printf("%zu bytes, %.1f%% of the reference's %zu; the limit is %ld%%\n", ours, percent, theirs,
           most);
    return percent <= (double)most ? EXIT_SUCCESS : EXIT_FAILURE;
}

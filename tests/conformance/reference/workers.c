/* Shares the trials among processes. Nearly all the time goes into the driver's compiler, which
 * uses one core, so each distinct shader is dealt to just one worker, whose device compiles it
 * once. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "replay.h"
#include "runtime/device.h"

static void run_group(fk_device **device, Trial *trials, size_t count)
{
    for (Trial *trial = trials; trial < trials + count; trial++) {
        fk_error error = {0};
        trial->verdict = RUNNING;
        if (!*device)
            *device = fk_device_create(&(fk_device_desc){.target = trial->target}, &error);
        if (*device)
            (*device)->generator.minify = trial->minify;
        replay_case(trial, *device, &error);
        trial_settle(trial, &error);
    }
}

static void work(Trial *trials, size_t count, int number, int workers)
{
    fk_device *devices[FK_TARGET_GL330 + 1] = {0};
    size_t group = 0;
    for (size_t first = 0, size; first < count; first += size, group++) {
        size = count_same_shader(trials + first, count - first);
        if (trials[first].shader && group % (size_t)workers == (size_t)number)
            run_group(&devices[trials[first].target], trials + first, size);
    }
    for (fk_target target = FK_TARGET_ES100; target <= FK_TARGET_GL330; target++)
        fk_device_destroy(devices[target]);
}

int run_in_workers(Trial *trials, size_t count, int workers)
{
    /* The tensors are small: llvmpipe's own threads would only compete with the other workers. */
    setenv("LP_NUM_THREADS", "0", 0);
    int result = EXIT_SUCCESS;
    for (int number = 0; number < workers; number++) {
        pid_t child = fork();
        if (child == 0) {
            work(trials, count, number, workers);
            _exit(EXIT_SUCCESS);
        }
        if (child < 0) {
            perror("replay-reference: cannot start a worker");
            result = EXIT_FAILURE;
        }
    }
    for (int status; wait(&status) > 0;)
        if (!WIFEXITED(status) || WEXITSTATUS(status) != EXIT_SUCCESS) {
            fputs("replay-reference: a worker ended abnormally\n", stderr);
            result = EXIT_FAILURE;
        }
    return result;
}

/* Holds a contest: the entries take turns in one context, each is waited for, and all that each
 * computes is checked against the CPU before and after. One that fails does not stop the others. */
#include <math.h>
#include <stdlib.h>

#include <EGL/egl.h>

#include "context.h"
#include "side.h"

enum { QUICK_DIVISOR = 16, FEWEST_TURNS = 5, MAX_TURNS = 1024 };

/* Of an array's largest value, or of 1 if that is more. A GPU's filter has weights of 8 bits, so it
 * is allowed half a step of an 8-bit picture. */
static const double TOLERANCE = 1e-4, FILTERED_TOLERANCE = 2e-3;

/* Problems ----------------------------------------------------------------------------------- */

static Array array_for(Dims dims, bool quick, bool tenfold)
{
    int sizes[MAX_AXES];
    for (int axis = 0; axis < MAX_AXES; axis++) {
        int *size = &dims.size[axis];
        if (*size > LARGEST_FIXED_SIZE)
            *size = *size / (quick ? QUICK_DIVISOR : 1) * (tenfold && axis == 0 ? 10 : 1);
        sizes[axis] = *size ? *size : 1;
    }
    return (Array){dims, sizes[0], sizes[1], sizes[2], .count = count_of(dims)};
}

/* The values are floats, so that every side starts from the same. */
static void fill_array(Array *array, Fill *fill, uint32_t *state)
{
    double *next = array->values;
    for (int y = 0; y < array->rows; y++)
        for (int x = 0; x < array->columns; x++)
            for (int channel = 0; channel < array->channels; channel++)
                *next++ = (float)fill((double)y / array->rows, (double)x / array->columns, channel,
                                      next_random(state));
}

static void solve(Problem *problem)
{
    const Subject *subject = problem->subject;
    uint32_t state = 1;
    for (int i = 0; i < problem->array_count; i++)
        if (subject->buffers[i].fill)
            fill_array(&problem->arrays[i], subject->buffers[i].fill, &state);
    for (const Step *step = subject->steps; step < subject->steps + step_count(subject); step++) {
        const Array *inputs[MAX_READS];
        for (int i = 0; i < MAX_READS; i++)
            inputs[i] = &problem->arrays[step->inputs[i]];
        step->stage->compute(inputs, &problem->arrays[step->output]);
    }
}

/* Free the problem after a failure too. */
static bool pose(Problem *problem, const Subject *subject, bool quick, bool tenfold,
                 fk_error *error)
{
    *problem = (Problem){.subject = subject};
    for (int i = 0; i < step_count(subject); i++)
        if (subject->steps[i].output >= problem->array_count)
            problem->array_count = subject->steps[i].output + 1;
    size_t largest = 1;
    for (int i = 0; i < problem->array_count; i++) {
        Array *array = &problem->arrays[i];
        *array = array_for(subject->buffers[i].dims, quick, tenfold);
        array->values = calloc(array->count, sizeof *array->values);
        if (!array->values)
            return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
        largest = array->count > largest ? array->count : largest;
    }
    problem->scratch = malloc(largest * sizeof *problem->scratch);
    if (!problem->scratch)
        return fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    solve(problem);
    return true;
}

static void free_problem(Problem *problem)
{
    for (int i = 0; i < problem->array_count; i++)
        free(problem->arrays[i].values);
    free(problem->scratch);
}

const float *as_floats(const Problem *problem, int buffer)
{
    const Array *array = &problem->arrays[buffer];
    for (size_t i = 0; i < array->count; i++)
        problem->scratch[i] = (float)array->values[i];
    return problem->scratch;
}

/* Contestants -------------------------------------------------------------------------------- */

typedef struct Contestant {
    Side side;
    const Runner *runner;
    int batch;
    double samples[MAX_TURNS], ms;
    fk_error error; /* Once it is set, the contestant is out. */
} Contestant;

static bool is_in(const Contestant *contestant)
{
    return !fk_has_failed(&contestant->error);
}

static bool run_batch(void *subject, fk_error *error)
{
    const Contestant *contestant = subject;
    for (int i = 0; i < contestant->batch; i++)
        if (!contestant->runner->run(&contestant->side, error))
            return false;
    return contestant->runner->wait(&contestant->side, error);
}

static bool check_buffer(const Side *side, int buffer, const float *values, fk_error *error)
{
    const Array *expected = &side->problem->arrays[buffer];
    double largest = 1;
    for (size_t i = 0; i < expected->count; i++)
        largest = fmax(largest, fabs(expected->values[i]));
    double allowed = largest * (side->entry->filtered ? FILTERED_TOLERANCE : TOLERANCE);
    for (size_t i = 0; i < expected->count; i++)
        if (!(fabs(values[i] - expected->values[i]) <= allowed))
            return fk_error_set(error, FK_ERROR_CHECK, "element %zu of buffer %d is %.7g, not %.7g",
                                i, buffer, values[i], expected->values[i]);
    return true;
}

static void check(Contestant *contestant)
{
    const Side *side = &contestant->side;
    const Problem *problem = side->problem;
    for (int i = 0; i < problem->array_count && is_in(contestant); i++)
        if (!problem->subject->buffers[i].fill &&
            contestant->runner->read(side, i, problem->scratch, &contestant->error))
            check_buffer(side, i, problem->scratch, &contestant->error);
}

static void enter(Contestant *contestant, const Entry *entry, const Problem *problem)
{
    static const Runner *const runners[] = {[BY_KERNELS] = &kernel_runner,
                                            [BY_GRAPH] = &graph_runner,
                                            [BY_HAND_WRITTEN_GL] = &hand_runner};
    fk_error *error = &contestant->error;
    fk_device_desc desc = {.context = FK_CONTEXT_HOST,
                           .load = eglGetProcAddress,
                           .limits.no_blending = problem->subject->no_blending};
    const Runner *runner = contestant->runner = runners[entry->method];
    Side *side = &contestant->side;
    *side = (Side){entry, problem, fk_device_create(&desc, error), calloc(1, runner->state_size)};
    contestant->batch = 1;
    if (!side->state)
        fk_error_set(error, FK_ERROR_MEMORY, "out of memory");
    if (is_in(contestant) && runner->open(side, error) && run_batch(contestant, error))
        check(contestant);
    if (is_in(contestant))
        grow_batch(side->device, run_batch, contestant, &contestant->batch, error);
}

static void leave(Contestant *contestant, const Settings *settings)
{
    const Side *side = &contestant->side;
    if (side->state && settings->show_plan && contestant->runner->show)
        contestant->runner->show(side, &settings->plan);
    if (side->state)
        contestant->runner->close(side);
    free(side->state);
    fk_device_destroy(side->device);
}

/* The contest -------------------------------------------------------------------------------- */

static void take_turns(Contestant *contestants, int count, const Settings *settings)
{
    size_t turns = 0, fewest = settings->quick ? 1 : FEWEST_TURNS;
    double end = now_ms() + (settings->quick ? 0 : count * settings->budget_ms);
    for (; turns < fewest || (turns < MAX_TURNS && now_ms() < end); turns++) {
        for (Contestant *next = contestants; next < contestants + count; next++) {
            double start = now_ms();
            if (is_in(next) && run_batch(next, &next->error))
                next->samples[turns] = (now_ms() - start) / next->batch;
        }
    }
    for (Contestant *next = contestants; next < contestants + count; next++) {
        next->ms = median(next->samples, turns);
        check(next);
    }
}

static bool announce(const Subject *subject, const Contestant *contestants, int count,
                     Report *report, fk_error *error)
{
    double yardstick_ms = NAN;
    for (int i = 0; i < count; i++)
        if (is_in(&contestants[i]) && subject->entries[i].is_yardstick)
            yardstick_ms = fmin(yardstick_ms, contestants[i].ms);

    char names[MAX_ENTRIES][32];
    Field fields[MAX_ENTRIES] = {0};
    int failures = 0;
    for (int i = 0; i < count; i++) {
        const Contestant *contestant = &contestants[i];
        const Entry *entry = &subject->entries[i];
        printf("%-16s %-8s ", subject->id, entry->name);
        if (is_in(contestant)) {
            printf("%9.4f ms %6.2f x\n", contestant->ms, contestant->ms / yardstick_ms);
            snprintf(names[i], sizeof names[i], "%s_ms", entry->name);
            fields[i] = (Field){names[i], contestant->ms};
        } else {
            fk_status status = contestant->error.status;
            bool is_unfit =
                entry->filtered && (status == FK_ERROR_UNSUPPORTED || status == FK_ERROR_CHECK);
            printf("%s: %s\n", is_unfit ? "left out" : "fails", contestant->error.message);
            if (!is_unfit && !failures++)
                fk_error_set(error, status, "%s: %s", entry->name, contestant->error.message);
        }
    }
    fflush(stdout);
    report_add(report, subject->id, fields, (size_t)count);
    return !failures;
}

static bool compete(const Problem *base, const Problem *tenfold, const Settings *settings,
                    Report *report, fk_error *error)
{
    const Subject *subject = base->subject;
    Contestant contestants[MAX_ENTRIES] = {0};
    int count = 0;
    for (const Entry *entry = subject->entries; count < MAX_ENTRIES && entry->name; entry++)
        enter(&contestants[count++], entry, entry->tenfold ? tenfold : base);
    take_turns(contestants, count, settings);
    for (int i = 0; i < count; i++)
        leave(&contestants[i], settings);
    return announce(subject, contestants, count, report, error);
}

bool hold_contest(const Subject *subject, const Settings *settings, Report *report, fk_error *error)
{
    bool grows = false;
    for (int i = 0; i < MAX_ENTRIES; i++)
        grows = grows || subject->entries[i].tenfold;
    if (!open_gl_context())
        return fk_error_set(error, FK_ERROR_DEVICE, "EGL offers no headless ES 3 context");
    Problem base, tenfold = {0};
    bool ok = pose(&base, subject, settings->quick, false, error) &&
              (!grows || pose(&tenfold, subject, settings->quick, true, error)) &&
              compete(&base, &tenfold, settings, report, error);
    free_problem(&tenfold);
    free_problem(&base);
    close_gl_context();
    return ok;
}

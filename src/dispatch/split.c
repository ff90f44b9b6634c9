/* How many parts and runs a long reduction takes. */
#include "dispatch/split.h"

#include <math.h>

#include "base/integers.h"
#include "layout/layout.h"

enum {
    LONGEST_LOOP = 8192,
    BUDGET_SHARES = QUAD + 1, /* the elements of a texel, and the cost of entering loops */
    SHORTEST_RUN = 16
};

Tuning fk_tuning_of(const DeviceTraits *traits)
{
    return (Tuning){.few_elements = 4096,
                    .busy_fragments = traits->busy_fragments,
                    .registers = traits->registers,
                    .fetches_in_order = fk_has_quirk(traits, QUIRK_FETCHES_IN_ORDER),
                    .holds_few_places = fk_has_quirk(traits, QUIRK_HOLDS_FEW_PLACES)};
}

int fk_longest_loop(const fk_limits *limits)
{
    if (!limits->loop_iterations)
        return LONGEST_LOOP;
    return (int)fk_clamped(limits->loop_iterations / BUDGET_SHARES, 2, LONGEST_LOOP);
}

static int64_t needed_parts(const LongLoop *loop, const fk_limits *limits)
{
    int64_t longest = fk_longest_loop(limits);
    if (loop->longest_part)
        longest = fk_smaller(longest, loop->longest_part);
    return fk_divide_up(loop->steps, longest);
}

/* As many as keep the device busy, unless there is little work in all. They fit in a texture even
 * with a texel for each number. */
static int64_t useful_parts(const LongLoop *loop, const fk_limits *limits, const Tuning *tuning)
{
    if (loop->fragments * QUAD * loop->steps < (double)tuning->few_elements)
        return 1;
    double texels = (double)limits->texture_size * limits->texture_size;
    double room = fmin(tuning->busy_fragments, texels / QUAD);
    return fk_smaller((int64_t)(room / loop->fragments), loop->steps / loop->shortest_part);
}

int fk_count_parts(const LongLoop *loop, const fk_limits *limits, const Tuning *tuning)
{
    if (!loop->steps || loop->fragments == 0)
        return 1;
    return (int)fk_larger(needed_parts(loop, limits), useful_parts(loop, limits, tuning));
}

LoopSplit fk_split_loop(const LongLoop *loop, const fk_limits *limits, const Tuning *tuning)
{
    if (!loop->steps || loop->fragments == 0)
        return (LoopSplit){.parts = 1};
    int64_t parts = fk_count_parts(loop, limits, tuning);
    int64_t length = fk_divide_up(loop->steps, parts);
    int64_t run = loop->is_balanced   ? fk_larger(llround(sqrt((double)length)), SHORTEST_RUN)
                  : loop->longest_run ? loop->longest_run
                                      : LONGEST_RUN;

    /* Runs of one length may overshoot a part, and so leave fewer parts. */
    LoopSplit split = {.runs = (int)fk_divide_up(length, run)};
    split.run_length = (int)fk_divide_up(length, split.runs);
    split.parts = (int)fk_divide_up(loop->steps, (int64_t)split.runs * split.run_length);
    return split;
}

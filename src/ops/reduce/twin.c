/* Reductions and searches of integer constants, on the host. Their windows span whole axes. */
#include "ops/reduce/twin.h"

#include <math.h>

#include "base/integers.h"
#include "ops/twins/twins.h"

/* Over the elements of one window. */
typedef struct WindowWalk {
    const fk_value *x;
    const Window *window;
    int origin[FK_MAX_RANK], tap[FK_MAX_RANK], at[FK_MAX_RANK];
    bool has_more;
    int64_t number; /* at `at` */
} WindowWalk;

static WindowWalk start_walk(const HostElement *element, const Window *window)
{
    WindowWalk walk = {element->inputs[0], window,
                       .has_more = fk_shape_count(fk_dims_shape(&window->size)) > 0};
    for (int axis = 0, kept = 0; axis < window->input.rank; axis++)
        if (!(window->dropped >> axis & 1))
            walk.origin[axis] = element->index[kept++];
    return walk;
}

static bool step(WindowWalk *walk)
{
    if (!walk->has_more)
        return false;
    for (int axis = 0; axis < walk->window->input.rank; axis++)
        walk->at[axis] = walk->origin[axis] + walk->tap[axis];
    walk->number = fk_number_at(walk->x, walk->at).integer;
    walk->has_more = fk_next_index(&walk->window->size, walk->tap);
    return true;
}

static bool has_zero(WindowWalk walk)
{
    while (step(&walk))
        if (walk.number == 0)
            return true;
    return false;
}

static int64_t combine(Op *op, fk_type type, const Combiner *combiner, int64_t a, int64_t b)
{
    if (combiner == &fk_combine_max)
        return fk_larger(a, b);
    if (combiner == &fk_combine_min)
        return fk_smaller(a, b);
    return (combiner == &fk_combine_product ? fk_exact_product : fk_exact_sum)(op, type, a, b);
}

static int64_t identity_of(const Combiner *combiner, fk_type type)
{
    double identity = combiner->identity[0];
    const TypeInfo *info = fk_type_info(type);
    return isfinite(identity) ? (int64_t)identity : identity > 0 ? info->most : info->least;
}

static int64_t combined(Op *op, fk_type type, WindowWalk walk, const Reduction *reduction)
{
    if (reduction->combiner == &fk_combine_product && has_zero(walk))
        return 0; /* however large the factors before it */
    int64_t total = identity_of(reduction->combiner, fk_value_type(walk.x));
    while (step(&walk)) {
        int64_t operand = walk.number;
        if (reduction->mapping == MAP_MAGNITUDE)
            operand = fk_exact_magnitude(op, type, operand);
        else if (reduction->mapping == MAP_SQUARE)
            operand = fk_exact_product(op, type, operand, operand);
        total = combine(op, type, reduction->combiner, total, operand);
    }
    return total;
}

static int64_t whole_root(int64_t square)
{
    int64_t root = llround(sqrt((double)square));
    return root && root > square / root ? root - 1 : root;
}

static int64_t log_sum_exp(const HostElement *element, WindowWalk walk)
{
    int64_t largest = fk_operand(element, 1).integer;
    double total = 0;
    while (step(&walk))
        total += exp(-(double)((uint64_t)largest - (uint64_t)walk.number));
    double excess = log(total);
    int64_t floored = fk_exact_sum(element->op, FK_TYPE_INT64, largest, (int64_t)excess);
    return floored + (floored < 0 && excess > floor(excess));
}

/* Only a plain total wraps. */
static int64_t finished(const HostElement *element, const ReduceSettings *settings)
{
    Op *op = element->op;
    WindowWalk walk = start_walk(element, settings->window);
    Finish finish = settings->reduction->finish;
    if (finish == FINISH_SHIFTED_LOGARITHM)
        return log_sum_exp(element, walk);
    int64_t total = combined(op, finish == FINISH_NONE ? element->type : FK_TYPE_INT64, walk,
                             settings->reduction);
    switch (finish) {
    case FINISH_MEAN: return total / (int64_t)fk_shape_count(fk_dims_shape(&walk.window->size));
    case FINISH_ROOT: return whole_root(total);
    case FINISH_LOGARITHM: return fk_truncated(op, FK_TYPE_INT64, log((double)total));
    default: return total;
    }
}

HostNumber fk_twin_reduce(const HostElement *element)
{
    return (HostNumber){fk_fitted(element, finished(element, element->settings))};
}

HostNumber fk_twin_search(const HostElement *element)
{
    const ReduceSettings *settings = element->settings;
    const WindowSearch *search = settings->search;
    int64_t wanted = fk_operand(element, 1).integer, found = -1;
    WindowWalk walk = start_walk(element, settings->window);
    while ((found < 0 || search->takes_last) && step(&walk)) {
        if (walk.number != wanted)
            continue;
        found = 0;
        for (int axis = 0; axis < walk.window->input.rank; axis++)
            found += (int64_t)walk.at[axis] * search->strides[axis];
    }
    return (HostNumber){found};
}

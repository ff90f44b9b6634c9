#include "link/phase.h"

const char *fk_primitive_name(Primitive primitive)
{
    static const char *const names[] = {NULL, "reduce", "scan", "scatter"};
    return names[primitive];
}

const char *fk_combination_name(Combination combination)
{
    static const char *const names[] = {"add", "mul", "min", "max", NULL};
    return names[combination];
}

static Dims without_axes(const Dims *dims, unsigned axes)
{
    Dims kept = {0};
    for (int axis = 0; axis < dims->rank; axis++)
        if (!(axes >> axis & 1))
            kept.sizes[kept.rank++] = dims->sizes[axis];
    return kept;
}

size_t fk_step_count(const Dims *operands, unsigned axes)
{
    Dims along = without_axes(operands, ~axes);
    return fk_dims_count(&along);
}

int fk_innermost_axis(unsigned axes)
{
    int axis = -1;
    for (; axes; axes >>= 1)
        axis++;
    return axis;
}

bool fk_reduces_rows(const Dims *operands, unsigned axes)
{
    int last = operands->rank - 1;
    while (last > 0 && operands->sizes[last] == 1)
        last--;
    return last >= 0 && axes >> last & 1;
}

int fk_run_length(const Dims *operands, unsigned axes)
{
    enum { LONGEST = 16 };
    size_t steps = fk_step_count(operands, axes);
    if (steps <= LONGEST)
        return steps ? (int)steps : 1;
    int row = operands->sizes[fk_innermost_axis(axes)], run = LONGEST;
    if (row < QUAD)
        return QUAD * row;
    while ((size_t)row != steps && row % QUAD == 0 && row % run)
        run /= 2;
    return run;
}

static Dims points_of_totals(const Phase *phase)
{
    int innermost = fk_innermost_axis(phase->axes);
    if (innermost < 0 || !phase->keeps_parts)
        return without_axes(&phase->operands, phase->axes);
    Dims with_parts = phase->operands;
    with_parts.sizes[innermost] = phase->split.parts;
    return without_axes(&with_parts, phase->axes & ~(1U << innermost));
}

Dims fk_phase_points(const Phase *phase)
{
    switch (phase->kind) {
    case PHASE_TOTALS: return points_of_totals(phase);
    case PHASE_SCAN: return phase->operands;
    case PHASE_PLACE: return (Dims){1, {(int)fk_dims_count(&phase->outline.domain)}};
    default: return phase->outline.domain;
    }
}

Dims fk_result_points(const Outline *outline)
{
    switch (outline->primitive) {
    case PRIMITIVE_REDUCE: return without_axes(&outline->domain, outline->axes);
    case PRIMITIVE_SCATTER: return outline->cells;
    default: return outline->domain;
    }
}

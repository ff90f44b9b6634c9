#include "exec/bounds.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_PATIENCE = 1 << 12, SHRINKAGE = 8 };

bool fk_bounds_create(const fk_allocator *allocator, Bounds *bounds, const fk_shader *shader,
                      fk_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < shader->parameter_count; i++)
        count += fk_scalar_count(&shader->parameters[i].parameter);
    Range *ranges = fk_allocate_zeroed(allocator, 3 * count + 1, sizeof *ranges, error);
    if (ranges)
        *bounds = (Bounds){count, ranges, ranges + count, ranges + 2 * count, .patience = 1};
    return ranges != NULL;
}

void fk_bounds_free(const fk_allocator *allocator, Bounds *bounds)
{
    fk_release(allocator, bounds->values);
}

/* Nothing is known of one that is not set yet, or is set to what it cannot hold. */
static Range range_of(const fk_parameter *type, const double *number)
{
    double value = !number ? NAN : type->scalar == FK_FLOAT ? (float)*number : *number;
    bool is_fit = type->scalar == FK_FLOAT ||
                  (value == floor(value) && value >= (type->scalar == FK_INT ? INT32_MIN : 0) &&
                   value <= (type->scalar == FK_INT ? INT32_MAX : UINT32_MAX));
    return isfinite(value) && is_fit ? fk_point(value) : (Range){-INFINITY, INFINITY};
}

static void take_values(Bounds *bounds, const Dispatch *dispatch)
{
    Range *value = bounds->values;
    for (size_t m = 0; m < dispatch->members.count; m++) {
        const DispatchMember *member = &dispatch->members.items[m];
        for (size_t i = 0; i < member->declared.count; i++) {
            const fk_parameter *type = &member->declared.items[i].parameter;
            const double *numbers =
                fk_parameters_get(member->values, type->name, fk_scalar_count(type));
            numbers = numbers ? numbers : member->declared.items[i].defaults;
            for (size_t k = 0; k < fk_scalar_count(type); k++)
                *value++ = range_of(type, numbers ? &numbers[k] : NULL);
        }
    }
}

static bool is_proved(const Bounds *bounds, size_t index)
{
    return bounds->values[index].low >= bounds->proved[index].low &&
           bounds->values[index].high <= bounds->proved[index].high;
}

/* Stretches the box over the values, and by `reach` times its width beyond them. */
static bool try_to_grow(Bounds *bounds, const fk_generate_desc *desc, double reach, fk_error *error)
{
    for (size_t i = 0; i < bounds->count; i++) {
        Range old = bounds->proved[i], box = fk_hull(old, bounds->values[i]);
        double margin = is_proved(bounds, i) || reach == 0 ? 0 : (box.high - box.low) * reach;
        /* An int's ends stay whole. */
        margin = box.low == floor(box.low) && box.high == floor(box.high) ? floor(margin) : margin;
        box = (Range){box.low - (box.low < old.low ? margin : 0),
                      box.high + (box.high > old.high ? margin : 0)};
        bounds->candidate[i] = fk_is_finite(box) ? box : (Range){-INFINITY, INFINITY};
    }
    if (!fk_is_faultless_within(desc, bounds->candidate, error))
        return false;
    memcpy(bounds->proved, bounds->candidate, bounds->count * sizeof *bounds->proved);
    return true;
}

/* A value that does not matter is let go of for good, and one that does is likely to move on the
 * way that it came. */
static bool grow(Bounds *bounds, const fk_generate_desc *desc, fk_error *error)
{
    static const double reaches[] = {INFINITY, 1, 1.0 / SHRINKAGE, 1.0 / SHRINKAGE / SHRINKAGE, 0};
    for (size_t i = 0; i < COUNT_OF(reaches); i++)
        if (try_to_grow(bounds, desc, reaches[i], error))
            return true;
    return false;
}

static void back_off(Bounds *bounds)
{
    bounds->misses_to_skip = bounds->patience - 1;
    bounds->patience *= bounds->patience < MOST_PATIENCE ? 2 : 1;
}

bool fk_bounds_hold(Bounds *bounds, const fk_generate_desc *desc, const Dispatch *dispatch,
                    fk_error *error)
{
    take_values(bounds, dispatch);
    bool is_inside = bounds->has_proof;
    for (size_t i = 0; is_inside && i < bounds->count; i++)
        is_inside = is_proved(bounds, i);
    if (is_inside)
        return true;
    if (bounds->misses_to_skip > 0) {
        bounds->misses_to_skip--;
        return false;
    }
    if (!fk_is_faultless_within(desc, bounds->values, error)) {
        back_off(bounds);
        return false;
    }
    if (bounds->has_proof && grow(bounds, desc, error))
        return true;
    if (bounds->has_proof)
        back_off(bounds);
    memcpy(bounds->proved, bounds->values, bounds->count * sizeof *bounds->proved);
    return bounds->has_proof = true;
}

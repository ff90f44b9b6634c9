/* The kernels that move elements, on the host. Their planners have checked the indices. */
#include <stdlib.h>

#include "base/integers.h"
#include "ops/twins/twins.h"

typedef struct Place {
    int along[FK_MAX_RANK];
} Place;

static Place own_place(const HostElement *element)
{
    Place place;
    memcpy(place.along, element->index, sizeof place.along);
    return place;
}

static int setting(const HostElement *element)
{
    return *(const int *)element->settings;
}

static int size_of(const fk_value *value, int axis)
{
    return fk_value_shape(value).dims[axis];
}

/* The index at `pick` of input 1, on an axis of input 0. */
static int picked(const HostElement *element, const int *pick, int axis)
{
    int index = (int)fk_number_at(element->inputs[1], pick).integer;
    return index < 0 ? index + size_of(element->inputs[0], axis) : index;
}

HostNumber fk_twin_concat(const HostElement *element)
{
    int axis = setting(element);
    Place at = own_place(element);
    fk_value *const *part = element->inputs;
    for (; at.along[axis] >= size_of(*part, axis); part++)
        at.along[axis] -= size_of(*part, axis);
    return fk_number_at(*part, at.along);
}

/* The axes of input 0 from `first` on follow the last ones of the result. */
static HostNumber with_trailing_axes(const HostElement *element, Place at, int first)
{
    int rank = fk_value_shape(element->inputs[0]).rank;
    for (int axis = first; axis < rank; axis++)
        at.along[axis] = element->index[axis + element->dims.rank - rank];
    return fk_number_at(element->inputs[0], at.along);
}

HostNumber fk_twin_gather(const HostElement *element)
{
    int axis = setting(element);
    Place at = own_place(element);
    at.along[axis] = picked(element, element->index + axis, axis);
    return with_trailing_axes(element, at, axis + 1);
}

HostNumber fk_twin_gather_elements(const HostElement *element)
{
    int axis = setting(element);
    Place at = own_place(element);
    at.along[axis] = picked(element, element->index, axis);
    return fk_number_at(element->inputs[0], at.along);
}

HostNumber fk_twin_gather_nd(const HostElement *element)
{
    int axis = setting(element), last = fk_value_shape(element->inputs[1]).rank - 1;
    Place at = own_place(element), pick = at;
    for (int i = 0; i < size_of(element->inputs[1], last); i++, axis++) {
        pick.along[last] = i;
        at.along[axis] = picked(element, pick.along, axis);
    }
    return with_trailing_axes(element, at, axis);
}

HostNumber fk_twin_reverse_sequence(const HostElement *element)
{
    int time = setting(element);
    Place at = own_place(element);
    int64_t length = fk_number_at(element->inputs[1], &at.along[1 - time]).integer;
    length = fk_clamped(length, 0, element->dims.sizes[time]);
    if (at.along[time] < length)
        at.along[time] = (int)length - 1 - at.along[time];
    return fk_number_at(element->inputs[0], at.along);
}

HostNumber fk_twin_tile(const HostElement *element)
{
    Place at = own_place(element);
    for (int axis = 0; axis < element->dims.rank; axis++)
        at.along[axis] %= size_of(element->inputs[0], axis);
    return fk_number_at(element->inputs[0], at.along);
}

HostNumber fk_twin_trilu(const HostElement *element)
{
    const int *last = &element->index[element->dims.rank - 1];
    int64_t diagonal = last[0] - last[-1], k = fk_operand(element, 1).integer;
    bool is_kept = setting(element) ? diagonal >= k : diagonal <= k;
    return is_kept ? fk_operand(element, 0) : (HostNumber){0};
}

/* Negative where the constant stands. */
static int64_t padding_source(PadMode mode, int64_t index, int64_t size)
{
    int64_t period = size > 1 ? 2 * size - 2 : 1, phase = llabs(index) % period;
    switch (mode) {
    case PAD_REFLECT: return phase < size ? phase : period - phase;
    case PAD_EDGE: return fk_clamped(index, 0, size - 1);
    case PAD_WRAP: return (index % size + size) % size;
    case PAD_CONSTANT: break;
    }
    return index < size ? index : -1;
}

/* The constant, if there is one, is bound before X. */
HostNumber fk_twin_pad(const HostElement *element)
{
    const PadSettings *pad = element->settings;
    const fk_value *x = element->inputs[element->input_count - 1];
    Place at = own_place(element);
    for (int axis = 0; axis < element->dims.rank; axis++) {
        at.along[axis] =
            (int)padding_source(pad->mode, at.along[axis] - pad->before[axis], size_of(x, axis));
        if (at.along[axis] < 0)
            return element->input_count > 1 ? fk_operand(element, 0) : (HostNumber){0};
    }
    return fk_number_at(x, at.along);
}

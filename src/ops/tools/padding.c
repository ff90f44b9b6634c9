#include "ops/tools/padding.h"

#include "ops/tools/notes.h"

typedef struct ZeroPadding {
    fk_value *inner;
    Dims padded;
    int before[FK_MAX_RANK];
} ZeroPadding;

void fk_note_zero_padding(Op *op, fk_value *padded, fk_value *inner, const int *before)
{
    ZeroPadding padding = {inner, .padded = fk_dims_of(padded)};
    Dims dims = fk_dims_of(inner);
    memcpy(padding.before, before, sizeof padding.before);
    if (op->fuses && dims.rank > FIRST_SPATIAL_AXIS &&
        memcmp(dims.sizes, padding.padded.sizes, FIRST_SPATIAL_AXIS * sizeof *dims.sizes) == 0)
        fk_op_set_note(op, padded, NOTE_ZERO_PADDING, &padding, sizeof padding);
}

fk_value *fk_absorb_padding(fk_value *x, Window *window)
{
    const ZeroPadding *padding = fk_op_note(x, NOTE_ZERO_PADDING);
    if (!padding || !fk_dims_equal(&padding->padded, &window->input))
        return x;
    Dims inner = fk_dims_of(padding->inner);
    for (int axis = FIRST_SPATIAL_AXIS; axis < inner.rank; axis++) {
        window->before[axis] += padding->before[axis];
        window->after[axis] +=
            window->input.sizes[axis] - inner.sizes[axis] - padding->before[axis];
    }
    window->input = inner;
    return padding->inner;
}

#include "ops/tools/squares.h"

#include "ops/tools/notes.h"

void fk_note_square(Op *op, fk_value *y, const char *function, fk_value *a, fk_value *b)
{
    if (!op->fuses || fk_type_of(a) != FK_TYPE_FLOAT32 || fk_value_is_constant(y))
        return;
    if (strcmp(function, "Mul") == 0 && a == b)
        fk_op_set_note(op, y, NOTE_SQUARE, &(Squared){.x = a}, sizeof(Squared));
    else if (strcmp(function, "Sub") == 0)
        fk_op_set_note(op, y, NOTE_DIFFERENCE, &(Squared){a, b}, sizeof(Squared));
}

static bool has_dims(const fk_value *value, const Dims *dims)
{
    return fk_shape_equal(fk_value_shape(value), fk_dims_shape(dims));
}

/* A reshape has its value's note too, so the shapes are compared. */
Squared fk_as_squared(const fk_value *value, const Window *window)
{
    const Squared *square = fk_op_note(value, NOTE_SQUARE);
    if (!square || !has_dims(square->x, &window->input))
        return (Squared){0};
    const Squared *difference = fk_op_note(square->x, NOTE_DIFFERENCE);
    bool is_centred = difference && has_dims(difference->x, &window->input) &&
                      has_dims(difference->centre, &window->places);
    return is_centred ? *difference : *square;
}

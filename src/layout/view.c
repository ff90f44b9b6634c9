/* Checking a strided view against its tensor. */
#include <stdint.h>

#include "base/error.h"
#include "layout/layout.h"

/* Sizes of 0 are left out of the product, since the strides of the others must fit too. */
static bool is_shape(fk_shape shape)
{
    if (!shape.dims || shape.rank < 0 || shape.rank > FK_MAX_RANK)
        return false;
    double span = 1;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (shape.dims[axis] < 0)
            return false;
        span *= shape.dims[axis] ? shape.dims[axis] : 1;
    }
    return span <= INT32_MAX;
}

bool fk_view_check(const fk_view *view, fk_shape tensor, const char *what, fk_error *error)
{
    fk_shape shape = view->shape;
    if (!is_shape(shape))
        return fk_error_set(error, FK_ERROR_SHAPE,
                            "the view of %s needs a shape: up to %d sizes, none negative, and "
                            "fewer than 2^31 elements",
                            what, FK_MAX_RANK);
    if (fk_shape_count(shape) == 0)
        return true;

    double lowest = view->offset, highest = lowest;
    for (int axis = shape.rank - 1, dense = 1; axis >= 0; dense *= shape.dims[axis--]) {
        double stride = view->strides ? view->strides[axis] : dense;
        *(stride < 0 ? &lowest : &highest) += stride * (shape.dims[axis] - 1);
    }
    size_t count = fk_shape_count(tensor);
    if (lowest >= 0 && highest < (double)count)
        return true;
    return fk_error_set(
        error, FK_ERROR_SHAPE,
        "the view %s of %s reaches from element %.0f to %.0f, but the tensor %s has %zu",
        fk_shape_text(shape).text, what, lowest, highest, fk_shape_text(tensor).text, count);
}

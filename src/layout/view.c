/* A strided view against its tensor: whether it stays inside, and how their axes relate. */
#include <stdint.h>
#include <stdlib.h>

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

/* The axis whose own stride is the largest that is not above the given one; -1 if there is none. */
static int axis_of_stride(fk_shape tensor, int stride, int *step)
{
    int found = -1;
    for (int axis = tensor.rank - 1, dense = 1; axis >= 0; dense *= tensor.dims[axis--]) {
        if (tensor.dims[axis] > 1 && dense <= abs(stride)) {
            found = stride % dense ? -1 : axis;
            *step = stride / dense;
        }
    }
    return found;
}

bool fk_view_map_axes(const fk_view *view, fk_shape tensor, AxisMap *map)
{
    long long lowest[FK_MAX_RANK], highest[FK_MAX_RANK];
    *map = (AxisMap){0};
    for (int axis = tensor.rank - 1, rest = view->offset; axis >= 0; rest /= tensor.dims[axis--])
        lowest[axis] = highest[axis] = map->starts[axis] = rest % tensor.dims[axis];

    fk_shape shape = view->shape;
    for (int axis = shape.rank - 1, dense = 1; axis >= 0; dense *= shape.dims[axis--]) {
        int stride = view->strides ? view->strides[axis] : dense;
        if (shape.dims[axis] == 1 || stride == 0)
            continue;
        int along = map->along[axis] = axis_of_stride(tensor, stride, &map->steps[axis]);
        if (along < 0)
            return false;
        (stride < 0 ? lowest : highest)[along] +=
            (long long)map->steps[axis] * (shape.dims[axis] - 1);
        if (lowest[along] < 0 || highest[along] >= tensor.dims[along])
            return false;
    }
    return true;
}

int fk_view_quad_axis(const AxisMap *map, int view_rank, int tensor_axis)
{
    if (tensor_axis < 0 || map->starts[tensor_axis] % QUAD)
        return -1;
    int found = -1;
    for (int axis = 0; axis < view_rank; axis++) {
        if (map->along[axis] != tensor_axis || map->steps[axis] % QUAD == 0)
            continue;
        if (map->steps[axis] != 1 || found >= 0)
            return -1;
        found = axis;
    }
    return found;
}

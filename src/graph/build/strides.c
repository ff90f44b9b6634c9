#include "graph/build/strides.h"

View fk_view_row_major(Dims dims)
{
    View view = {.dims = dims};
    for (int axis = dims.rank - 1, stride = 1; axis >= 0; axis--) {
        view.strides[axis] = dims.sizes[axis] == 1 ? 0 : stride;
        stride *= dims.sizes[axis];
    }
    return view;
}

/* The same elements in as few axes as there can be. */
static View coalesce(const View *view)
{
    View result = {.offset = view->offset};
    for (int axis = 0; axis < view->dims.rank; axis++) {
        int size = view->dims.sizes[axis], stride = view->strides[axis];
        int last = result.dims.rank - 1;
        if (size == 1)
            continue;
        if (last >= 0 && result.strides[last] == (int64_t)size * stride)
            size *= result.dims.sizes[last];
        else
            last = result.dims.rank++;
        result.dims.sizes[last] = size;
        result.strides[last] = stride;
    }
    return result;
}

typedef struct Index {
    int64_t along[FK_MAX_RANK];
} Index;

static Index index_of(const Dims *dims, int offset)
{
    Index index = {{0}};
    for (int axis = dims->rank - 1; axis >= 0; axis--) {
        index.along[axis] = offset % dims->sizes[axis];
        offset /= dims->sizes[axis];
    }
    return index;
}

static int locate(const View *view, const Index *index)
{
    int64_t offset = view->offset;
    for (int axis = 0; axis < view->dims.rank; axis++)
        offset += index->along[axis] * view->strides[axis];
    return (int)offset;
}

/* One step along an outer axis moves the inner index by some amount. If all such steps together
 * never carry from one inner axis to the next, that amount is the same everywhere. */
bool fk_view_compose(const View *inner, const View *outer, View *result)
{
    View merged = coalesce(inner);
    Index start = index_of(&merged.dims, outer->offset), least = start, most = start;
    *result = (View){.dims = outer->dims, .offset = locate(&merged, &start)};
    for (int axis = 0; axis < outer->dims.rank; axis++) {
        Index next = index_of(&merged.dims, outer->offset + outer->strides[axis]);
        result->strides[axis] = locate(&merged, &next) - result->offset;
        for (int k = 0; k < merged.dims.rank; k++) {
            int64_t reach = (next.along[k] - start.along[k]) * (outer->dims.sizes[axis] - 1);
            (reach < 0 ? &least : &most)->along[k] += reach;
            if (least.along[k] < 0 || most.along[k] >= merged.dims.sizes[k])
                return false;
        }
    }
    return true;
}

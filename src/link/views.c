/* Strided views: an input whose indices are mapped to another tensor's, with no copy. */
#include "link/parts.h"

/* With 0 for an axis of size 1, whose stride means nothing. */
static int *strides_of(Job *job, fk_shape shape, const int *given)
{
    int *strides = NEW_ARRAY(job, int, FK_MAX_RANK);
    for (int axis = shape.rank - 1, dense = 1; axis >= 0; dense *= shape.dims[axis--]) {
        if (shape.dims[axis] > 1)
            strides[axis] = given ? given[axis] : dense;
    }
    return strides;
}

/* Then any shape of as many elements lies in the same texels. */
static bool is_row_major(const fk_spec *spec)
{
    return spec->layout != FK_LAYOUT_PACKED && spec->layout != FK_LAYOUT_IMAGE &&
           !fk_layout_is_quads(spec->layout);
}

static const int *needed_strides(Job *job, const fk_binding *binding)
{
    const fk_view *view = &binding->view;
    size_t count = fk_shape_count(view->shape);
    if (count == 0)
        return NEW_ARRAY(job, int, FK_MAX_RANK);
    const int *strides = strides_of(job, view->shape, view->strides);
    bool is_reshape =
        count == fk_shape_count(binding->spec.shape) &&
        memcmp(strides, strides_of(job, view->shape, NULL), sizeof(int) * FK_MAX_RANK) == 0;
    bool lies_alike =
        is_row_major(&binding->spec) || fk_shape_equal(view->shape, binding->spec.shape);
    return is_reshape && lies_alike ? NULL : strides;
}

/* By the tensor's own axes if the view allows, and else by offsets. */
static void map_view(Job *job, KernelInput *input, const fk_view *view, fk_spec *addressed)
{
    AxisMap *map = NEW(job, AxisMap);
    if (!fk_shape_count(view->shape))
        return;
    if (fk_grid(addressed).is_flat || !fk_view_map_axes(view, addressed->shape, map)) {
        if (!is_row_major(addressed))
            return;
        int *count = NEW(job, int);
        *count = (int)fk_shape_count(addressed->shape);
        addressed->shape = (fk_shape){count, 1};
        fk_view_map_axes(view, addressed->shape, map);
    }
    input->map = map;
}

void fk_apply_view(Job *job, KernelInput *input, fk_binding *binding)
{
    const fk_view *view = &binding->view;
    fk_spec addressed = binding->spec;
    if (fk_view_is_given(view)) {
        const char *what = fk_format_string(job, "input %s", binding->name);
        if (!fk_view_check(view, binding->spec.shape, what, job->error))
            fk_escape(job);
        input->strides = needed_strides(job, binding);
        if (input->strides)
            map_view(job, input, view, &addressed);
        else
            addressed.shape = view->shape;
        binding->spec.shape = view->shape;
    }
    input->addressed = addressed.shape;
    input->grid = fk_grid(&addressed);
}

int fk_input_quad_axis(const KernelInput *input)
{
    fk_shape shape = input->binding->spec.shape;
    if (input->stage || input->grid.is_flat || !shape.rank || (input->strides && !input->map))
        return -1;
    return input->map ? fk_view_quad_axis(input->map, shape.rank, input->grid.quad_axis)
                      : input->grid.quad_axis;
}

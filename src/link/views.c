/* Strided views: an input whose indices are mapped to another tensor's, with no copy. */
#include "layout/layout.h"
#include "link/linker.h"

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
    return spec->layout != FK_LAYOUT_PACKED && spec->layout != FK_LAYOUT_IMAGE;
}

static const int *needed_strides(Linker *linker, const fk_binding *binding)
{
    const fk_view *view = &binding->view;
    size_t count = fk_shape_count(view->shape);
    if (count == 0)
        return NEW_ARRAY(linker->job, int, FK_MAX_RANK);
    const int *strides = strides_of(linker->job, view->shape, view->strides);
    bool is_reshape =
        count == fk_shape_count(binding->spec.shape) &&
        memcmp(strides, strides_of(linker->job, view->shape, NULL), sizeof(int) * FK_MAX_RANK) == 0;
    bool lies_alike =
        is_row_major(&binding->spec) || fk_shape_equal(view->shape, binding->spec.shape);
    return is_reshape && lies_alike ? NULL : strides;
}

void fk_apply_view(Linker *linker, Input *input, fk_binding *binding)
{
    const fk_view *view = &binding->view;
    fk_spec addressed = binding->spec;
    if (fk_view_is_given(view)) {
        const char *what = fk_format_string(linker->job, "input %s", binding->name);
        if (!fk_view_check(view, binding->spec.shape, what, linker->job->error))
            fk_escape(linker->job);
        input->strides = needed_strides(linker, binding);
        if (!input->strides) {
            addressed.shape = view->shape;
        } else if (is_row_major(&addressed)) {
            int *count = NEW(linker->job, int);
            *count = (int)fk_shape_count(addressed.shape);
            addressed.shape = (fk_shape){count, 1};
        }
        binding->spec.shape = view->shape;
    }
    input->addressed = addressed.shape;
    input->grid = fk_grid(&addressed);
}

Indices fk_look_through_view(Code *code, const Input *input, const Indices *indices)
{
    fk_putf(&code->text, "int place = %d", input->binding->view.offset);
    for (int axis = 0; axis < input->binding->spec.shape.rank; axis++) {
        if (input->strides[axis])
            fk_putf(&code->text, " + %s * %d", indices->axes[axis], input->strides[axis]);
    }
    fk_put(&code->text, ";\n");
    Indices addressed = fk_numbered_indices(code, "", 0);
    fk_unflatten(code, "place", input->addressed.dims, 0, input->addressed.rank, &addressed);
    return addressed;
}

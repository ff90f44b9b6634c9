/* Strided views: an input whose indices are mapped to another tensor's, with no copy. */
#include "layout/layout.h"
#include "link/linker.h"

static void check_shape(Linker *linker, const fk_binding *binding)
{
    fk_shape shape = binding->view.shape;
    double count = 1;
    bool is_valid = shape.dims && shape.rank >= 0 && shape.rank <= FK_MAX_RANK;
    for (int axis = 0; is_valid && axis < shape.rank; axis++) {
        is_valid = shape.dims[axis] >= 0;
        count *= shape.dims[axis];
    }
    if (!is_valid || count > INT32_MAX)
        fk_fail(linker->job, FK_ERROR_SHAPE, NULL,
                "the view of input %s needs a shape: up to %d sizes, none negative, and fewer than "
                "2^31 elements",
                binding->name, FK_MAX_RANK);
}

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

static void check_reach(Linker *linker, const fk_binding *binding, const int *strides)
{
    fk_shape shape = binding->view.shape;
    double lowest = binding->view.offset, highest = lowest;
    for (int axis = 0; axis < shape.rank; axis++)
        *(strides[axis] < 0 ? &lowest : &highest) += (double)strides[axis] * (shape.dims[axis] - 1);
    size_t count = fk_shape_count(binding->spec.shape);
    if (lowest < 0 || highest >= (double)count)
        fk_fail(
            linker->job, FK_ERROR_SHAPE, NULL,
            "the view %s of input %s reaches from element %.0f to %.0f, but the tensor %s has %zu",
            fk_shape_text(shape).text, binding->name, lowest, highest,
            fk_shape_text(binding->spec.shape).text, count);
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
    check_reach(linker, binding, strides);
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
    if (view->shape.dims || view->shape.rank || view->offset || view->strides) {
        check_shape(linker, binding);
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

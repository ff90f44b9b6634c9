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
    return spec->layout != FK_LAYOUT_PACKED && spec->layout != FK_LAYOUT_IMAGE &&
           !fk_layout_is_quads(spec->layout);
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

/* By the tensor's own axes if the view allows, and else by offsets. */
static void map_view(Linker *linker, Input *input, const fk_view *view, fk_spec *addressed)
{
    AxisMap *map = NEW(linker->job, AxisMap);
    if (!fk_shape_count(view->shape))
        return;
    if (fk_grid(addressed).is_flat || !fk_view_map_axes(view, addressed->shape, map)) {
        if (!is_row_major(addressed))
            return;
        int *count = NEW(linker->job, int);
        *count = (int)fk_shape_count(addressed->shape);
        addressed->shape = (fk_shape){count, 1};
        fk_view_map_axes(view, addressed->shape, map);
    }
    input->map = map;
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
        if (input->strides)
            map_view(linker, input, view, &addressed);
        else
            addressed.shape = view->shape;
        binding->spec.shape = view->shape;
    }
    input->addressed = addressed.shape;
    input->grid = fk_grid(&addressed);
}

/* With `quad_axis`, the indices count quads on that axis of the grid and on the view's own. */
static Indices follow_map(Code *code, const Input *input, const Indices *indices, int quad_axis)
{
    const AxisMap *map = input->map;
    Indices addressed = fk_numbered_indices(code, "", 0);
    for (int along = 0; along < input->addressed.rank; along++) {
        int unit = along == quad_axis ? QUAD : 1;
        Text sum = {.job = code->text.job};
        int start = map->starts[along] / unit;
        fk_putf(&sum, "(%s", start ? fk_derived_size_text(code, start) : "0");
        for (int axis = 0; axis < input->binding->spec.shape.rank; axis++) {
            int step = map->along[axis] == along ? map->steps[axis] : 0;
            if (step == 1)
                fk_putf(&sum, " + %s", indices->axes[axis]);
            else if (step)
                fk_putf(&sum, " + %s * %s", indices->axes[axis],
                        fk_derived_size_text(code, step / unit));
        }
        fk_put(&sum, ")");
        addressed.axes[along] = fk_text_string(&sum);
    }
    return addressed;
}

Indices fk_look_through_view(Code *code, const Input *input, const Indices *indices)
{
    if (input->map)
        return follow_map(code, input, indices, -1);
    fk_putf(&code->text, "int place = %s", fk_size_text(code, &input->binding->view.offset));
    for (int axis = 0; axis < input->binding->spec.shape.rank; axis++) {
        if (input->strides[axis])
            fk_putf(&code->text, " + %s * %s", indices->axes[axis],
                    fk_size_text(code, &input->strides[axis]));
    }
    fk_put(&code->text, ";\n");
    Indices addressed = fk_numbered_indices(code, "", 0);
    fk_unflatten(code, "place", input->addressed.dims, 0, input->addressed.rank, &addressed);
    return addressed;
}

int fk_input_quad_axis(const Input *input)
{
    fk_shape shape = input->binding->spec.shape;
    if (input->stage || input->grid.is_flat || !shape.rank || (input->strides && !input->map))
        return -1;
    return input->map ? fk_view_quad_axis(input->map, shape.rank, input->grid.quad_axis)
                      : input->grid.quad_axis;
}

const char *fk_sample_quad(Code *code, const Input *input, const Indices *indices)
{
    Indices texel = input->map ? follow_map(code, input, indices, input->grid.quad_axis) : *indices;
    return FORMAT(code, "texture(fk_sampler_%d, %s)", input->number,
                  fk_texel_coordinates(code, &input->grid, &texel));
}

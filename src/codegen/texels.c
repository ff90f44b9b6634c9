#include "codegen/texels.h"

#include "layout/format.h"

/* With `quad_axis`, the indices count quads on that axis of the grid and on the view's own. */
static Indices follow_map(Code *code, const KernelInput *input, const Indices *indices,
                          int quad_axis)
{
    const AxisMap *map = input->map;
    Indices addressed = fk_zero_indices(code);
    for (int along = 0; along < input->addressed.rank; along++) {
        int unit = along == quad_axis ? QUAD : 1, start = map->starts[along] / unit;
        bool may_move = along == quad_axis && fk_has_general_address(code, &input->grid);
        Expr *sum = start || may_move ? fk_derived_size(code, start) : NULL;
        for (int axis = 0; axis < input->binding->spec.shape.rank; axis++) {
            int step = map->along[axis] == along ? map->steps[axis] : 0;
            Expr *index = indices->axes[axis];
            if (step == 1)
                sum = CHAIN(sum, PLUS, index);
            else if (step)
                sum = CHAIN(sum, PLUS, OP(index, STAR, fk_derived_size(code, step / unit)));
        }
        if (sum)
            addressed.axes[along] = sum;
    }
    return addressed;
}

static Indices follow_strides(Code *code, const KernelInput *input, const Indices *indices)
{
    Expr *place = fk_size(code, &input->binding->view.offset);
    for (int axis = 0; axis < input->binding->spec.shape.rank; axis++) {
        const int *stride = &input->strides[axis];
        if (*stride)
            place = OP(place, PLUS, OP(indices->axes[axis], STAR, fk_size(code, stride)));
    }
    return fk_unflatten(code, fk_local(code, "place", place), input->addressed);
}

Expr *fk_fetch_element(Code *code, const KernelInput *input, const Indices *indices)
{
    Indices own = input->map       ? follow_map(code, input, indices, -1)
                  : input->strides ? follow_strides(code, input, indices)
                                   : *indices;
    const Grid *grid = fk_grid_of_elements(code, &input->grid);
    Expr *lane, *coordinates = fk_element_coordinates(code, grid, input->addressed, &own, &lane);
    return fk_decoded(code, input, fk_sample(code, input, coordinates), lane);
}

Expr *fk_fetch_quad(Code *code, const KernelInput *input, const Indices *indices)
{
    Indices texel = input->map ? follow_map(code, input, indices, input->grid.quad_axis) : *indices;
    /* So that a whole tensor is read as some of its channels are. */
    if (!input->map && fk_has_general_address(code, &input->grid))
        texel.axes[input->grid.quad_axis] =
            OP(fk_derived_size(code, 0), PLUS, texel.axes[input->grid.quad_axis]);
    const Module *module = code->module;
    /* A size that is a uniform is divided by in floats. */
    if (module->traits->fetches == FETCH_BY_TEXEL && module->target->has_es300_language &&
        !module->uniform_sizes)
        return BUILTIN(TEXEL_FETCH, VAR(input->sampler), fk_texel_place(code, &input->grid, &texel),
                       INT(0));
    return fk_sample(code, input, fk_texel_coordinates(code, &input->grid, &texel));
}

bool fk_takes_every_other(const KernelInput *input, int axis)
{
    const AxisMap *map = input->map;
    int along = input->grid.quad_axis;
    bool takes = map && along >= 0 && !input->grid.is_flat && map->along[axis] == along &&
                 map->steps[axis] == 2 && map->starts[along] % QUAD < 2;
    for (int other = 0; takes && other < input->binding->spec.shape.rank; other++)
        takes = other == axis || map->along[other] != along || map->steps[other] % QUAD == 0;
    return takes;
}

Expr *fk_fetch_every_other(Code *code, const KernelInput *input, const Indices *indices, int axis)
{
    int along = input->grid.quad_axis;
    Indices others = *indices;
    others.axes[axis] = INT(0);
    Indices texel = follow_map(code, input, &others, along);
    Expr *first = OP(texel.axes[along], PLUS, fk_scaled(code, indices->axes[axis], 2, 0));
    uint8_t lane = (uint8_t)(input->map->starts[along] % QUAD), lanes[] = {lane, lane + 2};
    Expr *halves[2];
    for (int i = 0; i < 2; i++) {
        texel.axes[along] = fk_scaled(code, first, 1, i);
        Expr *fetched = fk_sample(code, input, fk_texel_coordinates(code, &input->grid, &texel));
        halves[i] = fk_local(code, NAMED("half%d", i), fk_swizzle(code, fetched, lanes, 2));
    }
    return MAKE(fk_texel_type(&input->binding->spec), halves[0], halves[1]);
}

/* In packed4, a texel holds two pairs. */
static Expr *fetch_pair(Code *code, const KernelInput *input, const Indices *first)
{
    Expr *lane, *at = fk_element_coordinates(code, fk_grid_of_elements(code, &input->grid),
                                             input->addressed, first, &lane);
    Expr *texel = fk_local(code, "texel", fk_sample(code, input, at));
    return SELECT(OP(lane, LESS, INT(2)), fk_components(code, texel, 0, 2),
                  fk_components(code, texel, 2, 2));
}

Expr *fk_fetch_vector(Code *code, const KernelInput *input, const Indices *indices)
{
    const fk_spec *spec = &input->binding->spec;
    int last = spec->shape.rank - 1, width = spec->shape.dims[last];
    const Type *type = fk_vector_type(spec->dtype == FK_INT32 ? BASE_INT : BASE_FLOAT, width);
    Indices element = *indices;
    element.axes[last] = INT(0);
    Expr *channels = NULL;
    if (fk_input_quad_axis(input) == last)
        channels = fk_components(code, fk_fetch_quad(code, input, &element), 0, width);
    else if (width == 2 && spec->layout == FK_LAYOUT_PACKED4 && !input->strides)
        channels = fetch_pair(code, input, &element);
    if (channels)
        return fk_convert(code->module, type, fk_channel_values(code, input, channels));
    Expr *components[QUAD];
    for (int i = 0; i < width; i++) {
        element.axes[last] = INT(i);
        components[i] = fk_fetch_element(code, input, &element);
    }
    return fk_vector_of(code, components, width);
}

Expr *fk_fetch_by_offset(Code *code, const KernelInput *input, Expr *offset)
{
    Grid *flat = NEW(code->module->job, Grid);
    *flat = fk_flat_grid(&input->grid);
    Expr *lane, *at = fk_element_coordinates(code, flat, (fk_shape){flat->sizes, 1},
                                             &(Indices){{offset}}, &lane);
    return fk_decoded(code, input, fk_sample(code, input, at), lane);
}

/* ES 1.00 has no access to a float's bits. */
static bool has_bits(const Code *code)
{
    return code->module->target->has_es300_language;
}

Expr *fk_as_seen(Code *code, const KernelInput *input, Expr *stored)
{
    if (!input->quantisation)
        return stored;
    Expr *by = VAR(input->quantisation);
    Expr *levels = fk_convert(code->module, fk_vector_type(BASE_FLOAT, stored->type->rows), stored);
    return OP(OP(levels, MINUS, fk_components(code, by, 0, 1)), STAR,
              fk_components(code, by, 1, 1));
}

Expr *fk_channel_values(Code *code, const KernelInput *input, Expr *channels)
{
    fk_storage storage = input->tensor.storage;
    if (fk_storage_is_byte(storage))
        channels = ROUTINE(storage == FK_STORAGE_U8 ? "fk_from_u8" : "fk_from_i8", channels);
    return fk_as_seen(code, input, channels);
}

Expr *fk_decoded(Code *code, const KernelInput *input, Expr *texel, Expr *lane)
{
    if (input->tensor.storage == FK_STORAGE_F32_IN_RGBA8)
        return fk_as_seen(code, input,
                          ROUTINE(input->tensor.dtype == FK_INT32 ? "fk_rgba8_to_int"
                                  : has_bits(code)                ? "fk_rgba8_to_float"
                                                                  : "fk_rgba8_to_float_arithmetic",
                                  texel));
    const Scalar *known = fk_value_of(lane);
    Expr *value = known ? fk_components(code, texel, known->i, 1) : ROUTINE("fk_lane", texel, lane);
    value = fk_channel_values(code, input, value);
    bool is_int = input->binding->spec.dtype == FK_INT32;
    return is_int && value->type != TYPE_INT ? MAKE(TYPE_INT, value) : value;
}

Expr *fk_encoded(Code *code, const fk_spec *spec, Expr *elements)
{
    if (spec->storage == FK_STORAGE_F32_IN_RGBA8)
        return ROUTINE(spec->dtype == FK_INT32 ? "fk_int_to_rgba8"
                       : has_bits(code)        ? "fk_float_to_rgba8"
                                               : "fk_float_to_rgba8_arithmetic",
                       fk_components(code, elements, 0, 1));
    if (spec->storage == FK_STORAGE_F16 &&
        fk_has_quirk(code->module->traits, QUIRK_SPOILS_HALF_INFINITY))
        elements = ROUTINE("fk_barely_infinite", elements);
    if (fk_storage_is_byte(spec->storage))
        elements = ROUTINE(spec->storage == FK_STORAGE_U8 ? "fk_to_u8" : "fk_to_i8", elements);
    const Type *type = fk_texel_type(spec);
    int channels = fk_channel_count(spec);
    if (channels == QUAD || fk_format_info(spec->format)->channels < QUAD)
        return elements->type == type ? elements : MAKE(type, elements);
    /* Read back, a lone value is what a texture of one channel gives; and a picture is opaque. */
    Expr *parts[QUAD] = {fk_components(code, elements, 0, channels)};
    for (int i = channels; i < QUAD; i++)
        parts[1 + i - channels] = INT(i == QUAD - 1);
    return fk_construct(code, type, parts, 1 + QUAD - channels);
}

/* The routines of ONNX Runtime Web's catalogue that depend on the layouts.
 *
 * Their order of indices is not uniform, and real kernels rely on it: an unpacked getA takes
 * (..., column, row), and a packed getOutputCoords gives (..., column, row). */
#include "codegen/provide.h"
#include "layout/layout.h"

static void exchange_last_two(Indices *indices, int rank)
{
    if (rank < 2)
        return;
    const char *last = indices->axes[rank - 1];
    indices->axes[rank - 1] = indices->axes[rank - 2];
    indices->axes[rank - 2] = last;
}

/* The items of an array of indices, from the last if `reversed`. */
static Indices array_items(Code *code, const char *array, int rank, bool reversed)
{
    Indices indices = fk_numbered_indices(code, "", 0);
    for (int axis = 0; axis < rank; axis++)
        indices.axes[axis] = FORMAT(code, "%s[%d]", array, reversed ? rank - 1 - axis : axis);
    return indices;
}

static void assign_all(Code *code, const Indices *targets, const Indices *values, int rank)
{
    for (int axis = 0; axis < rank; axis++)
        fk_putf(&code->text, "%s = %s;\n", targets->axes[axis], values->axes[axis]);
    fk_put(&code->text, "}");
}

static void put_float_read(Request *request, const Indices *indices)
{
    Code *code = &request->code;
    bool is_int = *fk_element_type_name(request->linker, request->input) == 'i';
    fk_putf(&code->text, "return %s(fk_read_%d(%s)); }", is_int ? "float" : "",
            request->input->number, fk_joined(code, indices, request->shape.rank));
}

void fk_write_read_float(Request *request)
{
    Indices indices = array_items(&request->code, "m", request->shape.rank, request->variant);
    fk_putf(&request->code.text, "float %s(int m[%d]) {\n", request->name,
            fk_index_rank(request->shape));
    put_float_read(request, &indices);
}

static bool reads_whole_texels(const Request *request)
{
    return request->input->binding->spec.layout == FK_LAYOUT_PACKED;
}

static void put_texel_read(Request *request, const Indices *indices, const char *swizzle)
{
    const Input *input = request->input;
    if (fk_user_accessor(request->linker, request->input))
        fk_fail(request->linker->job, FK_ERROR_UNSUPPORTED, request->call->at,
                "%s reads a whole texel, which would bypass the accessor that a library gives %s",
                request->call->name->text, input->name->text);
    const char *coordinates =
        fk_element_coordinates(&request->code, &input->grid, request->shape, indices, NULL);
    fk_putf(&request->code.text, "return %s(texture(fk_sampler_%d, %s))%s; }",
            input->sampler->type->element->base == BASE_INT ? "vec4" : "", input->number,
            coordinates, swizzle);
}

void fk_write_get(Request *request)
{
    bool is_packed = reads_whole_texels(request);
    Indices indices = fk_begin_with_indices(request, is_packed ? "vec4" : "float");
    if (is_packed) {
        fk_guard_indices(request, &indices);
        put_texel_read(request, &indices, "");
    } else {
        exchange_last_two(&indices, request->shape.rank);
        put_float_read(request, &indices);
    }
}

/* Appends statements that find the indices of the element in this fragment's first lane. */
static Indices locate_output(Request *request)
{
    const Linker *linker = request->linker;
    Indices texel = fk_locate_texel(&request->code, &linker->output_grid, "fk_centre", NULL);
    return fk_slot_indices(&request->code, &linker->output_grid, linker->output.shape, &texel, 0);
}

void fk_write_get_at_output(Request *request)
{
    static const char *const repeats[2][2] = {{"", ".xxzz"}, {".xyxy", ".xxxx"}};
    fk_require_broadcast(request);
    fk_shape own = request->shape, output = request->linker->output.shape;
    bool is_packed = reads_whole_texels(request);
    fk_putf(&request->code.text, "%s %s() {\n", is_packed ? "vec4" : "float", request->name);
    Indices element = locate_output(request);
    Indices indices = fk_broadcast_indices(own, output, &element);
    if (is_packed)
        put_texel_read(request, &indices,
                       repeats[fk_size_from_end(own, 2) != fk_size_from_end(output, 2)]
                              [fk_size_from_end(own, 1) != fk_size_from_end(output, 1)]);
    else
        put_float_read(request, &indices);
}

void fk_write_broadcast_indices(Request *request)
{
    Code *code = &request->code;
    fk_shape own = request->shape;
    fk_shape output = fk_output_spec(request->linker, request->call->at)->shape;
    int rank = fk_index_rank(own), output_rank = fk_index_rank(output);
    int copied = request->variant ? 2 : 0;
    if (rank > output_rank || own.rank < copied)
        fk_fail(code->text.job, FK_ERROR_SHAPE, request->call->at,
                "there is no %s for an input of %s and an output of %s", request->call->name->text,
                fk_shape_text(own).text, fk_shape_text(output).text);

    fk_putf(&code->text, "void %s(int i[%d], out int a[%d]) {\n", request->name, output_rank, rank);
    for (int axis = 0; axis < rank; axis++) {
        int from = axis + output_rank - rank;
        if (axis >= rank - copied)
            fk_putf(&code->text, "a[%d] = i[%d];\n", axis, from);
        else if (own.rank && own.dims[axis] > 1)
            fk_putf(&code->text, "a[%d] = fk_wrap(i[%d], %s);\n", axis, from,
                    fk_size_text(code, &own.dims[axis]));
        else
            fk_putf(&code->text, "a[%d] = 0;\n", axis);
    }
    fk_put(&code->text, "}");
}

/* The grid of the input, or else of the output, for a routine that counts in texels. */
static const Grid *texel_grid(Request *request)
{
    const Input *input = request->input;
    const fk_spec *spec =
        input ? &input->binding->spec : fk_output_spec(request->linker, request->call->at);
    const Grid *grid = input ? &input->grid : &request->linker->output_grid;
    fk_require_texel_shape(request->linker, spec, request->call->name->text, request->call->at);
    return grid;
}

static void write_unflatten(Request *request, const Grid *grid, bool reversed)
{
    Code *code = &request->code;
    Indices values, targets = array_items(code, "a", grid->rank, reversed);
    fk_putf(&code->text, "void %s(int offset, out int a[%d]) {\n", request->name, grid->rank);
    fk_unflatten(code, "offset", grid->texels, 0, grid->rank, &values);
    assign_all(code, &targets, &values, grid->rank);
}

void fk_write_offset_to_indices(Request *request)
{
    write_unflatten(request, texel_grid(request), request->variant);
}

void fk_write_indices_to_offset(Request *request)
{
    Code *code = &request->code;
    const Grid *grid = texel_grid(request);
    Indices indices = array_items(code, "a", grid->rank, request->variant);
    /* Pure arithmetic: kernels step past the end of an axis of size 1, too. */
    fk_putf(&code->text, "int %s(int a[%d]) { return ", request->name, grid->rank);
    for (int axis = grid->rank - 1, stride = 1; axis > 0; axis--) {
        stride *= grid->texels[axis];
        fk_putf(&code->text, "%s * %s + ", indices.axes[axis - 1],
                fk_derived_size_text(code, stride));
    }
    fk_putf(&code->text, "%s; }", indices.axes[grid->rank - 1]);
}

void fk_write_increment_indices(Request *request)
{
    Text *text = &request->code.text;
    const Grid *grid = texel_grid(request);
    fk_putf(text, "void %s(int axis, inout int a[%d]) {\n", request->name, grid->rank);
    for (int axis = grid->rank - 1; axis >= 0; axis--)
        fk_putf(text, "if (axis >= %d) { a[%d] += 1; if (a[%d] < %s) return; a[%d] = 0; }\n", axis,
                axis, axis, fk_size_text(&request->code, &grid->texels[axis]), axis);
    fk_put(text, "}");
}

void fk_write_to_vec(Request *request)
{
    Code *code = &request->code;
    const Grid *grid = texel_grid(request);
    if (!request->variant) {
        write_unflatten(request, grid, false);
        return;
    }
    fk_putf(&code->text, "void %s(vec2 coords, out int a[%d]) {\n", request->name, grid->rank);
    Indices targets = array_items(code, "a", grid->rank, false);
    Indices values = fk_locate_texel(code, grid, "coords", NULL);
    assign_all(code, &targets, &values, grid->rank);
}

void fk_write_output_coords(Request *request)
{
    Code *code = &request->code;
    const fk_spec *output = fk_output_spec(request->linker, request->call->at);
    int rank = fk_index_rank(output->shape);
    if (rank > 6)
        fk_fail(code->text.job, FK_ERROR_SHAPE, request->call->at,
                "getOutputCoords goes up to rank 6, and the output has rank %d; use "
                "process(int idx[RANK])",
                rank);
    const char *type = rank == 1 ? "int" : FORMAT(code, "ivec%d", rank);
    fk_putf(&code->text, "%s %s() {\n", type, request->name);
    Indices indices = locate_output(request);
    if (output->layout == FK_LAYOUT_PACKED)
        exchange_last_two(&indices, rank);
    fk_putf(&code->text, "return %s(%s); }", rank == 1 ? "" : type,
            fk_joined(code, &indices, rank));
}

void fk_write_set_output(Request *request)
{
    fk_output_spec(request->linker, request->call->at);
    fk_putf(&request->code.text,
            request->linker->output_grid.lanes == 1
                ? "void %s(float value) { fk_fragment = encode(value); }"
                : "void %s(vec4 value) { fk_fragment = value; }",
            request->name);
}

void fk_write_frag_coord(Request *request)
{
    const fk_spec *output = &request->linker->output;
    const char *width = fk_size_text(&request->code, &output->width);
    fk_putf(&request->code.text,
            "vec4 %s() { return vec4(floor(fk_centre * vec2(%s, %s)) + 0.5, 0.5, 1.0); }",
            request->name, width, fk_size_text(&request->code, &output->height));
}

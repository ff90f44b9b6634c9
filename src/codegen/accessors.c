/* The routines that read an input by its logical indices, in any layout and storage. */
#include "codegen/provide.h"
#include "layout/layout.h"

static const char *const edge_suffixes[] = {
    [EDGE_NONE] = "",      [EDGE_CLAMP] = "_clamp",   [EDGE_WRAP] = "_wrap",
    [EDGE_ZERO] = "_zero", [EDGE_STORED] = "_stored",
};

static const char *stored_type_name(const Input *input)
{
    return input->binding->spec.dtype == FK_INT32 ? "int" : "float";
}

const char *fk_element_type_name(Linker *linker, Input *input)
{
    const Function *accessor = fk_user_accessor(linker, input);
    return accessor ? accessor->result->spelling : stored_type_name(input);
}

Indices fk_begin_with_indices(Request *request, const char *result)
{
    Text *text = &request->code.text;
    Indices indices = fk_numbered_indices(&request->code, "i%d", request->shape.rank);
    fk_putf(text, "%s %s(", result, request->name);
    for (int axis = 0; axis < request->shape.rank; axis++)
        fk_putf(text, "%sint %s", axis ? ", " : "", indices.axes[axis]);
    fk_put(text, ") {\n");
    return indices;
}

static void put_outside(Request *request, const Indices *indices)
{
    for (int axis = 0; axis < request->shape.rank; axis++)
        fk_putf(&request->code.text, "%s%s < 0 || %s >= %s", axis ? " || " : "",
                indices->axes[axis], indices->axes[axis],
                fk_size_text(&request->code, &request->shape.dims[axis]));
}

void fk_guard_indices(Request *request, const Indices *indices)
{
    const Module *module = request->linker->module;
    Text *text = &request->code.text;
    fk_shape shape = request->shape;
    if ((module->reports & FAULT_BIT(FAULT_TENSOR_INDEX)) && shape.rank) {
        fk_put(text, "fk_note_index(");
        put_outside(request, indices);
        for (int axis = 0; axis < FK_MAX_RANK; axis++)
            fk_putf(text, ", %s", axis < shape.rank ? indices->axes[axis] : "0");
        fk_put(text, ");\n");
    }
    for (int axis = 0; axis < shape.rank && (module->safe || module->check); axis++) {
        if (shape.dims[axis] > 1)
            fk_putf(text, "%s = clamp(%s, 0, %s - 1);\n", indices->axes[axis], indices->axes[axis],
                    fk_size_text(&request->code, &request->shape.dims[axis]));
    }
}

static void write_fetch(Request *request)
{
    Code *code = &request->code;
    const Input *input = request->input;
    const char *type = stored_type_name(input);
    Indices indices = fk_begin_with_indices(request, type);
    fk_guard_indices(request, &indices);
    if (!fk_shape_count(request->shape)) {
        fk_putf(&code->text, "return %s(0); }", type);
        return;
    }
    if (input->strides)
        indices = fk_look_through_view(code, input, &indices);
    const char *lane;
    const char *coordinates = fk_element_coordinates(code, fk_grid_of_elements(code, &input->grid),
                                                     input->addressed, &indices, &lane);
    const char *texel = FORMAT(code, "texture(fk_sampler_%d, %s)", input->number, coordinates);
    const char *value = fk_decoded(code, &input->binding->spec, texel, lane ? lane : ".x");
    fk_putf(&code->text, "return %s; }", value);
}

static void write_edge(Request *request, Edge edge)
{
    Code *code = &request->code;
    const char *type = fk_element_type_name(request->linker, request->input);
    Indices indices = fk_begin_with_indices(request, type);
    if (!fk_shape_count(request->shape)) {
        fk_putf(&code->text, "return %s(0); }", type);
        return;
    }
    if (edge == EDGE_ZERO && request->shape.rank) {
        fk_put(&code->text, "if (");
        put_outside(request, &indices);
        fk_putf(&code->text, ") return %s(0);\n", type);
    }
    for (int axis = 0; axis < request->shape.rank; axis++) {
        const char *size = fk_size_text(code, &request->shape.dims[axis]);
        if (edge == EDGE_CLAMP)
            indices.axes[axis] = FORMAT(code, "clamp(%s, 0, %s - 1)", indices.axes[axis], size);
        else if (edge == EDGE_WRAP)
            indices.axes[axis] = FORMAT(code, "fk_wrap(%s, %s)", indices.axes[axis], size);
    }
    fk_putf(&code->text, "return fk_read_%d(%s); }", request->input->number,
            fk_joined(code, &indices, request->shape.rank));
}

void fk_write_read(Request *request)
{
    if (request->variant == EDGE_NONE || request->variant == EDGE_STORED)
        write_fetch(request);
    else
        write_edge(request, request->variant);
}

void fk_write_read_array(Request *request)
{
    Code *code = &request->code;
    Input *input = request->input;
    Indices indices = fk_numbered_indices(code, "index[%d]", request->shape.rank);
    fk_putf(&code->text, "%s %s(int index[%d]) { return fk_read_%d%s(%s); }",
            request->variant == EDGE_STORED ? stored_type_name(input)
                                            : fk_element_type_name(request->linker, input),
            request->name, fk_index_rank(request->shape), input->number,
            edge_suffixes[request->variant], fk_joined(code, &indices, request->shape.rank));
}

/* A vec4 with zeros in the lanes that lie beyond the end of the axis. */
static void put_quad(Request *request, const char *quad, const char *lanes[QUAD])
{
    Text *text = &request->code.text;
    const int *place = &request->shape.dims[request->variant];
    int size = *place;
    bool has_any_tail = request->linker->module->uniform_sizes && size > 1 && size % QUAD;
    fk_put(text, "return vec4(");
    for (int lane = 0; lane < QUAD; lane++) {
        fk_put(text, lane ? ", " : "");
        if (has_any_tail && lane)
            fk_putf(text, "%s * %d + %d < %s ? float(%s) : 0.0", quad, QUAD, lane,
                    fk_size_text(&request->code, place), lanes[lane]);
        else if (lane >= size)
            fk_put(text, "0");
        else if (size % QUAD && lane >= size % QUAD)
            fk_putf(text, "%s < %d ? float(%s) : 0.0", quad, size / QUAD, lanes[lane]);
        else
            fk_put(text, lanes[lane]);
    }
    fk_put(text, "); }");
}

void fk_write_read_quad(Request *request)
{
    Code *code = &request->code;
    const Input *input = request->input;
    int axis = request->variant;
    if (axis >= request->shape.rank)
        fk_fail(request->linker->job, FK_ERROR_SHAPE, request->call->at, "%s has no axis %d",
                input->name->text, axis);
    Indices indices = fk_begin_with_indices(request, "vec4");
    const char *quad = indices.axes[axis];
    const char *lanes[QUAD] = {"texel.x", "texel.y", "texel.z", "texel.w"};
    if (fk_input_quad_axis(input) != axis || !fk_shape_count(request->shape)) {
        for (int lane = 0; lane < QUAD; lane++) {
            indices.axes[axis] = FORMAT(code, "%s * %d + %d", quad, QUAD, lane);
            lanes[lane] = FORMAT(code, "fk_read_%d(%s)", input->number,
                                 fk_joined(code, &indices, request->shape.rank));
        }
        put_quad(request, quad, lanes);
        return;
    }
    const char *texel = fk_sample_quad(code, input, &indices);
    if (fk_layout_is_quads(input->tensor.layout) && !input->map) {
        fk_putf(&code->text, "return vec4(%s); }", texel); /* Its padding is zero. */
        return;
    }
    fk_putf(&code->text, "vec4 texel = vec4(%s);\n", texel);
    put_quad(request, quad, lanes);
}

void fk_write_read_quad_array(Request *request)
{
    Code *code = &request->code;
    Indices indices = fk_numbered_indices(code, "index[%d]", request->shape.rank);
    fk_putf(&code->text, "vec4 %s(int index[%d]) { return fk_read_%d_quad%d(%s); }", request->name,
            fk_index_rank(request->shape), request->input->number, request->variant,
            fk_joined(code, &indices, request->shape.rank));
}

void fk_require_broadcast(Request *request)
{
    fk_shape output = fk_output_spec(request->linker, request->call->at)->shape;
    if (!fk_broadcasts(request->shape, output))
        fk_fail(request->linker->job, FK_ERROR_SHAPE, request->call->at,
                "%s is %s, which does not broadcast to the output's %s", request->input->name->text,
                fk_shape_text(request->shape).text, fk_shape_text(output).text);
}

void fk_write_read_broadcast(Request *request)
{
    Linker *linker = request->linker;
    Code *code = &request->code;
    Input *input = request->input;
    fk_require_broadcast(request);
    input->broadcast_at = request->call->at;
    const char *type = fk_element_type_name(linker, input);
    /* A user's accessor may do anything, so it is called just when the kernel asks. */
    if (input->accessor) {
        Indices element = fk_numbered_indices(code, "fk_element[%d]", linker->output.shape.rank);
        Indices own = fk_broadcast_indices(request->shape, linker->output.shape, &element);
        fk_putf(&code->text, "%s %s() { return fk_read_%d(%s); }", type, request->name,
                input->number, fk_joined(code, &own, request->shape.rank));
    } else {
        fk_putf(&code->text, "@inline %s %s() { return fk_value_%d; }", type, request->name,
                input->number);
    }
}

void fk_write_dim(Request *request)
{
    static const int one[] = {1};
    if (!request->input) {
        /* As RANK is 1 for a scalar, so is its size. */
        fk_shape output = fk_output_spec(request->linker, request->call->at)->shape;
        request->shape = output.rank ? output : (fk_shape){one, 1};
    }
    Text *text = &request->code.text;
    fk_shape shape = request->shape;
    fk_putf(text, "int %s(int axis) { return ", request->name);
    for (int axis = 0; axis < shape.rank; axis++)
        fk_putf(text, "axis == %d || axis == %d ? %s : ", axis, axis - shape.rank,
                fk_size_text(&request->code, &shape.dims[axis]));
    fk_put(text, "0; }");
}

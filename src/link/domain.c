/* What a kernel's `process` ranges over, and whether a vector that it gives is an axis or a texel.
 */
#include "link/parts.h"

enum { OPEN_COUNT = -1 };

/* The signature ------------------------------------------------------------------------------- */

static bool is_exactly_rank(const Token *length)
{
    return length && fk_token_is_word(length + 1, "RANK") && length[2].kind == TOKEN_RIGHT_BRACKET;
}

/* Whether a name in the length of `idx` has a value before the output has a shape. */
static bool is_known_early(Kernel *kernel, const Token *name)
{
    return fk_find_global(&kernel->scope.unit, name->name) ||
           strncmp(name->name->text, "RANK_", 5) == 0;
}

static int count_indices(Kernel *kernel)
{
    const Token *length = kernel->form.length;
    if (!length)
        return OPEN_COUNT;
    const Token *end = fk_skip_brackets(length);
    for (const Token *token = length; token < end; token++)
        if (token->kind == TOKEN_NAME && !is_known_early(kernel, token))
            return OPEN_COUNT;
    return fk_parse_length(&kernel->scope.unit, length);
}

static int first_vector_width(const Form *form)
{
    for (size_t i = 0; i < form->results.count; i++)
        if (form->results.items[i]->rows > 1)
            return form->results.items[i]->rows;
    return 1;
}

static bool has_width(const Form *form, int width)
{
    for (size_t i = 0; i < form->results.count; i++)
        if (form->results.items[i]->rows == width)
            return true;
    return false;
}

/* The inputs ---------------------------------------------------------------------------------- */

static int highest_rank(const Kernel *kernel)
{
    int rank = 0;
    for (size_t i = 0; i < kernel->input_count; i++)
        rank = (int)fk_larger(rank, kernel->bindings[i].spec.shape.rank);
    return rank;
}

static _Noreturn void fail_broadcast(Kernel *kernel, int rank, Location at)
{
    Text shapes = {.job = kernel->job};
    for (size_t i = 0; i < kernel->input_count; i++)
        fk_putf(&shapes, "%s%s is %s", i ? ", " : "", kernel->bindings[i].name,
                fk_shape_text(kernel->bindings[i].spec.shape).text);
    fk_fail(kernel->job, FK_ERROR_SHAPE, at,
            "the inputs%s do not broadcast to one shape (%s), and neither @shape nor the caller "
            "gives the output's",
            rank < highest_rank(kernel) ? "' leading axes" : "", fk_text_string(&shapes));
}

/* Of no more than `rank` leading axes of each. */
static Dims broadcast_inputs(Kernel *kernel, int rank, Location at)
{
    Dims dims = {(int)fk_clamped(rank, 0, highest_rank(kernel)), {0}};
    for (int back = 1; back <= dims.rank; back++) {
        int *size = &dims.sizes[dims.rank - back];
        *size = 1;
        for (size_t i = 0; i < kernel->input_count; i++) {
            fk_shape shape = kernel->bindings[i].spec.shape;
            shape.rank = (int)fk_smaller(shape.rank, dims.rank);
            int own = fk_size_from_end(shape, back);
            if (own != 1 && *size != 1 && own != *size)
                fail_broadcast(kernel, dims.rank, at);
            if (own != 1)
                *size = own;
        }
    }
    return dims;
}

static Dims default_domain(Kernel *kernel, int count, Location at)
{
    int highest = highest_rank(kernel);
    if (kernel->outline.width == 1)
        return broadcast_inputs(kernel, count == highest - 1 && count ? count : highest, at);
    if (is_exactly_rank(kernel->form.length) || count == OPEN_COUNT)
        count = highest - 1;
    return broadcast_inputs(kernel, count, at);
}

/* vec4 process -------------------------------------------------------------------------------- */

static bool reads_without_indices(const Kernel *kernel)
{
    for (const Token *token = kernel->scope.unit.tokens.tokens; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_NAME && token[1].kind == TOKEN_LEFT_PAREN &&
            token[2].kind == TOKEN_RIGHT_PAREN && fk_find_input(kernel, token->name))
            return true;
    return false;
}

static bool is_any_layout_given(const Kernel *kernel)
{
    bool is_given = fk_asked_of_outputs(kernel).layout != FK_LAYOUT_AUTO;
    for (size_t i = 0; i < kernel->input_count; i++)
        is_given |= kernel->given.inputs[i].spec.layout != FK_LAYOUT_AUTO;
    return is_given;
}

/* Where either reading would fit the signature, it is the body that tells. */
static bool try_as_vector(const Kernel *kernel)
{
    Vec4Reading *reading = &kernel->linker->findings->vec4_reading;
    if (!kernel->name && *reading == VEC4_UNDECIDED)
        *reading = VEC4_TRIED_AS_VECTOR;
    return kernel->name || *reading == VEC4_TRIED_AS_VECTOR || *reading == VEC4_IS_VECTOR;
}

static bool returns_texel(const Kernel *kernel, fk_shape given, int count)
{
    const Form *form = &kernel->form;
    if (!form->process || form->results.items[0] != TYPE_VEC4 ||
        fk_token_is_word(form->process - 1, "void") || form->primitive)
        return false;
    if (!form->length) {
        /* For a texel of several elements A() has no meaning, and RGBA8 takes no whole texel. */
        fk_spec asked = fk_asked_of_outputs(kernel);
        fk_layout layout = asked.storage == FK_STORAGE_F32_IN_RGBA8 ? FK_LAYOUT_AUTO : asked.layout;
        return layout == FK_LAYOUT_UNPACKED || (layout && !reads_without_indices(kernel)) ||
               !try_as_vector(kernel);
    }
    if (count == OPEN_COUNT)
        return is_exactly_rank(form->length);
    if (given.dims)
        return count != given.rank - 1;
    return count == fk_index_rank((fk_shape){NULL, highest_rank(kernel)}) &&
           (is_any_layout_given(kernel) || !try_as_vector(kernel));
}

void fk_settle_vec4_reading(Kernel *kernel)
{
    AutoFindings *findings = kernel->linker->findings;
    if (kernel->name || !fk_is_only_tried(findings->vec4_reading))
        return;
    bool is_tied = kernel->style.calls_reference;
    FOR_EACH (const Function, function, kernel->module->functions)
        is_tied |= function->features & HAS_DISCARD;
    if (findings->vec4_reading == VEC4_TRIED_AS_TEXEL && !is_tied)
        fk_escape(kernel->job);
    findings->vec4_reading = is_tied ? VEC4_IS_TEXEL : VEC4_IS_VECTOR;
    if (is_tied)
        fk_start_over(kernel->linker);
}

/* The domain ---------------------------------------------------------------------------------- */

static fk_shape callers_shape(const Kernel *kernel)
{
    const fk_generate_desc *desc = kernel->linker->desc;
    Primitive primitive = kernel->form.primitive;
    if (kernel->name)
        return kernel->given.shape;
    bool is_reshaped = primitive == PRIMITIVE_REDUCE || primitive == PRIMITIVE_SCATTER;
    if (desc->output_count && fk_shape_is_given(desc->output.shape) && !is_reshaped)
        fk_fail(kernel->job, FK_ERROR_ARGUMENT, NULL,
                "`output` is for new tensors; give `output` or `outputs`, and not both");
    return is_reshaped ? desc->output.shape : fk_asked_of_outputs(kernel).shape;
}

fk_shape fk_stated_shape(Kernel *kernel)
{
    fk_shape given = callers_shape(kernel);
    if (fk_shape_is_given(given)) {
        fk_insist(kernel->job, fk_shape_check(given, "the output", kernel->job->error));
        return given;
    }
    if (!kernel->form.shape)
        return given;
    int *dims = NEW_ARRAY(kernel->job, int, FK_MAX_RANK);
    int rank = fk_parse_shape(&kernel->scope.unit, kernel->form.shape, dims);
    kernel->output.is_own_shape = true;
    return (fk_shape){dims, rank};
}

/* A shape for outputs of several widths may be that of any of them. */
static Dims without_vector_axis(Kernel *kernel, fk_shape shape, int count)
{
    const Form *form = &kernel->form;
    Dims dims = fk_dims_from(shape);
    if (kernel->outline.width == 1 || (count == dims.rank && has_width(form, 1)))
        return dims;
    int last = fk_size_from_end(shape, 1);
    if (last == 1 || !has_width(form, last))
        fk_fail(kernel->job, FK_ERROR_SHAPE, form->process->at,
                "process gives a vector of %d, so the last size of its shape must be %d; but that "
                "is %s",
                kernel->outline.width, kernel->outline.width, fk_shape_text(shape).text);
    dims.rank--;
    return dims;
}

static void find_domain(Kernel *kernel, Location at)
{
    Outline *outline = &kernel->outline;
    if (kernel->output.is_pending)
        fk_fail(kernel->job, FK_ERROR_SHAPE, at, "@shape cannot depend on the output's own shape");
    kernel->output.is_pending = true;
    fk_shape stated = fk_stated_shape(kernel);
    int count = count_indices(kernel);
    kernel->output.is_pending = false;
    outline->width = returns_texel(kernel, stated, count) ? 1 : first_vector_width(&kernel->form);
    outline->dtype = kernel->form.results.items[0]->base == BASE_INT ? FK_INT32 : FK_FLOAT32;
    outline->primitive = kernel->form.primitive;
    outline->domain = stated.dims ? without_vector_axis(kernel, stated, count)
                                  : default_domain(kernel, count, at);
    if (outline->width > 1 && outline->domain.rank == FK_MAX_RANK)
        fk_fail(kernel->job, FK_ERROR_SHAPE, kernel->form.process->at,
                "with an axis for its vector, the output's rank is above the limit of %d",
                FK_MAX_RANK);
}

fk_shape fk_domain(Kernel *kernel, Location at)
{
    if (!kernel->outline.width)
        find_domain(kernel, at);
    return fk_dims_shape(&kernel->outline.domain);
}

fk_shape fk_process_shape(Kernel *kernel, Location at)
{
    fk_shape shape = fk_domain(kernel, at);
    /* The vector's axis follows in the same array, so each size keeps its place. */
    if (kernel->outline.width > 1)
        kernel->outline.domain.sizes[shape.rank++] = kernel->outline.width;
    return shape;
}

int fk_rank_constant(Kernel *kernel, Location at)
{
    return fk_index_rank(
        (is_exactly_rank(kernel->form.length) ? fk_domain : fk_process_shape)(kernel, at));
}

bool fk_is_vector_input(KernelInput *input, Location at)
{
    Kernel *kernel = input->kernel;
    fk_shape shape = input->binding->spec.shape;
    return fk_has_components(shape) && shape.rank == fk_domain(kernel, at).rank + 1 &&
           (kernel->outline.width > 1 || (kernel->form.length && !fk_gives_texels(kernel)));
}

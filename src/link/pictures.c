/* What `auto` means for a pixel shader: a kernel that works on texels, and calls none of the
 * reference's routines, which expect one value a texel.
 *
 * That is known only once the kernel is parsed. Its pictures then get their layouts in a copy of
 * the desc, and the generation starts over from that. */
#include "layout/format.h"
#include "link/parts.h"

static bool has_channels(fk_shape shape)
{
    return shape.rank == 3 && shape.dims[2] <= QUAD;
}

/* [H, W] and [H, W, C] are pictures. So are a row, and one plane behind axes of 1, if they fit in a
 * texture and their last axis cannot be taken for channels. */
static bool has_picture_shape(const Kernel *kernel, fk_shape shape)
{
    size_t count = fk_shape_count(shape);
    if (shape.rank == 2 || has_channels(shape))
        return count;
    int width = fk_size_from_end(shape, 1), height = fk_size_from_end(shape, 2);
    int most = kernel->module->limits.texture_size;
    return count && count == (size_t)width * (size_t)height && width <= most && height <= most &&
           (shape.rank == 1 || width > QUAD);
}

static int channels_of(fk_shape picture)
{
    return has_channels(picture) ? picture.dims[2] : 1;
}

static int width_of(fk_shape picture)
{
    return fk_size_from_end(picture, 1 + has_channels(picture));
}

static int height_of(fk_shape picture)
{
    return fk_size_from_end(picture, 2 + has_channels(picture));
}

static bool lies_as_picture(const fk_spec *spec)
{
    return spec->width == width_of(spec->shape) && spec->height == height_of(spec->shape) &&
           spec->layout != FK_LAYOUT_PACKED && fk_channel_count(spec) == channels_of(spec->shape);
}

/* The caller's spec for an output. */
static const fk_spec *asked_of_output(const Kernel *kernel, size_t number)
{
    return kernel->linker->desc->output_count ? &kernel->linker->desc->outputs[number]
                                              : &kernel->linker->desc->output;
}

static size_t count_asked_outputs(const Kernel *kernel)
{
    return kernel->linker->desc->output_count ? kernel->linker->desc->output_count : 1;
}

static bool output_is_auto(const Kernel *kernel)
{
    bool is_auto = true;
    for (size_t i = 0; i < count_asked_outputs(kernel); i++)
        is_auto &= asked_of_output(kernel, i)->layout == FK_LAYOUT_AUTO;
    return is_auto;
}

/* A size or a format may rule a picture out, as a layout does. */
static bool leaves_room(const fk_spec *asked, fk_shape picture)
{
    const FormatInfo *format = fk_format_info(asked->format);
    return asked->layout == FK_LAYOUT_AUTO &&
           (!asked->width ||
            (asked->width == width_of(picture) && asked->height == height_of(picture))) &&
           (!asked->format || (format && format->channels >= channels_of(picture)));
}

static bool output_leaves_room(const Kernel *kernel)
{
    bool has_room = true;
    for (size_t i = 0; i < count_asked_outputs(kernel); i++)
        has_room &= leaves_room(asked_of_output(kernel, i), kernel->output.spec.shape);
    return has_room;
}

/* Tensors of one shape must lie alike for TexCoords to match their elements up, so where the caller
 * has laid one out as no picture, the others are none either. */
static bool can_be_picture(const Kernel *kernel, fk_shape shape)
{
    if (!has_picture_shape(kernel, shape))
        return false;
    for (size_t i = 0; i < kernel->input_count; i++) {
        const fk_spec *seen = &kernel->bindings[i].spec;
        if (kernel->inputs[i].sampled_at && fk_shape_equal(seen->shape, shape) &&
            !leaves_room(&kernel->given.inputs[i].spec, shape) && !lies_as_picture(seen))
            return false;
    }
    return !fk_shape_equal(kernel->output.spec.shape, shape) || output_leaves_room(kernel) ||
           lies_as_picture(&kernel->output.spec);
}

/* False, with the spec as it was, if the tensor cannot lie so. `picture` may be a view's shape. */
static bool lay_as_picture(const Kernel *kernel, fk_spec *spec, fk_shape picture, bool is_int,
                           const char *what, fk_error *error)
{
    fk_spec laid = *spec;
    laid.layout = channels_of(picture) == 1 ? FK_LAYOUT_UNPACKED : FK_LAYOUT_IMAGE;
    laid.width = width_of(picture);
    laid.height = height_of(picture);
    if (laid.layout == FK_LAYOUT_IMAGE && laid.shape.dims && !fk_shape_equal(laid.shape, picture))
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "%s is a view, whose texels are not the pixels of %s; copy it first",
                            what, fk_shape_text(picture).text);
    fk_spec resolved = laid;
    resolved.shape = laid.shape.dims ? laid.shape : picture;
    /* In a picture ES 1.00 would hold integers as floats, which `auto` must not bring about. */
    if (is_int && !laid.storage && !kernel->module->target->has_es300_language)
        resolved.storage = FK_STORAGE_F32_IN_RGBA8;
    if (!fk_spec_resolve_named(&resolved, what, kernel->module->target->id, &kernel->module->limits,
                               error))
        return false;
    *spec = laid;
    return true;
}

static _Noreturn void fail_picture(Kernel *kernel, const fk_error *cause, Location at)
{
    fk_fail(kernel->job, cause->status, at,
            "the kernel works on pixels, so layout auto means a pixel a texel, but %s%s",
            cause->message,
            cause->status == FK_ERROR_LIMIT ? "; ask for layout unpacked, which wraps the rows"
                                            : "");
}

/* One that is only read by elements may lie in any way. */
static const fk_binding *lay_inputs(Kernel *kernel)
{
    if (!kernel->input_count)
        return NULL;
    fk_binding *inputs = NEW_ARRAY(kernel->job, fk_binding, kernel->input_count);
    for (size_t i = 0; i < kernel->input_count; i++) {
        const KernelInput *input = &kernel->inputs[i];
        fk_shape shape = input->binding->spec.shape;
        inputs[i] = kernel->given.inputs[i];
        if (input->stage || input->strides || !can_be_picture(kernel, shape) ||
            !leaves_room(&inputs[i].spec, shape))
            continue;
        fk_error cause = {0};
        const char *what = fk_format_string(kernel->job, "input %s", inputs[i].name);
        bool is_int = inputs[i].spec.dtype == FK_INT32;
        if (!lay_as_picture(kernel, &inputs[i].spec, shape, is_int, what, &cause) &&
            input->sampled_at)
            fail_picture(kernel, &cause, input->sampled_at);
    }
    return inputs;
}

static void lay_outputs(Kernel *kernel, fk_generate_desc *desc)
{
    fk_shape shape = kernel->output.spec.shape;
    if (!can_be_picture(kernel, shape) || !output_leaves_room(kernel))
        return;
    fk_spec *outputs = NEW_ARRAY(kernel->job, fk_spec, count_asked_outputs(kernel));
    for (size_t i = 0; i < count_asked_outputs(kernel); i++) {
        fk_error cause = {0};
        outputs[i] = *asked_of_output(kernel, i);
        /* Outputs of other widths follow the lead's layout. */
        if (outputs[i].shape.dims && !fk_shape_equal(outputs[i].shape, shape))
            continue;
        if (!lay_as_picture(kernel, &outputs[i], shape, fk_writes_integers(kernel), "the output",
                            &cause))
            fail_picture(kernel, &cause, kernel->entry.function->at);
    }
    if (desc->output_count)
        desc->outputs = outputs;
    else
        desc->output = outputs[0];
}

bool fk_is_read_across_texel(const Kernel *kernel, const KernelInput *input)
{
    fk_shape shape = input->binding->spec.shape;
    size_t differing = kernel->output.spec.layout == FK_LAYOUT_IMAGE
                           ? (size_t)fk_size_from_end(shape, 1)
                           : fk_shape_count(shape);
    return input->broadcast_at && differing > 1 && kernel->output.grid.lanes > 1;
}

/* `void main() { outputColor = vec4(A()); }` has a meaning only with one element a texel. */
static bool works_on_elements(const Kernel *kernel)
{
    fk_shape output = kernel->output.spec.shape;
    bool reads_channel = false;
    for (size_t i = 0; i < kernel->input_count; i++) {
        const KernelInput *input = &kernel->inputs[i];
        if (input->sampled_at)
            return false;
        reads_channel |= input->broadcast_at && fk_size_from_end(input->binding->spec.shape, 1) > 1;
    }
    return reads_channel && kernel->entry.form != ENTRY_ELEMENT && output.rank == 3;
}

void fk_settle_pictures(Kernel *kernel)
{
    AutoFindings *findings = kernel->linker->findings;
    if (!kernel->style.uses_pixels || findings->texel_level)
        return;
    if (kernel->has_auto_layout && !kernel->style.calls_reference && !works_on_elements(kernel)) {
        fk_generate_desc *desc = NEW(kernel->job, fk_generate_desc);
        *desc = *kernel->linker->desc;
        desc->inputs = lay_inputs(kernel);
        lay_outputs(kernel, desc);
        findings->with_pictures = desc;
        findings->asked_inputs = kernel->given.inputs;
    }
    findings->chose_output = output_is_auto(kernel);
    fk_note_texel_level(kernel);
}

static bool is_picture(const Kernel *kernel, const fk_spec *spec)
{
    return has_picture_shape(kernel, spec->shape) && lies_as_picture(spec);
}

static _Noreturn void fail_missing_channel(Kernel *kernel, const KernelInput *input)
{
    const fk_spec *spec = &input->binding->spec;
    const char *name = input->name->text;
    ShapeText shape = fk_shape_text(spec->shape);
    if (!is_picture(kernel, spec))
        fk_fail(kernel->job, FK_ERROR_SHAPE, input->sampled_at,
                "the kernel uses the green or blue of %s, but %s lies one value a texel here; give "
                "it a shape [H, W, C] with C up to 4, and layout image",
                name, shape.text);
    bool is_grey = channels_of(spec->shape) == 1;
    fk_fail(kernel->job, FK_ERROR_SHAPE, input->sampled_at,
            "the kernel uses the %s of %s, but %s has only %s; give it more channels, or sample "
            "it as %s",
            is_grey ? "green or blue" : "blue or alpha", name, shape.text,
            is_grey ? "one channel" : "two channels",
            is_grey ? ".rrra" : ".rrrg if they are grey and alpha");
}

static void check_sampled_input(Kernel *kernel, const KernelInput *input)
{
    const fk_spec *spec = &input->binding->spec, *output = &kernel->output.spec;
    Channels channels = fk_trace_channels(kernel, input);
    if (channels.uses_missing)
        fail_missing_channel(kernel, input);
    if (!kernel->linker->findings->with_pictures || fk_shape_count(spec->shape) <= 1)
        return;
    if (channels.samples_elsewhere && !has_picture_shape(kernel, spec->shape))
        fk_fail(kernel->job, FK_ERROR_SHAPE, input->sampled_at,
                "the kernel samples %s at positions of its own, but %s is no picture; give it a "
                "shape [H, W] or [H, W, C], or read its elements as %s(...)",
                input->name->text, fk_shape_text(spec->shape).text, input->name->text);
    bool lie_alike = spec->width == output->width && spec->height == output->height &&
                     fk_shape_count(spec->shape) == fk_shape_count(output->shape);
    if (channels.samples_in_place && !lie_alike &&
        !(is_picture(kernel, spec) && is_picture(kernel, output)))
        fk_fail(kernel->job, FK_ERROR_SHAPE, input->sampled_at,
                "the kernel samples %s at the output's position, but %s and %s do not both lie as "
                "pictures; give them shapes [H, W] or [H, W, C], and leave their layouts at auto",
                input->name->text, fk_shape_text(spec->shape).text,
                fk_shape_text(output->shape).text);
}

static _Noreturn void fail_lost_channel(Kernel *kernel, int computed, int held)
{
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    fk_shape shape = kernel->output.spec.shape;
    Text advice = {.job = kernel->job};
    if (kernel->style.calls_reference)
        fk_put(&advice, "layout image, packed4 or packed");
    else if (shape.rank > 1 && is_picture(kernel, &kernel->output.spec))
        fk_putf(&advice, "shape [%d, %d, %d]%s", height_of(shape), width_of(shape), computed,
                fk_takes_indices(kernel->entry.function) && shape.rank != 3 ? ", with 3 indices"
                                                                            : "");
    else
        fk_put(&advice, "a shape [H, W, C] or for layout packed4");
    fk_fail(kernel->job, FK_ERROR_SHAPE,
            kernel->style.fragment_at ? kernel->style.fragment_at : kernel->entry.function->at,
            "the kernel computes %s, but a texel of the output %s holds only %d channel%s; ask for "
            "%s, or write 0 to the rest",
            names[computed - 1], fk_shape_text(shape).text, held, held == 1 ? "" : "s",
            fk_text_string(&advice));
}

void fk_refuse_wrong_pictures(Kernel *kernel)
{
    if (!fk_shape_count(kernel->output.spec.shape))
        return;
    const AutoFindings *findings = kernel->linker->findings;
    const fk_binding *asked =
        findings->with_pictures ? findings->asked_inputs : kernel->given.inputs;
    for (size_t i = 0; i < kernel->input_count; i++) {
        const fk_spec *spec = &asked[i].spec;
        if (kernel->inputs[i].sampled_at && spec->layout == FK_LAYOUT_AUTO && !spec->width)
            check_sampled_input(kernel, &kernel->inputs[i]);
    }
    int held = fk_channel_count(&kernel->output.spec);
    if (held == QUAD || kernel->entry.form == ENTRY_ELEMENT ||
        !(findings->chose_output || output_is_auto(kernel)))
        return;
    int computed = fk_trace_channels(kernel, NULL).computed;
    if (computed > held)
        fail_lost_channel(kernel, computed, held);
}

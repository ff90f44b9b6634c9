/* What `auto` means for a pixel shader: a kernel that works on texels, and calls none of the
 * reference's routines, which expect one value a texel.
 *
 * That is known only once the kernel is parsed. Its pictures then get their layouts in a copy of
 * the desc, and the generation starts over from that. */
#include "layout/format.h"
#include "layout/layout.h"
#include "link/linker.h"

void fk_note_pixels(Linker *linker)
{
    if (linker != linker->root)
        fk_note_texel_level(linker);
    linker->uses_pixels = true;
}

static bool has_picture_shape(fk_shape shape)
{
    return (shape.rank == 2 || (shape.rank == 3 && shape.dims[2] <= QUAD)) && fk_shape_count(shape);
}

static int channels_of(fk_shape picture)
{
    return picture.rank == 3 ? picture.dims[2] : 1;
}

static bool lies_as_picture(const fk_spec *spec)
{
    return spec->width == spec->shape.dims[1] && spec->height == spec->shape.dims[0] &&
           spec->layout != FK_LAYOUT_PACKED && fk_channel_count(spec) == channels_of(spec->shape);
}

/* The caller's spec for an output. */
static const fk_spec *asked_of_output(const Linker *linker, size_t number)
{
    return linker->desc->output_count ? &linker->desc->outputs[number] : &linker->desc->output;
}

static size_t count_asked_outputs(const Linker *linker)
{
    return linker->desc->output_count ? linker->desc->output_count : 1;
}

static bool output_is_auto(const Linker *linker)
{
    bool is_auto = true;
    for (size_t i = 0; i < count_asked_outputs(linker); i++)
        is_auto &= asked_of_output(linker, i)->layout == FK_LAYOUT_AUTO;
    return is_auto;
}

/* A size or a format may rule a picture out, as a layout does. */
static bool leaves_room(const fk_spec *asked, fk_shape picture)
{
    const FormatInfo *format = fk_format_info(asked->format);
    return asked->layout == FK_LAYOUT_AUTO &&
           (!asked->width ||
            (asked->width == picture.dims[1] && asked->height == picture.dims[0])) &&
           (!asked->format || (format && format->channels >= channels_of(picture)));
}

static bool output_leaves_room(const Linker *linker)
{
    bool has_room = true;
    for (size_t i = 0; i < count_asked_outputs(linker); i++)
        has_room &= leaves_room(asked_of_output(linker, i), linker->output.shape);
    return has_room;
}

/* Tensors of one shape must lie alike for TexCoords to match their elements up, so where the caller
 * has laid one out as no picture, the others are none either. */
static bool can_be_picture(const Linker *linker, fk_shape shape)
{
    if (!has_picture_shape(shape))
        return false;
    for (size_t i = 0; i < linker->input_count; i++) {
        const fk_spec *seen = &linker->bindings[i].spec;
        if (linker->inputs[i].sampled_at && fk_shape_equal(seen->shape, shape) &&
            !leaves_room(&linker->given.inputs[i].spec, shape) && !lies_as_picture(seen))
            return false;
    }
    return !fk_shape_equal(linker->output.shape, shape) || output_leaves_room(linker) ||
           lies_as_picture(&linker->output);
}

static bool writes_integers(const Function *entry)
{
    bool writes = entry->result == TYPE_INT;
    for (int i = 0; i < entry->param_count; i++)
        writes |= entry->params[i]->type == TYPE_INT;
    return writes;
}

/* False, with the spec as it was, if the tensor cannot lie so. `picture` may be a view's shape. */
static bool lay_as_picture(const Linker *linker, fk_spec *spec, fk_shape picture, bool is_int,
                           const char *what, fk_error *error)
{
    fk_spec laid = *spec;
    laid.layout = channels_of(picture) == 1 ? FK_LAYOUT_UNPACKED : FK_LAYOUT_IMAGE;
    laid.width = picture.dims[1];
    laid.height = picture.dims[0];
    if (laid.layout == FK_LAYOUT_IMAGE && laid.shape.dims && !fk_shape_equal(laid.shape, picture))
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "%s is a view, whose texels are not the pixels of %s; copy it first",
                            what, fk_shape_text(picture).text);
    fk_spec resolved = laid;
    resolved.shape = laid.shape.dims ? laid.shape : picture;
    /* In a picture ES 1.00 would hold integers as floats, which `auto` must not bring about. */
    if (is_int && !laid.storage && !linker->module->target->has_es300_language)
        resolved.storage = FK_STORAGE_F32_IN_RGBA8;
    if (!fk_spec_resolve_named(&resolved, what, linker->module->target->id, &linker->module->limits,
                               error))
        return false;
    *spec = laid;
    return true;
}

static _Noreturn void fail_picture(Linker *linker, const fk_error *cause, Location at)
{
    fk_fail(linker->job, cause->status, at,
            "the kernel works on pixels, so layout auto means a pixel a texel, but %s%s",
            cause->message,
            cause->status == FK_ERROR_LIMIT ? "; ask for layout unpacked, which wraps the rows"
                                            : "");
}

/* One that is only read by elements may lie in any way. */
static const fk_binding *lay_inputs(Linker *linker)
{
    if (!linker->input_count)
        return NULL;
    fk_binding *inputs = NEW_ARRAY(linker->job, fk_binding, linker->input_count);
    for (size_t i = 0; i < linker->input_count; i++) {
        const Input *input = &linker->inputs[i];
        fk_shape shape = input->binding->spec.shape;
        inputs[i] = linker->given.inputs[i];
        if (input->stage || input->strides || !can_be_picture(linker, shape) ||
            !leaves_room(&inputs[i].spec, shape))
            continue;
        fk_error cause = {0};
        const char *what = fk_format_string(linker->job, "input %s", inputs[i].name);
        bool is_int = inputs[i].spec.dtype == FK_INT32;
        if (!lay_as_picture(linker, &inputs[i].spec, shape, is_int, what, &cause) &&
            input->sampled_at)
            fail_picture(linker, &cause, input->sampled_at);
    }
    return inputs;
}

static void lay_outputs(Linker *linker, fk_generate_desc *desc)
{
    fk_shape shape = linker->output.shape;
    if (!can_be_picture(linker, shape) || !output_leaves_room(linker))
        return;
    fk_spec *outputs = NEW_ARRAY(linker->job, fk_spec, count_asked_outputs(linker));
    for (size_t i = 0; i < count_asked_outputs(linker); i++) {
        fk_error cause = {0};
        outputs[i] = *asked_of_output(linker, i);
        if (!lay_as_picture(linker, &outputs[i], shape, writes_integers(linker->entry),
                            "the output", &cause))
            fail_picture(linker, &cause, linker->entry->at);
    }
    if (desc->output_count)
        desc->outputs = outputs;
    else
        desc->output = outputs[0];
}

bool fk_is_read_across_texel(const Linker *linker, const Input *input)
{
    fk_shape shape = input->binding->spec.shape;
    size_t differing = linker->output.layout == FK_LAYOUT_IMAGE ? (size_t)fk_size_from_end(shape, 1)
                                                                : fk_shape_count(shape);
    return input->broadcast_at && differing > 1 && linker->output_grid.lanes > 1;
}

/* `void main() { outputColor = vec4(A()); }` has a meaning only with one element a texel. */
static bool works_on_elements(const Linker *linker)
{
    fk_shape output = linker->output.shape;
    bool reads_channel = false;
    for (size_t i = 0; i < linker->input_count; i++) {
        const Input *input = &linker->inputs[i];
        if (input->sampled_at)
            return false;
        reads_channel |= input->broadcast_at && fk_size_from_end(input->binding->spec.shape, 1) > 1;
    }
    return reads_channel && linker->entry_form != ENTRY_ELEMENT && output.rank == 3;
}

void fk_settle_pictures(Linker *linker)
{
    Findings *findings = linker->findings;
    if (!linker->uses_pixels || findings->texel_level)
        return;
    if (linker->has_auto_layout && !linker->calls_reference && !works_on_elements(linker)) {
        fk_generate_desc *desc = NEW(linker->job, fk_generate_desc);
        *desc = *linker->desc;
        desc->inputs = lay_inputs(linker);
        lay_outputs(linker, desc);
        findings->with_pictures = desc;
    }
    findings->chose_output = output_is_auto(linker);
    fk_note_texel_level(linker);
}

/* Returns one of them, or NULL. */
static const Input *mark_inputs_that_lack_colours(Linker *linker)
{
    const Input *marked = NULL;
    for (size_t i = 0; i < linker->input_count; i++) {
        Input *input = &linker->inputs[i];
        fk_shape shape = input->binding->spec.shape;
        input->lacks_colours = input->sampled_at && shape.rank >= 3 &&
                               fk_size_from_end(shape, 1) > 1 &&
                               linker->given.inputs[i].spec.layout == FK_LAYOUT_AUTO;
        marked = input->lacks_colours ? input : marked;
    }
    return marked;
}

static _Noreturn void fail_lost_channel(Linker *linker, int computed, int held)
{
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    fk_shape shape = linker->output.shape;
    Text advice = {.job = linker->job};
    if (linker->calls_reference)
        fk_put(&advice, "layout image, packed4 or packed");
    else if (has_picture_shape(shape) && lies_as_picture(&linker->output))
        fk_putf(&advice, "shape [%d, %d, %d]", shape.dims[0], shape.dims[1], computed);
    else
        fk_putf(&advice, "a shape [H, W, %d] or for layout packed4", computed);
    fk_fail(linker->job, FK_ERROR_SHAPE,
            linker->fragment_at ? linker->fragment_at : linker->entry->at,
            "the kernel computes %s, but a texel of the output %s holds only %d channel%s; ask for "
            "%s, or for layout %s to drop the rest",
            names[computed - 1], fk_shape_text(shape).text, held, held == 1 ? "" : "s",
            fk_text_string(&advice), fk_layout_name(linker->output.layout));
}

void fk_refuse_lost_channels(Linker *linker)
{
    bool may_lose = linker->entry_form != ENTRY_ELEMENT &&
                    (linker->findings->chose_output || output_is_auto(linker));
    int held = may_lose ? fk_channel_count(&linker->output) : QUAD;
    const Input *lacking = mark_inputs_that_lack_colours(linker);
    if ((held == QUAD && !lacking) || !fk_shape_count(linker->output.shape))
        return;
    Channels channels = fk_trace_channels(linker);
    if (lacking && channels.needs_colours)
        fk_fail(linker->job, FK_ERROR_SHAPE, lacking->sampled_at,
                "the kernel uses the green or blue of %s, but %s lies one value a texel here; give "
                "it a shape [H, W, C] with C up to 4, and layout image",
                lacking->name->text, fk_shape_text(lacking->binding->spec.shape).text);
    if (channels.computed > held)
        fail_lost_channel(linker, channels.computed, held);
}

/* What follows from the way that a kernel uses its tensors, as the parser comes upon it. */
#include "link/parts.h"

void fk_start_over(Linker *linker)
{
    linker->findings->start_over = true;
    fk_escape(linker->module->job);
}

static void rule_out_vector(Kernel *kernel)
{
    Vec4Reading *reading = &kernel->linker->findings->vec4_reading;
    bool was_tried = fk_is_only_tried(*reading);
    *reading = VEC4_IS_TEXEL;
    if (was_tried)
        fk_start_over(kernel->linker);
}

void fk_note_texel_level(Kernel *kernel)
{
    if (kernel->name)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, NULL,
                "stage '%s' works on texels, so it cannot be fused", kernel->given.name);
    if (kernel->form.primitive)
        fk_fail(kernel->job, FK_ERROR_UNSUPPORTED, kernel->form.annotation->at,
                "@%s ranges over elements, but this kernel works on texels; read its inputs as "
                "A(...), and take its position from idx",
                fk_primitive_name(kernel->form.primitive));
    rule_out_vector(kernel);
    AutoFindings *findings = kernel->linker->findings;
    if (findings->texel_level)
        return;
    findings->texel_level = true;
    if (kernel->has_auto_layout)
        fk_start_over(kernel->linker);
}

void fk_note_pixels(Kernel *kernel)
{
    if (kernel->name || kernel->form.primitive)
        fk_note_texel_level(kernel);
    rule_out_vector(kernel);
    kernel->style.uses_pixels = true;
}

void fk_note_indexed(KernelInput *input, bool by_texels, Location at)
{
    const char *name = input->name->text;
    if (input->stage)
        fk_fail(input->kernel->job, FK_ERROR_UNSUPPORTED, at,
                "stage '%s' computes '%s' for one element, so it can only be read as %s()",
                input->stage->given.name, name, name);
    if (input->strides && by_texels)
        fk_fail(input->kernel->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is a strided view, which has no texels of its own; read it as %s(...)", name,
                name);
    if (by_texels && fk_layout_is_quads(input->tensor.layout))
        fk_fail(input->kernel->job, FK_ERROR_UNSUPPORTED, at,
                "'%s' is in an internal layout, whose texels may change; read it as %s(...)", name,
                name);
    input->is_indexed = true;
}

void fk_require_texel_shape(Job *job, const fk_spec *spec, const char *user, Location at)
{
    int dims[FK_MAX_RANK];
    if (fk_layout_is_quads(spec->layout))
        fk_fail(job, FK_ERROR_UNSUPPORTED, at,
                "%s counts in texels, but those of an internal layout may change", user);
    if (!fk_texel_shape(spec, dims) || (spec->layout == FK_LAYOUT_PACKED4 && spec->shape.rank > 1 &&
                                        fk_size_from_end(spec->shape, 1) % QUAD))
        fk_fail(job, FK_ERROR_UNSUPPORTED, at,
                "%s counts in texels, but those of %s in layout %s straddle its rows; the last "
                "size must be a multiple of 4",
                user, fk_shape_text(spec->shape).text, fk_layout_name(spec->layout));
}

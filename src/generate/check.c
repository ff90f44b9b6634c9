/* The host's side of a checked run: reads what glsl-lib/check.glsl reports, and words the fault.
 *
 * A shader does not carry its sites, so that a run without a fault pays nothing for them. On a
 * fault the kernel is generated once more, to look the site up. */
#include "base/text.h"
#include "generate/generation.h"
#include "layout/layout.h"

/* What each draw reports, as one int a texel. */
enum { DRAW_CODE, DRAW_FIRST_VALUE, DRAW_TRIPS = DRAW_FIRST_VALUE + FK_MAX_RANK };

typedef struct Report {
    const fk_spec *output;
    Tiling tiling;
    const uint8_t *(*draw)(int number, void *user, fk_error *error);
    void *user;
    fk_error *error;
} Report;

typedef struct Fault {
    const Report *report;
    long texel;
    long element; /* -1 if there is no fault */
    size_t site;  /* counted from 1; 0 for a cut that no loop owns up to */
    bool cut_short;
} Fault;

static const uint8_t *draw_report(const Report *report, int number)
{
    const uint8_t *pixels = report->draw(number, report->user, report->error);
    if (!pixels)
        fk_error_set(report->error, FK_ERROR_DEVICE, "the draw of a checked run failed");
    return pixels;
}

static uint32_t reported(const uint8_t *pixels, long texel)
{
    const uint8_t *bytes = pixels + 4 * (size_t)texel;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static Fault fault_in(const Report *report, const uint8_t *codes, long texel)
{
    uint32_t code = reported(codes, texel);
    int lane = (int)(code / 2 % 4);
    return (Fault){.report = report,
                   .texel = texel,
                   .element = code ? fk_tiling_element(&report->tiling, texel, lane) : -1,
                   .site = code / 8,
                   .cut_short = code % 2};
}

static bool find_first_fault(const Report *report, Fault *first)
{
    const uint8_t *codes = draw_report(report, DRAW_CODE);
    *first = (Fault){.element = -1};
    for (long texel = 0; codes && texel < report->tiling.texels; texel++) {
        if (!reported(codes, texel))
            continue;
        Fault fault = fault_in(report, codes, texel);
        if (fault.element >= 0 && (first->element < 0 || fault.element < first->element))
            *first = fault;
    }
    return codes != NULL;
}

/* Fragments that a driver runs side by side share its budget, and all see it run out. The one to
 * blame is the one that made the most trips. */
static bool blame_hungriest(const Report *report, Fault *fault)
{
    const uint8_t *trips = draw_report(report, DRAW_TRIPS);
    if (!trips)
        return false;
    long hungriest = fault->texel;
    for (long texel = 0; texel < report->tiling.texels; texel++)
        if (reported(trips, texel) > reported(trips, hungriest))
            hungriest = texel;
    if (hungriest == fault->texel)
        return true;

    const uint8_t *codes = draw_report(report, DRAW_CODE);
    if (!codes)
        return false;
    Fault other = fault_in(report, codes, hungriest);
    if (other.element >= 0)
        *fault = other;
    return true;
}

static int value_count(const FaultSite *site)
{
    switch (site->kind) {
    case FAULT_TENSOR_INDEX: return site->input->spec.shape.rank;
    case FAULT_ARRAY_INDEX: return 2; /* the index, and whether it is unsigned */
    case FAULT_AXIS:
    case FAULT_LOOP: return 1; /* the axis, or the budget */
    default: return 0;
    }
}

static bool read_values(const Fault *fault, int32_t *values, int count)
{
    for (int i = 0; i < count; i++) {
        const uint8_t *pixels = draw_report(fault->report, DRAW_FIRST_VALUE + i);
        if (!pixels)
            return false;
        uint32_t bits = reported(pixels, fault->texel);
        memcpy(&values[i], &bits, sizeof bits);
    }
    return true;
}

static void put_tensor_fault(Text *text, const fk_binding *input, const int32_t *indices)
{
    fk_putf(text, "%s(", input->name);
    for (int axis = 0; axis < input->spec.shape.rank; axis++)
        fk_putf(text, "%s%d", axis ? ", " : "", (int)indices[axis]);
    fk_putf(text, ") is outside %s", fk_shape_text(input->spec.shape).text);
}

static void put_array_fault(Text *text, const Type *indexed, int32_t index, bool is_unsigned)
{
    fk_put(text, "index ");
    fk_put_int(text, is_unsigned ? (long long)(uint32_t)index : index);
    fk_putf(text, " is outside %s", fk_type_text(text->job, indexed));
}

static void put_fault(Text *text, const FaultSite *site, const int32_t *values)
{
    switch (site->kind) {
    case FAULT_TENSOR_INDEX: put_tensor_fault(text, site->input, values); break;
    case FAULT_ARRAY_INDEX: put_array_fault(text, site->indexed, values[0], values[1]); break;
    case FAULT_AXIS:
        fk_putf(text, "%s: there is no axis %d in the shape %s", site->size->name->text,
                (int)values[0], fk_shape_text(*site->size->sizes).text);
        break;
    case FAULT_DIVISION: fk_put(text, "integer division by zero"); break;
    case FAULT_LOOP:
        fk_putf(text, "the loop was stopped by safe mode's budget of %d iterations",
                (int)values[0]);
        break;
    }
}

static void put_cut(Text *text, const Module *module, bool has_site)
{
    fk_putf(text, "%s loop was cut short by the driver", has_site ? "the" : "a");
    if (module->limits.loop_iterations)
        fk_putf(text, "'s limit of %d iterations", module->limits.loop_iterations);
}

static ShapeText position_text(fk_shape shape, long element)
{
    int position[FK_MAX_RANK];
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        position[axis] = (int)(element % shape.dims[axis]);
        element /= shape.dims[axis];
    }
    return fk_shape_text((fk_shape){position, shape.rank});
}

static void fail_with_fault(Module *module, void *user)
{
    const Fault *fault = user;
    if (fault->site > module->sites.count || (!fault->site && !fault->cut_short))
        fk_fail(module->job, FK_ERROR_ARGUMENT, NULL,
                "the pixels are no report of this kernel's checked shader");

    const FaultSite *site = fault->site ? &module->sites.items[fault->site - 1] : NULL;
    Text text = {.job = module->job};
    int32_t values[FK_MAX_RANK] = {0};
    if (fault->cut_short)
        put_cut(&text, module, site != NULL);
    else if (read_values(fault, values, value_count(site)))
        put_fault(&text, site, values);
    else
        fk_escape(module->job);
    fk_fail(module->job, FK_ERROR_CHECK, site ? site->at : module->entry->at,
            "%s, computing output %s", fk_text_string(&text),
            position_text(fault->report->output->shape, fault->element).text);
}

bool fk_shader_check(const fk_generate_desc *desc, const fk_shader *shader,
                     const uint8_t *(*draw)(int number, void *user, fk_error *error), void *user,
                     fk_error *error)
{
    if (fk_has_failed(error))
        return false;
    if (!desc || !shader || !draw)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "fk_shader_check needs a desc, a shader and a draw function");
    if (!desc->check)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "fk_shader_check needs a shader that was generated with `check` set");

    const fk_spec *output = &shader->outputs[0].spec;
    if (fk_shape_count(output->shape) == 0)
        return true;
    Report report = {output, fk_tiling(output), draw, user, error};
    Fault fault;
    if (!find_first_fault(&report, &fault))
        return false;
    if (fault.element < 0)
        return true;
    if (!fault.cut_short || blame_hungriest(&report, &fault))
        fk_generation_inspect(desc, fail_with_fault, &fault, error);
    return false;
}

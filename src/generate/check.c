/* The host's side of a checker: reads what glsl-lib/check.glsl reports, and words the fault. */
#include "generate/checker.h"
#include "layout/layout.h"
#include "passes/prove/message.h"

enum { WORD_CODE, WORD_FIRST_VALUE };

typedef struct Report {
    const ShaderTraits *traits;
    const fk_spec *output;
    long texels;
    ReadWord *read;
    void *user;
    fk_error *error;
} Report;

typedef struct Fault {
    long texel;
    long element; /* -1 if there is no fault */
    size_t site;  /* counted from 1 */
    bool is_cut;
} Fault;

static const uint8_t *read_word(const Report *report, int number)
{
    const uint8_t *pixels = report->read(number, report->user, report->error);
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
    enum { SLOTS = QUAD * MAX_LAYERS };
    uint32_t code = reported(codes, texel);
    int slot = (int)(code / 2 % SLOTS);
    return (Fault){.texel = texel,
                   .element =
                       code ? fk_element_in(report->output, texel, slot / QUAD, slot % QUAD) : -1,
                   .site = code / 2 / SLOTS,
                   .is_cut = code % 2};
}

static bool find_first_fault(const Report *report, Fault *first)
{
    const uint8_t *codes = read_word(report, WORD_CODE);
    *first = (Fault){.element = -1};
    for (long texel = 0; codes && texel < report->texels; texel++) {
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
    const uint8_t *trips = read_word(report, report->traits->report_words - 1);
    if (!trips)
        return false;
    long hungriest = fault->texel;
    for (long texel = 0; texel < report->texels; texel++)
        if (reported(trips, texel) > reported(trips, hungriest))
            hungriest = texel;
    if (hungriest == fault->texel)
        return true;

    const uint8_t *codes = read_word(report, WORD_CODE);
    if (!codes)
        return false;
    Fault other = fault_in(report, codes, hungriest);
    if (other.element >= 0)
        *fault = other;
    return true;
}

static bool fail_with_fault(const Report *report, const Fault *fault)
{
    if (fault->site == 0 || fault->site > report->traits->site_count)
        return fk_error_set(report->error, FK_ERROR_ARGUMENT,
                            "the pixels are no report of this kernel's checked shader");
    const FaultText *text = &report->traits->sites[fault->site - 1];
    int32_t values[FK_MAX_RANK] = {0};
    for (int i = 0; i < text->value_count && !fault->is_cut; i++) {
        const uint8_t *pixels = read_word(report, WORD_FIRST_VALUE + i);
        if (!pixels)
            return false;
        uint32_t bits = reported(pixels, fault->texel);
        memcpy(&values[i], &bits, sizeof bits);
    }

    /* A scatter lists its elements in one row, and may give each several values. */
    const Outline *outline = &report->traits->outline;
    fk_shape shape = report->output->shape;
    bool is_scatter = outline->primitive == PRIMITIVE_SCATTER;
    long rest = fault->element / (is_scatter && shape.rank > 1 ? shape.dims[1] : 1);
    shape = is_scatter ? fk_dims_shape(&outline->domain) : shape;
    int position[FK_MAX_RANK];
    for (int axis = shape.rank - 1; axis >= 0; rest /= shape.dims[axis--])
        position[axis] = (int)(rest % shape.dims[axis]);
    return fk_report_fault(text, values, (fk_shape){position, shape.rank}, report->error);
}

bool fk_read_report(const fk_shader *checker, ReadWord *read, void *user, fk_error *error)
{
    const fk_spec *output = &checker->outputs[0].spec;
    if (fk_shape_count(output->shape) == 0)
        return true;
    Report report = {
        fk_shader_traits(checker), output, fk_tiling(output).texels, read, user, error};
    Fault fault;
    if (!find_first_fault(&report, &fault))
        return false;
    return fault.element < 0 || ((!fault.is_cut || blame_hungriest(&report, &fault)) &&
                                 fail_with_fault(&report, &fault));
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
    if (!desc->check || !fk_shader_traits(shader)->report_words)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "fk_shader_check needs a shader that was generated with `check` set");
    return fk_read_report(shader, draw, user, error);
}

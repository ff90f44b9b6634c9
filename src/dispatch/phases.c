#include "dispatch/phases.h"

#include <math.h>

#include "base/integers.h"
#include "base/text.h"
#include "link/embedded.h"

extern const EmbeddedLibrary fk_embedded_phases[];

enum {
    SHORTEST_PART = 256,     /* in steps, that repays its merging */
    SCAN_PART = 16,          /* Each element loops over its own part. */
    TEXELS_A_POINT = 16,     /* Clearing and adding up so many takes less time than drawing one. */
    MOST_GATHERED_BITS = 36, /* of the pairs of an element and a cell: minutes, and gigabytes */
    MOST_GATHERED_CELLS = 8  /* Looking at each element for so few beats drawing it. */
};

typedef struct PhasePlanner {
    Job *job;
    const PhaseRequest *request;
    const DeviceProfile *profile;
    const Tuning *tuning;
    Phases phases;
} PhasePlanner;

/* What a phase can take a value from, at each point of some shape. */
typedef struct Operands {
    Dims points;
    const char *file, *define; /* of glsl-lib/phases; NULL for the kernel's own text */
    PhaseInput inputs[MAX_PHASE_INPUTS];
    size_t input_count;
    double loop_iterations; /* for one */
} Operands;

PhaseRequest fk_phase_request(fk_source source, const fk_shader *outline)
{
    const ShaderTraits *traits = fk_shader_traits(outline);
    return (PhaseRequest){source,
                          traits->outline,
                          traits->is_light,
                          traits->combiner_loops,
                          traits->loop_iterations,
                          outline->output_count};
}

/* Adding a phase ----------------------------------------------------------------------------- */

static const Phase *keep(Job *job, const Phase *phase)
{
    return memcpy(NEW(job, Phase), phase, sizeof *phase);
}

void fk_keep_reading(Job *job, fk_source *source, const ShaderTraits *traits)
{
    if (!source->phase_ && !traits->is_outline && traits->outline.width > 1)
        source->phase_ = keep(job, &(Phase){traits->outline, .kind = PHASE_MAP});
}

fk_source fk_phase_source(Job *job, const char *file, const Phase *phase, const char *define)
{
    const Outline *outline = &phase->outline;
    bool is_int = outline->dtype == FK_INT32;
    const char **defines = NEW_ARRAY(job, const char *, 2);
    defines[0] = outline->width == 1
                     ? (is_int ? "T=int" : "T=float")
                     : fk_format_string(job, "T=%svec%d", is_int ? "i" : "", outline->width);
    defines[1] = define;
    fk_source source = fk_embedded_source(fk_embedded_phases, file);
    source.preprocess.defines = (fk_names){defines, define ? 2 : 1};
    source.phase_ = keep(job, phase);
    return source;
}

/* Returns its first output. */
static PhaseInput add(PhasePlanner *planner, const Operands *operands, Phase phase, int result)
{
    PlannedPhase planned = {planner->request->source, !operands->file, .output_count = 1,
                            .result = result};
    for (; planned.input_count < operands->input_count; planned.input_count++)
        planned.inputs[planned.input_count] = operands->inputs[planned.input_count];
    phase.outline = planner->request->outline;
    phase.operands = operands->points;
    phase.is_of_checked = !planner->request->source.unchecked;
    if (operands->file) {
        phase.outline.domain = operands->points;
        phase.outline.primitive = PRIMITIVE_REDUCE;
        planned.source = fk_phase_source(planner->job, operands->file, &phase, operands->define);
    } else {
        planned.source.phase_ = keep(planner->job, &phase);
    }
    PUSH(planner->job, planner->phases, planned);
    return (PhaseInput){"X", planner->phases.count - 1, 0};
}

static PlannedPhase *latest(const PhasePlanner *planner)
{
    return &planner->phases.items[planner->phases.count - 1];
}

/* Only the kernel's own text has its own combiner. */
static Operands stored(const PhasePlanner *planner, PhaseInput tensor, Dims points)
{
    const PhaseRequest *request = planner->request;
    bool is_own = request->outline.combination == COMBINE_OWN;
    tensor.name = is_own ? STORED_INPUT : "X";
    return (Operands){points, is_own ? NULL : "stored.glsl", .inputs = {tensor}, .input_count = 1,
                      .loop_iterations = request->combiner_loops ? request->loop_iterations : 0};
}

static Operands add_and_store(PhasePlanner *planner, const Operands *operands, Phase phase)
{
    PhaseInput output = add(planner, operands, phase, NO_RESULT);
    return stored(planner, output, fk_phase_points(latest(planner)->source.phase_));
}

/* Reductions --------------------------------------------------------------------------------- */

static int longest_part(const PhasePlanner *planner, const Operands *operands)
{
    return (int)(fk_longest_loop(&planner->profile->limits) / (1 + operands->loop_iterations));
}

static LoopSplit split_totals(const PhasePlanner *planner, const Operands *operands, unsigned axes)
{
    int steps = (int)fk_step_count(&operands->points, axes);
    int longest = (int)fk_larger(longest_part(planner, operands), 2);
    int run = (int)fk_smaller(fk_run_length(&operands->points, axes), longest);
    Dims totals =
        fk_phase_points(&(Phase){.kind = PHASE_TOTALS, .operands = operands->points, .axes = axes});
    LongLoop loop = {.steps = steps,
                     .fragments = (double)fk_dims_count(&totals),
                     .shortest_part = (int)fmax(SHORTEST_PART / (1 + operands->loop_iterations), 2),
                     .longest_part = (int)fk_smaller(longest, MOST_STEPS_A_PART) / run * run};
    if (!fk_reduces_rows(&operands->points, axes))
        loop.fragments /= QUAD;
    int64_t all_runs = fk_larger(fk_divide_up(steps, run), 1);
    int64_t runs =
        fk_divide_up(all_runs, fk_count_parts(&loop, &planner->profile->limits, planner->tuning));
    return (LoopSplit){(int)fk_divide_up(all_runs, runs), (int)runs, run};
}

static void reduce(PhasePlanner *planner, Operands operands, unsigned axes)
{
    for (;;) {
        Phase phase = {
            .kind = PHASE_TOTALS, .axes = axes, .split = split_totals(planner, &operands, axes)};
        phase.keeps_parts = phase.split.parts > 1;
        if (!phase.keeps_parts) {
            add(planner, &operands, phase, 0);
            return;
        }
        /* The parts lie along the innermost axis, and the other axes are gone. */
        int innermost = fk_innermost_axis(axes), kept_before = 0;
        for (int axis = 0; axis < innermost; axis++)
            kept_before += !(axes >> axis & 1);
        axes = 1U << kept_before;
        operands = add_and_store(planner, &operands, phase);
    }
}

/* Scans -------------------------------------------------------------------------------------- */

static PhaseInput scan(PhasePlanner *planner, Operands operands, int result)
{
    unsigned axes = planner->request->outline.axes;
    int length = (int)fk_step_count(&operands.points, axes);
    int part = (int)fk_clamped(longest_part(planner, &operands), 2, SCAN_PART);
    if (length > part) {
        LoopSplit split = {(int)fk_divide_up(length, part), 1, part};
        Phase totals = {.kind = PHASE_TOTALS, .axes = axes, .split = split, .keeps_parts = true};
        PhaseInput carry = scan(planner, add_and_store(planner, &operands, totals), NO_RESULT);
        carry.name = CARRY_INPUT;
        operands.inputs[operands.input_count++] = carry;
    }
    LoopSplit within = {1, 1, (int)fk_clamped(length, 1, part)};
    return add(planner, &operands, (Phase){.kind = PHASE_SCAN, .axes = axes, .split = within},
               result);
}

/* Scatters ----------------------------------------------------------------------------------- */

/* Each chunk of points has a copy of the cells, as far as there is room: long sums round badly, and
 * points that fall on one texel wait for each other. The bytes of ints need that to stay exact. */
static int count_copies(const Outline *outline)
{
    int64_t count = (int64_t)fk_dims_count(&outline->domain),
            cells = (int64_t)fk_dims_count(&outline->cells);
    int64_t chunks = fk_divide_up(count, POINTS_A_CHUNK);
    if (outline->dtype == FK_INT32)
        return (int)chunks;
    bool adds = outline->combination == COMBINE_ADD;
    int64_t texels = fk_smaller(adds ? count * TEXELS_A_POINT : count / QUAD, MAX_CELLS);
    return (int)fk_clamped(texels / cells, 1, chunks);
}

/* NULL if the device has to gather. */
static const Blending *choose_blending(const PhasePlanner *planner)
{
    const Outline *outline = &planner->request->outline;
    const DeviceProfile *profile = planner->profile;
    size_t count = fk_dims_count(&outline->domain), cells = fk_dims_count(&outline->cells);
    bool adds = outline->combination == COMBINE_ADD, is_int = outline->dtype == FK_INT32;
    if (profile->limits.no_blending || !(adds || profile->blends_extremes) || !count ||
        cells <= MOST_GATHERED_CELLS || (is_int && !(adds && outline->width == 1)))
        return NULL;

    Blending *blending = NEW(planner->job, Blending);
    *blending = (Blending){adds                                  ? BLEND_ADD
                           : outline->combination == COMBINE_MIN ? BLEND_MIN
                                                                 : BLEND_MAX,
                           (int)count, (int)cells, count_copies(outline), .totals.width = 1};
    size_t texels = cells * (size_t)blending->copies;
    if (texels > MAX_CELLS)
        return NULL;
    int width = is_int ? QUAD : outline->width;
    Dims *dims = NEW(planner->job, Dims);
    *dims = fk_with_width(fk_with_first_axis(outline->cells, blending->copies), width);
    fk_spec *totals = &blending->totals;
    totals->shape = fk_dims_shape(dims);
    totals->layout = width == 1 ? FK_LAYOUT_UNPACKED : fk_layout_quads(dims->rank - 1, 1);
    while ((size_t)totals->width * (size_t)totals->width < texels)
        totals->width *= 2;
    totals->height = (int)fk_divide_up((int64_t)texels, totals->width);
    return fk_profile_resolve(profile, totals, NULL) &&
                   fk_profile_settle_format(profile, totals, false, NULL)
               ? blending
               : NULL;
}

static void blend(PhasePlanner *planner, const Operands *own, const Blending *blending)
{
    const Outline *outline = &planner->request->outline;
    bool is_int = outline->dtype == FK_INT32;
    PhaseInput totals =
        add(planner, own, (Phase){.kind = PHASE_PLACE, .writes_bytes = is_int}, NO_RESULT);
    totals.output = latest(planner)->output_count = 2;
    latest(planner)->blending = blending;
    Operands copies = stored(planner, totals, fk_with_first_axis(outline->cells, blending->copies));
    copies.file = is_int ? "bytes.glsl" : copies.file;
    reduce(planner, copies, 1U << 0);
}

static const char *define_nothing(const PhasePlanner *planner)
{
    const Outline *outline = &planner->request->outline;
    if (outline->combination == COMBINE_ADD)
        return "NOTHING=0";
    bool is_max = outline->combination == COMBINE_MAX;
    if (outline->dtype == FK_FLOAT32)
        return is_max ? "NOTHING=-1.0 / 0.0" : "NOTHING=1.0 / 0.0";
    int largest = (int)((1LL << planner->profile->limits.int_bits) - 1);
    return fk_format_string(planner->job, is_max ? "NOTHING=-%d - 1" : "NOTHING=%d", largest);
}

static void gather(PhasePlanner *planner, const Operands *own)
{
    const Outline *outline = &planner->request->outline;
    const DeviceProfile *profile = planner->profile;
    size_t count = fk_dims_count(&outline->domain), cells = fk_dims_count(&outline->cells);
    if (((uint64_t)count * cells) >> MOST_GATHERED_BITS)
        fk_fail(planner->job, FK_ERROR_LIMIT, NULL,
                "this @scatter cannot be blended, and to gather %zu elements into %zu cells takes "
                "more than the limit of 2^%d steps%s",
                count, cells, MOST_GATHERED_BITS,
                outline->dtype == FK_INT32 && !profile->limits.no_blending ? "; scatter floats"
                                                                           : "");
    /* Where a texel holds only one value, a vector cannot lie beside its cell. */
    bool is_apart =
        outline->width > 1 && (profile->limits.no_float_textures ||
                               (outline->dtype == FK_INT32 && profile->target == FK_TARGET_ES100));
    Phase place = {.kind = PHASE_PLACE, .only_output = is_apart};
    PhaseInput cell = add(planner, own, place, NO_RESULT), value = cell;
    if (is_apart) {
        place.only_output++;
        value = add(planner, own, place, NO_RESULT);
    } else {
        value.output = latest(planner)->output_count++;
    }
    cell.name = "Cell";
    value.name = "Value";
    Dims pairs = fk_with_first_axis(outline->cells, (int)count);
    reduce(planner, (Operands){pairs, "gather.glsl", define_nothing(planner), {cell, value}, 2, 0},
           1U << 0);
}

/* The whole ---------------------------------------------------------------------------------- */

/* A scan would repeat the kernel's work, and a loop around a long loop would outrun the driver. */
static Operands own_or_stored(PhasePlanner *planner, const Operands *own)
{
    const PhaseRequest *request = planner->request;
    bool is_stored = request->outline.primitive == PRIMITIVE_SCAN
                         ? !request->is_light
                         : own->loop_iterations > 0 && longest_part(planner, own) < 2;
    return is_stored ? add_and_store(planner, own, (Phase){.kind = PHASE_MAP}) : *own;
}

Phases fk_plan_phases(Job *job, const PhaseRequest *request, const DeviceProfile *profile,
                      const Tuning *tuning)
{
    PhasePlanner planner = {job, request, profile, tuning, .phases = {0}};
    const Outline *outline = &request->outline;
    Operands own = {outline->domain, .loop_iterations = request->loop_iterations};
    const Blending *blending =
        outline->primitive == PRIMITIVE_SCATTER ? choose_blending(&planner) : NULL;
    if (outline->primitive == PRIMITIVE_REDUCE)
        reduce(&planner, own_or_stored(&planner, &own), outline->axes);
    else if (outline->primitive == PRIMITIVE_SCAN)
        scan(&planner, own_or_stored(&planner, &own), 0);
    else if (blending)
        blend(&planner, &own, blending);
    else if (outline->primitive == PRIMITIVE_SCATTER)
        gather(&planner, &own);
    for (int i = 0; outline->is_split && i < (int)request->output_count; i++)
        add(&planner, &own, (Phase){.kind = PHASE_MAP, .only_output = i + 1}, i);
    return planner.phases;
}

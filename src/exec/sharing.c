#include "exec/sharing.h"

#include <math.h>

#include "exec/tiles.h"
#include "generate/traits.h"
#include "layout/layout.h"

enum {
    SIZES_IN_PLACE = 4, /* One vector holds the texture's size and the count. */
    MOST_SIZES = 48,    /* Of the 16 vectors that ES 2.0 promises, this leaves four. */

    FEW_STEPS = 1 << 13,      /* They take less time than the draw around them. */
    MANY_RUNS = 128,          /* A pass that would lose less than a compile in so many shares. */
    MOST_SHARED_COMPILES = 8, /* In a longer draw, a few runs lose more than a compile takes. */

    SHAPES_WITH_CONSTANTS = 2,      /* of a kernel that does not work in place */
    BLOCK_SHAPES_WITH_CONSTANTS = 3 /* of a block kernel, in one graph after another */
};

/* Who could share ---------------------------------------------------------------------------- */

static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash;
}

static Family join_family(Families *families, const char *text, const char *member_text)
{
    Family *items = families->items, family = {.text = hash_text(text)};
    size_t place = 0;
    while (place < REMEMBERED_FAMILIES - 1 && items[place].text != family.text)
        place++;
    if (items[place].text == family.text)
        family = items[place];
    uint64_t member = hash_text(member_text);
    family.members += family.last_member != member && family.members < INT32_MAX;
    family.last_member = member;
    memmove(items + 1, items, place * sizeof *items);
    return items[0] = family;
}

/* Folding may have left a parameter unread in one of them, and such a one needs no value. */
static bool read_same_parameters(const fk_shader *a, const fk_shader *b)
{
    for (size_t i = 0; i < a->parameter_count; i++)
        if (!a->parameters[i].uniform != !b->parameters[i].uniform)
            return false;
    return true;
}

/* With constants the lanes may have gone round a loop together, which they now do one by one. */
static bool may_overrun_loops(const fk_limits *limits, const fk_shader *shader)
{
    const fk_spec *output = &shader->outputs[0].spec;
    int slots = fk_tiling(output).lanes * fk_layout_layers(output->layout);
    return slots > 1 && limits->loop_iterations > 0 &&
           fk_shader_traits(shader)->loop_iterations * slots > limits->loop_iterations;
}

static bool would_spill(const Dispatch *dispatch)
{
    return fk_shader_traits(dispatch->shader)->has_blocks &&
           !fk_has_spare_registers(fk_device_traits(dispatch->desc.limits.renderer));
}

static bool make_offer(Families *families, Generator *generator, const Dispatch *dispatch,
                       Share *share, fk_error *error)
{
    fk_generate_desc desc = dispatch->desc;
    desc.uniform_sizes = true;
    fk_error failure = {0};
    fk_shader *shader =
        fk_generator_run(generator, &desc, 0, fk_dispatch_is_users(dispatch), &failure);
    if (!shader)
        return failure.status != FK_ERROR_MEMORY ||
               fk_error_set(error, failure.status, "%s", failure.message);
    if (shader->size_count > MOST_SIZES || may_overrun_loops(&desc.limits, shader) ||
        !read_same_parameters(dispatch->shader, shader)) {
        fk_shader_destroy(shader);
        return true;
    }
    share->shader = shader;
    share->family = join_family(families, shader->fragment, dispatch->shader->fragment);
    return true;
}

/* Who should --------------------------------------------------------------------------------- */

static bool fills_texture(const fk_spec *spec)
{
    size_t slots = (size_t)spec->width * (size_t)spec->height * (size_t)fk_tiling(spec).lanes;
    return fk_shape_count(spec->shape) == slots;
}

/* Whether its draws need no address, and take about as long as with constants. With no padding, and
 * a varying to rely on, the text with constants has no size in it either, and is faster. */
static bool works_in_place(const fk_shader *shader, const DeviceTraits *traits)
{
    return !fk_shader_traits(shader)->reads_shapes && shader->size_count <= SIZES_IN_PLACE &&
           (!fills_texture(&shader->outputs[0].spec) ||
            fk_has_quirk(traits, QUIRK_INEXACT_VARYINGS));
}

static bool has_relative(const Share *shares, size_t count, const Family *family)
{
    for (size_t i = 0; i < count; i++)
        if (shares[i].family.text == family->text &&
            shares[i].family.last_member != family->last_member)
            return true;
    return false;
}

/* A step is a trip of a loop, or an element without one; a draw takes some nanoseconds for each. */
static double runs_to_share(const Dispatch *dispatch, const Share *share, bool is_related,
                            Tenure tenure)
{
    const fk_shader *shader = share->shader;
    int members = share->family.members;
    double steps = (double)fk_shape_count(shader->outputs[0].spec.shape) *
                   fmax(1, fk_likely_iterations(shader));
    const DeviceTraits *traits = fk_device_traits(dispatch->desc.limits.renderer);
    double compile_steps = traits->compile_steps;
    if ((members == 1 && !is_related) || steps > MOST_SHARED_COMPILES * compile_steps)
        return 0;
    if (dispatch->runs_once || works_in_place(shader, traits))
        return INFINITY;
    /* A shape gets its own once it has lost as much time by sharing as compiling takes. */
    if (tenure == TENURE_PASSING)
        return members > SHAPES_WITH_CONSTANTS ? floor(compile_steps / steps) : 0;
    bool is_common_block = fk_shader_traits(shader)->has_blocks &&
                           (is_related || members > BLOCK_SHAPES_WITH_CONSTANTS);
    bool is_light = steps <= FEW_STEPS || (is_related && (steps * MANY_RUNS <= compile_steps ||
                                                          fk_shader_traits(shader)->reads_texels));
    return tenure == TENURE_GRAPH && (is_light || is_common_block) ? INFINITY : 0;
}

bool fk_offer_share(Families *families, const Programs *programs, const Plan *plan, size_t index,
                    Share *share, fk_error *error)
{
    const Dispatch *dispatch = plan->dispatches.items[index];
    bool may_gain = !dispatch->desc.uniform_sizes && !dispatch->desc.check &&
                    !dispatch->restraints && !would_spill(dispatch) &&
                    !fk_dispatch_is_empty(dispatch) &&
                    !fk_program_is_cached(programs, dispatch->shader->fragment);
    return !may_gain || make_offer(families, plan->generator, dispatch, share, error);
}

void fk_choose_shares(const Plan *plan, Tenure tenure, Share *shares)
{
    size_t count = plan->dispatches.count;
    for (size_t i = 0; i < count; i++) {
        Share *share = &shares[i];
        if (share->shader)
            share->runs_left = runs_to_share(plan->dispatches.items[i], share,
                                             has_relative(shares, count, &share->family), tenure);
        if (share->runs_left == 0) {
            fk_shader_destroy(share->shader);
            *share = (Share){.runs_left = INFINITY, .family = share->family};
        }
    }
}

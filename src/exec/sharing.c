#include "exec/sharing.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "exec/pass.h"
#include "generate/traits.h"
#include "layout/layout.h"
#include "runtime/device.h"

enum {
    ASSUMED_ITERATIONS = 1024, /* of an element whose loops have no known bound */
    SIZES_IN_PLACE = 4,        /* One vector holds the texture's size and the count. */
    MOST_SIZES = 48            /* Of the 16 vectors that ES 2.0 promises, this leaves four. */
};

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

double fk_shader_steps(const fk_shader *shader)
{
    double bound = fk_shader_traits(shader)->loop_iterations;
    double iterations = isinf(bound) ? ASSUMED_ITERATIONS : bound;
    return (double)fk_shape_count(shader->outputs[0].spec.shape) * fmax(1, iterations);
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
static bool may_overrun_loops(const fk_device *device, const fk_shader *shader)
{
    const fk_spec *output = &shader->outputs[0].spec;
    int slots = fk_tiling(output).lanes * fk_layout_layers(output->layout);
    return slots > 1 && device->gpu.profile.limits.loop_iterations > 0 &&
           fk_shader_traits(shader)->loop_iterations * slots >
               device->gpu.profile.limits.loop_iterations;
}

bool fk_offer_make(fk_device *device, const Pass *pass, const fk_generate_desc *desc, Offer *offer,
                   fk_error *error)
{
    *offer = (Offer){0};
    if (desc->uniform_sizes || desc->check ||
        fk_program_is_cached(&device->gpu.programs, pass->shader->fragment))
        return true;
    fk_generate_desc general = *desc;
    general.uniform_sizes = true;
    Pass other = {0};
    fk_error failure = {0};
    if (!fk_pass_generate(device, &other, &general, &failure))
        return failure.status != FK_ERROR_MEMORY ||
               fk_error_set(error, failure.status, "%s", failure.message);
    if (other.shader->size_count > MOST_SIZES || may_overrun_loops(device, other.shader) ||
        !read_same_parameters(pass->shader, other.shader)) {
        fk_shader_destroy(other.shader);
        return true;
    }
    *offer = (Offer){other.shader, join_family(&device->families, other.shader->fragment,
                                               pass->shader->fragment)};
    return true;
}

static bool fills_texture(const fk_spec *spec)
{
    size_t slots = (size_t)spec->width * (size_t)spec->height * (size_t)fk_tiling(spec).lanes;
    return fk_shape_count(spec->shape) == slots;
}

/* With no padding, the text with constants has no size in it either, and is faster. */
bool fk_offer_is_in_place(const Offer *offer)
{
    const fk_shader *shader = offer->shader;
    return !fk_shader_traits(shader)->reads_shapes && shader->size_count <= SIZES_IN_PLACE &&
           !fills_texture(&shader->outputs[0].spec);
}

void fk_offer_exchange(Offer *offer, Pass *pass, fk_generate_desc *desc)
{
    fk_shader *own = pass->shader;
    pass->shader = offer->shader;
    offer->shader = own;
    desc->uniform_sizes = !desc->uniform_sizes;
}

/* What `auto` means depends on the kernel, which only the generator understands. So flexible
 * tensors are first offered to it as `auto`. Where it has no reason to mind, they then keep the
 * layout that they have, at the price of a second generation; where it has, the run converts them.
 * A tensor changes for good only once, so layouts settle and do not swing. */
#include "runtime/specialisation.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "layout/layout.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

enum {
    MAX_SPECIALISATIONS = 64,
    SHAPES_WITH_CONSTANTS = 2, /* of a kernel that does not work in place */
    STEPS_OF_A_COMPILE = 1 << 23
};

static bool is_flexible(const fk_kernel *kernel, const fk_tensor *tensor)
{
    return tensor->flexible && !kernel->keeps_layouts;
}

/* Generating --------------------------------------------------------------------------------- */

/* A tensor's spec, with the layout and size of `model`. */
static fk_spec laid_like(const fk_tensor *tensor, const fk_spec *model)
{
    const fk_spec *own = &tensor->spec;
    return (fk_spec){.shape = own->shape,
                     .dtype = own->dtype,
                     .storage = own->storage,
                     .layout = model->layout,
                     .width = model->width,
                     .height = model->height};
}

static fk_spec offer(const fk_kernel *kernel, const fk_tensor *tensor, const fk_spec *model)
{
    return is_flexible(kernel, tensor) ? laid_like(tensor, model) : tensor->spec;
}

/* The outputs of a draw share one layout: that of any which is not flexible, or else one value a
 * texel if any has come to that. NULL if it is open. */
static const fk_tensor *output_model(const fk_kernel *kernel, fk_tensors outputs)
{
    const fk_tensor *model = NULL;
    for (size_t i = 0; i < outputs.count; i++) {
        if (!is_flexible(kernel, outputs.items[i]))
            return outputs.items[i];
        if (outputs.items[i]->spec.layout == FK_LAYOUT_UNPACKED)
            model = outputs.items[i];
    }
    return model;
}

static bool generate_like(fk_kernel *kernel, Specialisation *specialisation, fk_tensors outputs,
                          const fk_spec *model, fk_error *error)
{
    for (size_t i = 0; i < outputs.count; i++)
        specialisation->outputs[i] = offer(kernel, outputs.items[i], model);
    return fk_pass_generate(kernel->device, &specialisation->pass, &specialisation->desc, error);
}

static bool allocate_outputs(fk_device *device, Specialisation *specialisation, size_t count,
                             fk_error *error)
{
    specialisation->outputs =
        fk_device_allocate(device, count, sizeof *specialisation->outputs, error);
    specialisation->desc.outputs = specialisation->outputs;
    specialisation->desc.output_count = count;
    return specialisation->outputs != NULL;
}

static bool generate_for_offers(fk_kernel *kernel, Specialisation *specialisation,
                                const fk_run_desc *run, fk_error *error)
{
    fk_device *device = kernel->device;
    specialisation->inputs =
        fk_device_allocate(device, run->inputs.count, sizeof(fk_binding), error);
    if (!specialisation->inputs)
        return false;
    const fk_spec automatic = {0};
    for (size_t i = 0; i < run->inputs.count; i++)
        specialisation->inputs[i] =
            (fk_binding){.name = kernel->inputs.items[i],
                         .spec = offer(kernel, run->inputs.items[i], &automatic),
                         .view = specialisation->slots[i].view};
    specialisation->desc = kernel->desc;
    specialisation->desc.inputs = run->inputs.count ? specialisation->inputs : NULL;
    specialisation->desc.input_count = run->inputs.count;

    if (specialisation->makes_outputs) {
        specialisation->desc.output = run->output;
        bool generated =
            fk_pass_generate(device, &specialisation->pass, &specialisation->desc, error);
        specialisation->desc.output = (fk_spec){0};
        return generated && allocate_outputs(device, specialisation,
                                             specialisation->pass.shader->output_count, error);
    }
    if (!allocate_outputs(device, specialisation, run->outputs.count, error))
        return false;
    const fk_tensor *model = output_model(kernel, run->outputs);
    if (!generate_like(kernel, specialisation, run->outputs, model ? &model->spec : &automatic,
                       error))
        return false;
    /* What a texel-level kernel computes must not depend on how a flexible tensor happens to lie.
     */
    return !model || !is_flexible(kernel, model) || !specialisation->pass.shader->texel_level ||
           generate_like(kernel, specialisation, run->outputs, &automatic, error);
}

/* Points the desc at the shader's own specs. */
static void take_specs(Specialisation *specialisation)
{
    const fk_shader *shader = specialisation->pass.shader;
    for (size_t i = 0; i < shader->input_count; i++)
        specialisation->inputs[i].spec = shader->inputs[i].spec;
    for (size_t i = 0; i < shader->output_count; i++)
        specialisation->outputs[i] = shader->outputs[i].spec;
}

static bool has_shaders_specs(const Specialisation *specialisation)
{
    const fk_shader *shader = specialisation->pass.shader;
    bool same = true;
    for (size_t i = 0; i < shader->input_count; i++)
        same &= fk_spec_equal(&specialisation->inputs[i].spec, &shader->inputs[i].spec);
    for (size_t i = 0; i < shader->output_count; i++)
        same &= fk_spec_equal(&specialisation->outputs[i], &shader->outputs[i].spec);
    return same;
}

static bool settle_outputs(fk_kernel *kernel, Specialisation *specialisation,
                           const fk_run_desc *run, fk_error *error)
{
    const fk_shader *shader = specialisation->pass.shader;
    for (size_t i = 0; i < shader->output_count; i++) {
        if (!specialisation->makes_outputs && !is_flexible(kernel, run->outputs.items[i]))
            continue;
        bool stated = specialisation->makes_outputs && run->output.format != FK_FORMAT_AUTO;
        if (!fk_probe_and_settle_format(&kernel->device->gpu, &specialisation->outputs[i], stated,
                                        error))
            return false;
    }
    return true;
}

/* An input that lies as an output did is likely to be the next step's output. If it changes
 * along with that output, the next step finds this specialisation. */
static const fk_spec *spec_to_follow(const Specialisation *specialisation, const fk_run_desc *run,
                                     const fk_tensor *input)
{
    for (size_t i = 0; i < run->outputs.count; i++)
        if (specialisation->outputs[i].layout == FK_LAYOUT_UNPACKED && !input->is_settled &&
            fk_spec_equal(&input->spec, &run->outputs.items[i]->spec))
            return &specialisation->outputs[i];
    return &input->spec;
}

static bool settle_inputs(fk_kernel *kernel, Specialisation *specialisation, const fk_run_desc *run,
                          fk_error *error)
{
    for (size_t i = 0; i < run->inputs.count; i++) {
        const fk_tensor *tensor = run->inputs.items[i];
        fk_spec *spec = &specialisation->inputs[i].spec;
        if (!is_flexible(kernel, tensor))
            continue;
        if (!specialisation->pass.shader->texel_level)
            *spec = *spec_to_follow(specialisation, run, tensor);
        else if (!fk_probe_and_settle_format(&kernel->device->gpu, spec, false, error))
            return false;
    }
    return true;
}

/* A kernel that keeps meeting new shapes shares a slower program between them. A shape gets its
 * own once it has lost as much time by that as compiling takes. */
static double runs_to_share(const Offer *offer, bool for_good)
{
    if (!offer->shader || offer->family.members == 1)
        return 0;
    if (fk_offer_is_in_place(offer))
        return INFINITY;
    if (for_good || offer->family.members <= SHAPES_WITH_CONSTANTS)
        return 0;
    return floor(STEPS_OF_A_COMPILE / fk_shader_steps(offer->shader));
}

/* False, with the specialisation as it was, if the driver will not have the offer's shader. */
static bool take_offer(fk_device *device, Specialisation *specialisation, Offer *offer)
{
    fk_offer_exchange(offer, &specialisation->pass, &specialisation->desc);
    if (fk_pass_compile(device, &specialisation->pass, &specialisation->desc, NULL))
        return true;
    fk_program_release(specialisation->pass.program);
    specialisation->pass.program = NULL;
    fk_offer_exchange(offer, &specialisation->pass, &specialisation->desc);
    return false;
}

static bool compile(fk_device *device, Specialisation *specialisation, bool for_good,
                    fk_error *error)
{
    Offer offer;
    if (!fk_offer_make(device, &specialisation->pass, &specialisation->desc, &offer, error))
        return false;
    double runs = runs_to_share(&offer, for_good);
    bool shares = runs > 0 && take_offer(device, specialisation, &offer);
    take_specs(specialisation);
    fk_shader_destroy(offer.shader);
    if (shares)
        specialisation->runs_left = runs;
    return shares || fk_pass_compile(device, &specialisation->pass, &specialisation->desc, error);
}

static bool build(fk_kernel *kernel, Specialisation *specialisation, const fk_run_desc *run,
                  bool for_good, fk_error *error)
{
    fk_device *device = kernel->device;
    if (!generate_for_offers(kernel, specialisation, run, error))
        return false;
    take_specs(specialisation);
    if (!settle_outputs(kernel, specialisation, run, error) ||
        !settle_inputs(kernel, specialisation, run, error))
        return false;
    if (!has_shaders_specs(specialisation) &&
        !fk_pass_generate(device, &specialisation->pass, &specialisation->desc, error))
        return false;
    take_specs(specialisation);

    if (fk_shape_count(specialisation->outputs[0].shape) == 0)
        return true;
    if (!compile(device, specialisation, for_good, error))
        return false;
    specialisation->parameters =
        (ParameterShare){&kernel->parameters, *specialisation->pass.shader, 0};
    Watched watched = {&specialisation->desc, specialisation->pass.shader, NULL,
                       &specialisation->parameters, 1};
    return fk_watch_create(device, &watched, &specialisation->watch, error);
}

/* The cache ---------------------------------------------------------------------------------- */

static void destroy(fk_device *device, Specialisation *specialisation)
{
    fk_pass_free(device, &specialisation->pass);
    fk_watch_release(device, specialisation->watch);
    fk_device_release(device, specialisation->inputs);
    fk_device_release(device, specialisation->outputs);
    fk_device_release(device, specialisation);
}

static void fill_slot(Slot *slot, const fk_spec *spec, bool flexible)
{
    *slot = (Slot){.spec = *spec, .flexible = flexible};
    if (spec->shape.dims)
        slot->spec.shape.dims =
            memcpy(slot->dims, spec->shape.dims, (size_t)spec->shape.rank * sizeof *slot->dims);
}

static fk_view view_of(const fk_run_desc *run, size_t input)
{
    return run->views ? run->views[input] : (fk_view){0};
}

static void keep_view(Slot *slot, fk_view view)
{
    size_t size = (size_t)view.shape.rank * sizeof(int);
    slot->view = view;
    if (view.shape.dims)
        slot->view.shape.dims = memcpy(slot->view_dims, view.shape.dims, size);
    if (view.strides)
        slot->view.strides = memcpy(slot->view_strides, view.strides, size);
}

static bool same_view(fk_view a, fk_view b)
{
    if (!fk_shape_equal(a.shape, b.shape) || a.offset != b.offset || !a.strides != !b.strides)
        return false;
    return !a.strides || memcmp(a.strides, b.strides, (size_t)a.shape.rank * sizeof(int)) == 0;
}

static Specialisation *create(fk_kernel *kernel, const fk_run_desc *run, bool for_good,
                              fk_error *error)
{
    size_t slot_count = run->inputs.count + (run->outputs.count ? run->outputs.count : 1);
    Specialisation *specialisation = fk_device_allocate(
        kernel->device, 1, sizeof *specialisation + slot_count * sizeof(Slot), error);
    if (!specialisation)
        return NULL;
    specialisation->runs_left = INFINITY;
    specialisation->makes_outputs = run->outputs.count == 0;
    Slot *slot = specialisation->slots;
    for (size_t i = 0; i < run->inputs.count; i++) {
        fill_slot(slot, &run->inputs.items[i]->spec, is_flexible(kernel, run->inputs.items[i]));
        keep_view(slot++, view_of(run, i));
    }
    if (!build(kernel, specialisation, run, for_good, error)) {
        destroy(kernel->device, specialisation);
        return NULL;
    }
    for (size_t i = 0; i < run->outputs.count; i++)
        fill_slot(slot++, &run->outputs.items[i]->spec, is_flexible(kernel, run->outputs.items[i]));
    if (specialisation->makes_outputs)
        fill_slot(slot, &run->output, fk_spec_is_flexible(&run->output));
    return specialisation;
}

/* A tensor that an earlier run has converted suits as well as one that still has to be. */
static bool suits(const fk_kernel *kernel, const fk_tensor *tensor, const Slot *slot,
                  const fk_spec *needed)
{
    return is_flexible(kernel, tensor) == slot->flexible &&
           (fk_spec_equal(&tensor->spec, needed) || fk_spec_equal(&tensor->spec, &slot->spec));
}

static bool matches(const fk_kernel *kernel, const Specialisation *specialisation,
                    const fk_run_desc *run)
{
    for (size_t i = 0; i < run->inputs.count; i++)
        if (!suits(kernel, run->inputs.items[i], &specialisation->slots[i],
                   &specialisation->inputs[i].spec) ||
            !same_view(view_of(run, i), specialisation->slots[i].view))
            return false;
    const Slot *slots = &specialisation->slots[run->inputs.count];
    if (run->outputs.count == 0)
        return specialisation->makes_outputs && fk_spec_equal(&run->output, &slots->spec);
    if (run->outputs.count != specialisation->desc.output_count)
        return false;
    for (size_t i = 0; i < run->outputs.count; i++) {
        const Slot as_made = {.spec = specialisation->outputs[i], .flexible = slots->flexible};
        if (!suits(kernel, run->outputs.items[i],
                   specialisation->makes_outputs ? &as_made : &slots[i],
                   &specialisation->outputs[i]))
            return false;
    }
    return true;
}

/* Takes it out of the list. If there is none, makes room for one. */
static Specialisation *take_cached(fk_kernel *kernel, const fk_run_desc *run)
{
    int count = 0;
    for (Specialisation **link = &kernel->specialisations; *link; link = &(*link)->next) {
        Specialisation *specialisation = *link;
        if (matches(kernel, specialisation, run)) {
            *link = specialisation->next;
            return specialisation;
        }
        if (++count == MAX_SPECIALISATIONS) {
            *link = NULL;
            destroy(kernel->device, specialisation);
            break;
        }
    }
    return NULL;
}

Specialisation *fk_specialisation_get(fk_kernel *kernel, const fk_run_desc *run, bool for_good,
                                      fk_error *error)
{
    Specialisation *specialisation = take_cached(kernel, run);
    if (specialisation && isfinite(specialisation->runs_left) &&
        (for_good || --specialisation->runs_left <= 0)) {
        destroy(kernel->device, specialisation);
        specialisation = NULL;
        for_good = true;
    }
    if (!specialisation)
        specialisation = create(kernel, run, for_good, error);
    if (!specialisation)
        return NULL;
    specialisation->next = kernel->specialisations;
    kernel->specialisations = specialisation;
    return specialisation;
}

void fk_specialisations_free(fk_kernel *kernel)
{
    while (kernel->specialisations) {
        Specialisation *specialisation = kernel->specialisations;
        kernel->specialisations = specialisation->next;
        destroy(kernel->device, specialisation);
    }
}

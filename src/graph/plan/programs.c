/* The programs of a plan's steps. They are chosen once all the shaders are known, so that steps
 * which differ only in their sizes can have one between them. */
#include "graph/plan/plan.h"

enum {
    FEW_STEPS = 1 << 13,         /* They take less time than the draw around them. */
    MOST_SHARED_STEPS = 1 << 26, /* Beyond this, a few runs lose more than a compile takes. */
    SHAPES_WITH_CONSTANTS = 3    /* of a block kernel, in one graph after another */
};

static bool has_block(const Step *step)
{
    for (size_t i = 0; i < step->member_count; i++)
        if (step->members[i].node->hints.blocks)
            return true;
    return false;
}

static bool has_relative(Steps steps, const Family *family)
{
    for (size_t i = 0; i < steps.count; i++) {
        const Family *other = &steps.items[i]->offer.family;
        if (other->text == family->text && other->last_member != family->last_member)
            return true;
    }
    return false;
}

static bool shares_program(const Plan *plan, const Step *step, bool runs_once)
{
    const Offer *offer = &step->offer;
    if (!offer->shader || fk_shader_steps(offer->shader) > MOST_SHARED_STEPS)
        return false;
    bool is_related =
        has_relative(plan->setup, &offer->family) || has_relative(plan->steps, &offer->family);
    if (runs_once || fk_offer_is_in_place(offer) || fk_shader_steps(offer->shader) <= FEW_STEPS)
        return is_related || offer->family.members > 1;
    return has_block(step) && (is_related || offer->family.members > SHAPES_WITH_CONSTANTS);
}

static bool make_offers(fk_device *device, Steps steps, fk_error *error)
{
    for (size_t i = 0; i < steps.count; i++) {
        Step *step = steps.items[i];
        if (!fk_offer_make(device, &step->pass, &step->desc, &step->offer, error))
            return false;
    }
    return true;
}

static bool start(const Plan *plan, Steps steps, bool run_once, fk_error *error)
{
    for (size_t i = 0; i < steps.count; i++) {
        Step *step = steps.items[i];
        if (shares_program(plan, step, run_once))
            fk_offer_exchange(&step->offer, &step->pass, &step->desc);
        if (!fk_pass_start_compile(plan->graph->device, &step->pass, error))
            return false;
    }
    return true;
}

static bool finish(fk_device *device, Steps steps, fk_error *error)
{
    for (size_t i = 0; i < steps.count; i++)
        if (!fk_pass_finish_compile(device, &steps.items[i]->pass, &steps.items[i]->desc, error))
            return false;
    return true;
}

bool fk_compile_steps(Plan *plan, fk_error *error)
{
    fk_device *device = plan->graph->device;
    return make_offers(device, plan->setup, error) && make_offers(device, plan->steps, error) &&
           start(plan, plan->setup, true, error) && start(plan, plan->steps, false, error) &&
           finish(device, plan->setup, error) && finish(device, plan->steps, error);
}

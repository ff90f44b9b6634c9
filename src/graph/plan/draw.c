/* Drawing a step. Each of its nodes has parameters of its own, which all go into one program. */
#include "graph/plan/plan.h"

static bool check_parameters(fk_device *device, Step *step, fk_error *error)
{
    bool is_current = step->pass.stamp != 0;
    for (size_t i = 0; i < step->member_count; i++)
        is_current &= step->members[i].checked_version == step->shares[i].values->version;
    if (is_current)
        return true;

    step->pass.stamp = 0;
    for (size_t i = 0; i < step->member_count; i++) {
        Member *member = &step->members[i];
        Parameters *parameters = step->shares[i].values;
        if (!fk_parameters_check(device, parameters, &step->shares[i].declared, error)) {
            fk_error_label(error, member->node->label);
            return false;
        }
        member->checked_version = parameters->version;
    }
    step->pass.stamp = ++device->last_stamp;
    return true;
}

bool fk_steps_check_parameters(fk_device *device, Steps steps, fk_error *error)
{
    for (size_t i = 0; i < steps.count; i++)
        if (!check_parameters(device, steps.items[i], error))
            return false;
    return true;
}

/* Returns their number. */
static int find_targets(const Step *step, int draw, Texture *targets[MAX_ATTACHMENTS])
{
    int count = 0;
    for (size_t i = 0; i < step->outputs.count; i++) {
        const fk_shader_output *output = &step->pass.shader->outputs[i];
        if (output->draw != draw)
            continue;
        targets[output->attachment] = step->outputs.items[i]->texture;
        count = output->attachment < count ? count : output->attachment + 1;
    }
    return count;
}

static void find_inputs(Step *step)
{
    for (size_t i = 0; i < step->inputs.count; i++)
        step->textures[i] = step->inputs.items[i]->texture;
}

bool fk_step_warm_up(fk_device *device, Step *step, fk_error *error)
{
    Texture *targets[MAX_ATTACHMENTS] = {0};
    int count = find_targets(step, 0, targets);
    find_inputs(step);
    return fk_pass_warm_up(device, &step->pass, step->textures, targets, count, error) &&
           fk_watch_warm_up(device, step->watch, step->textures, error);
}

static bool draw(fk_device *device, const Step *step, int number, fk_error *error)
{
    Texture *targets[MAX_ATTACHMENTS] = {0};
    int count = find_targets(step, number, targets);
    fk_pass_load_shares(device, &step->pass, step->shares, step->member_count);
    return fk_pass_draw(device, &step->pass, number,
                        (Draw){.inputs = step->textures, .targets = targets, .target_count = count},
                        error);
}

bool fk_step_draw(fk_device *device, Step *step, fk_error *error)
{
    const fk_shader *shader = step->pass.shader;
    find_inputs(step);
    if (!fk_watch_run(device, step->watch, step->textures, error))
        return false;
    /* What a kernel leaves alone must be zero, and not what the texture last held. */
    for (size_t i = 0; shader->discards && i < step->outputs.count; i++)
        if (!fk_texture_clear(&device->gpu, step->outputs.items[i]->texture, error))
            return false;
    for (int number = 0; number < shader->draw_count; number++)
        if (!draw(device, step, number, error))
            return false;
    return true;
}

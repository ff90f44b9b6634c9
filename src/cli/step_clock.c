#include "step_clock.h"

#include <string.h>

#include "base/error.h"

static const double SECONDS_A_STEP = 1.0 / 60;

/* The last one wins. NULL if there is none. */
static const Setting *find_setting(const Options *options, const char *name)
{
    for (size_t i = options->settings.count; i > 0; i--)
        if (strcmp(options->settings.items[i - 1].name, name) == 0)
            return &options->settings.items[i - 1];
    return NULL;
}

/* With another type, as in `uniform float STEP`, the name is the kernel's own business. */
static const fk_shader_parameter *find_scalar(const fk_shader *shader, const char *name,
                                              fk_scalar scalar)
{
    for (size_t i = 0; i < shader->parameter_count; i++) {
        const fk_parameter *type = &shader->parameters[i].parameter;
        if (strcmp(type->name, name) == 0 && type->scalar == scalar && type->rows == 1 &&
            !type->array_length)
            return &shader->parameters[i];
    }
    return NULL;
}

/* Returns where the hand starts, or would. */
static double add_hand(StepClock *clock, const fk_shader *shader, const Options *options,
                       fk_scalar scalar, ClockHand hand)
{
    const fk_shader_parameter *declared = find_scalar(shader, hand.name, scalar);
    const Setting *setting = find_setting(options, hand.name);
    /* Several numbers are left as they were set, for the run to refuse. */
    if (!declared || (setting && setting->count != 1))
        return hand.start;
    if (setting || declared->defaults)
        hand.start = setting ? setting->numbers[0] : declared->defaults[0];
    clock->hands[clock->count++] = hand;
    clock->is_read |= declared->uniform && hand.stride != 0;
    return hand.start;
}

StepClock step_clock_for(const fk_shader *shader, const Options *options)
{
    StepClock clock = {0};
    add_hand(&clock, shader, options, FK_INT, (ClockHand){"STEP", 0, 1});
    add_hand(&clock, shader, options, FK_INT, (ClockHand){"iFrame", 0, 1});
    double delta =
        add_hand(&clock, shader, options, FK_FLOAT, (ClockHand){"iTimeDelta", SECONDS_A_STEP, 0});
    add_hand(&clock, shader, options, FK_FLOAT, (ClockHand){"iTime", 0, delta});
    return clock;
}

bool step_clock_set(const StepClock *clock, fk_kernel *kernel, int step, fk_error *error)
{
    for (size_t i = 0; i < clock->count; i++) {
        const ClockHand *hand = &clock->hands[i];
        double value = step ? hand->start + step * hand->stride : hand->start;
        fk_kernel_set_numbers(kernel, hand->name, &value, 1, error);
    }
    return !fk_has_failed(error);
}

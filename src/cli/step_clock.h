/* The uniforms that tell a kernel which step it is in: STEP, iFrame, iTime and iTimeDelta. */
#ifndef FK_CLI_STEP_CLOCK_H
#define FK_CLI_STEP_CLOCK_H

#include <fragkit/runtime.h>

#include "options/options.h"

enum { MAX_HANDS = 4 };

/* One such uniform. */
typedef struct ClockHand {
    const char *name;
    double start, stride;
} ClockHand;

typedef struct StepClock {
    ClockHand hands[MAX_HANDS];
    size_t count;
    bool is_read; /* the kernel reads a hand that moves */
} StepClock;

/* Has a hand for each that the shader lists with the right type. --set says where it starts. */
StepClock step_clock_for(const fk_shader *shader, const Options *options);

/* `step` counts from 0. */
bool step_clock_set(const StepClock *clock, fk_kernel *kernel, int step, fk_error *error);

#endif

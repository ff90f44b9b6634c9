/* A loss that EGL reports, as after a suspend. */
#ifndef FK_TESTS_SUPPORT_EGL_LOSS_H
#define FK_TESTS_SUPPORT_EGL_LOSS_H

#include <fragkit/runtime.h>

/* The headless device's context can no longer be made current. */
void lose_egl_context(fk_device *device);

#endif

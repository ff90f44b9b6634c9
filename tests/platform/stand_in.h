/* A library that plays EGL, GBM and GLFW as other machines have them, over this machine's EGL. */
#ifndef FK_TESTS_PLATFORM_STAND_IN_H
#define FK_TESTS_PLATFORM_STAND_IN_H

#include <stdbool.h>

/* It exports one of these, as `stand_in`. */
typedef struct StandIn {
    bool is_egl_1_4; /* eglGetProcAddress gives a trap for a core function */
    bool has_only_gbm;
    int failing_displays;      /* how many more will not start */
    bool refuses_robustness;   /* in GLFW */
    bool has_foreign_contexts; /* GLFW's are not EGL's */

    int contexts_made, robust_windows_made;
    int gbm_devices, gbm_displays, windows; /* that are open */
} StandIn;

#endif

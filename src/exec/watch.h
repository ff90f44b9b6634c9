/* Looking for the faults that the generator could not rule out.
 *
 * The real shader has no guards, so it stays as fast as it can be. Beside it a checker is drawn,
 * which computes only what the faults depend on, and writes a report where it finds one. Nothing
 * waits for that: the reports are looked at when the caller waits anyway. */
#ifndef FK_EXEC_WATCH_H
#define FK_EXEC_WATCH_H

#include "exec/pass.h"

/* For one pass. */
typedef struct Watch Watch;

/* A device's. */
typedef struct Watches {
    Watch *first;   /* of those that have report textures, or a report to come */
    int orphans;    /* among them, whose pass is gone */
    fk_error fault; /* that has been read back, but not yet told to the caller */
} Watches;

/* What a pass runs with. It all stays in place until the watch is released. */
typedef struct Watched {
    const fk_generate_desc *desc;
    const fk_shader *shader;
    const char *const *labels; /* as for fk_generate_checker */
    const ParameterShare *shares;
    size_t share_count;
} Watched;

/* Leaves `*watch` NULL if there is nothing to look for. */
bool fk_watch_create(fk_device *device, const Watched *watched, Watch **watch, fk_error *error);

/* Accepts NULL, and makes no GL call. A fault of an earlier run is still reported. */
void fk_watch_release(fk_device *device, Watch *watch);

/* Frees what released watches no longer need. It enters the device. */
void fk_watches_sweep(fk_device *device);

/* As fk_pass_warm_up; it accepts NULL. */
bool fk_watch_warm_up(fk_device *device, Watch *watch, Texture *const *inputs, fk_error *error);

/* Call it before each run of the pass, with checked parameters; it accepts NULL. Only with `check`
 * does it wait, and fail with a fault. */
bool fk_watch_run(fk_device *device, Watch *watch, Texture *const *inputs, fk_error *error);

/* As fk_confirm_draws, and also fails with the first fault since the last such failure. */
bool fk_confirm_runs(fk_device *device, fk_error *error);

/* All watches have been released. */
void fk_watches_destroy(fk_device *device);

#endif

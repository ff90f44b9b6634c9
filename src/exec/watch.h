/* Looking for the faults that the generator could not rule out.
 *
 * The real shader has no guards, so it stays as fast as it can be. Beside it a checker is drawn,
 * which computes only what the faults depend on, and writes a report where it finds one. Nothing
 * waits for that: the reports are looked at when the caller waits anyway. */
#ifndef FK_EXEC_WATCH_H
#define FK_EXEC_WATCH_H

#include "exec/compiled.h"

/* For one dispatch. */
typedef struct Watch Watch;

/* A device's. */
typedef struct Watches {
    Gpu *gpu;
    Watch *first;   /* of those that have report textures, or a report to come */
    int orphans;    /* among them, whose dispatch is gone */
    fk_error fault; /* that has been read back, but not yet told to the caller */
} Watches;

/* What the pointers lead to stays in place until the watch is released. */
typedef struct Watched {
    Generator *generator;
    const Dispatch *dispatch;
    const fk_shader *shader; /* that is drawn for it */
    fk_generate_desc desc;   /* of that shader */
} Watched;

/* Leaves `*watch` NULL if there is nothing to look for. It is released even if this fails. */
bool fk_watch_create(Watches *watches, const Watched *watched, Watch **watch, fk_error *error);

/* Accepts NULL, and makes no GL call. A fault of an earlier run is still reported. */
void fk_watch_release(Watch *watch);

/* Frees what released watches no longer need, if the GPU is entered. */
void fk_watches_sweep(Watches *watches);

/* Call it before each run of the dispatch, with checked parameters; it accepts NULL. Only with
 * `check` does it wait, and fail with a fault. */
bool fk_watch_run(Watch *watch, Texture *const *inputs, fk_error *error);

/* As fk_confirm_draws, and also fails with the first fault since the last such failure. */
bool fk_confirm_runs(Watches *watches, fk_error *error);

/* Likewise, but it waits for draws after the mark only if one before it may have left a report. */
bool fk_confirm_runs_before(Watches *watches, DrawMark mark, fk_error *error);

/* All watches have been released. */
void fk_watches_destroy(Watches *watches);

#endif

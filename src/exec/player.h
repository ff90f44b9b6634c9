/* Playing a plan: its programs, its checkers and its own textures, and drawing with them.
 *
 * Kernels, graphs and copies all run through here. Once a plan is loaded, a run allocates nothing.
 * The GPU is entered for every call. */
#ifndef FK_EXEC_PLAYER_H
#define FK_EXEC_PLAYER_H

#include "exec/sharing.h"
#include "exec/watch.h"

/* What the players of one device have in common. */
typedef struct Executor {
    Gpu *gpu;
    Families families;
    Watches watches;
} Executor;

/* A dispatch, as it is loaded. */
typedef struct Runner {
    CompiledShader compiled; /* of its own shader, or of its share's */
    Watch *watch;
    uint64_t checked_version; /* of its parameters */
    Refusal refusal;          /* of its shader or its checker */
    double seconds;           /* in the last timed run */
} Runner;

typedef struct Player {
    Executor *executor;
    const Plan *plan;
    Runner *runners;    /* for each dispatch */
    Share *shares;      /* likewise */
    Texture **textures; /* for each buffer; the caller sets those of the given ones */
    Texture *homes;     /* likewise, used by those that are homes */
    Texture **inputs;   /* room for those of any dispatch */
    /* How many dispatches have passed each stage of a load in steps. */
    size_t offered, started, rehearsed, finished;
} Player;

/* `player` starts zeroed, and is unloaded even if this fails. The runners, if there are any, then
 * tell of all the dispatches that the driver will not have. */
bool fk_player_load(Player *player, Executor *executor, const Plan *plan, Tenure tenure,
                    fk_error *error);

/* Does a short part of such a load, for a graph. It gives up at the first refusal. */
Wait fk_player_load_step(Player *player, Executor *executor, const Plan *plan, fk_error *error);

/* Leaves it zeroed. The GPU need not be entered. */
void fk_player_unload(Player *player);

/* Call it when a plan that was loaded in passing is wanted again. A dispatch that has shared a
 * program for long enough, or that may no longer, gets its own. */
bool fk_player_renew(Player *player, Tenure tenure, fk_error *error);

/* The first that the driver will not have; NULL if there is none. */
const Runner *fk_player_refused(const Player *player);

/* The one that is drawn for a dispatch. */
const fk_shader *fk_player_shader(const Player *player, size_t dispatch);

/* Once the uploaded buffers are filled: runs the setup, waits, and frees what only that needed. */
bool fk_player_set_up(Player *player, fk_error *error);

/* Comes before each run, and costs nothing while no parameter changes. */
bool fk_player_check_parameters(Player *player, fk_error *error);

/* With `timed`, it waits after each dispatch and notes the time. */
bool fk_player_run(Player *player, bool timed, fk_error *error);

#endif

/* A GL context with all the objects that we keep in it. It draws whatever shader it is given:
 * nothing in src/gl knows of the compiler. */
#ifndef FK_GL_GPU_H
#define FK_GL_GPU_H

#include "gl/context/context.h"
#include "gl/objects/pool.h"
#include "gl/objects/program.h"
#include "gl/objects/queries.h"
#include "layout/profile.h"

/* What probe.c has found, beyond what goes into the profile. */
typedef struct Probes {
    bool has_tried[FK_FORMAT_RGBA8 + 1], has_tried_copying[FK_FORMAT_RGBA8 + 1];
    bool reads_as_stored[FK_FORMAT_RGBA8 + 1]; /* and not only in the format that GL promises */
    bool keeps_nan, has_tried_blending;
} Probes;

/* What points.c makes when it first needs it. */
typedef struct PointObjects {
    GlProgram *program, *filler;
    GLuint numbers; /* a buffer that counts through a chunk */
} PointObjects;

/* What work that is done in steps would have its caller wait for, before the next step. */
typedef enum Wait {
    WAIT_NONE,  /* There is no next step. */
    WAIT_TURN,  /* Nothing, but others may have a turn. */
    WAIT_DEVICE /* All that the driver has been given, compiling included. */
} Wait;

/* Its parts point to those above them, so it stays in place. */
typedef struct Gpu {
    fk_allocator allocator;
    fk_device_stats stats;
    Context context;
    Driver driver;
    GlState state;
    Framebuffers framebuffers;
    TexturePool pool;
    Programs programs;
    DrawQueries queries;
    PointObjects points;

    char vendor[128], renderer[256], version[256];
    DeviceProfile
        profile; /* The limits are the driver's, as lowered by the caller and by probes. */
    Probes probes;
    size_t draw_budget;
    fk_error *error; /* of the call that has entered, or NULL */
    /* Set around a call that can be made again. Rather than wait or work for long, it then fails,
     * and says in `postponed` what for. */
    bool may_postpone;
    Wait postponed;
} Gpu;

/* `gpu` starts zeroed, and is closed even if this fails. fk_probe_device completes its profile. */
bool fk_gpu_open(Gpu *gpu, const fk_device_desc *desc, fk_error *error);
void fk_gpu_close(Gpu *gpu);

/* All GL calls are made between these two, which do not nest. A lost context makes GL fail in many
 * guises, so if `error` is set in between, leaving checks for that and corrects it.
 *
 * Leaving does nothing if entering failed. What only destroys may go on regardless, and then frees
 * its memory and leaves its GL objects to their context. */
bool fk_gpu_enter(Gpu *gpu, fk_error *error);
void fk_gpu_leave(Gpu *gpu);

/* As fk_driver_check_fully, and also notices a loss that GL does not tell of. */
bool fk_gpu_check(Gpu *gpu, const char *doing, fk_error *error);

/* Returns false. */
bool fk_postpone(Gpu *gpu, Wait wait, fk_error *error);

/* Lowers the profile's limits, where zero stands for none. */
void fk_gpu_lower_limits(Gpu *gpu, fk_limits limits);

/* Leaves the work since `before` out of the statistics. Its textures have been deleted. */
void fk_gpu_restore_stats(Gpu *gpu, fk_device_stats before);

/* Waits for the draws so far. Fails if the context is lost, or if one was dropped since the last
 * such failure. */
bool fk_confirm_draws(Gpu *gpu, fk_error *error);

/* Likewise, without waiting for any after the mark. */
bool fk_confirm_draws_before(Gpu *gpu, DrawMark mark, fk_error *error);

#endif

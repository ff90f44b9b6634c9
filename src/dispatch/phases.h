/* Cutting a kernel's work into phases (link/phase.h). This is the one place that does so: a
 * kernel's run makes a dispatch of each, and a graph a node, also for its operators.
 *
 *   @reduce    totals of parts, and then totals of those, until one part is left
 *   @scan      totals of parts; a scan of those; and a scan within each part, from that
 *   @scatter   each element's cell and value; then points, or else a reduction that gathers
 *   outputs that lie too differently for one draw    a phase for each */
#ifndef FK_DISPATCH_PHASES_H
#define FK_DISPATCH_PHASES_H

#include "base/job.h"
#include "dispatch/split.h"
#include "generate/traits.h"
#include "layout/profile.h"

enum { NO_RESULT = -1, MAX_PHASE_INPUTS = 2 };

/* An output of an earlier phase. */
typedef struct PhaseInput {
    const char *name;
    size_t phase, output;
} PhaseInput;

/* After its shader, a phase may draw its first two outputs as points into a third (gl/points.h). */
typedef struct Blending {
    Blend blend;
    int count, cells, copies;
    fk_spec totals; /* resolved */
} Blending;

typedef struct PlannedPhase {
    fk_source source;
    bool is_kernels; /* It has the kernel's text and parameters, and first the kernel's inputs. */
    PhaseInput inputs[MAX_PHASE_INPUTS];
    size_t input_count;
    size_t output_count;      /* of its shader */
    const Blending *blending; /* may be NULL */
    int result; /* which of the kernel's outputs it gives; if none, it keeps full precision */
} PlannedPhase;

typedef VECTOR(PlannedPhase) Phases;

typedef struct PhaseRequest {
    fk_source source;
    Outline outline;
    bool is_light, combiner_loops; /* as in ShaderTraits */
    double loop_iterations;
    size_t output_count;
} PhaseRequest;

/* `outline` is what generating `source` has given. */
PhaseRequest fk_phase_request(fk_source source, const fk_shader *outline);

/* A vector kernel must stay one when its shape and layouts are filled in, so it gets a phase that
 * says so. `traits` are those of `source`. */
void fk_keep_reading(Job *job, fk_source *source, const ShaderTraits *traits);

/* For a scatter, the profile must tell whether the device blends. */
Phases fk_plan_phases(Job *job, const PhaseRequest *request, const DeviceProfile *profile,
                      const Tuning *tuning);

/* A file of glsl-lib/phases, as a phase. It is given T, and `define` if that is not NULL. */
fk_source fk_phase_source(Job *job, const char *file, const Phase *phase, const char *define);

#endif

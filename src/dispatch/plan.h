/* A plan: the dispatches of a kernel's run, a graph or a copy, and the buffers between them.
 *
 * It is plain data, made with no GL call; exec/player.h runs it. It is made as a job, so the
 * functions that add to it do not return from a lack of memory. */
#ifndef FK_DISPATCH_PLAN_H
#define FK_DISPATCH_PLAN_H

#include "base/job.h"
#include "dispatch/generator.h"
#include "dispatch/parameters.h"
#include "dispatch/phases.h"
#include "layout/part.h"

/* A tensor that dispatches read or write. */
typedef struct Buffer {
    size_t number;     /* in its plan */
    fk_spec spec;      /* resolved */
    const char *title; /* for messages, such as "result 'y'" */
    bool is_given;     /* Whoever runs the plan brings its texture. */
    bool is_kept;      /* It must outlast its last reader, so its texture is never lent. */

    /* What fk_plan_textures finds, of the others. */
    struct Buffer *home; /* the first buffer to use its texture; NULL if it needs none */
    bool is_uploaded;    /* No dispatch writes it, so it is to be filled before the setup. */
    bool is_spent;       /* It is a home, and only the setup needs its texture. */
    const struct Dispatch *last_user;
} Buffer;

typedef VECTOR(Buffer *) Buffers;

/* One of the kernels that are fused in a dispatch. */
typedef struct DispatchMember {
    const char *label; /* such as "Conv 'first'"; NULL for a kernel that runs alone */
    bool is_users;     /* Its lines mean something to the user. */
    Parameters *values;
    DeclaredParameters declared;  /* The maker gives a stage's count, and settling the rest. */
    const UniformWord **defaults; /* for each of those, or NULL */
} DispatchMember;

/* Of a dispatch that writes only a part of its output: see paste.h. */
typedef struct Paste {
    Dims shape;
    Parameters start;
    PartTexels texels;
} Paste;

/* The rows that a dispatch draws of a buffer that holds more than its output. */
typedef struct OutputBand {
    int first_row, rows; /* None stands for all. */
    const char *label;   /* of the node whose output the buffer is */
} OutputBand;

/* One shader, drawn over all of its outputs. */
typedef struct Dispatch {
    fk_generate_desc desc;
    fk_binding *bindings;           /* `desc.inputs`, for the maker to change */
    fk_spec *output_specs;          /* `desc.outputs` likewise, from the first draft on */
    VECTOR(DispatchMember) members; /* the stages, and then the kernel */
    unsigned restraints;            /* glsl/tree/restraints.h */
    fk_shader *shader;
    Buffers inputs, outputs;  /* one for each of the shader's */
    Buffers layers;           /* of a stacked output: they are drawn to, and then copied into it */
    bool runs_once;           /* It is part of the setup, which comes before the first run. */
    bool clears_outputs;      /* What it discards is zero, and not what the texture held. */
    const Blending *blending; /* If it is set, there is one more output, for the totals. */
    Paste *paste;             /* may be NULL */
    OutputBand band;
} Dispatch;

typedef struct Plan {
    Job job;
    Generator *generator;
    VECTOR(Dispatch *) dispatches; /* in the order of drawing */
    Buffers buffers;
} Plan;

/* `plan` starts zeroed; `work` fills it. It is freed even if this fails. */
bool fk_plan_make(Plan *plan, Generator *generator, void (*work)(void *argument), void *argument,
                  fk_error *error);

/* Leaves it zeroed. */
void fk_plan_free(Plan *plan);

Dispatch *fk_plan_add_dispatch(Plan *plan);
Buffer *fk_plan_add_buffer(Plan *plan, Buffer buffer);

/* Takes back the latest dispatch. */
void fk_plan_drop_dispatch(Plan *plan);

/* Adds a given buffer for each input of a settled dispatch, and then for each output. */
void fk_plan_give_buffers(Plan *plan, Dispatch *dispatch);

/* Its outputs have no elements, so it is neither compiled nor drawn. */
bool fk_dispatch_is_empty(const Dispatch *dispatch);

/* Whether any of its kernels is. */
bool fk_dispatch_is_users(const Dispatch *dispatch);

/* Above 0, and rises whenever a parameter of a member changes. */
uint64_t fk_dispatch_version(const Dispatch *dispatch);

/* Puts the kernel's label in front of a failure of the shader, unless the user's line is there. */
void fk_blame_dispatch(fk_error *error, const Dispatch *dispatch);

/* If memory has run out, adds to the error which tensor it was for, and its shape and bytes. The
 * format names it, as in "input %s". Returns false, for the caller to pass on. */
bool fk_blame_tensor(fk_error *error, const fk_spec *resolved, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif

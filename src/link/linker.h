/* What linking finds out about a shader's kernels, for codegen and the generator to work from.
 *
 * A shader has one kernel, and before it any stages that are fused into it. Each has a Kernel, with
 * names of its own. The Linker holds what they share. */
#ifndef FK_LINK_LINKER_H
#define FK_LINK_LINKER_H

#include "glsl/parse/parse.h"
#include "layout/grid.h"
#include "link/block.h"
#include "link/link.h"
#include "link/phase.h"
#include "link/registry.h"

typedef struct Kernel Kernel;
typedef struct Linker Linker;

/* One kernel ---------------------------------------------------------------------------------- */

typedef struct KernelInput {
    Kernel *kernel;
    const Name *name;
    const fk_binding *binding; /* resolved, with the shape and the dtype that the kernel sees */
    fk_spec tensor;            /* the same, with the tensor's own */
    Kernel *stage;             /* that computes it; NULL for a tensor */
    const int *strides;        /* of a view that is more than a new shape; else NULL */
    const AxisMap *map;        /* of such a view to the grid's axes, if they allow one */
    fk_shape addressed;        /* the shape that `grid` is of */
    Grid grid;
    Var *sampler;
    Var *quantisation;  /* link/quantisation.h; NULL if it is read as it is stored */
    Function *accessor; /* a user's, in place of reading the texture */
    bool accessor_sought;

    bool is_indexed;       /* it is read otherwise than as A() */
    Location broadcast_at; /* the first call of A() */
    bool is_vector;        /* which gives all of the last axis */
    Location sampled_at;   /* a place where user code names the sampler */

    /* Codegen's own */
    Var *value; /* what A() gives; it is set for each element */
    struct MadeRoutine *routines;
} KernelInput;

/* The names that a kernel sees. */
typedef struct Scope {
    Front front;                         /* first, for fk_kernel_of */
    Unit unit;                           /* the kernel's own text */
    Unit own;                            /* on whose behalf we look for our own routines */
    VECTOR(struct Instance *) instances; /* by library number; NULL until one is used */
    NameMap provided;                    /* declarations from the users' providers */
    NameMap asked;                       /* the names that they have been asked for */
    NameMap interface; /* symbols of inputs, parameters, and the variables that we supply */
} Scope;

/* The output that the others follow: the first vector, or else the first. See fk_output_spec. */
typedef struct LeadOutput {
    bool is_known, is_pending;
    bool is_own_shape; /* from its @shape */
    fk_spec spec;
    Grid grid;
    int width; /* of the vectors along its last axis that are computed at once; else 1 */
} LeadOutput;

typedef VECTOR(const Type *) Types;

/* What the tokens tell before the kernel is parsed. Each token is NULL if there is none. */
typedef struct Form {
    const Token *shape; /* the "(" of its @shape */
    Primitive primitive;
    const Token *annotation;     /* the "@" of that */
    const Token *process;        /* its name, in the entry's definition */
    const Token *length, *place; /* the "[" of its `idx`, and of its `at` */
    const Token *main_image;     /* the name of the entry of a Shadertoy shader */
    Types results;               /* of each output; without a process, float */
} Form;

typedef enum EntryForm {
    ENTRY_ELEMENT, /* process for one element, a vector of them, or a block */
    ENTRY_TEXEL,   /* vec4 process */
    ENTRY_MAIN
} EntryForm;

typedef struct Entry {
    Function *function;
    EntryForm form;
    BlockShape block; /* with no rows, unless the function computes a block */
} Entry;

/* How a kernel is written, which decides what `auto` means for it. */
typedef struct Style {
    bool uses_pixels;     /* it samples, writes or locates texels by GLSL's own means */
    bool calls_reference; /* a routine of the reference's */
    bool reads_vectors;   /* as A() */
    bool is_shadertoy;
    bool declares_fragment;
    Location fragment_at; /* the first place where user code names the colour output */
} Style;

struct Kernel {
    Scope scope; /* first, for fk_kernel_of */
    Linker *linker;
    Module *module;
    Job *job;
    fk_stage given;
    const Name *name; /* of a stage; NULL for the shader's last kernel */

    fk_binding *bindings;
    KernelInput *inputs;
    size_t input_count;
    VECTOR(Var *) parameters;
    Form form;
    Outline outline;    /* from the first fk_domain on; until then, its width is 0 */
    const Phase *phase; /* NULL for a kernel that simply maps */
    LeadOutput output;
    bool has_auto_layout; /* of an input or the output */
    Var *fragment;        /* what a main writes, as outputColor */

    Entry entry;
    Function *combiner; /* if it has its own */
    Style style;

    /* Codegen's own */
    Var *element; /* this element's indices, for A() through a user's accessor */
    struct MadeRoutine *routines;
};

static inline Kernel *fk_kernel_of(const Unit *unit)
{
    return (Kernel *)unit->front;
}

/* The shader ---------------------------------------------------------------------------------- */

/* A `vec4 process` is a vector kernel unless its body is tied to texels. */
typedef enum Vec4Reading {
    VEC4_UNDECIDED,
    VEC4_TRIED_AS_VECTOR,
    VEC4_TRIED_AS_TEXEL, /* since that failed; it goes only as far as to see if it is tied */
    VEC4_IS_VECTOR,
    VEC4_IS_TEXEL
} Vec4Reading;

static inline bool fk_is_only_tried(Vec4Reading reading)
{
    return reading == VEC4_TRIED_AS_VECTOR || reading == VEC4_TRIED_AS_TEXEL;
}

/* What `auto` depends on, and only the kernel can tell. A generation starts with none of them, and
 * starts over when it finds that one was needed. */
typedef struct AutoFindings {
    bool texel_level; /* the kernel is tied to its layouts */
    /* For a pixel shader: the caller's desc, with the layouts of its pictures filled in. */
    const fk_generate_desc *with_pictures;
    const fk_binding *asked_inputs; /* the caller's own, without those */
    bool chose_output;              /* the caller had left the outputs' layout open */
    Vec4Reading vec4_reading;
    bool long_loops; /* the loops of several elements may be too much for the driver */
    bool start_over;

    /* Only for the reflection */
    bool reads_shapes;
    double loop_iterations;
} AutoFindings;

typedef struct KernelOutput {
    const char *name;
    fk_spec spec; /* resolved */
    int draw, attachment;
    int width; /* as the lead's */
} KernelOutput;

/* What the shader writes. */
typedef struct Draws {
    VECTOR(KernelOutput) outputs;
    int count;
    /* If a call gives whole vectors to a texel, the points that they are at and how those lie. Else
     * the elements, which are each picked from a vector if the kernel gives one. */
    bool is_by_points;
    fk_shape shape;
    Grid grid;
    Var *number; /* the uniform that tells which draw this is, if anything asks */
    bool discards;
} Draws;

/* The ends of the module's lists, as the search of the calls fills them. */
typedef struct Reach {
    unsigned mark;
    Function **last_function;
    Var **last_global;
} Reach;

typedef void NameVisitor(const char *name, void *user);

/* Makes the routines that no library can hold, since they depend on the tensors. */
typedef struct Supplier {
    /* NULL if the name is none of theirs. */
    Function *(*find)(const Unit *caller, const Call *call);
    void (*list)(const Kernel *kernel, NameVisitor *visit, void *user);
} Supplier;

struct Linker {
    Module *module;
    const fk_generate_desc *desc;
    const fk_registry *registry;
    const Supplier *supplier;
    AutoFindings *findings;
    bool may_outline; /* The caller runs phases, so a kernel that has any is only outlined. */

    VECTOR(Kernel *) kernels; /* the stages in order, and then `last` */
    Kernel *last;
    VECTOR(KernelInput *) inputs; /* of them all */
    Draws draws;
    Reach reach;
};

/* Parses the kernels and finds what each reaches. The caller has set the linker's first six
 * fields. `tokens` has room for each kernel, starts zeroed, and keeps them for a new start. */
void fk_link_kernels(Linker *linker, TokenList *tokens);

/* Completes the module's lists, once it has been given its `main`. */
void fk_link_main(Linker *linker);

/* Leaves the job with no error, for the generation to start over with its findings. */
_Noreturn void fk_start_over(Linker *linker);

/* Starts over with one value a texel, if `auto` chose several and the outputs fit so. */
void fk_try_one_value_a_texel(Linker *linker);

/* Asking ------------------------------------------------------------------------------------- */

/* Our own routines and variables that kernels do not see. */
static inline bool fk_is_hidden(const Name *name)
{
    return name->text[0] == 'f' && name->text[1] == 'k' && name->text[2] == '_';
}

/* Whether there is such a variable, and code that is reached names it. */
static inline bool fk_is_reached(const Var *var)
{
    return var && var->linked;
}

/* Whether a fragment may write nothing, as that of a checker does unless it has a fault. */
static inline bool fk_may_discard(const Linker *linker)
{
    return linker->draws.discards || (linker->module->reports && !linker->module->check);
}

/* Whether the entry has an `int idx[]` parameter. */
static inline bool fk_takes_indices(const Function *entry)
{
    const Var *first = entry->param_count ? entry->params[0] : NULL;
    return first && first->storage == VAR_IN && first->type->base == BASE_ARRAY &&
           first->type->element == TYPE_INT;
}

/* A scatter's `out int at[]`; NULL if the entry has none. */
static inline Var *fk_place_param(const Function *entry)
{
    Var *last = entry->param_count ? entry->params[entry->param_count - 1] : NULL;
    return last && last->storage == VAR_OUT && last->type->element == TYPE_INT ? last : NULL;
}

static inline bool fk_is_phase(const Kernel *kernel, PhaseKind kind)
{
    return kernel->phase && kernel->phase->kind == kind;
}

/* Whether the last kernel has phases, and none is given. It then has no output, and no shader. */
static inline bool fk_is_outlined(const Linker *linker)
{
    return !linker->last->phase && fk_has_phases(&linker->last->outline);
}

/* Whether each kernel computes one element, from elements at the same position. */
bool fk_are_plain(const Linker *linker);

/* These are worked out when they are first needed, which is at `at`. */

/* What `process` ranges over; and that with the axis of its vector, if it gives one. */
fk_shape fk_domain(Kernel *kernel, Location at);
fk_shape fk_process_shape(Kernel *kernel, Location at);

/* The sizes of a @scatter. */
fk_shape fk_scatter_cells(Kernel *kernel, Location at);

/* That of the lead output. */
const fk_spec *fk_output_spec(Kernel *kernel, Location at);

/* Whether A() gives all of the input's last axis. */
bool fk_is_vector_input(KernelInput *input, Location at);

/* What sampling the texture gives, and what a shader writes to it: vec4 or ivec4. */
const Type *fk_texel_type(const fk_spec *spec);

/* Whether it is a fault if a result of the last kernel does not fit in an output's storage. */
bool fk_checks_storage(const Linker *linker, fk_storage storage);

/* NULL if the name is no input's. */
KernelInput *fk_find_input(const Kernel *kernel, const Name *name);

/* STORED_INPUT or CARRY_INPUT; NULL if the kernel's phase has no such input. */
KernelInput *fk_phase_input(const Kernel *kernel, const char *name);

/* The axis of an input, as the kernel sees it, whose quads are its texels; -1 if there is none. */
int fk_input_quad_axis(const KernelInput *input);

/* A library's or a provider's accessor for the input; NULL if there is none. */
Function *fk_user_accessor(KernelInput *input);

/* Calls `visit` with the name of each variable that we supply. */
void fk_list_supplied(const Kernel *kernel, NameVisitor *visit, void *user);

/* Telling (uses.c) --------------------------------------------------------------------------- */

/* User code reads the input otherwise than as A(). Fails if it cannot be. */
void fk_note_indexed(KernelInput *input, bool by_texels, Location at);

/* The kernel is tied to its layouts. */
void fk_note_texel_level(Kernel *kernel);

/* Fails if the tensor has no shape in texels for `user` to count by. */
void fk_require_texel_shape(Job *job, const fk_spec *spec, const char *user, Location at);

#endif

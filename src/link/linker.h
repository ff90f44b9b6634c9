/* The linker of one kernel: the libraries in use, and the tensors that they see. A fused shader has
 * one for each stage, so each has names of its own; the last kernel's, the root, holds what they
 * share. */
#ifndef FK_LINK_LINKER_H
#define FK_LINK_LINKER_H

#include "base/text.h"
#include "codegen/address.h"
#include "glsl/parse/parse.h"
#include "layout/layout.h"
#include "link/link.h"
#include "link/registry.h"

/* What `auto` depends on, and only the kernel can tell. A generation starts with none of them, and
 * starts over when it finds that one was needed. */
typedef struct Findings {
    bool texel_level; /* the kernel is tied to its layouts */
    /* For a pixel shader: the caller's desc, with the layouts of its pictures filled in. */
    const fk_generate_desc *with_pictures;
    const fk_binding *asked_inputs; /* the caller's own, without those */
    bool chose_output;              /* the caller had left the outputs' layout open */
    bool int_output;
    bool long_loops; /* the loops of several elements may be too much for the driver */
    bool start_over;

    /* Only for the reflection */
    bool reads_shapes;
    double loop_iterations;
} Findings;

/* The room that an input keeps for its routines (provide.c). */
enum { INPUT_ROUTINE_SLOTS = 40, OUTPUT_ROUTINE_SLOTS = 8 };

typedef struct Input {
    struct Linker *owner;
    int number; /* among those of all stages */
    const Name *name;
    const fk_binding *binding; /* resolved, with the shape that the kernel sees */
    fk_spec tensor;            /* the same, with the tensor's own shape */
    struct Linker *stage;      /* that computes it; NULL for a tensor */
    const int *strides;        /* of a view that is more than a new shape; else NULL */
    const AxisMap *map;        /* of such a view to the grid's axes, if they allow one */
    fk_shape addressed;        /* the shape that `grid` is of */
    Grid grid;
    bool is_indexed; /* it is read otherwise than as A() */
    Var *sampler;
    Var *value;            /* what A() gives; main sets it for each element */
    Location broadcast_at; /* the first call of A() */
    Location sampled_at;   /* a place where user code names the sampler */
    bool accessor_sought;
    Function *accessor; /* a user's, in place of reading the texture */
    Function *routines[INPUT_ROUTINE_SLOTS];
} Input;

typedef enum EntryForm {
    ENTRY_ELEMENT, /* process, for one element */
    ENTRY_TEXEL,   /* vec4 process */
    ENTRY_MAIN
} EntryForm;

typedef struct Output {
    const char *name;
    fk_spec spec; /* resolved */
    int draw, attachment;
} Output;

typedef struct Linker {
    Front front; /* first, for fk_linker_of */
    struct Linker *root;
    Module *module;
    Job *job;
    const fk_generate_desc *desc;
    const fk_registry *registry;
    Findings *findings;
    fk_stage given; /* this kernel; the root's has no name */

    /* Units (resolve.c) */
    Unit kernel;
    Unit own;                            /* on whose behalf the passes look for our routines */
    VECTOR(struct Instance *) instances; /* by library number; NULL until one is used */
    NameMap provided;                    /* declarations from the users' providers */
    NameMap asked;                       /* the names that they have been asked for */

    /* The kernel's interface (interface.c, variables.c) */
    fk_binding *bindings;
    Input *inputs;
    size_t input_count;
    NameMap interface; /* symbols of inputs, parameters, and the variables that we supply */
    VECTOR(Var *) parameters;
    bool has_auto_layout;
    bool output_is_known, output_is_pending;
    fk_spec output; /* what all outputs share: shape, layout and size */
    Grid output_grid;
    Function *output_routines[OUTPUT_ROUTINE_SLOTS];
    Var *fragment;        /* what a kernel's main writes, as outputColor */
    Location fragment_at; /* the first place where user code names it */
    Var *element;         /* this element's indices, for A() through a user's accessor */
    Var *draw;
    bool declares_fragment;
    int routine_count; /* that we have provided */

    /* The entry and the outputs (kernel.c, outputs.c) */
    Function *entry;
    EntryForm entry_form;
    Function *block; /* computes all of a fragment's elements; the entry then takes one of them */
    bool discards;
    bool uses_pixels;     /* it samples, writes or locates texels by GLSL's own means */
    bool calls_reference; /* a routine of the reference's */
    VECTOR(Output) outputs;
    int draw_count;

    /* Only in the root */
    VECTOR(struct Linker *) stages; /* in order, itself last */
    VECTOR(Input *) all_inputs;
    unsigned mark; /* of the routine graph (link.c) */
    Function **last_function;
    Var **last_global;
} Linker;

/* Parses and links a kernel with its stages, and gives the module its main. `tokens` has room for
 * each of them, starts zeroed, and keeps them for a new start. (kernel.c) */
void fk_link_kernel(Module *module, const fk_generate_desc *desc, const fk_registry *registry,
                    TokenList *tokens, Findings *findings);

/* An entry that computes the stages and then the root's kernel. (stages.c) */
Function *fk_fuse_stages(Linker *root);

/* Makes an input of what an earlier stage computes. */
void fk_feed_from_stage(Linker *linker, Input *input, fk_binding *binding);

/* Applies the binding's view, if any, to an input whose tensor is resolved. (views.c) */
void fk_apply_view(Linker *linker, Input *input, fk_binding *binding);

/* Appends statements that take indices of the view to those of the input's grid. */
Indices fk_look_through_view(Code *code, const Input *input, const Indices *indices);

/* The axis of an input, as the kernel sees it, whose quads are its texels; -1 if there is none. */
int fk_input_quad_axis(const Input *input);

/* Appends statements that find such a texel, and returns an expression that reads it. The index on
 * that axis counts quads. Lanes beyond the end of the axis may hold anything. */
const char *fk_sample_quad(Code *code, const Input *input, const Indices *indices);

/* If the kernel is a block kernel, returns an entry for it; else NULL. (blocks.c) */
Function *fk_find_block(Linker *linker);

/* The one of the shader's kernels that is a block kernel; NULL if there is none. */
const Linker *fk_block_stage(const Linker *root);

/* Whether the entry has an `int idx[]` parameter. */
bool fk_takes_indices(const Function *entry);

/* Fails if the tensor has no shape in texels for `user` to count by. */
void fk_require_texel_shape(Linker *linker, const fk_spec *spec, const char *user, Location at);

/* Leaves the job with no error, for the generation to start over with its findings. */
_Noreturn void fk_start_over(Linker *linker);

/* Resolving names (resolve.c, suggest.c) */

extern const Resolver fk_resolver;

static inline Linker *fk_linker_of(const Unit *unit)
{
    return (Linker *)unit->front;
}

/* Our own routines and variables that kernels do not see. */
static inline bool fk_is_hidden(const Name *name)
{
    return name->text[0] == 'f' && name->text[1] == 'k' && name->text[2] == '_';
}

/* The definition that users' calls of this function go to; NULL if nothing defines it. */
Function *fk_winner(Linker *linker, Function *function);

/* A library's or a provider's accessor for the input; NULL if there is none. */
Function *fk_user_accessor(Linker *linker, Input *input);

void fk_reject_name(Unit *unit, const Name *name, const Call *call, Location at);

/* The routine graph (link.c) */

/* Adds what `start` reaches to the module's functions and globals. */
void fk_link_from(Linker *root, Function *start);

/* GLSL forbids recursion even in functions that are never called. */
void fk_refuse_unreached_cycles(Linker *linker);

/* The interface (interface.c, variables.c, outputs.c) */

void fk_declare_inputs(Linker *linker);
void fk_declare_parameters(Linker *linker);

/* NULL if the name is no input's. */
Input *fk_find_input(const Linker *linker, const Name *name);

/* What the outputs share, worked out when it is first needed, which is at `at`. */
const fk_spec *fk_output_spec(Linker *linker, Location at);

/* Records that user code reads the input otherwise than as A(), and fails if it cannot be. */
void fk_note_indexed(Input *input, bool by_texels, Location at);

/* Records that the kernel is tied to its layouts. */
void fk_note_texel_level(Linker *linker);

/* Whether these findings would give the outputs another layout, and one that they fit in. */
bool fk_changes_output(Linker *linker, Findings findings);

/* What the caller's spec asks of an output of this dtype. */
fk_spec fk_output_request(const Linker *linker, const fk_spec *given, fk_dtype dtype);

/* Checks the caller's name for `what`: an input, a parameter or a stage. */
const Name *fk_interface_name(Linker *linker, const char *text, const char *what);

/* NULL if the name is none of these. */
const Symbol *fk_find_input_or_parameter(const Linker *linker, const Name *name);
const Symbol *fk_find_supplied(Unit *unit, const Name *name, Location at);

/* The resolver's `bind` and `note_use`. */
Var *fk_bind_declared(Unit *unit, Var *declared);
void fk_note_use(Unit *unit, Var *var, Location at);

/* Makes the variable known to our own code, and to users' unless its name is hidden. */
const Symbol *fk_supply(Linker *linker, const Name *name, Var *var);

/* Calls `visit` with the name of each variable that we supply. */
void fk_list_supplied(Linker *linker, void (*visit)(const char *name, void *user), void *user);

/* Works out the outputs from the entry's signature, and which draw writes each. */
void fk_plan_outputs(Linker *linker);

/* Pixel shaders (pictures.c, channels.c) */

/* Records that the kernel is tied to its layouts, in a way that leaves open which they are. */
void fk_note_pixels(Linker *linker);

/* Acts on that, once all that the kernel reaches is parsed. */
void fk_settle_pictures(Linker *linker);

/* Whether A() would have several values for one texel of the output. */
bool fk_is_read_across_texel(const Linker *linker, const Input *input);

/* Fails if a layout that `auto` has meant lacks a channel that the kernel computes or uses, or has
 * no pixel where the kernel seeks one. */
void fk_refuse_wrong_pictures(Linker *linker);

typedef struct Channels {
    int computed; /* up to the last that is neither filler nor a copy of an earlier one */

    /* Of the suspect */
    bool uses_missing; /* a channel that its texels lack, for one that the output holds */
    bool samples_in_place, samples_elsewhere; /* at the fragment's own position, and at another */
} Channels;

/* `suspect` may be NULL. */
Channels fk_trace_channels(Linker *linker, const Input *suspect);

/* The routines that depend on the layouts (provide.c) */

/* Bytes of text to make room for at once. */
enum { TYPICAL_ROUTINE_SIZE = 480 };

/* NULL if the name is none of theirs. */
Function *fk_provide(Unit *caller, const Call *call);

/* Calls `visit` with the name of each. */
void fk_list_provided(Linker *linker, void (*visit)(const char *name, void *user), void *user);

/* Parses the one function of our own that the text defines, apart from its body. */
Function *fk_define(Linker *linker, Text *text, const char *name);

/* The shader's main, around the kernel's entry. (main.c) */
Function *fk_make_main(Linker *linker);

#endif

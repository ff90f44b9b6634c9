/* What the linker's files share. Each uses only those that are listed before it. */
#ifndef FK_LINK_PARTS_H
#define FK_LINK_PARTS_H

#include "base/integers.h"
#include "base/text.h"
#include "link/linker.h"

/* uses.c */

/* The kernel is tied to its layouts, in a way that leaves open which they are. */
void fk_note_pixels(Kernel *kernel);

/* views.c */

/* Applies the binding's view, if any, to an input whose tensor is resolved. */
void fk_apply_view(Job *job, KernelInput *input, fk_binding *binding);

/* interface.c */

/* Declares the inputs and the parameters that the caller gives. */
void fk_declare_interface(Kernel *kernel);
void fk_add_parameter(Kernel *kernel, Var *var);

/* Checks the caller's name for `what`: an input, a parameter or a stage. */
const Name *fk_interface_name(Kernel *kernel, const char *text, const char *what);

/* Makes the variable known to our own code, and to users' unless its name is hidden. */
const Symbol *fk_supply(Kernel *kernel, const Name *name, Var *var);

/* NULL if the name is none of these. */
const Symbol *fk_find_input_or_parameter(const Kernel *kernel, const Name *name);

static inline KernelInput *fk_input_of(const Kernel *kernel, const Var *sampler)
{
    return &kernel->inputs[sampler->input - kernel->bindings];
}

/* form.c */

void fk_read_form(Kernel *kernel);

/* A float, an int, or a vector of either. `type` may be NULL. */
static inline bool fk_is_result_type(const Type *type)
{
    return type && type->base <= BASE_INT && type->columns == 1;
}

/* Once the domain is known. */
static inline bool fk_gives_texels(const Kernel *kernel)
{
    return kernel->form.results.items[0] == TYPE_VEC4 && kernel->outline.width == 1;
}

/* The number and the types of the outputs that this generation writes. */
size_t fk_written_count(const Kernel *kernel);
const Type *fk_written_type(const Kernel *kernel, size_t number);

bool fk_writes_integers(const Kernel *kernel);

/* The caller's spec for the lead output. */
fk_spec fk_asked_of_outputs(const Kernel *kernel);

/* domain.c */

/* The caller's, or else that of the @shape; not given if there is neither. */
fk_shape fk_stated_shape(Kernel *kernel);

int fk_rank_constant(Kernel *kernel, Location at);

/* Acts on a reading that was only tried, once all that the kernel reaches is parsed. */
void fk_settle_vec4_reading(Kernel *kernel);

/* outputs.c and draws.c */

/* What the caller's spec asks of an output of this dtype. */
fk_spec fk_output_request(const Kernel *kernel, const fk_spec *given, fk_dtype dtype);

/* How many whole vectors a texel holds; 0 if they lie otherwise. */
int fk_points_a_texel(const fk_spec *spec, int width);

/* Works out the outputs from the last entry's signature, and which draw writes each. */
void fk_plan_draws(Linker *linker);

/* variables.c */

const Symbol *fk_find_supplied(Unit *unit, const Name *name, Location at);

/* The resolver's `bind` and `note_use`. */
Var *fk_bind_declared(Unit *unit, Var *declared);
void fk_note_use(Unit *unit, Var *var, Location at);

/* suggest.c */

void fk_reject_name(Unit *unit, const Name *name, const Call *call, Location at);

/* resolve.c */

extern const Resolver fk_resolver;

/* The kernel's, or a library's that a user has added; NULL if there is none. */
Function *fk_find_users_function(Kernel *kernel, const Call *call);

/* The definition that users' calls of this function go to; NULL if nothing defines it. */
Function *fk_winner(Function *function);

/* link.c */

/* Adds what `start` reaches to the module's functions and globals. Returns the first new global. */
Var *fk_link_from(Linker *linker, Function *start);

/* primitive.c */

/* For a kernel that has its entry. Completes its outline, and links its combiner. */
void fk_settle_primitive(Kernel *kernel);

/* channels.c */

typedef struct Channels {
    int computed; /* up to the last that is neither filler nor a copy of an earlier one */

    /* Of the suspect */
    bool uses_missing; /* a channel that its texels lack, for one that the output holds */
    bool samples_in_place, samples_elsewhere; /* at the fragment's own position, and at another */
} Channels;

/* `suspect` may be NULL. */
Channels fk_trace_channels(const Kernel *kernel, const KernelInput *suspect);

/* pictures.c */

/* Acts on `uses_pixels`, once all that the kernel reaches is parsed. */
void fk_settle_pictures(Kernel *kernel);

/* Whether A() would have several values for one texel of the output. */
bool fk_is_read_across_texel(const Kernel *kernel, const KernelInput *input);

/* Fails if a layout that `auto` has meant lacks a channel that the kernel computes or uses, or has
 * no pixel where the kernel seeks one. */
void fk_refuse_wrong_pictures(Kernel *kernel);

/* entry.c */

/* Sets the entry of a kernel that has been parsed. */
void fk_choose_entry(Kernel *kernel);

/* Holds the entry's `idx` to the output, once the layouts are settled. */
void fk_bound_indices(Kernel *kernel);

#endif

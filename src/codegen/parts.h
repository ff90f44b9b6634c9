/* The parts that main.c builds `main` from. */
#ifndef FK_CODEGEN_PARTS_H
#define FK_CODEGEN_PARTS_H

#include "codegen/accessors.h"
#include "codegen/calls.h"

/* The entry (blocks.c, entry.c) --------------------------------------------------------------- */

/* A function that gives one element of a block kernel. If the shader's fragments hold its blocks,
 * that is the module's `block`, and `*taken` is set to the variable that the function returns. */
Function *fk_entry_for_block(const Kernel *kernel, Expr **taken);

/* One function for all the kernels, which computes an element or a texel. `taken` is as above. */
Function *fk_make_entry(const Linker *linker, Expr **taken);

/* What A() gives (feeds.c) -------------------------------------------------------------------- */

/* This fragment's place in the output. */
typedef struct Fragment {
    const Grid *grid;
    fk_shape shape;
    Expr *centre; /* its texture coordinates */
    Indices texel;
} Fragment;

typedef struct Feeds {
    VECTOR(struct InputFeed) inputs;
    bool needs_indices; /* of the elements */
    bool counts_texels; /* so the output's grid must not be flattened */
} Feeds;

Feeds fk_plan_feeds(const Linker *linker);

/* Reads what the lanes of a layer share. `first` is the element in its first lane. */
void fk_feed_layer(Code *code, Calls *calls, Feeds *feeds, const Fragment *fragment,
                   const Indices *first, int layer);

/* Sets the rest for one lane. */
void fk_feed_lane(Code *code, Calls *calls, const Feeds *feeds, const Fragment *fragment,
                  const Indices *element, int lane);

/* The end of main (writes.c) ------------------------------------------------------------------ */

/* There is a result, a vec4 or an ivec4, for each output, or for each layer of a lone one. */
static inline int fk_result_count(const Linker *linker)
{
    return (int)linker->draws.outputs.count * linker->last->output.grid.layers;
}

static inline const KernelOutput *fk_output_of_result(const Linker *linker, int result)
{
    return &linker->draws.outputs.items[result / linker->last->output.grid.layers];
}

/* Of the first output, which a report goes by: where a lane's values start in its texel. */
static inline int fk_first_channel(const Draws *draws, int lane)
{
    return draws->is_by_points ? lane * draws->outputs.items[0].width : lane;
}

void fk_write_results(Code *code, const Linker *linker, Expr *const *results);

/* A checker writes the words of its report instead: see glsl-lib/check.glsl. */
void fk_write_report(Code *code, const Linker *linker, Expr *const *results);

#endif

/* The code that goes between indices and texels, built from a layout's grid. Any of these may add
 * statements.
 *
 * The arithmetic is all in integers, up to the last step to a texture coordinate. With uniform
 * sizes, no form is chosen for a size's value, but that an axis of size 1 drops out. */
#ifndef FK_CODEGEN_ADDRESS_H
#define FK_CODEGEN_ADDRESS_H

#include "codegen/sizes.h"
#include "layout/grid.h"

/* Indices ------------------------------------------------------------------------------------ */

typedef struct Indices {
    Expr *axes[FK_MAX_RANK];
} Indices;

Indices fk_zero_indices(Code *code);

/* The items of an array of ints. */
Indices fk_items(Code *code, Expr *array);

/* Stores as many as the array holds. */
void fk_set_items(Code *code, Expr *array, const Indices *values);

/* The indices into `input` that broadcast to the given ones of `output`. */
Indices fk_broadcast_indices(Code *code, fk_shape input, fk_shape output, const Indices *indices);

/* index * factor + addend */
Expr *fk_scaled(Code *code, Expr *index, int factor, int addend);

/* Of an index that is not negative. */
Expr *fk_quotient(Code *code, Expr *index, int divisor);

/* Takes a row-major offset apart. */
Indices fk_unflatten(Code *code, Expr *offset, fk_shape shape);

/* Texels ------------------------------------------------------------------------------------- */

/* Whether the text may depend on the size of the axis. */
static inline bool fk_is_fixed_axis(const Code *code, const Grid *grid, int axis)
{
    return !code->module->uniform_sizes || (grid->sizes[axis] == 1 && !grid->is_flat) ||
           (grid->layout == FK_LAYOUT_IMAGE && axis == 2);
}

/* With uniform sizes, packed4 is flat whether or not its texels straddle rows. */
const Grid *fk_grid_of_elements(Code *code, const Grid *grid);

/* The texture's width and height, as a vec2. */
Expr *fk_grid_size(Code *code, const Grid *grid);

typedef struct Pixel {
    Expr *place;  /* a variable with its column and row */
    Expr *number; /* in row-major order */
} Pixel;

/* The one that lies at the texture coordinates. */
Pixel fk_locate_pixel(Code *code, const Grid *grid, Expr *coordinates);

/* Its indices in the grid. */
Indices fk_texel_indices(Code *code, const Grid *grid, Pixel pixel);

/* The tensor's indices of the element in a slot of the texel. */
Indices fk_slot_indices(Code *code, const Grid *grid, fk_shape shape, const Indices *texel,
                        int slot);

/* The texture coordinates of a point of one layer. Without layers, `layer` may be NULL. */
Expr *fk_in_layer(Code *code, const Grid *grid, Expr *point, Expr *layer);

/* Whether it is read alike with one layer and with all: see fk_layout_is_general. */
bool fk_has_general_address(const Code *code, const Grid *grid);

/* The texture coordinates of a texel. The indices count texels along the lanes' axes, and elements
 * along the others. */
Expr *fk_texel_coordinates(Code *code, const Grid *grid, const Indices *indices);

/* The same for texelFetch. */
Expr *fk_texel_place(Code *code, const Grid *grid, const Indices *indices);

/* Likewise, for the texel that holds an element. `lane`, if given, is set to the element's. */
Expr *fk_element_coordinates(Code *code, const Grid *grid, fk_shape shape, const Indices *indices,
                             Expr **lane);

#endif

/* The routines that read an input by its logical indices, in any layout and storage. */
#ifndef FK_CODEGEN_ACCESSORS_H
#define FK_CODEGEN_ACCESSORS_H

#include "codegen/recipe.h"

/* Each ends in a zeroed one. */
extern const Recipe fk_accessor_recipes[];
extern const Recipe fk_reference_recipes[]; /* (catalogue.c) */
extern const Recipe fk_linear_recipes[];    /* (linear.c) */

/* Fails if A_linear cannot take these arguments. */
unsigned fk_linear_variant(const KernelInput *input, const Call *call);

/* What a read gives beyond the ends of an axis. The last reads past a user's accessor. */
typedef enum EdgeRule { EDGE_NONE, EDGE_CLAMP, EDGE_WRAP, EDGE_ZERO, EDGE_STORED } EdgeRule;

/* A call of A(i, j) or its kin, or of a user's accessor. With `is_vector` it takes an index fewer,
 * and gives all of the last axis. */
Expr *fk_read(Code *code, KernelInput *input, EdgeRule edge, bool is_vector,
              const Indices *indices);

static inline Expr *fk_read_element(Code *code, KernelInput *input, const Indices *indices)
{
    return fk_read(code, input, EDGE_NONE, false, indices);
}

/* Four elements along an axis, whose index counts quads, as a vec4: see link/block.h. */
Expr *fk_read_quad(Code *code, KernelInput *input, int axis, const Indices *indices);

/* An element by a row-major offset that is in range; NULL if that would save nothing. */
Expr *fk_read_by_offset(Code *code, KernelInput *input, Expr *offset);

/* The index, brought into 0 to size - 1 as EDGE_CLAMP or EDGE_WRAP has it. */
Expr *fk_within_edges(Code *code, EdgeRule edge, Expr *index, Expr *size);

/* Gives the function an int parameter for each axis. */
Indices fk_index_params(Code *code, fk_shape shape);

/* Gives it one array for them. */
Expr *fk_array_param(Code *code, Storage storage, int rank, const char *name);

/* Adds what safe mode and a checker do about indices out of range. */
void fk_guard_indices(Code *code, fk_shape shape, const Indices *indices);

/* Holds if any is out of range; NULL for a scalar. */
Expr *fk_is_outside(Code *code, fk_shape shape, const Indices *indices);

/* Fails unless the input broadcasts to the kernel's domain. */
void fk_require_broadcast(const RoutineOrder *order);

#endif

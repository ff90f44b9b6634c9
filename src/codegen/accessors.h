/* The routines that read an input by its logical indices, in any layout and storage. */
#ifndef FK_CODEGEN_ACCESSORS_H
#define FK_CODEGEN_ACCESSORS_H

#include "codegen/recipe.h"

/* Each ends in a zeroed one. */
extern const Recipe fk_accessor_recipes[];
extern const Recipe fk_reference_recipes[]; /* (catalogue.c) */

/* A call of the input's accessor: a user's, or else A(i, j). */
Expr *fk_read_element(Code *code, KernelInput *input, const Indices *indices);

/* Gives the function an int parameter for each axis. */
Indices fk_index_params(Code *code, fk_shape shape);

/* Gives it one array for them. */
Expr *fk_array_param(Code *code, Storage storage, int rank, const char *name);

/* Adds what safe mode and a checker do about indices out of range. */
void fk_guard_indices(Code *code, fk_shape shape, const Indices *indices);

/* Fails unless the input broadcasts to the output. */
void fk_require_broadcast(const RoutineOrder *order);

#endif

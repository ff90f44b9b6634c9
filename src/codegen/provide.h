/* The writers of the routines that depend on the layouts. Each appends the GLSL of one function,
 * named `request->name`, or fails the job if the routine does not exist for these tensors. */
#ifndef FK_CODEGEN_PROVIDE_H
#define FK_CODEGEN_PROVIDE_H

#include "link/linker.h"

typedef struct Request {
    Linker *linker;
    Code code;
    const char *name;
    const Call *call;
    Input *input;   /* NULL for a routine of the output */
    fk_shape shape; /* the input's */
    int variant;    /* from the routine's row */
} Request;

typedef void RoutineWriter(Request *request);

/* Reading elements (accessors.c) */

typedef enum Edge { EDGE_NONE, EDGE_CLAMP, EDGE_WRAP, EDGE_ZERO, EDGE_STORED } Edge;

/* "float" or "int": what the input's accessor gives. */
const char *fk_element_type_name(Linker *linker, Input *input);

/* Appends the head of a function with an int for each axis, and returns their names. */
Indices fk_begin_with_indices(Request *request, const char *result);

/* Appends what safe mode and a checker do about indices out of range. */
void fk_guard_indices(Request *request, const Indices *indices);

/* Fails unless the input broadcasts to the output. */
void fk_require_broadcast(Request *request);

RoutineWriter fk_write_read;       /* A(i, j), and with an Edge as the variant, A_clamp(i, j)... */
RoutineWriter fk_write_read_array; /* A(idx), A_clamp(idx)... */
RoutineWriter fk_write_read_broadcast; /* A() */
RoutineWriter fk_write_read_quad; /* fk_quad1_A(i, j) and so on, with the axis as the variant */
RoutineWriter fk_write_read_quad_array; /* fk_quad1_A(idx) */
RoutineWriter fk_write_dim;             /* dim_A and dim_out */

/* The catalogue of ONNX Runtime Web (catalogue.c). A variant of 1 is the transposed or the
 * MatMul form. */

RoutineWriter fk_write_read_float, fk_write_get, fk_write_get_at_output;
RoutineWriter fk_write_broadcast_indices, fk_write_offset_to_indices, fk_write_indices_to_offset;
RoutineWriter fk_write_increment_indices;
RoutineWriter fk_write_output_coords, fk_write_to_vec, fk_write_set_output, fk_write_frag_coord;

#endif

/* The kernels' twins, which compute constants on the host: see Twin in op.h. Each reads its inputs
 * in the order in which they are bound. */
#ifndef FK_OPS_TWINS_TWINS_H
#define FK_OPS_TWINS_TWINS_H

#include "graph/build/op.h"

/* elementwise.c */

/* As `type` has them: int32 wraps, and overflow of int64 fails. */
int64_t fk_exact_sum(Op *op, fk_type type, int64_t a, int64_t b);
int64_t fk_exact_product(Op *op, fk_type type, int64_t a, int64_t b);
int64_t fk_exact_magnitude(Op *op, fk_type type, int64_t a);

/* For a result that must not wrap: fails unless the element's type holds it. */
int64_t fk_fitted(const HostElement *element, int64_t number);

/* Toward zero. Beyond its range an int32 saturates, and an int64 fails. */
int64_t fk_truncated(Op *op, fk_type type, double number);

/* Of a function of unary.glsl or binary.glsl; NULL if it has none. */
Twin *fk_elementwise_twin(const char *function);

/* Of integers. The settings are a bool: whether there is a lower bound. */
Twin fk_twin_clip;

Twin fk_twin_where;

/* The settings are the fk_type to cast to. */
Twin fk_twin_narrow;

/* copies.c. The settings are an int, the kernel's AXIS, TIME or UPPER, if it has one. */

Twin fk_twin_concat, fk_twin_gather, fk_twin_gather_elements, fk_twin_gather_nd,
    fk_twin_reverse_sequence, fk_twin_tile, fk_twin_trilu;

typedef enum PadMode { PAD_CONSTANT, PAD_REFLECT, PAD_EDGE, PAD_WRAP } PadMode;

typedef struct PadSettings {
    PadMode mode;
    const int *before;
} PadSettings;

Twin fk_twin_pad;

#endif

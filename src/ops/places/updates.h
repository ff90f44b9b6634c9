/* Applying updates to a tensor. A *cell* is a place on its first axes, numbered in row-major order,
 * and holds a *slice* with the other axes. An update is such a slice. */
#ifndef FK_OPS_PLACES_UPDATES_H
#define FK_OPS_PLACES_UPDATES_H

#include "graph/build/op.h"

/* In the order of the choices of the attribute 'reduction'. */
typedef enum UpdateRule {
    UPDATE_REPLACE,
    UPDATE_ADD,
    UPDATE_MUL,
    UPDATE_MIN,
    UPDATE_MAX
} UpdateRule;

typedef struct Updates {
    fk_value *data;
    int depth;        /* how many of its axes number the cells */
    fk_value *slices; /* not empty, and of the type of `data` */
    fk_value *cells;  /* a list, with one for each slice */
    bool are_known;   /* The host has the elements of `cells`. */
    UpdateRule rule;  /* Of slices that replace one cell, the last wins. */
} Updates;

fk_value *fk_op_update(Op *op, const Updates *updates);

#endif

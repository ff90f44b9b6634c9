/* Reading the equation of an Einsum. */
#ifndef FK_OPS_LAYERS_EQUATION_H
#define FK_OPS_LAYERS_EQUATION_H

#include "graph/build/op.h"

/* A label is a number: first come the axes that an ellipsis may stand for, and then the letters, in
 * the order of ASCII. That is also their order in an output that is left implicit. */
enum { LABEL_COUNT = FK_MAX_RANK + 2 * 26 };

typedef struct AxisLabels {
    int count;
    int items[FK_MAX_RANK];
} AxisLabels;

typedef struct Equation {
    AxisLabels *inputs; /* for each of the operator's */
    AxisLabels output;
    int sizes[LABEL_COUNT]; /* An input's axis has that of its label, or 1. */
} Equation;

/* Fails unless the attribute fits the inputs' shapes. */
Equation fk_op_read_equation(Op *op);

/* Fails beyond the limit on ranks. */
void fk_labels_append(Op *op, AxisLabels *labels, int label);

#endif

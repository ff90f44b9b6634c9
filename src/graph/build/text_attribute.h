/* Attributes that are free text, and no choice among names. */
#ifndef FK_GRAPH_BUILD_TEXT_ATTRIBUTE_H
#define FK_GRAPH_BUILD_TEXT_ATTRIBUTE_H

#include "graph/build/op.h"

/* NULL if it is left out. A list of strings has commas between them. */
const char *fk_op_text(Op *op, const char *name);

#endif

/* Computing a node whose arguments are constants. */
#ifndef FK_GLSL_TREE_EVALUATE_H
#define FK_GLSL_TREE_EVALUATE_H

#include "glsl/tree/tree.h"

/* A new EXPR_CONSTANT if the node's arguments all have a value (fk_value_of) and it can be
 * computed now; else the node itself. It does not look below the arguments.
 *
 * Where GLSL leaves a result undefined, the value is the one that safe mode gives. Left alone
 * are an index or an axis out of range, and, unless the module is safe and not checked, an
 * integer division by zero. */
Expr *fk_evaluate(Module *module, Expr *expr);

#endif

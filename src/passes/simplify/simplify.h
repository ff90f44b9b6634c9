/* The passes that simplify. pipeline.c has their order, and says what each does. */
#ifndef FK_PASSES_SIMPLIFY_SIMPLIFY_H
#define FK_PASSES_SIMPLIFY_SIMPLIFY_H

#include "passes/analysis/analysis.h"
#include "passes/tools/walk.h"

bool fk_pass_choose(Module *module, Function *function);
bool fk_pass_globals(Module *module, Function *main);
bool fk_pass_zero(Module *module, Function *function);
bool fk_pass_order(Module *module, Function *function);
bool fk_pass_inline(Module *module, Function *function);
bool fk_pass_fold(Module *module, Function *function);
bool fk_pass_unroll(Module *module, Function *function);
bool fk_pass_check_axes(Module *module, Function *function);
bool fk_pass_inline_entry(Module *module, Function *main);

/* For a pass that has rewritten the function. Leaves it folded and surveyed. (fold.c) */
void fk_refold(Module *module, Function *function);

/* Half of a round of folding. It needs the survey, and spoils it. (prune.c) */
bool fk_prune(Module *module, Function *function);

/* Appends statements that set the l-value, which has no effects, to zero. (zero.c) */
void fk_append_zeroing(Module *module, StmtList *out, Expr *target);

/* Likewise for those parts of the variable that `scope` may read before it stores them. */
void fk_append_needed_zeroing(Module *module, StmtList *out, Var *var, const Stmt *scope);

#endif

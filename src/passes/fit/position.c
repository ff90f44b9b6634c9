/* Taking a fragment's position from gl_FragCoord, where a varying could point to a neighbour.
 *
 * Routines that later passes bring in keep the varying: they want a value that the driver knows
 * nothing of, and not a position. */
#include "codegen/sizes.h"
#include "layout/grid.h"
#include "passes/analysis/analysis.h"
#include "passes/fit/fit.h"
#include "passes/tools/walk.h"

typedef struct Replacement {
    Module *module;
    Function *function;
    Var *centre;
} Replacement;

static Expr *replace_varying(Expr *expr, void *context)
{
    const Replacement *replacement = context;
    if (expr->kind == EXPR_VAR && expr->var->storage == VAR_VARYING) {
        expr->var = replacement->centre;
        fk_mark_stale(replacement->module, replacement->function, SURVEY);
    }
    return expr;
}

static bool reads_varying(const Module *module)
{
    FOR_EACH (const Var, var, module->globals)
        if (var->storage == VAR_VARYING)
            return true;
    return false;
}

/* A graph may draw quads further down, in a band of a larger texture. */
static Expr *place_in_output(Code *code)
{
    Module *module = code->module;
    Expr *place = fk_components(code, GLOBAL("gl_FragCoord"), 0, 2);
    if (!fk_layout_is_quads(module->grid->layout))
        return place;
    module->row_uniform = fk_own_var(module, "fk_first_row", TYPE_FLOAT, VAR_UNIFORM, NULL);
    return OP(place, MINUS, MAKE(TYPE_VEC2, FLOAT(0), VAR(module->row_uniform)));
}

bool fk_pass_position(Module *module, Function *main)
{
    /* In ES 1.00 it is only mediump. */
    if (!fk_has_quirk(module->traits, QUIRK_INEXACT_VARYINGS) ||
        !module->target->has_es300_language || !reads_varying(module))
        return false;
    Var *centre = fk_own_var(module, "centre", TYPE_VEC2, VAR_GLOBAL, NULL);
    FOR_EACH (Function, function, module->functions)
        fk_rewrite_exprs(function->body, replace_varying, &(Replacement){module, function, centre});
    fk_mark_stale(module, main, SURVEY);

    Stmt *rest = main->body;
    Code *code = &(Code){.module = module, .end = &main->body};
    Expr *across = fk_inverse_size(code, &module->grid->width);
    Expr *texel = MAKE(TYPE_VEC2, across, fk_inverse_size(code, &module->grid->height));
    SET(VAR(centre), OP(place_in_output(code), STAR, texel));
    *code->end = rest;
    return true;
}

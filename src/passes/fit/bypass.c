/* A way round the kernel, for the runtime's trial draw (exec/trial.h), whose inputs are arbitrary.
 * With BYPASS_DRAW for the draw's number, the shader writes zeros and does nothing else.
 *
 * It costs a branch, so only a shader gets one that could otherwise write nothing, take long, or
 * meet values that its unchecked kernel was never meant for. */
#include "codegen/code.h"
#include "link/linker.h"
#include "passes/analysis/cost.h"
#include "passes/fit/fit.h"
#include "passes/tools/walk.h"

enum { MOST_TRIED_ITERATIONS = 1 << 16 };

static Expr *note_trap(Expr *expr, void *may_trap)
{
    *(bool *)may_trap |= fk_may_trap(expr);
    return expr;
}

static bool needs_bypass(Module *module)
{
    bool loops = false, may_trap = false;
    FOR_EACH (Function, function, module->functions) {
        loops |= function->features & HAS_LOOP;
        if (module->unchecked && (!function->is_trusted || function == module->main))
            fk_rewrite_exprs(function->body, note_trap, &may_trap);
    }
    return fk_may_discard(module->linker) || may_trap ||
           (loops && fk_loop_cost(module).bound > MOST_TRIED_ITERATIONS);
}

bool fk_pass_bypass(Module *module, Function *main)
{
    module->has_bypass = module->is_tried && needs_bypass(module);
    if (!module->has_bypass)
        return false;
    Stmt *work = main->body;
    Code *code = &(Code){.module = module, .end = &main->body};
    /* A checker counts on the driver not knowing the sign of this number. */
    fk_put_stmt(code, STMT_IF, OP(GLOBAL("fk_draw"), NOT_EQUAL, INT(BYPASS_DRAW)))->body = work;

    /* Mesa rounds an output of ES 1.00 that is written under a condition to half precision. */
    FOR_EACH (Var, var, module->globals) {
        if (var->storage != VAR_OUTPUT)
            continue;
        Var *output = fk_own_var(module, var->name->text, var->type, VAR_OUTPUT, NULL);
        output->attachment = var->attachment;
        var->name = fk_name(module->names, "drawn");
        var->storage = VAR_GLOBAL;
        var->is_private = true;
        var->initialiser = ZERO(var->type);
        SET(VAR(output), VAR(var));
    }
    return true;
}

/* Keeping a long row of loops from stalling llvmpipe's compiler.
 *
 * Its loop budget is one counter, handed from each loop to the next. LLVM works out that counter as
 * a formula of all the loops before, and each one trebles the time: 12 take a second, and 14 more
 * than ten. The formula ends at a loop that holds another. So loops get a "fence": a loop around
 * them that makes one trip, which the compiler cannot tell. */
#include "codegen/code.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effort.h"
#include "passes/analysis/loops.h"
#include "passes/lower/parts.h"

/* Within a loop, where each fence draws on the budget on every trip, only so many need one. */
enum { LOOPS_BETWEEN_FENCES = 4 };

typedef struct Fencer {
    Module *module;
    VECTOR(Stmt *) fences;
} Fencer;

/* Makes the statement `for (fence = 0; fence < 64; fence++) { loop; if (always) break; }`. */
static void put_fence(Fencer *fencer, Stmt *stmt)
{
    Module *module = fencer->module;
    Location at = stmt->at;
    Code *code = &(Code){.module = module, .at = at};
    Expr *always = OP(fk_components(code, GLOBAL("gl_FragCoord"), 0, 1), GREATER, FLOAT(0));

    Stmt *loop = fk_stmt_new(module, STMT_LOOP, at);
    *loop = *stmt;
    Stmt *fence = fk_counted_loop(module, "fence", 2 * TINY_TRIPS, at);
    fence->trips.least = fence->trips.most = fence->trips.known = 1;
    fence->body = loop;
    fence->next = loop->next;
    loop->next = fk_if(module, always, fk_stmt_new(module, STMT_BREAK, at), NULL);
    *stmt = *fence;
    PUSH(module->job, fencer->fences, stmt);
}

static void remove_fence(Stmt *fence)
{
    Stmt *next = fence->next;
    *fence = *fence->body;
    fence->next = next;
}

static Expr *note_callee_with_loop(Expr *expr, void *has_loop)
{
    if (expr->kind == EXPR_CALL && expr->function->effort->possible_loops > 0)
        *(bool *)has_loop = true;
    return expr;
}

/* `unfenced` counts the loops since the last fence. It is NULL outside any loop, where every loop
 * gets one, since the function may be called many times in a row. True if the statements then have
 * a loop that no driver unrolls. */
static bool fence_loops(Fencer *fencer, Stmt *first, int *unfenced)
{
    bool has_loop = false;
    FOR_EACH (Stmt, stmt, first) {
        if (stmt->kind != STMT_LOOP) {
            has_loop |= fence_loops(fencer, stmt->body, unfenced);
            has_loop |= fence_loops(fencer, stmt->otherwise, unfenced);
            continue;
        }
        if (!fk_driver_may_keep(fencer->module, stmt))
            continue;
        bool is_long = stmt->trips.most > TINY_TRIPS;
        bool holds_loop = fence_loops(fencer, stmt->body, &(int){0});
        fk_rewrite_exprs(stmt->body, note_callee_with_loop, &holds_loop);
        has_loop |= is_long || holds_loop;
        if (holds_loop || (unfenced && ++*unfenced % LOOPS_BETWEEN_FENCES != 0))
            continue;
        put_fence(fencer, stmt);
        if (!is_long) /* if it is unrolled, its fence is the loop that needs one */
            put_fence(fencer, stmt);
        has_loop = true;
    }
    return has_loop;
}

static bool fits_budget(Module *module)
{
    return fk_loop_cost(module).bound * module->lanes <= module->limits.loop_iterations;
}

bool fk_pass_fence(Module *module, Function *main)
{
    (void)main;
    if (!module->needs_fences)
        return false;
    Fencer fencer = {.module = module};
    bool did_fit = fits_budget(module);
    FOR_EACH (Function, function, module->functions)
        fence_loops(&fencer, function->body, NULL);
    /* A slow compile is the lesser evil, beside loops that are cut short. */
    if (did_fit && !fits_budget(module)) {
        while (fencer.fences.count > 0)
            remove_fence(fencer.fences.items[--fencer.fences.count]);
    }
    return fencer.fences.count > 0;
}

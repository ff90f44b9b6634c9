/* Keeping Mesa from miscounting a loop.
 *
 * Where a loop compares its counter with min(x, 4), Mesa 22.3 unrolls it for the trips that a limit
 * of 4 would give. That is right only if the loop goes on while the counter is below the limit:
 * `for (int i = 6; i > min(x, 4); i--)` always makes two trips. Any limit may turn out to be such a
 * minimum once the driver has inlined and simplified, so every other comparison that can end a loop
 * is made between -1 - a and -1 - b. That is exact, and the driver sees no counter in it.
 *
 * Mesa also finds the trips of a float counter by a product, where the loop rounds every sum, and
 * so gives `for (float t = 0.0; t <= 1.0; t += 0.1)` one too many. There both sides are halved.
 *
 * The driver sees through copies, vectors, bools and calls, so all of those count here. */
#include "glsl/tree/evaluate.h"
#include "passes/analysis/range.h"
#include "passes/lower/parts.h"

typedef struct Exits {
    Module *module;
    const Stmt *loop; /* NULL in a function, which any loop may call */
    bool hides_floats, has_hidden_float;
    bool knows_changing;
    Set changing;           /* the variables that change from trip to trip */
    bool has_indirect_test; /* a bool that was computed elsewhere can end the loop */
} Exits;

static void note_written(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Exits *exits = context;
    if (var)
        TABLE_SET(exits->module->job, exits->changing, var, true);
}

static void note_declared(Exits *exits, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_DECLARE)
            TABLE_SET(exits->module->job, exits->changing, stmt->var, true);
        note_declared(exits, stmt->body);
        note_declared(exits, stmt->otherwise);
    }
}

static bool may_be_counter(Exits *exits, const Expr *expr)
{
    if (fk_is_update(expr) || expr->kind == EXPR_BINARY)
        expr = expr->args[0];
    const Var *var = fk_root_var(expr);
    if (!var || var->value || var->storage == VAR_UNIFORM)
        return false;
    if (!exits->loop)
        return true;
    if (!exits->knows_changing) {
        const Stmt *loop = exits->loop;
        Stmt trip = {.kind = STMT_LOOP, .expr = loop->expr, .step = loop->step, .body = loop->body};
        fk_visit_stmt_writes(&trip, note_written, exits);
        note_declared(exits, loop->body);
        exits->knows_changing = true;
    }
    return TABLE_GET(exits->changing, var);
}

static bool may_be_minimum(const Expr *expr)
{
    return !fk_value_of(expr) && (expr->kind != EXPR_VAR || expr->var->storage != VAR_UNIFORM);
}

/* The loop goes on while `counter op limit`. */
static bool may_be_miscounted(Exits *exits, const Expr *counter, TokenKind op, const Expr *limit)
{
    return op != TOKEN_LESS && op != TOKEN_LESS_EQUAL && !fk_value_of(counter) &&
           may_be_minimum(limit) && may_be_counter(exits, counter);
}

static void protect_floats(Exits *exits, Expr *test)
{
    if (!may_be_counter(exits, test->args[0]) && !may_be_counter(exits, test->args[1]))
        return;
    Module *module = exits->module;
    FOR_EACH_ARG (side, test) {
        Expr *half = fk_constant(module, TYPE_FLOAT, &(Scalar){.f = 0.5F}, test->at);
        *side = fk_evaluate(module, fk_binary(module, TOKEN_STAR, half, *side));
    }
    exits->has_hidden_float = true;
}

static void protect_test(Exits *exits, Expr *test, bool goes_on_if)
{
    if (test->kind == EXPR_UNARY) {
        protect_test(exits, test->args[0], !goes_on_if);
    } else if (test->kind == EXPR_BINARY && fk_is_sequenced(test)) {
        protect_test(exits, test->args[0], goes_on_if);
        protect_test(exits, test->args[1], goes_on_if);
    } else if (fk_is_comparison(test) && test->args[0]->type == TYPE_FLOAT) {
        if (exits->hides_floats)
            protect_floats(exits, test);
    } else if (fk_is_comparison(test) && test->args[0]->type == TYPE_INT) {
        TokenKind op = goes_on_if ? test->op : fk_opposite(test->op);
        if (!may_be_miscounted(exits, test->args[0], op, test->args[1]) &&
            !may_be_miscounted(exits, test->args[1], fk_mirrored(op), test->args[0]))
            return;
        test->op = (uint8_t)fk_mirrored(test->op);
        FOR_EACH_ARG (side, test)
            *side =
                fk_binary(exits->module, TOKEN_MINUS, fk_int(exits->module, -1, test->at), *side);
    } else if (!fk_value_of(test) && !fk_is_comparison(test)) {
        exits->has_indirect_test = true;
    }
}

static Expr *protect_comparison(Expr *expr, void *exits)
{
    if (fk_is_comparison(expr)) {
        protect_test(exits, expr, true);
        protect_test(exits, expr, false);
    }
    return expr;
}

/* Not those in the headers of loops, which concern only their own. */
static void protect_comparisons(Exits *exits, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->expr && stmt->kind != STMT_LOOP)
            fk_rewrite_expr(stmt->expr, protect_comparison, exits);
        protect_comparisons(exits, stmt->body);
        protect_comparisons(exits, stmt->otherwise);
    }
}

/* True if the statements may leave the loop. */
static bool protect_jumps(Exits *exits, const Stmt *first)
{
    bool leaves = false;
    FOR_EACH (const Stmt, stmt, first) {
        leaves |= stmt->kind == STMT_BREAK || stmt->kind == STMT_RETURN;
        if (stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK)
            continue;
        bool body_leaves = protect_jumps(exits, stmt->body);
        bool otherwise_leaves = protect_jumps(exits, stmt->otherwise);
        if (stmt->kind == STMT_IF && (body_leaves || otherwise_leaves))
            protect_test(exits, stmt->expr, !body_leaves);
        leaves |= body_leaves || otherwise_leaves;
    }
    return leaves;
}

bool fk_lower_exits(Module *module, const Stmt *loop, bool hides_floats)
{
    Exits exits = {.module = module, .loop = loop, .hides_floats = hides_floats};
    if (loop->expr)
        protect_test(&exits, loop->expr, true);
    protect_jumps(&exits, loop->body);
    if (exits.has_indirect_test)
        protect_comparisons(&exits, loop->body);
    return exits.has_hidden_float;
}

void fk_lower_predicate(Module *module, const Function *function)
{
    protect_comparisons(&(Exits){.module = module, .hides_floats = function->is_checked},
                        function->body);
}

/* Keeping branches shallow.
 *
 * Mesa keeps the conditions around a statement on a stack of 80 in llvmpipe and 32 in softpipe, and
 * computes wrong values with no error once it overflows. Code that looks flat can do that: the
 * driver nests each else-if, each ?: of a chain, each case of a switch, and all that follows an
 * early return or continue. Where there are many, they become a row of ifs that test flags. */
#include "passes/lower/parts.h"
#include "passes/tools/hoist.h"

enum { MAX_BRANCH_DEPTH = 12 };

/* Chains of ?:, && and || --------------------------------------------------------------------- */

static bool is_conditional(const Expr *expr, void *context)
{
    (void)context;
    return fk_is_sequenced(expr) && expr->kind != EXPR_SEQUENCE;
}

/* Whether some operand is evaluated under more than `room` conditions. */
static bool selects_deeper_than(const Expr *expr, int room)
{
    if (room < 0)
        return true;
    if (expr->height <= room)
        return false;
    for (int i = 0; i < expr->count; i++) {
        if (selects_deeper_than(expr->args[i], room - (i > 0 && is_conditional(expr, NULL))))
            return true;
    }
    return false;
}

static bool has_deep_select(const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if ((stmt->expr && selects_deeper_than(stmt->expr, MAX_BRANCH_DEPTH)) ||
            (stmt->step && selects_deeper_than(stmt->step, MAX_BRANCH_DEPTH)) ||
            has_deep_select(stmt->init) || has_deep_select(stmt->body) ||
            has_deep_select(stmt->otherwise))
            return true;
    }
    return false;
}

/* They become ifs, which are flattened with the rest. */
bool fk_pass_flatten_selects(Module *module, Function *function)
{
    return has_deep_select(function->body) &&
           fk_hoist(module, function, &(Hoisting){.wants = is_conditional});
}

/* Switches ------------------------------------------------------------------------------------ */

bool fk_is_long_switch(const Stmt *stmt)
{
    int labels = 0;
    FOR_EACH (const Stmt, inner, stmt->body)
        labels += inner->kind == STMT_CASE;
    return labels > MAX_BRANCH_DEPTH;
}

/* Early returns and continues ----------------------------------------------------------------- */

/* Those in a loop or a switch leave it as a break does, and are neither counted nor changed. */
static int count_jumps(const Stmt *first, StmtKind kind)
{
    int count = 0;
    FOR_EACH (const Stmt, stmt, first) {
        count += stmt->kind == kind;
        if (stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK)
            count += count_jumps(stmt->body, kind) + count_jumps(stmt->otherwise, kind);
    }
    return count;
}

static Stmt *without_jumps(Module *module, Stmt *first, StmtKind kind)
{
    Location at = first->at;
    StmtList out = {0};
    Flag running = {.module = module, .at = at};
    running.var = fk_temporary(module, &out, "running", TYPE_BOOL, fk_bool(module, true, at), at);
    fk_jumps_to_flag(&running, &first, kind);
    return fk_join(out.first, first);
}

static void store_results(Module *module, Stmt **list, Var *result)
{
    for (; *list; list = &(*list)->next) {
        Stmt *stmt = *list;
        if (stmt->kind == STMT_RETURN && stmt->expr) {
            *list = fk_set(module, result, stmt->expr);
            (*list)->next = stmt;
            stmt->expr = NULL;
        } else if (stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK) {
            store_results(module, &stmt->body, result);
            store_results(module, &stmt->otherwise, result);
        }
    }
}

static void return_at_end(Module *module, Function *function)
{
    Location at = function->at;
    StmtList body = {0};
    Stmt *last = fk_stmt_new(module, STMT_RETURN, at);
    if (function->result != TYPE_VOID) {
        Var *result = fk_temporary(module, &body, "result", function->result, NULL, at);
        store_results(module, &function->body, result);
        last->expr = fk_var_ref(module, result, at);
    }
    fk_append_all(&body, without_jumps(module, function->body, STMT_RETURN));
    fk_append(&body, last);
    function->body = body.first;
}

/* Nested ifs ---------------------------------------------------------------------------------- */

/* Whether the statement is an if or a block that holds more than `room` levels of them. */
static bool nests_deeper_than(const Stmt *stmt, int room)
{
    if (stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK)
        return false;
    room -= stmt->kind == STMT_IF;
    if (room < 0)
        return true;
    FOR_EACH (const Stmt, inner, stmt->body)
        if (nests_deeper_than(inner, room))
            return true;
    FOR_EACH (const Stmt, inner, stmt->otherwise)
        if (nests_deeper_than(inner, room))
            return true;
    return false;
}

static Expr *both(Module *module, Var *guard, Expr *condition)
{
    if (!guard)
        return condition;
    return fk_binary(module, TOKEN_AND, fk_var_ref(module, guard, condition->at), condition);
}

static bool flatten_deep_ifs(Module *module, Stmt *first);
static void append_guarded(Module *module, StmtList *out, Stmt *first, Var *guard);

/* `guard` says whether control reaches the if; NULL if it always does. */
static void append_flattened(Module *module, StmtList *out, const Stmt *branch, Var *guard)
{
    Location at = branch->at;
    Var *taken =
        fk_temporary(module, out, "taken", TYPE_BOOL, both(module, guard, branch->expr), at);
    append_guarded(module, out, branch->body, taken);
    if (!branch->otherwise)
        return;
    Expr *other = both(module, guard, fk_unary(module, TOKEN_NOT, fk_var_ref(module, taken, at)));
    append_guarded(module, out, branch->otherwise,
                   fk_temporary(module, out, "passed", TYPE_BOOL, other, at));
}

static void end_stretch(Module *module, StmtList *out, StmtList *stretch, Var *guard)
{
    Stmt *first = stretch->first;
    if (!first)
        return;
    flatten_deep_ifs(module, first);
    fk_append(out, fk_if(module, fk_var_ref(module, guard, first->at), first, NULL));
    *stretch = (StmtList){0};
}

static void append_guarded(Module *module, StmtList *out, Stmt *first, Var *guard)
{
    StmtList stretch = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (!nests_deeper_than(stmt, MAX_BRANCH_DEPTH)) {
            fk_split_declaration(module, stmt, out, &stretch);
            continue;
        }
        end_stretch(module, out, &stretch, guard);
        if (stmt->kind == STMT_IF)
            append_flattened(module, out, stmt, guard);
        else
            append_guarded(module, out, stmt->body, guard);
    }
    end_stretch(module, out, &stretch, guard);
}

static bool flatten_deep_ifs(Module *module, Stmt *first)
{
    bool has_changed = false;
    FOR_EACH (Stmt, stmt, first) {
        if (stmt->kind == STMT_LOOP && count_jumps(stmt->body, STMT_CONTINUE) > MAX_BRANCH_DEPTH) {
            stmt->body = without_jumps(module, stmt->body, STMT_CONTINUE);
            has_changed = true;
        }
        if (stmt->kind == STMT_IF && nests_deeper_than(stmt, MAX_BRANCH_DEPTH)) {
            StmtList flat = {0};
            append_flattened(module, &flat, stmt, NULL);
            *stmt =
                (Stmt){.kind = STMT_BLOCK, .at = stmt->at, .next = stmt->next, .body = flat.first};
            has_changed = true;
        } else {
            has_changed |= flatten_deep_ifs(module, stmt->body);
            has_changed |= flatten_deep_ifs(module, stmt->otherwise);
        }
    }
    return has_changed;
}

bool fk_pass_flatten_branches(Module *module, Function *function)
{
    bool has_many_returns = count_jumps(function->body, STMT_RETURN) > MAX_BRANCH_DEPTH;
    if (has_many_returns)
        return_at_end(module, function);
    return flatten_deep_ifs(module, function->body) || has_many_returns;
}

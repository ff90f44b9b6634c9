/* Following the code that comes after a declaration, to see what it reads before storing it.
 *
 * Arrays are mostly filled by loops, through indices such as `3 * y + x` or `n++`. So the walk
 * keeps the values of ints, and goes round a loop one trip at a time while it knows the outcome of
 * the test. It has only so many steps; what is not stored by then counts as read. */
#include "passes/analysis/unset.h"

#include "passes/tools/walk.h"

enum {
    LEAST_STEPS = 256,
    STEPS_PER_SCALAR = 128,
    MAX_MODULE_STEPS = 1 << 24,
    MAX_CALL_DEPTH = 8,
    LARGEST_KNOWN = 1 << 15, /* every device's ints are exact up to here */
    UNKNOWN = INT32_MIN
};

typedef enum ScalarState { STATE_STORED, STATE_READ_UNSET, STATE_OPEN } ScalarState;

typedef struct Trace {
    Module *module;
    const Var *var;
    uint8_t *states;    /* a ScalarState for each scalar */
    VECTOR(int) stored; /* the scalars that this path has stored, in order */
    int open, unset;    /* how many are STATE_OPEN and STATE_READ_UNSET */
    int steps;          /* that are left */
    int doubts;         /* the conditions around the code at hand */
    int loops, calls;
    bool is_table;
    TABLE(int) values; /* of the ints, each with the bits of UNKNOWN flipped */
} Trace;

/* Some scalars of the variable. */
typedef struct ScalarSpan {
    int first, count;
    bool is_exact; /* else the place is somewhere among them */
} ScalarSpan;

static bool is_over(const Trace *trace)
{
    return trace->steps < 0 || trace->unset == trace->var->type->scalars ||
           (trace->open == 0 && trace->doubts == 0);
}

static void read_span(Trace *trace, ScalarSpan span)
{
    trace->steps -= span.count / STEPS_PER_SCALAR;
    for (int i = span.first; trace->open > 0 && i < span.first + span.count; i++) {
        if (trace->states[i] == STATE_OPEN) {
            trace->states[i] = STATE_READ_UNSET;
            trace->open--;
            trace->unset++;
        }
    }
}

static void read_whole(Trace *trace)
{
    read_span(trace, (ScalarSpan){.count = trace->var->type->scalars});
}

/* Once the steps are spent, a read may have been passed over. */
static void store_scalar(Trace *trace, int scalar)
{
    if (--trace->steps < 0 || trace->states[scalar] != STATE_OPEN)
        return;
    trace->states[scalar] = STATE_STORED;
    trace->open--;
    PUSH(trace->module->job, trace->stored, scalar);
}

/* Code that may not run lies between these two. The second takes back what it stored. */
static size_t begin_doubt(Trace *trace)
{
    trace->doubts++;
    return trace->stored.count;
}

static void end_doubt(Trace *trace, size_t mark)
{
    trace->doubts--;
    for (; trace->stored.count > mark; trace->open++)
        trace->states[trace->stored.items[--trace->stored.count]] = STATE_OPEN;
}

/* The values of ints -------------------------------------------------------------------------- */

static int value_of(const Trace *trace, const Var *var)
{
    return TABLE_GET(trace->values, var) ^ UNKNOWN;
}

static void set_value(Trace *trace, const Var *var, int value)
{
    if (var->type == TYPE_INT && var->storage < VAR_GLOBAL && value != value_of(trace, var))
        TABLE_SET(trace->module->job, trace->values, var, value ^ UNKNOWN);
}

static void forget(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Trace *trace = context;
    trace->steps--;
    if (var)
        set_value(trace, var, UNKNOWN);
}

static int known(int value)
{
    return value >= -LARGEST_KNOWN && value <= LARGEST_KNOWN ? value : UNKNOWN;
}

static int compute(TokenKind op, int a, int b)
{
    if (a == UNKNOWN || b == UNKNOWN)
        return UNKNOWN;
    switch (op) {
    case TOKEN_PLUS: return known(a + b);
    case TOKEN_MINUS: return known(a - b);
    case TOKEN_STAR: return known(a * b);
    case TOKEN_SLASH: return a >= 0 && b > 0 ? a / b : UNKNOWN;
    case TOKEN_PERCENT: return a >= 0 && b > 0 ? a % b : UNKNOWN;
    case TOKEN_LESS: return a < b;
    case TOKEN_GREATER: return a > b;
    case TOKEN_LESS_EQUAL: return a <= b;
    case TOKEN_GREATER_EQUAL: return a >= b;
    case TOKEN_EQUAL: return a == b;
    case TOKEN_NOT_EQUAL: return a != b;
    default: return UNKNOWN;
    }
}

/* Expressions. Each gives its value, if that is a known int or bool. -------------------------- */

static int trace_expr(Trace *trace, const Expr *expr);
static void trace_stmts(Trace *trace, const Stmt *first);

/* Evaluates the indices of an l-value. The span is empty if it is another variable's. */
static ScalarSpan locate(Trace *trace, const Expr *place)
{
    if (place->kind == EXPR_VAR)
        return (ScalarSpan){0, place->var == trace->var ? place->type->scalars : 0, true};
    ScalarSpan whole = locate(trace, place->args[0]);
    const Type *type = place->args[0]->type;
    int size = place->type->scalars, offset = UNKNOWN;
    if (place->kind == EXPR_INDEX) {
        size_t mark = begin_doubt(trace); /* what it indexes is evaluated first */
        int index = trace_expr(trace, place->args[1]);
        end_doubt(trace, mark);
        offset = index >= 0 && index < fk_index_count(type) ? index * size : UNKNOWN;
    } else if (place->kind == EXPR_FIELD) {
        offset = type->record->fields[place->field].offset;
    } else if (size == 1) {
        offset = place->swizzle[0];
    }
    if (whole.count > 0 && whole.is_exact && offset != UNKNOWN)
        return (ScalarSpan){whole.first + offset, size, true};
    return (ScalarSpan){whole.first, whole.count, false};
}

static void store_span(Trace *trace, ScalarSpan span, bool is_constant)
{
    if (span.count > 0)
        trace->is_table &= is_constant && span.is_exact && trace->loops == 0;
    for (int i = 0; span.is_exact && i < span.count; i++)
        store_scalar(trace, span.first + i);
}

static int trace_update(Trace *trace, const Expr *update)
{
    const Expr *place = update->args[0];
    ScalarSpan span = locate(trace, place);
    int before = place->kind == EXPR_VAR ? value_of(trace, place->var) : UNKNOWN, after;
    if (update->op == TOKEN_ASSIGN) {
        after = trace_expr(trace, update->args[1]);
    } else {
        read_span(trace, span);
        after = compute(fk_operator_of_update(update), before,
                        update->kind == EXPR_ASSIGN ? trace_expr(trace, update->args[1]) : 1);
        if (update->kind == EXPR_ASSIGN && fk_has_effects(update->args[1]))
            after = UNKNOWN;
    }
    store_span(trace, span, update->op == TOKEN_ASSIGN && fk_value_of(update->args[1]));
    if (place->kind == EXPR_VAR)
        set_value(trace, place->var, after);
    return update->type != TYPE_INT ? UNKNOWN : update->kind == EXPR_POSTFIX ? before : after;
}

/* Only a global can be reached from within a callee. */
static void follow_call(Trace *trace, const Function *callee)
{
    if (trace->var->storage != VAR_GLOBAL || !(callee->has_effects || callee->reads_globals))
        return;
    if (trace->calls == MAX_CALL_DEPTH) {
        read_whole(trace);
        return;
    }
    for (int i = 0; i < callee->param_count; i++)
        set_value(trace, callee->params[i], UNKNOWN);
    bool may_return = fk_has_jump(callee->body, STMT_RETURN);
    size_t mark = may_return ? begin_doubt(trace) : 0;
    trace->calls++;
    trace_stmts(trace, callee->body);
    trace->calls--;
    if (may_return)
        end_doubt(trace, mark);
}

static void trace_call(Trace *trace, const Expr *call)
{
    ScalarSpan result = {0}; /* one is enough: any other argument merely fails to count as stored */
    for (int i = 0; i < call->count; i++) {
        if (call->function->params[i]->storage != VAR_OUT) {
            trace_expr(trace, call->args[i]);
            continue;
        }
        ScalarSpan span = locate(trace, call->args[i]);
        result = span.count > 0 ? span : result;
    }
    follow_call(trace, call->function);
    store_span(trace, result, false);
}

static void trace_perhaps(Trace *trace, const Expr *expr)
{
    size_t mark = begin_doubt(trace);
    trace_expr(trace, expr);
    end_doubt(trace, mark);
    fk_visit_writes(expr, forget, trace);
}

static int trace_operation(Trace *trace, const Expr *expr)
{
    int operands[2] = {UNKNOWN, UNKNOWN};
    bool may_skip = fk_is_sequenced(expr) && expr->kind != EXPR_SEQUENCE;
    for (int i = 0; i < expr->count; i++) {
        if (i > 0 && may_skip)
            trace_perhaps(trace, expr->args[i]);
        else
            operands[i > 0] = trace_expr(trace, expr->args[i]);
    }
    if (expr->kind == EXPR_UNARY && expr->op == TOKEN_MINUS)
        return compute(TOKEN_MINUS, 0, operands[0]);
    return expr->kind == EXPR_BINARY ? compute(expr->op, operands[0], operands[1]) : UNKNOWN;
}

static int trace_expr(Trace *trace, const Expr *expr)
{
    trace->steps--;
    if (!expr)
        return UNKNOWN;
    const Scalar *value = fk_value_of(expr);
    if (value)
        return expr->type == TYPE_INT || expr->type == TYPE_BOOL ? known(value->i) : UNKNOWN;
    if (fk_is_update(expr))
        return trace_update(trace, expr);
    if (fk_root_var(expr)) {
        read_span(trace, locate(trace, expr));
        return expr->kind == EXPR_VAR ? value_of(trace, expr->var) : UNKNOWN;
    }
    if (expr->kind != EXPR_CALL)
        return trace_operation(trace, expr);
    trace_call(trace, expr);
    for (int i = 0; i < expr->count; i++) {
        if (fk_writes_argument(expr, i))
            set_value(trace, fk_root_var(expr->args[i]), UNKNOWN);
    }
    return UNKNOWN;
}

/* Statements ---------------------------------------------------------------------------------- */

/* Returns what the arm stores, and takes it back. */
static const int *trace_arm(Trace *trace, const Stmt *arm, size_t *count)
{
    size_t mark = begin_doubt(trace);
    trace_stmts(trace, arm);
    *count = trace->stored.count - mark;
    int *stored = *count ? NEW_ARRAY(trace->module->job, int, *count) : NULL;
    if (stored)
        memcpy(stored, trace->stored.items + mark, *count * sizeof *stored);
    end_doubt(trace, mark);
    fk_visit_stmt_writes(arm, forget, trace);
    return stored;
}

static void trace_if(Trace *trace, const Stmt *branch)
{
    int holds = trace_expr(trace, branch->expr);
    if (holds != UNKNOWN) {
        trace_stmts(trace, holds ? branch->body : branch->otherwise);
        return;
    }
    size_t then_count, else_count;
    const int *then = trace_arm(trace, branch->body, &then_count);
    const int *otherwise = trace_arm(trace, branch->otherwise, &else_count);
    bool then_leaves = else_count > 0 && !fk_falls_through(branch->body);
    bool else_leaves = then_count > 0 && !fk_falls_through(branch->otherwise);
    /* Both lists are mostly in one order, and where they are not, a zero stays. */
    size_t next = 0;
    for (size_t i = 0; i < then_count; i++) {
        size_t match = next;
        while (match < else_count && otherwise[match] != then[i] && --trace->steps > 0)
            match++;
        bool is_in_both = match < else_count && otherwise[match] == then[i];
        next = is_in_both ? match : next;
        if (is_in_both || else_leaves)
            store_scalar(trace, then[i]);
    }
    for (size_t i = 0; then_leaves && i < else_count; i++)
        store_scalar(trace, otherwise[i]);
}

/* Any number of trips, or any way into a switch. Nothing that they store is sure. */
static void trace_any_path(Trace *trace, const Stmt *stmt)
{
    Stmt repeated = {.expr = stmt->expr, .step = stmt->step, .body = stmt->body};
    fk_visit_stmt_writes(&repeated, forget, trace);
    size_t mark = begin_doubt(trace);
    FOR_EACH (const Stmt, inner, stmt->body) {
        if (is_over(trace))
            break;
        if (inner->kind == STMT_CASE) {
            end_doubt(trace, mark);
            begin_doubt(trace);
            fk_visit_stmt_writes(&repeated, forget, trace);
        }
        Stmt alone = fk_alone(inner);
        trace_stmts(trace, &alone);
        if (stmt->kind == STMT_SWITCH && inner->kind == STMT_DECLARE)
            set_value(trace, inner->var, UNKNOWN); /* a label may lead past it */
    }
    end_doubt(trace, mark);
    fk_visit_stmt_writes(&repeated, forget, trace);
    const Expr *const header[] = {stmt->step, stmt->expr};
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        if (header[i])
            trace_perhaps(trace, header[i]);
    }
}

static void trace_loop(Trace *trace, const Stmt *loop)
{
    trace_stmts(trace, loop->init);
    trace->loops++;
    bool runs_whole_trips =
        !fk_has_jump(loop->body, STMT_BREAK) && !fk_has_jump(loop->body, STMT_CONTINUE);
    int goes_on = loop->test_last ? true : trace_expr(trace, loop->expr);
    /* A loop with more trips than the variable has scalars is not there to fill it. */
    int trips = runs_whole_trips && trace->var->type->has_array ? trace->var->type->scalars : 0;
    for (; goes_on == true && trips > 0 && !is_over(trace); trips--) {
        trace_stmts(trace, loop->body);
        trace_expr(trace, loop->step);
        goes_on = trace_expr(trace, loop->expr);
    }
    if (goes_on != false && !is_over(trace))
        trace_any_path(trace, loop);
    trace->loops--;
}

static void trace_stmts(Trace *trace, const Stmt *first)
{
    for (const Stmt *stmt = first; stmt && !is_over(trace); stmt = stmt->next) {
        if (stmt->kind == STMT_IF) {
            trace_if(trace, stmt);
        } else if (stmt->kind == STMT_LOOP) {
            trace_loop(trace, stmt);
        } else {
            int value = trace_expr(trace, stmt->expr);
            if (stmt->kind == STMT_DECLARE)
                set_value(trace, stmt->var, value);
            else if (stmt->kind == STMT_BLOCK)
                trace_stmts(trace, stmt->body);
            else if (stmt->kind == STMT_SWITCH)
                trace_any_path(trace, stmt);
            else if (stmt->kind == STMT_RETURN && trace->var->storage == VAR_OUT)
                read_whole(trace);
        }
    }
}

Unset fk_find_unset(Module *module, const Stmt *first, const Var *var)
{
    int scalars = var->type->scalars, steps = LEAST_STEPS + STEPS_PER_SCALAR * scalars;
    if (module->traced > MAX_MODULE_STEPS)
        return (Unset){.count = scalars};
    Trace trace = {
        .module = module,
        .var = var,
        .states = memset(fk_job_take(module->job, (size_t)scalars), STATE_OPEN, (size_t)scalars),
        .open = scalars,
        .steps = steps,
        .is_table = true};
    trace_stmts(&trace, first);
    if (trace.steps < 0 || var->storage == VAR_OUT)
        read_whole(&trace);
    module->traced += (size_t)(steps - trace.steps + scalars);

    for (int i = 0; i < scalars; i++)
        trace.states[i] = trace.states[i] == STATE_READ_UNSET;
    bool is_partial = trace.unset > 0 && trace.unset < scalars;
    return (Unset){is_partial ? trace.states : NULL, trace.unset, trace.is_table};
}

/* The routine graph: what a function reaches, in an order where each comes after its callees.
 *
 * The search is depth-first in the order of the calls, so the order is stable. It keeps its own
 * stack, since a chain of calls can be as long as the source. */
#include "link/parts.h"

typedef struct CallScan {
    Linker *linker;
    Function *function;
    bool binds; /* the calls are a user's, and have not yet been sent to their winners */
} CallScan;

static bool same_directions(const Function *a, const Function *b)
{
    for (int i = 0; i < a->param_count; i++) {
        if (a->params[i]->storage != b->params[i]->storage)
            return false;
    }
    return true;
}

/* A call is typed against what was declared above it, but the kernel may define its own version
 * further down, or leave a prototype for a library to fill. */
static void bind_call(const CallScan *scan, Expr *call)
{
    Job *job = scan->linker->module->job;
    Function *winner = fk_winner(call->function);
    if (!winner)
        fk_fail(job, FK_ERROR_LINK, call->at, "%s is declared but has no body; %s needs it",
                fk_function_text(job, call->function), scan->function->name->text);
    if (winner->result != call->type || !same_directions(winner, call->function))
        fk_fail(job, FK_ERROR_TYPE, call->at,
                "%s is defined with another result or other qualifiers than it has here",
                fk_function_text(job, winner));
    call->function = winner;
}

static void scan_expr(const CallScan *scan, Expr *expr)
{
    Linker *linker = scan->linker;
    for (int i = 0; i < expr->count; i++) {
        if (expr->args[i]->kind != EXPR_CONSTANT)
            scan_expr(scan, expr->args[i]);
    }
    if (expr->kind == EXPR_CALL) {
        if (scan->binds)
            bind_call(scan, expr);
        PUSH(linker->module->job, scan->function->callees, expr->function);
    } else if (expr->kind == EXPR_VAR) {
        Var *var = expr->var;
        if (var->storage >= VAR_GLOBAL && var->linked != linker->reach.mark) {
            var->linked = linker->reach.mark;
            var->next = NULL;
            *linker->reach.last_global = var;
            linker->reach.last_global = &var->next;
        }
    }
}

static void scan_stmts(const CallScan *scan, Stmt *first)
{
    FOR_EACH (Stmt, stmt, first) {
        if (stmt->init)
            scan_stmts(scan, stmt->init);
        if (stmt->expr)
            scan_expr(scan, stmt->expr);
        if (stmt->step)
            scan_expr(scan, stmt->step);
        if (stmt->body)
            scan_stmts(scan, stmt->body);
        if (stmt->otherwise)
            scan_stmts(scan, stmt->otherwise);
    }
}

typedef struct Visit {
    Function *function;
    size_t next_callee;
} Visit;

typedef VECTOR(Visit) Path;

static _Noreturn void fail_cycle(Linker *linker, const Path *path, const Function *again)
{
    size_t start = 0;
    while (path->items[start].function != again)
        start++;
    Text cycle = {.job = linker->module->job};
    for (size_t i = start; i < path->count && cycle.size < sizeof(((fk_error *)0)->message) / 2;
         i++)
        fk_putf(&cycle, "%s -> ", path->items[i].function->name->text);
    fk_fail(linker->module->job, FK_ERROR_LINK, again->at,
            "dependency cycle: %s%s; GLSL has no recursion", fk_text_string(&cycle),
            again->name->text);
}

static void enter(Linker *linker, Path *path, Function *function, bool is_reached)
{
    Routine *routine = function->routine;
    CallScan scan = {linker, function,
                     is_reached && routine && !function->is_trusted && !function->linked};
    if (is_reached && routine && routine->body)
        fk_parse_body(function);
    function->linked = linker->reach.mark;
    function->is_on_path = true;
    function->callees.count = 0;
    scan_stmts(&scan, function->body);
    PUSH(linker->module->job, *path, ((Visit){function, 0}));
}

static void search(Linker *linker, Function *root, bool is_reached)
{
    Path path = {0};
    enter(linker, &path, root, is_reached);
    while (path.count) {
        Visit *visit = &path.items[path.count - 1];
        Function *function = visit->function;
        if (visit->next_callee < function->callees.count) {
            Function *callee = function->callees.items[visit->next_callee++];
            if (callee->is_on_path)
                fail_cycle(linker, &path, callee);
            if (is_reached ? callee->linked != linker->reach.mark : !callee->linked)
                enter(linker, &path, callee, is_reached);
            continue;
        }
        path.count--;
        function->is_on_path = false;
        if (is_reached) {
            function->next = NULL;
            *linker->reach.last_function = function;
            linker->reach.last_function = &function->next;
        }
    }
}

static void start_lists(Linker *linker)
{
    linker->reach.mark++;
    linker->module->functions = NULL;
    linker->module->globals = NULL;
    linker->reach.last_function = &linker->module->functions;
    linker->reach.last_global = &linker->module->globals;
}

Var *fk_link_from(Linker *linker, Function *start)
{
    if (!linker->reach.mark)
        start_lists(linker);
    Var *const *added = linker->reach.last_global;
    search(linker, start, true);
    return *added;
}

void fk_link(Module *module)
{
    start_lists(module->linker);
    search(module->linker, module->main, true);
}

/* GLSL forbids recursion even in functions that are never called. */
static void refuse_unreached_cycles(const Kernel *kernel)
{
    const Front *front = &kernel->scope.front;
    bool searched = false;
    for (size_t i = 0; i < front->kernel_functions.count; i++) {
        Function *function = front->kernel_functions.items[i];
        if (!function->linked) {
            search(kernel->linker, function, false);
            searched = true;
        }
    }
    /* The search has listed the globals that only dead code uses. */
    if (searched)
        fk_link(kernel->module);
}

void fk_link_main(Linker *linker)
{
    fk_link_from(linker, linker->module->main);
    for (size_t i = 0; i < linker->kernels.count; i++)
        refuse_unreached_cycles(linker->kernels.items[i]);
}

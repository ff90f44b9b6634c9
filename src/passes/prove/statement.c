/* Running statements on states. Both arms of a branch are run, and a loop until nothing more
 * changes, so what is known at a point holds however a run gets there. */
#include "passes/prove/prover.h"

static void run_stmts(Prover *prover, Stmt *first);

/* What decides a branch matters until its arms meet again, or longer if one of them jumps away. */
typedef struct Region {
    unsigned control, jumps;
} Region;

static Region open_region(Prover *prover)
{
    Region region = {prover->now->control, prover->jumps};
    prover->jumps = 0;
    return region;
}

/* `caught` are the jumps that end here. `others` is dropped. */
static void close_region(Prover *prover, Region region, State *others, unsigned caught)
{
    fk_state_join(prover, prover->now, others);
    fk_state_drop(prover, others);
    prover->jumps &= ~caught;
    if (!prover->jumps)
        prover->now->control = region.control;
    prover->jumps |= region.jumps;
}

static void run_for_effects(Prover *prover, Expr *expr)
{
    Known value[MAX_WIDTH];
    if (expr)
        fk_run_expr(prover, expr, value);
}

static void run_scope(Prover *prover, Stmt *first)
{
    int count = prover->now->count;
    run_stmts(prover, first);
    prover->now->count = count;
}

static void run_declaration(Prover *prover, const Stmt *declaration)
{
    Known value[MAX_WIDTH];
    if (declaration->var->value)
        return;
    if (declaration->expr)
        fk_run_expr(prover, declaration->expr, value);
    fk_state_declare(prover, declaration->var, declaration->expr ? value : NULL);
}

static void run_if(Prover *prover, const Stmt *branch)
{
    Region region = open_region(prover);
    State *then = prover->now, *otherwise = fk_state_new(prover);
    fk_run_condition(prover, branch->expr, otherwise);
    run_scope(prover, branch->body);
    prover->now = otherwise;
    run_scope(prover, branch->otherwise);
    prover->now = then;
    close_region(prover, region, otherwise, 0);
}

static bool may_choose(Known selector, const Stmt *label, BaseType base)
{
    Range value = fk_known_constant(base, *label->expr->value).range;
    return value.low >= selector.range.low && value.low <= selector.range.high;
}

static void run_switch(Prover *prover, const Stmt *selection)
{
    Known selector[MAX_WIDTH];
    fk_run_expr(prover, selection->expr, selector);
    BaseType base = selection->expr->type->base;
    bool is_sure = fk_is_point(selector->range), is_matched = false, has_default = false;
    FOR_EACH (const Stmt, stmt, selection->body) {
        if (stmt->kind == STMT_CASE) {
            has_default |= !stmt->expr;
            is_matched |= is_sure && stmt->expr && may_choose(*selector, stmt, base);
        }
    }

    Region region = open_region(prover);
    State *now = prover->now, *start = fk_state_new(prover), *outer = prover->after_break;
    int count = now->count;
    now->control |= is_sure ? 0 : selector->causes | IS_UNSURE;
    fk_state_join(prover, start, now);
    prover->after_break = fk_state_new(prover);
    if (!is_matched && !has_default)
        fk_state_join(prover, prover->after_break, start);
    now->is_reached = false;
    FOR_EACH (Stmt, stmt, selection->body) {
        Stmt alone = fk_alone(stmt);
        if (stmt->kind == STMT_DECLARE) /* a later label may be reached, and see it */
            run_declaration(prover, stmt);
        else if (stmt->kind != STMT_CASE)
            run_stmts(prover, &alone);
        else if (stmt->expr ? may_choose(*selector, stmt, base) : !is_matched)
            fk_state_join(prover, now, start);
    }
    now->count = count;
    fk_state_drop(prover, start);
    close_region(prover, region, prover->after_break, JUMP(STMT_BREAK));
    prover->after_break = outer;
}

/* False if the loop's condition could go either way. */
static bool run_trip(Prover *prover, const Stmt *loop)
{
    unsigned doubt = 0;
    if (loop->expr && !loop->test_last)
        doubt = fk_run_condition(prover, loop->expr, prover->after_break);

    Region region = open_region(prover);
    State *outer = prover->after_continue;
    prover->after_continue = fk_state_new(prover);
    run_scope(prover, loop->body);
    close_region(prover, region, prover->after_continue, JUMP(STMT_CONTINUE));
    prover->after_continue = outer;

    run_for_effects(prover, loop->step);
    if (loop->expr && loop->test_last)
        doubt = fk_run_condition(prover, loop->expr, prover->after_break);
    if (loop->runs_once) {
        fk_state_join(prover, prover->after_break, prover->now);
        prover->now->is_reached = false;
    }
    prover->loop_causes |= (prover->now->control | prover->after_break->control) & ALL_CAUSES;
    prover->steps_left--;
    return !doubt;
}

static bool goes_on(const Prover *prover)
{
    return prover->now->is_reached && !fk_has_given_up(prover);
}

static void run_all_trips_at_once(Prover *prover, const Stmt *loop)
{
    State *now = prover->now, *top = fk_state_new(prover);
    now->control |= IS_UNSURE;
    fk_state_join(prover, top, now);
    do {
        now->is_reached = false;
        fk_state_join(prover, now, top);
        run_trip(prover, loop);
    } while (goes_on(prover) && fk_state_widen(prover, top, now));
    now->is_reached = false;
    fk_state_drop(prover, top);
}

static void run_loop(Prover *prover, const Stmt *loop)
{
    int count = prover->now->count;
    run_stmts(prover, loop->init);
    Region region = open_region(prover);
    State *outer = prover->after_break;
    prover->after_break = fk_state_new(prover);
    for (int trip = 0; trip < prover->followed_trips && goes_on(prover); trip++) {
        bool is_in_vain = prover->seeks_certain && (prover->now->control & IS_UNSURE);
        if (is_in_vain || !run_trip(prover, loop))
            break;
    }
    if (goes_on(prover))
        run_all_trips_at_once(prover, loop);
    close_region(prover, region, prover->after_break, JUMP(STMT_BREAK));
    prover->after_break = outer;
    prover->now->count = count;
}

static void note_result(Prover *prover, Expr *expr)
{
    Known value[MAX_WIDTH];
    fk_run_expr(prover, expr, value);
    for (int i = 0; prover->now->is_reached && i < fk_width(expr->type); i++) {
        value[i].causes |= prover->now->control & ALL_CAUSES;
        prover->result[i] =
            prover->after_return->is_reached ? fk_either(prover->result[i], value[i]) : value[i];
    }
}

static void run_jump(Prover *prover, const Stmt *jump)
{
    if (jump->expr)
        note_result(prover, jump->expr);
    State *target = jump->kind == STMT_BREAK      ? prover->after_break
                    : jump->kind == STMT_CONTINUE ? prover->after_continue
                    : jump->kind == STMT_RETURN   ? prover->after_return
                                                  : NULL;
    if (target)
        fk_state_join(prover, target, prover->now);
    prover->now->is_reached = false;
    prover->jumps |= JUMP(jump->kind);
}

static void run_stmts(Prover *prover, Stmt *first)
{
    if (++prover->depth > MAX_DEPTH)
        prover->steps_left = -1;
    for (Stmt *stmt = first; stmt && goes_on(prover); stmt = stmt->next) {
        switch (stmt->kind) {
        case STMT_EXPR: run_for_effects(prover, stmt->expr); break;
        case STMT_DECLARE: run_declaration(prover, stmt); break;
        case STMT_BLOCK: run_scope(prover, stmt->body); break;
        case STMT_IF: run_if(prover, stmt); break;
        case STMT_LOOP: run_loop(prover, stmt); break;
        case STMT_SWITCH: run_switch(prover, stmt); break;
        default: run_jump(prover, stmt);
        }
    }
    prover->depth--;
}

void fk_run_function(Prover *prover, const Function *function, Known *args, Known *result)
{
    const Function *caller = prover->function;
    State *outer = prover->after_return;
    Known *outer_result = prover->result;
    int count = prover->now->count;
    for (int i = 0; i < function->param_count; i++) {
        Var *param = function->params[i];
        fk_state_declare(prover, param, param->storage == VAR_OUT ? NULL : &args[i * MAX_WIDTH]);
    }
    for (int i = 0; i < fk_width(function->result); i++)
        result[i] = fk_unknown(0);

    Region region = open_region(prover);
    prover->function = function;
    prover->after_return = fk_state_new(prover);
    prover->result = result;
    run_scope(prover, function->body);
    close_region(prover, region, prover->after_return, JUMP(STMT_RETURN));

    for (int i = 0; prover->now->is_reached && i < function->param_count; i++) {
        const Var *param = function->params[i];
        memcpy(&args[i * MAX_WIDTH], fk_cells_of(prover, param),
               (size_t)fk_width(param->type) * sizeof *args);
    }
    prover->now->count = count;
    prover->function = caller;
    prover->after_return = outer;
    prover->result = outer_result;
}

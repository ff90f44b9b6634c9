/* Running a kernel on what is known of its values. Both arms of a branch are run, and a loop until
 * nothing more changes, so what is known at a point holds however a run gets there.
 *
 * This is all of the prover that recurses, as the language does. What a step does to the state lies
 * in the files below it. */
#include "passes/prove/prover.h"

static void run_expr(Prover *prover, Expr *expr, Known *value);
static void run_stmts(Prover *prover, Stmt *first);

/* Conditions part a state in two, and each part learns from the way that it went --------------- */

static bool is_simple(const Expr *expr)
{
    return expr->kind != EXPR_CALL && !fk_is_sequenced(expr) && !fk_is_update(expr) &&
           expr->height <= 4 && !fk_has_effects(expr);
}

static void narrow(Prover *prover, Expr *expr, int component, Known allowed);

/* From `x + 1 < n` to what x may be, as long as the sum cannot wrap round. */
static void narrow_addends(Prover *prover, Expr *sum, int component, Range allowed)
{
    Known addends[2][MAX_WIDTH];
    int components[2];
    Range ranges[2];
    for (int i = 0; i < 2; i++) {
        run_expr(prover, sum->args[i], addends[i]);
        components[i] = fk_is_scalar(sum->args[i]->type) ? 0 : component;
        ranges[i] = addends[i][components[i]].range;
    }
    bool subtracts = sum->op == TOKEN_MINUS;
    Range right = subtracts ? fk_negated(ranges[1]) : ranges[1];
    if (!fk_is_within((Known){.range = fk_sum(ranges[0], right)}, INT32_MIN, INT32_MAX))
        return;
    Range rest = fk_sum(allowed, fk_negated(ranges[0]));
    narrow(prover, sum->args[0], components[0],
           (Known){.range = fk_sum(allowed, fk_negated(right))});
    narrow(prover, sum->args[1], components[1],
           (Known){.range = subtracts ? fk_negated(rest) : rest});
}

/* A component of the expression, which has no effects, has turned out to be within `allowed`. */
static void narrow(Prover *prover, Expr *expr, int component, Known allowed)
{
    Known *cell = fk_named_cell(prover, expr, component);
    if (cell) {
        cell->range = fk_overlap(cell->range, allowed.range);
        cell->may_be_nan &= allowed.may_be_nan;
        cell->is_nonzero |= allowed.is_nonzero;
        allowed = *cell;
    }
    if (allowed.range.low > allowed.range.high) {
        prover->now->is_reached = false;
    } else if (expr->kind == EXPR_BINARY && expr->type->base == BASE_INT && is_simple(expr) &&
               (expr->op == TOKEN_PLUS || expr->op == TOKEN_MINUS)) {
        narrow_addends(prover, expr, component, allowed.range);
    } else if (expr->kind == EXPR_CONSTRUCT && expr->type == TYPE_UINT &&
               expr->args[0]->type == TYPE_INT && allowed.range.high <= INT32_MAX) {
        narrow(prover, expr->args[0], 0, allowed); /* uint(i) < n tests both ends */
    }
}

/* `test` is a comparison, or a function such as lessThan that has gone one way throughout. */
static void learn(Prover *prover, Expr *test, TokenKind op, Known sides[2][MAX_WIDTH], bool holds)
{
    const Type *type = test->args[0]->type;
    for (int i = 0; i < type->scalars; i++) {
        for (int side = 0; side < 2 && prover->now->is_reached; side++)
            narrow(prover, test->args[side], i,
                   fk_known_given(type->base, sides[side][i], side ? fk_mirrored(op) : op,
                                  sides[1 - side][i], holds));
    }
}

static unsigned run_test(Prover *prover, Expr *condition, State *otherwise)
{
    Expr *test = fk_is_comparison(condition) ? condition : fk_vector_test(condition);
    TokenKind op = test == condition ? test->op : test ? fk_comparison_of(test->builtin) : 0;
    Known outcome[MAX_WIDTH], sides[2][MAX_WIDTH];
    if (test != condition)
        run_expr(prover, condition, outcome);
    bool teaches = test && !fk_has_effects(test);
    for (int side = 0; side < 2 && (teaches || test == condition); side++)
        run_expr(prover, test->args[side], sides[side]);
    if (test == condition)
        *outcome = fk_known_binary(op, test->args[0]->type->base, *sides[0], *sides[1]);

    State *then = prover->now;
    if (fk_is_point(outcome->range)) {
        if (outcome->range.low == 0) {
            fk_state_join(prover, otherwise, then);
            then->is_reached = false;
        }
        return 0;
    }
    then->control |= outcome->causes | IS_UNSURE;
    State *failed = fk_state_new(prover);
    fk_state_join(prover, failed, then);
    if (teaches && (test == condition || condition->builtin == BUILTIN_ALL))
        learn(prover, test, op, sides, true);
    prover->now = failed;
    if (teaches && (test == condition || condition->builtin == BUILTIN_ANY))
        learn(prover, test, op, sides, false);
    prover->now = then;
    fk_state_join(prover, otherwise, failed);
    fk_state_drop(prover, failed);
    return outcome->causes | IS_UNSURE;
}

/* Goes on where the condition turns out as `holds`. */
static unsigned run_towards(Prover *prover, Expr *condition, bool holds, State *otherwise)
{
    if (fk_has_given_up(prover) || !prover->now->is_reached)
        return 0;
    if (condition->kind == EXPR_UNARY)
        return run_towards(prover, condition->args[0], !holds, otherwise);
    bool is_logical = condition->kind == EXPR_BINARY && fk_is_sequenced(condition);
    if (holds == (!is_logical || condition->op == TOKEN_AND)) {
        if (!is_logical)
            return run_test(prover, condition, otherwise);
        unsigned causes = run_towards(prover, condition->args[0], holds, otherwise);
        return causes | run_towards(prover, condition->args[1], holds, otherwise);
    }
    /* It is easier told the other way round. */
    State *wanted = fk_state_new(prover);
    unsigned causes = run_towards(prover, condition, !holds, wanted);
    fk_state_join(prover, otherwise, prover->now);
    prover->now->is_reached = false;
    fk_state_join(prover, prover->now, wanted);
    fk_state_drop(prover, wanted);
    return causes;
}

/* Goes on where the condition holds, and joins `otherwise` where it does not. Returns its causes,
 * with IS_UNSURE, if it can go either way; else 0. */
static unsigned run_condition(Prover *prover, Expr *condition, State *otherwise)
{
    return run_towards(prover, condition, true, otherwise);
}

/* Expressions ---------------------------------------------------------------------------------- */

/* 0 for a field or a swizzle. */
static Known run_index(Prover *prover, Expr *link)
{
    Known index[MAX_WIDTH];
    if (link->kind != EXPR_INDEX)
        return (Known){0};
    run_expr(prover, link->args[1], index);
    fk_judge(prover, link, index, 1);
    return *index;
}

static Parts run_place(Prover *prover, Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return fk_all_of(expr->type);
    Parts whole = run_place(prover, expr->args[0]);
    return fk_pick(expr, whole, run_index(prover, expr));
}

static void run_link(Prover *prover, Expr *link, Known *value)
{
    Expr *operand = link->args[0];
    if (link->kind == EXPR_INDEX && fk_is_fixed(operand)) {
        Known index = run_index(prover, link);
        Range items = fk_picked_items(link, index);
        fk_read_fixed(prover, operand, link->type, (int)items.low, (int)items.high, value);
        fk_add_causes(value, link->type, index.causes);
        return;
    }
    Known whole[MAX_WIDTH];
    run_expr(prover, operand, whole);
    Parts parts = fk_pick(link, fk_all_of(operand->type), run_index(prover, link));
    fk_read_parts(&parts, whole, link->type, value);
}

static void run_binary(Prover *prover, Expr *expr, Known *value)
{
    Known left[MAX_WIDTH], right[MAX_WIDTH];
    run_expr(prover, expr->args[0], left);
    run_expr(prover, expr->args[1], right);
    fk_apply_operator(prover, expr, left, right, value);
}

static void run_assignment(Prover *prover, Expr *expr, Known *value)
{
    Expr *place = expr->args[0];
    Parts parts = run_place(prover, place);
    if (expr->op == TOKEN_ASSIGN) {
        run_expr(prover, expr->args[1], value);
    } else {
        Known right[MAX_WIDTH];
        run_expr(prover, expr->args[1], right);
        fk_read_place(prover, place, &parts, value);
        fk_apply_operator(prover, expr, value, right, value);
    }
    fk_write_place(prover, place, &parts, value);
}

static void run_increment(Prover *prover, Expr *expr, Known *value)
{
    Expr *place = expr->args[0];
    Parts parts = run_place(prover, place);
    Known after[MAX_WIDTH];
    fk_read_place(prover, place, &parts, value);
    for (int i = 0; i < expr->type->scalars; i++) {
        after[i] = fk_known_binary(fk_operator_of_update(expr), expr->type->base, value[i],
                                   fk_known_within(1, 1));
        value[i] = expr->kind == EXPR_PREFIX ? after[i] : value[i];
    }
    fk_write_place(prover, place, &parts, after);
}

/* A select; or && or ||, which selects between true and false. */
static void run_choice(Prover *prover, Expr *expr, Known *value)
{
    bool is_select = expr->kind == EXPR_SELECT;
    State *then = prover->now, *otherwise = fk_state_new(prover);
    unsigned control = then->control, jumps = prover->jumps;
    prover->jumps = 0;
    unsigned causes = run_condition(prover, is_select ? expr->args[0] : expr, otherwise);
    bool may_hold = then->is_reached, may_fail = otherwise->is_reached;

    Known other[MAX_WIDTH] = {0};
    *value = fk_known_within(1, 1);
    if (is_select) {
        run_expr(prover, expr->args[1], value);
        prover->now = otherwise;
        run_expr(prover, expr->args[2], other);
        prover->now = then;
    }
    for (int i = 0; may_fail && i < fk_width(expr->type); i++)
        value[i] = may_hold ? fk_either(value[i], other[i]) : other[i];
    fk_add_causes(value, expr->type, causes);

    fk_state_join(prover, then, otherwise);
    fk_state_drop(prover, otherwise);
    then->control = prover->jumps ? then->control : control;
    prover->jumps |= jumps;
}

static void run_constructor(Prover *prover, Expr *expr, Known *value)
{
    fk_fill(value, expr->type, fk_unknown(0));
    for (int i = 0, count = 0; i < expr->count; i++) {
        Known arg[MAX_WIDTH];
        run_expr(prover, expr->args[i], arg);
        count = fk_construct_with(expr, i, arg, value, count);
    }
}

static void run_builtin(Prover *prover, Expr *expr, Known *value)
{
    Known args[MOST_ARGS][MAX_WIDTH];
    unsigned causes = fk_builtin_takes_sampler(expr->builtin) ? FROM_DATA : 0;
    for (int i = 0; i < expr->count; i++) {
        Expr *arg = expr->args[i];
        Known *known = args[i % MOST_ARGS];
        if (fk_writes_argument(expr, i)) {
            Parts parts = run_place(prover, arg);
            fk_fill(known, arg->type, fk_unknown(causes));
            fk_write_place(prover, arg, &parts, known);
        } else {
            run_expr(prover, arg, known);
        }
        causes |= fk_any_of(known, arg->type).causes;
    }
    fk_apply_builtin(prover, expr, args, causes, value);
}

static void run_call(Prover *prover, Expr *call, Known *value)
{
    enum { FEW_ARGS = 4 };
    Known few_args[FEW_ARGS * MAX_WIDTH], *args = few_args;
    Parts few_places[FEW_ARGS], *places = few_places;
    if (call->count > FEW_ARGS) {
        prover->steps_left -= call->count * MAX_WIDTH;
        args = NEW_ARRAY(prover->module->job, Known, call->count * MAX_WIDTH);
        places = NEW_ARRAY(prover->module->job, Parts, call->count);
    }
    for (int i = 0; i < call->count; i++) {
        if (fk_writes_argument(call, i)) {
            places[i] = run_place(prover, call->args[i]);
            fk_read_place(prover, call->args[i], &places[i], &args[i * MAX_WIDTH]);
        } else {
            run_expr(prover, call->args[i], &args[i * MAX_WIDTH]);
        }
    }
    if (TABLE_GET(prover->followed, call->function))
        fk_run_function(prover, call->function, args, value);
    else
        fk_skip_call(prover, call, args, value);
    for (int i = 0; i < call->count; i++)
        if (fk_writes_argument(call, i))
            fk_write_place(prover, call->args[i], &places[i], &args[i * MAX_WIDTH]);
}

static void run_node(Prover *prover, Expr *expr, Known *value)
{
    switch (expr->kind) {
    case EXPR_VAR: fk_read_variable(prover, expr->var, value); break;
    case EXPR_UNARY:
        run_expr(prover, expr->args[0], value);
        for (int i = 0; i < expr->type->scalars; i++)
            value[i] = fk_known_unary(expr->op, expr->type->base, value[i]);
        break;
    case EXPR_BINARY: (fk_is_sequenced(expr) ? run_choice : run_binary)(prover, expr, value); break;
    case EXPR_ASSIGN: run_assignment(prover, expr, value); break;
    case EXPR_PREFIX:
    case EXPR_POSTFIX: run_increment(prover, expr, value); break;
    case EXPR_SELECT: run_choice(prover, expr, value); break;
    case EXPR_SEQUENCE:
        run_expr(prover, expr->args[0], value);
        run_expr(prover, expr->args[1], value);
        break;
    case EXPR_CALL: run_call(prover, expr, value); break;
    case EXPR_BUILTIN: run_builtin(prover, expr, value); break;
    case EXPR_CONSTRUCT: run_constructor(prover, expr, value); break;
    default: run_link(prover, expr, value);
    }
}

static void run_expr(Prover *prover, Expr *expr, Known *value)
{
    const Type *type = expr->type;
    prover->steps_left = ++prover->depth > MAX_DEPTH ? -1 : prover->steps_left - 1;
    if (fk_has_given_up(prover) || !prover->now->is_reached)
        fk_fill(value, type, fk_unknown(0));
    else if (fk_is_fixed(expr))
        fk_read_fixed(prover, expr, type, 0, 0, value);
    else
        run_node(prover, expr, value);
    for (int i = 0; fk_is_basic(type) && i < type->scalars; i++)
        value[i] = fk_known_as(type->base, value[i]);
    prover->depth--;
}

/* Statements ----------------------------------------------------------------------------------- */

static void run_for_effects(Prover *prover, Expr *expr)
{
    Known value[MAX_WIDTH];
    if (expr)
        run_expr(prover, expr, value);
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
        run_expr(prover, declaration->expr, value);
    fk_state_declare(prover, declaration->var, declaration->expr ? value : NULL);
}

static void run_if(Prover *prover, const Stmt *branch)
{
    Branching branching = fk_open_branching(prover);
    State *then = prover->now, *otherwise = fk_state_new(prover);
    run_condition(prover, branch->expr, otherwise);
    run_scope(prover, branch->body);
    prover->now = otherwise;
    run_scope(prover, branch->otherwise);
    prover->now = then;
    fk_close_branching(prover, branching, otherwise, 0);
}

static void run_switch(Prover *prover, const Stmt *selection)
{
    Known selector[MAX_WIDTH];
    run_expr(prover, selection->expr, selector);
    bool is_sure = fk_is_point(selector->range), is_matched = false, has_default = false;
    FOR_EACH (const Stmt, stmt, selection->body) {
        has_default |= stmt->kind == STMT_CASE && !stmt->expr;
        is_matched |=
            stmt->kind == STMT_CASE && stmt->expr && is_sure && fk_may_equal(*selector, stmt->expr);
    }
    Branching branching = fk_open_branching(prover);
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
        else if (stmt->expr ? fk_may_equal(*selector, stmt->expr) : !is_matched)
            fk_state_join(prover, now, start);
    }
    now->count = count;
    fk_state_drop(prover, start);
    fk_close_branching(prover, branching, prover->after_break, JUMP(STMT_BREAK));
    prover->after_break = outer;
}

/* False if the loop's condition could go either way. */
static bool run_trip(Prover *prover, const Stmt *loop)
{
    unsigned doubt = 0;
    if (loop->expr && !loop->test_last)
        doubt = run_condition(prover, loop->expr, prover->after_break);

    Branching branching = fk_open_branching(prover);
    State *outer = prover->after_continue;
    prover->after_continue = fk_state_new(prover);
    run_scope(prover, loop->body);
    fk_close_branching(prover, branching, prover->after_continue, JUMP(STMT_CONTINUE));
    prover->after_continue = outer;

    run_for_effects(prover, loop->step);
    if (loop->expr && loop->test_last)
        doubt = run_condition(prover, loop->expr, prover->after_break);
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
    Branching branching = fk_open_branching(prover);
    State *outer = prover->after_break;
    prover->after_break = fk_state_new(prover);
    for (int trip = 0; trip < prover->followed_trips && goes_on(prover); trip++) {
        bool is_in_vain = prover->seeks_certain && (prover->now->control & IS_UNSURE);
        if (is_in_vain || !run_trip(prover, loop))
            break;
    }
    if (goes_on(prover))
        run_all_trips_at_once(prover, loop);
    fk_close_branching(prover, branching, prover->after_break, JUMP(STMT_BREAK));
    prover->after_break = outer;
    prover->now->count = count;
}

static void run_jump(Prover *prover, const Stmt *jump)
{
    Known value[MAX_WIDTH];
    if (jump->expr)
        run_expr(prover, jump->expr, value);
    fk_jump(prover, jump, value);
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

/* Our own code keeps them in range, by arithmetic that ranges cannot follow. */
static void hold_to_extents(const Var *param, Known *indices)
{
    for (int i = 0; param->extents && i < param->type->length; i++) {
        double last = fmax(param->extents[i] - 1, 0);
        Range *range = &indices[i].range;
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a call has all its arguments */
        *range = (Range){fmin(fmax(range->low, 0), last), fmax(fmin(range->high, last), 0)};
    }
}

void fk_run_function(Prover *prover, const Function *function, Known *args, Known *result)
{
    const Function *caller = prover->function;
    State *outer = prover->after_return;
    Known *outer_result = prover->result;
    int count = prover->now->count;
    for (int i = 0; i < function->param_count; i++) {
        Var *param = function->params[i];
        hold_to_extents(param, &args[i * MAX_WIDTH]);
        fk_state_declare(prover, param, param->storage == VAR_OUT ? NULL : &args[i * MAX_WIDTH]);
    }
    for (int i = 0; i < fk_width(function->result); i++)
        result[i] = fk_unknown(0);

    Branching branching = fk_open_branching(prover);
    prover->function = function;
    prover->after_return = fk_state_new(prover);
    prover->result = result;
    run_scope(prover, function->body);
    fk_close_branching(prover, branching, prover->after_return, JUMP(STMT_RETURN));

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

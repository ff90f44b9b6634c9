/* Counting the trips of one loop.
 *
 * Loops are spelled in many ways, so this looks for no pattern in the header. It reads a trip as a
 * row of steps that are sure to be taken: some update a counter, some test whether to go on. A
 * test of a counter that moves by adding is solved, and any other is tried trip by trip. */
#include "passes/analysis/trips.h"

#include <limits.h>

#include "passes/analysis/counter.h"
#include "passes/tools/walk.h"

enum {
    MAX_TESTS = 16,
    MAX_SIMULATED_TRIPS = 1 << 17, /* of one test: more than a driver with a budget would run */
    MAX_UNDECIDED_TRIPS = 1024,    /* on which a test may go either way */
    MAX_SIMULATED_NODES = 1 << 24, /* of one module */
    EXACT_FLOAT_LIMIT = 1 << 24,
    OPENING = -1, /* positions within a trip; the body's statements count from 0 */
    CLOSING = INT_MAX
};

typedef struct Test {
    const Expr *condition;
    bool goes_on_if;
    int position;
} Test;

typedef struct Scan {
    Facts *facts;
    Count *count;
    unsigned time; /* at which it has listed the variables that the loop writes */
    bool calls_with_effects;
    bool has_other_exits; /* than the tests */
    bool ends_in_first_trip;
    Test tests[MAX_TESTS];
    int test_count;
} Scan;

/* Finding counters and tests ------------------------------------------------------------------- */

static void note_write(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Scan *scan = context;
    if (!var) {
        scan->calls_with_effects = true;
        return;
    }
    Knowledge *knowledge = fk_knowledge(scan->facts, var);
    if (knowledge->listed_at != scan->time) {
        knowledge->listed_at = scan->time;
        knowledge->writes_in_loop = 0;
        knowledge->before_loop = knowledge->now;
        knowledge->before_loop.range = fk_fit(var->type, fk_range_of_var(scan->facts, var));
        fk_forget(scan->facts, var);
    }
    knowledge->writes_in_loop++;
}

static bool is_written(const Scan *scan, const Var *var)
{
    return fk_knowledge(scan->facts, var)->listed_at == scan->time;
}

/* Or a decrement. */
static bool is_increment(const Expr *expr)
{
    return expr->kind == EXPR_PREFIX || expr->kind == EXPR_POSTFIX;
}

static void scan_updates(Scan *scan, const Expr *expr, int position)
{
    if (expr->kind == EXPR_SEQUENCE) {
        scan_updates(scan, expr->args[0], position);
        scan_updates(scan, expr->args[1], position);
        return;
    }
    CounterStep step = fk_counter_step(expr);
    if (!step.var || scan->count->counter_count == MAX_COUNTERS)
        return;
    const Knowledge *knowledge = fk_knowledge(scan->facts, step.var);
    Range amount = step.amount ? fk_range_of(scan->facts, step.amount) : fk_point(1);
    bool is_global = fk_is_mutable_global(step.var), subtracts = step.op == TOKEN_MINUS;
    if (knowledge->writes_in_loop > 1 || (scan->calls_with_effects && is_global) ||
        (amount.low == -INFINITY && amount.high == INFINITY))
        return;
    Counter counter = {.var = step.var,
                       .update = expr,
                       .op = subtracts ? TOKEN_PLUS : step.op,
                       .start = knowledge->before_loop,
                       .step = subtracts ? fk_negated(amount) : amount,
                       .position = position};
    if (is_global)
        counter.start.definition = NULL;
    scan->count->counters[scan->count->counter_count++] = counter;
}

static void scan_tests(Scan *scan, const Expr *condition, bool goes_on_if, int position)
{
    if (condition->kind == EXPR_UNARY) {
        scan_tests(scan, condition->args[0], !goes_on_if, position);
    } else if (condition->kind == EXPR_BINARY &&
               condition->op == (goes_on_if ? TOKEN_AND : TOKEN_OR)) {
        scan_tests(scan, condition->args[0], goes_on_if, position);
        scan_tests(scan, condition->args[1], goes_on_if, position);
    } else if (scan->test_count == MAX_TESTS) {
        scan->has_other_exits = true;
    } else {
        scan->tests[scan->test_count++] = (Test){condition, goes_on_if, position};
    }
}

/* A test may update its own counter, as `n-- > 0` does, if no other test beside it sees that. */
static void scan_condition(Scan *scan, const Expr *condition, bool goes_on_if, int position)
{
    int first = scan->test_count;
    scan_tests(scan, condition, goes_on_if, position);
    for (const Test *test = scan->tests + first; test < scan->tests + scan->test_count; test++) {
        for (int i = 0; fk_is_comparison(test->condition) && i < 2; i++) {
            const Expr *side = test->condition->args[i];
            if (is_increment(side) && fk_count_mentions(condition, fk_root_var(side->args[0])) == 1)
                scan_updates(scan, side, position);
        }
    }
}

static bool leaves_loop(const Stmt *arm)
{
    return !fk_falls_through(arm) && !fk_has_jump(arm, STMT_CONTINUE);
}

/* A local of the body is no counter, but it may hold a bound. */
static void scan_declaration(Scan *scan, const Stmt *declaration)
{
    Var *var = declaration->var;
    if (is_written(scan, var))
        fk_knowledge(scan->facts, var)->writes_in_loop++;
    else if (declaration->expr && fk_is_scalar(var->type))
        fk_learn(scan->facts, var, fk_range_of(scan->facts, declaration->expr), declaration->expr);
}

/* For a statement that every trip reaches. Returns those within it that are not accounted for. */
static const Stmt *scan_stmt(Scan *scan, const Stmt *stmt, int position, bool *is_test)
{
    if (stmt->kind == STMT_EXPR) {
        scan_updates(scan, stmt->expr, position);
    } else if (stmt->kind == STMT_DECLARE) {
        scan_declaration(scan, stmt);
    } else if (stmt->kind == STMT_BREAK || stmt->kind == STMT_RETURN) {
        scan->ends_in_first_trip = true;
    } else if (stmt->kind == STMT_IF && (leaves_loop(stmt->body) || leaves_loop(stmt->otherwise))) {
        bool goes_on_if = !leaves_loop(stmt->body);
        scan_condition(scan, stmt->expr, goes_on_if, position);
        *is_test = true;
        return goes_on_if ? stmt->body : stmt->otherwise;
    }
    return NULL;
}

static void scan_body(Scan *scan, const Stmt *body)
{
    unsigned jumps = 0;
    int position = 0;
    FOR_EACH (const Stmt, stmt, body) {
        bool is_test = false;
        if (!(jumps & JUMP(STMT_CONTINUE)))
            jumps |= fk_jumps_out_of_all(scan_stmt(scan, stmt, position++, &is_test));
        if (!is_test)
            jumps |= fk_jumps_out_of(stmt);
    }
    scan->has_other_exits |= (jumps & ~JUMP(STMT_CONTINUE)) != 0;
}

/* How often a test is passed ------------------------------------------------------------------- */

static const Counter *counter_named(const Count *count, const Expr *expr)
{
    for (int i = 0; i < count->counter_count; i++) {
        if (fk_names_var(expr, count->counters[i].var))
            return &count->counters[i];
    }
    return NULL;
}

typedef struct Census {
    size_t nodes;
    const Counter *counter; /* one that is mentioned */
    bool mentions_written;
} Census;

static void take_census(const Scan *scan, const Expr *expr, Census *census)
{
    census->nodes++;
    if (expr->kind == EXPR_VAR && is_written(scan, expr->var)) {
        census->mentions_written = true;
        if (!census->counter)
            census->counter = counter_named(scan->count, expr);
    }
    for (int i = 0; i < expr->count; i++)
        take_census(scan, expr->args[i], census);
}

static bool is_whole(Range range)
{
    return fk_is_point(range) && range.low == floor(range.low);
}

/* One side of a comparison: a counter that moves steadily one way, plus a constant. */
typedef struct Ramp {
    const Counter *counter;
    Range head_start; /* how far it is from the counter's start when first tested */
    double offset;
} Ramp;

static bool read_ramp(const Scan *scan, const Expr *side, int position, Ramp *ramp)
{
    *ramp = (Ramp){0};
    if (side->kind == EXPR_BINARY && side->type == TYPE_INT &&
        (side->op == TOKEN_PLUS || side->op == TOKEN_MINUS)) {
        Range offset = fk_range_of(scan->facts, side->args[1]);
        if (!fk_is_point(offset))
            return false;
        ramp->offset = side->op == TOKEN_PLUS ? offset.low : -offset.low;
        side = side->args[0];
    }
    const Counter *counter = counter_named(scan->count, is_increment(side) ? side->args[0] : side);
    if (!counter || counter->op != TOKEN_PLUS ||
        (counter->step.low <= 0 && counter->step.high >= 0))
        return false;
    bool is_updated = side->kind == EXPR_PREFIX || counter->position < position;
    ramp->counter = counter;
    ramp->head_start = fk_sum(fk_point(ramp->offset), is_updated ? counter->step : fk_point(0));
    return side->type != TYPE_FLOAT || (is_whole(counter->start.range) && is_whole(counter->step));
}

/* For a value that rises by `step` towards a bound that starts `distance` above it. */
static Range successes_while_rising(TokenKind op, Range distance, Range step)
{
    Range successes = {0, INFINITY};
    if (op == TOKEN_LESS)
        successes = (Range){ceil(distance.low / step.high), ceil(distance.high / step.low)};
    else if (op == TOKEN_LESS_EQUAL)
        successes =
            (Range){floor(distance.low / step.high) + 1, floor(distance.high / step.low) + 1};
    else if (op == TOKEN_NOT_EQUAL && fk_is_point(distance) && fk_is_point(step) &&
             distance.low >= 0 && fmod(distance.low, step.low) == 0)
        successes = fk_point(distance.low / step.low);
    else if ((op == TOKEN_GREATER && distance.low >= 0) ||
             (op == TOKEN_GREATER_EQUAL && distance.low > 0))
        successes = fk_point(0);
    return (Range){step.high < INFINITY ? fmax(successes.low, 0) : 0, fmax(successes.high, 0)};
}

static Range directed(Range range, bool rises)
{
    return rises ? range : fk_negated(range);
}

/* False if the counter could overflow, or lose precision, before it fails the test. */
static bool solve_ramp(const Facts *facts, const Ramp *ramp, TokenKind op, const Expr *bound,
                       Range *successes)
{
    const Counter *counter = ramp->counter;
    const Type *type = counter->var->type;
    bool rises = counter->step.low > 0;
    Range step = directed(counter->step, rises);
    Range distance =
        fk_sum(fk_distance(facts, bound, counter->start), fk_negated(ramp->head_start));
    op = rises ? op : fk_mirrored(op);
    *successes = successes_while_rising(op, directed(distance, rises), step);
    if (successes->high == INFINITY)
        return true;

    Range first = directed(fk_sum(counter->start.range, ramp->head_start), rises);
    double last_to_pass =
        directed(fk_range_of(facts, bound), rises).high - (op == TOKEN_LESS && fk_is_integer(type));
    double furthest = fmin(first.high + fk_product(step, *successes).high,
                           fmax(first.high, last_to_pass + step.high));
    if (type == TYPE_FLOAT)
        return first.low >= -EXACT_FLOAT_LIMIT && furthest <= EXACT_FLOAT_LIMIT;
    if (furthest == INFINITY)
        return type == TYPE_INT;
    return furthest + fabs(ramp->offset) <= directed(fk_integer_limits(type), rises).high;
}

static bool solve(const Scan *scan, const Test *test, Range *successes)
{
    const Expr *comparison = test->condition;
    if (!fk_is_comparison(comparison))
        return false;
    TokenKind op = test->goes_on_if ? comparison->op : fk_opposite(comparison->op);
    for (int side = 0; side < 2 && op != TOKEN_EQUAL; side++, op = fk_mirrored(op)) {
        const Expr *bound = comparison->args[1 - side];
        Census census = {0};
        take_census(scan, bound, &census);
        Ramp ramp;
        if (!census.counter && read_ramp(scan, comparison->args[side], test->position, &ramp))
            return solve_ramp(scan->facts, &ramp, op, bound, successes);
    }
    return false;
}

static Range advance(const Counter *counter, Range value)
{
    const Type *type = counter->var->type;
    /* Halving ends whatever it starts from, but only if it starts from something finite. */
    if (fk_is_integer(type) && (counter->op == TOKEN_SLASH || counter->op == TOKEN_SHIFT_RIGHT))
        value = fk_overlap(value, fk_integer_limits(type));
    return fk_range_binary(counter->op, type, value, counter->step);
}

/* Moves every counter on by a trip, without logging it. False if none changes. */
static bool advance_all(Facts *facts, const Count *count)
{
    bool has_moved = false;
    for (int i = 0; i < count->counter_count; i++) {
        Range *value = &fk_knowledge(facts, count->counters[i].var)->now.range;
        Range next = advance(&count->counters[i], *value);
        has_moved |= next.low != value->low || next.high != value->high;
        *value = next;
    }
    return has_moved;
}

/* Of the side of a comparison that mentions no counter; 0 if the test has no such side. */
static Range range_of_bound(const Scan *scan, const Test *test)
{
    for (int i = 1; fk_is_comparison(test->condition) && i >= 0; i--) {
        Census side = {0};
        take_census(scan, test->condition->args[i], &side);
        if (!side.counter)
            return fk_range_of(scan->facts, test->condition->args[i]);
    }
    return fk_point(0);
}

static Range simulate(const Scan *scan, const Test *test, const Census *census)
{
    Range successes = {0, INFINITY}, bound = range_of_bound(scan, test);
    if (bound.low == -INFINITY && bound.high == INFINITY)
        return successes;

    Facts *facts = scan->facts;
    size_t mark = facts->log.count;
    for (int i = 0; i < scan->count->counter_count; i++) {
        const Counter *counter = &scan->count->counters[i];
        Range start = counter->start.range;
        fk_restate(facts, counter->var,
                   counter->position < test->position ? advance(counter, start) : start);
    }
    for (int trip = 0; trip < MAX_SIMULATED_TRIPS; trip++) {
        Range outcome = fk_range_of(facts, test->condition);
        bool is_decided = fk_is_point(outcome);
        if (is_decided && (outcome.low > 0) != test->goes_on_if) {
            successes.high = trip;
            break;
        }
        if (is_decided && successes.low == trip)
            successes.low++;
        facts->module->simulated += census->nodes + (size_t)scan->count->counter_count;
        if (!census->counter || trip - successes.low > MAX_UNDECIDED_TRIPS ||
            facts->module->simulated > MAX_SIMULATED_NODES || !advance_all(facts, scan->count))
            break;
    }
    fk_undo(facts, mark);
    return successes;
}

static const char *doubt_about(const Scan *scan, const Test *test, const Census *census)
{
    if (!census->counter)
        return census->mentions_written
                   ? "what it tests does not change by a constant, once on every trip"
                   : "its condition does not depend on a counter";
    if (!fk_is_finite(census->counter->start.range))
        return "its counter does not start from a constant";
    if (!fk_is_finite(range_of_bound(scan, test)))
        return "its bound is not a constant";
    return "its counter is not sure to reach the bound";
}

static void apply_test(Scan *scan, const Test *test)
{
    Count *count = scan->count;
    const Scalar *constant = fk_value_of(test->condition);
    if (constant && constant->i == test->goes_on_if)
        return;
    Census census = {0};
    take_census(scan, test->condition, &census);
    Range trips;
    if (!solve(scan, test, &trips))
        trips = simulate(scan, test, &census);
    if (test->position != OPENING) {
        trips = fk_sum(trips, fk_point(1));
        count->ends_at_condition = false;
    }
    if (trips.high == INFINITY && (census.counter || !count->doubt))
        count->doubt = doubt_about(scan, test, &census);
    count->exits_early |= !census.counter;
    count->trips = (Range){fmin(count->trips.low, trips.low), fmin(count->trips.high, trips.high)};
}

void fk_count_loop(Facts *facts, const Stmt *loop, Count *count)
{
    Scan scan = {.facts = facts, .count = count, .time = ++facts->clock};
    count->counter_count = 0;
    if (loop->expr)
        fk_visit_writes(loop->expr, note_write, &scan);
    if (loop->step)
        fk_visit_writes(loop->step, note_write, &scan);
    fk_visit_stmt_writes(loop->body, note_write, &scan);
    if (scan.calls_with_effects)
        fk_forget(facts, NULL);

    size_t mark = facts->log.count;
    if (loop->step)
        scan_updates(&scan, loop->step, CLOSING);
    if (loop->expr)
        scan_condition(&scan, loop->expr, true, loop->test_last ? CLOSING : OPENING);
    scan_body(&scan, loop->body);

    count->trips =
        (Range){scan.has_other_exits ? 1 : INFINITY, scan.ends_in_first_trip ? 1 : INFINITY};
    count->exits_early = scan.has_other_exits;
    count->ends_at_condition = !scan.has_other_exits;
    count->doubt = NULL;
    for (int i = 0; i < scan.test_count; i++)
        apply_test(&scan, &scan.tests[i]);
    count->trips.low = fmin(count->trips.low < INFINITY ? count->trips.low : 1, count->trips.high);
    if (!count->doubt)
        count->doubt = "it has no condition that every trip tests";
    fk_undo(facts, mark);
}

Range fk_counter_range(Module *module, const Counter *counter, Range updates)
{
    const Type *type = counter->var->type;
    Range value = counter->start.range;
    if (counter->op == TOKEN_PLUS && fk_is_integer(type))
        return fk_fit(type, fk_sum(value, fk_product(counter->step, updates)));
    if (updates.high > MAX_UNDECIDED_TRIPS || module->simulated > MAX_SIMULATED_NODES)
        return fk_any_value(type);
    module->simulated += (size_t)updates.high;
    Range range = {INFINITY, -INFINITY};
    for (int i = 0; i <= (int)updates.high; i++, value = advance(counter, value)) {
        if (i >= updates.low)
            range = fk_hull(range, value);
    }
    return range;
}

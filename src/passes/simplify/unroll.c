/* Unrolling the loops marked @unroll.
 *
 * The trips follow each other in one flat list, so nesting does not grow with their number. A
 * counter whose values are known is replaced by them, and folding does the rest: it removes the
 * tests that are now decided, and gives inner loops their bounds. So nests go outside in. */
#include "base/limits.h"
#include "passes/analysis/loops.h"
#include "passes/analysis/trips.h"
#include "passes/simplify/simplify.h"

/* A counter whose value is known on every trip. It is its variable's `substitute`. */
typedef struct KnownCounter {
    const Counter *counter;
    Range value;
    bool outlives_loop;
} KnownCounter;

typedef struct Unrolling {
    Module *module;
    Stmt *loop;
    KnownCounter known[MAX_COUNTERS];
    int known_count;
} Unrolling;

static void check_unrollable(Module *module, const Stmt *loop)
{
    if (!fk_is_bounded(loop))
        fk_fail(module->job, FK_ERROR_UNSUPPORTED, loop->at, "cannot unroll this loop: %s",
                loop->trips.findings->count.doubt);
    if (loop->trips.most > MAX_UNROLL_TRIPS)
        fk_fail(module->job, FK_ERROR_LIMIT, loop->at,
                "cannot unroll this loop: its %.0f trips are more than the limit of %d",
                loop->trips.most, MAX_UNROLL_TRIPS);
}

/* Moves all that a trip does into the body, and leaves it without a continue. */
static void flatten(Module *module, Stmt *loop)
{
    bool needs_test =
        loop->expr && (loop->trips.least < loop->trips.most || !fk_can_drop(module, loop->expr));
    fk_remove_continues(module, loop);
    StmtList trip = {0};
    if (needs_test && !loop->test_last)
        fk_append(&trip, fk_break_unless(module, loop->expr));
    fk_append_all(&trip, loop->body);
    fk_append_expr(module, &trip, loop->step);
    if (needs_test && loop->test_last)
        fk_append(&trip, fk_break_unless(module, loop->expr));
    loop->body = trip.first;
}

static void set_value(Unrolling *unrolling, KnownCounter *known, Range value)
{
    Var *var = known->counter->var;
    Scalar scalar;
    if (var->type == TYPE_FLOAT)
        scalar.f = (float)value.low;
    else
        scalar.u = (uint32_t)(int64_t)value.low;
    known->value = value;
    var->substitute = fk_constant(unrolling->module, var->type, &scalar, unrolling->loop->at);
}

static Range next_value(const Counter *counter, Range value)
{
    return fk_range_binary(counter->op, counter->var->type, value, counter->step);
}

static bool is_a_statement(const Expr *update, const Stmt *body)
{
    FOR_EACH (const Stmt, stmt, body) {
        if (stmt->kind == STMT_EXPR && stmt->expr == update)
            return true;
    }
    return false;
}

static bool is_known_throughout(const Counter *counter, const Stmt *loop)
{
    const Expr *update = counter->update;
    if (fk_is_mutable_global(counter->var) || !is_a_statement(update, loop->body) ||
        (update->kind == EXPR_ASSIGN && fk_has_effects(update->args[1])))
        return false;
    Range value = counter->start.range;
    for (int trip = 0; trip < loop->trips.most && fk_is_point(value); trip++)
        value = next_value(counter, value);
    return fk_is_point(value);
}

static bool declares(const Stmt *first, const Var *var)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_DECLARE && stmt->var == var)
            return true;
    }
    return false;
}

static void choose_known_counters(Unrolling *unrolling)
{
    const Stmt *loop = unrolling->loop;
    const Count *count = &loop->trips.findings->count;
    for (const Counter *counter = count->counters; counter < count->counters + count->counter_count;
         counter++) {
        if (!is_known_throughout(counter, loop))
            continue;
        KnownCounter *known = &unrolling->known[unrolling->known_count++];
        *known = (KnownCounter){.counter = counter,
                                .outlives_loop = !declares(loop->init, counter->var)};
        set_value(unrolling, known, counter->start.range);
    }
}

/* True if the statement updates a known counter, and has been dealt with. */
static bool apply_update(Unrolling *unrolling, const Stmt *stmt, StmtList *out)
{
    for (KnownCounter *known = unrolling->known; known < unrolling->known + unrolling->known_count;
         known++) {
        if (stmt->expr != known->counter->update)
            continue;
        Module *module = unrolling->module;
        Var *var = known->counter->var;
        set_value(unrolling, known, next_value(known->counter, known->value));
        fk_grow(module, 1, stmt->at);
        if (known->outlives_loop)
            fk_append(out, fk_set(module, var, fk_clone_expr(module, var->substitute)));
        return true;
    }
    return false;
}

static void unroll(Module *module, Stmt *loop, StmtList *out)
{
    check_unrollable(module, loop);
    flatten(module, loop);
    Unrolling unrolling = {.module = module, .loop = loop};
    choose_known_counters(&unrolling);

    StmtList trips = {0};
    for (int trip = 0; trip < loop->trips.most; trip++) {
        FOR_EACH (const Stmt, stmt, loop->body) {
            if (!apply_update(&unrolling, stmt, &trips))
                fk_append(&trips, fk_clone_stmt(module, stmt));
        }
        fk_end_cloning(loop->body);
    }
    /* The test that ends the loop matters only for its effects. */
    if (loop->expr && !loop->test_last && !fk_can_drop(module, loop->expr))
        fk_append_expr(module, &trips, fk_clone_expr(module, loop->expr));
    for (int i = 0; i < unrolling.known_count; i++)
        unrolling.known[i].counter->var->substitute = NULL;

    fk_append_all(out, loop->init);
    fk_append_all(out, fk_catch_jumps(module, trips.first, STMT_BREAK));
}

static void note_growth(Module *module, const Stmt *loop, size_t growth)
{
    if (growth > module->unrolled_growth) {
        module->unrolled_growth = growth;
        module->unrolled_at = loop->at;
    }
}

static Stmt *unroll_outermost(Module *module, Stmt *first)
{
    StmtList out = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->unroll) {
            size_t growth = module->growth;
            unroll(module, stmt, &out);
            note_growth(module, stmt, module->growth - growth);
            continue;
        }
        stmt->init = unroll_outermost(module, stmt->init);
        stmt->body = unroll_outermost(module, stmt->body);
        stmt->otherwise = unroll_outermost(module, stmt->otherwise);
        fk_append(&out, stmt);
    }
    return out.first;
}

bool fk_pass_unroll(Module *module, Function *function)
{
    while (fk_holds(module, function, HAS_UNROLL)) {
        fk_require(module, function, TRIPS);
        function->body = unroll_outermost(module, function->body);
        fk_mark_stale(module, function, TRIPS);
        fk_refold(module, function);
    }
    module->could_be_compact |= !function->is_trusted;
    return true;
}

/* Sharing fetches, by finding the term of each read.
 *
 * The walk goes in the order of execution, and keeps for each local the term that it holds.
 * Where that is not known, as after a branch that writes the local, it gets a new leaf. Only reads
 * and decided comparisons are rewritten; the indices that they no longer use are left to pruning.
 */
#include "passes/vectorise/terms.h"
#include "passes/vectorise/vectorise.h"

typedef struct Sharer {
    Terms terms;
    TABLE(Term *) held; /* by each local */
    Gap *gap;           /* the latest */
    int gaps;
    bool is_in_read, is_in_accessor;
    Loops numbered;
    LoopSet over_lanes;
} Sharer;

static void bind(Sharer *sharer, const Var *var, Term *term)
{
    TABLE_SET(sharer->terms.module->job, sharer->held, var, term);
}

static Term *held_by(const Sharer *sharer, const Var *var)
{
    return TABLE_GET(sharer->held, var);
}

/* From the latest gap on, the variable stands for itself. */
static void renew(Sharer *sharer, Var *var)
{
    if (fk_is_basic(var->type) || !var->writes)
        bind(sharer, var, fk_term_leaf(&sharer->terms, var, sharer->gap, var->writes > 0));
}

static void forget(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Sharer *sharer = context;
    const Term *held = var ? held_by(sharer, var) : NULL;
    if (held && held->earliest != sharer->gap)
        renew(sharer, var);
}

/* The terms of expressions -------------------------------------------------------------------- */

static Term *term_of(Sharer *sharer, const Expr *expr);

static Term *term_of_var(Sharer *sharer, const Expr *name)
{
    const Var *var = name->var;
    if (var->value && fk_is_basic(var->type))
        return fk_term(&sharer->terms,
                       &(Expr){EXPR_CONSTANT, .type = var->type, .value = var->value}, NULL, 0);
    if (var->storage < VAR_GLOBAL)
        return held_by(sharer, var);
    return fk_is_mutable_global(var) ? NULL : fk_term(&sharer->terms, name, NULL, 0);
}

/* Whether the node may be computed anywhere. A kernel's float arithmetic is moved only as a part of
 * a read, and never copied, since a driver need not round two copies alike. */
static bool can_move(const Sharer *sharer, const Expr *expr)
{
    if (expr->count > MAX_TERM_ARGS || (!fk_is_basic(expr->type) && !fk_is_link(expr)))
        return false;
    bool is_allowed = sharer->is_in_read || expr->type->base != BASE_FLOAT;
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_BINARY: return is_allowed;
    case EXPR_BUILTIN:
        if (fk_builtin_takes_sampler(expr->builtin))
            return sharer->is_in_accessor;
        return is_allowed && !fk_builtin_is_derivative(expr->builtin) &&
               expr->builtin != BUILTIN_MODF;
    case EXPR_CALL: return sharer->is_in_accessor || expr->function->role == ROLE_WRAP;
    case EXPR_INDEX: return fk_value_of(expr->args[1]) != NULL;
    case EXPR_SEQUENCE: return false;
    default: return !fk_is_update(expr);
    }
}

static bool find_terms(Sharer *sharer, const Expr *expr, Term **args)
{
    for (int i = 0; i < expr->count; i++) {
        args[i] = term_of(sharer, expr->args[i]);
        if (!args[i])
            return false;
    }
    return true;
}

static Term *term_of_accessor(Sharer *sharer, const Function *accessor, Term *const *indices)
{
    for (int i = 0; i < accessor->param_count; i++)
        bind(sharer, accessor->params[i], indices[i]);
    sharer->is_in_accessor = true;
    const Stmt *stmt = accessor->body;
    for (; stmt->kind == STMT_DECLARE; stmt = stmt->next)
        bind(sharer, stmt->var, term_of(sharer, stmt->expr));
    Term *element = term_of(sharer, stmt->expr);
    sharer->is_in_accessor = false;
    return element;
}

static Term *term_of_read(Sharer *sharer, const Expr *read)
{
    Term *indices[FK_MAX_RANK] = {0}, *element = NULL;
    bool was_in_read = sharer->is_in_read;
    sharer->is_in_read = true;
    if (find_terms(sharer, read, indices))
        element = term_of_accessor(sharer, read->function, indices);
    sharer->is_in_read = was_in_read;
    return element;
}

/* NULL if it has none. */
static Term *term_of(Sharer *sharer, const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return term_of_var(sharer, expr);
    if (fk_is_read(expr))
        return term_of_read(sharer, expr);
    Term *args[MAX_TERM_ARGS];
    if (!can_move(sharer, expr) || !find_terms(sharer, expr, args))
        return NULL;
    if (expr->kind == EXPR_CALL && expr->function->role == ROLE_LANE &&
        !(args[1]->lane_by & NO_LOOP_DECIDES))
        sharer->over_lanes |= args[1]->lane_by;
    return fk_term_simplified(&sharer->terms, expr, args, expr->count,
                              sharer->is_in_accessor ? EITHER_WAY : TOWARD_ZERO);
}

/* For an expression without effects. */
static void find_reads(Sharer *sharer, Expr **slot)
{
    Expr *expr = *slot;
    bool is_read = fk_is_read(expr);
    Term *term = is_read || fk_is_comparison(expr) ? term_of(sharer, expr) : NULL;
    if (term && fk_term_is_constant(term)) {
        *slot = fk_clone_expr(sharer->terms.module, term->node);
    } else if (term && is_read) {
        fk_use_term(&sharer->terms, term, slot, sharer->gap);
    } else {
        FOR_EACH_ARG (arg, expr)
            find_reads(sharer, arg);
    }
}

/* Statements ---------------------------------------------------------------------------------- */

static void open_gap(Sharer *sharer, Gap model, Stmt **link)
{
    model.link = link;
    model.order = sharer->gaps++;
    sharer->gap = memcpy(NEW(sharer->terms.module->job, Gap), &model, sizeof model);
}

static void open_list(Sharer *sharer, Stmt **list, Gap *outer, bool is_in_loop)
{
    open_gap(sharer,
             (Gap){.depth = outer ? outer->depth + 1 : 0,
                   .outer = outer,
                   .list = list,
                   .is_in_loop = is_in_loop},
             list);
}

static bool is_followed(const Var *var)
{
    return var->storage < VAR_GLOBAL && (var->type->base == BASE_INT || var->type == TYPE_BOOL);
}

/* What a statement leaves in a variable. */
typedef struct Outcome {
    Var *var;
    Term *term;
} Outcome;

typedef VECTOR(Outcome) Outcomes;

static void add_outcome(const Sharer *sharer, Outcomes *outcomes, Var *var, Term *term)
{
    if (term)
        PUSH(sharer->terms.module->job, *outcomes, ((Outcome){var, term}));
}

static Term *updated(Sharer *sharer, const Expr *update)
{
    Terms *terms = &sharer->terms;
    bool is_assignment = update->kind == EXPR_ASSIGN;
    Term *args[] = {held_by(sharer, update->args[0]->var),
                    is_assignment ? term_of(sharer, update->args[1]) : fk_term_int(terms, 1)};
    if (update->op == TOKEN_ASSIGN || !args[0] || !args[1])
        return update->op == TOKEN_ASSIGN ? args[1] : NULL;
    Expr node = {EXPR_BINARY, (uint8_t)fk_operator_of_update(update), .type = update->type};
    return fk_term_simplified(terms, &node, args, 2, TOWARD_ZERO);
}

static void walk_update(Sharer *sharer, Expr *update, Outcomes *outcomes)
{
    FOR_EACH_ARG (arg, update) {
        if (fk_has_effects(*arg))
            return;
    }
    const Expr *target = update->args[0];
    if (target->kind == EXPR_VAR && is_followed(target->var))
        add_outcome(sharer, outcomes, target->var, updated(sharer, update));
    FOR_EACH_ARG (arg, update)
        find_reads(sharer, arg);
}

static void walk_declaration(Sharer *sharer, Stmt *stmt, Outcomes *outcomes)
{
    if (!stmt->expr || fk_has_effects(stmt->expr))
        return;
    if (is_followed(stmt->var))
        add_outcome(sharer, outcomes, stmt->var, term_of(sharer, stmt->expr));
    find_reads(sharer, &stmt->expr);
}

static void walk_list(Sharer *sharer);

static void walk_branch(Sharer *sharer, Stmt *branch)
{
    Gap *before = sharer->gap;
    if (!fk_has_effects(branch->expr))
        find_reads(sharer, &branch->expr);
    open_list(sharer, &branch->body, before, false);
    fk_visit_writes(branch->expr, forget, sharer);
    walk_list(sharer);
    open_list(sharer, &branch->otherwise, before, false);
    fk_visit_writes(branch->expr, forget, sharer);
    fk_visit_stmt_writes(branch->body, forget, sharer);
    walk_list(sharer);
}

/* Loops --------------------------------------------------------------------------------------- */

typedef struct Carried {
    const Sharer *sharer;
    Outcomes ints; /* that the body writes, with what they hold before the loop */
} Carried;

static void note_carried(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Carried *carried = context;
    for (size_t i = 0; i < carried->ints.count; i++) {
        if (carried->ints.items[i].var == var)
            return;
    }
    if (var && var->type == TYPE_INT)
        add_outcome(carried->sharer, &carried->ints, var, held_by(carried->sharer, var));
}

/* A counter that only the header changes needs no snapshot. */
static void bound_counter(Sharer *sharer, Var *counter, int trips)
{
    Term *trip = fk_term_leaf(&sharer->terms, counter, sharer->gap, false);
    trip->range = (Range){0, trips - 1};
    bind(sharer, counter, trip);
}

/* An int that each trip adds the same to follows from the counter. Any other that starts from a
 * constant may well become one on every trip, if the loop is unrolled. */
static void follow_ints(Sharer *sharer, Stmt *loop, int trips, Outcomes ints, Outcomes *outcomes)
{
    Terms *terms = &sharer->terms;
    Term *trip = held_by(sharer, loop->init->var);
    if (sharer->numbered.count < NUMBERED_LOOPS) {
        trip->value_by = trip->lane_by = (LoopSet)1 << sharer->numbered.count;
        PUSH(terms->module->job, sharer->numbered, loop);
    }
    for (size_t i = 0; i < ints.count; i++) {
        Var *var = ints.items[i].var;
        Term *start = ints.items[i].term, *leaf = held_by(sharer, var);
        int stride;
        if (fk_stride_of(loop->body, var, &stride)) {
            bind(sharer, var, fk_term_add(terms, start, stride, trip));
            add_outcome(sharer, outcomes, var,
                        fk_term_add(terms, start, stride, fk_term_int(terms, trips)));
        } else if (trips <= MAX_SHORT_TRIPS) {
            leaf->value_by = leaf->lane_by = trip->value_by | start->value_by;
        }
    }
}

static void walk_loop(Sharer *sharer, Stmt *loop, Outcomes *outcomes)
{
    int most = fk_header_trips(loop), trips = fk_plain_trips(loop);
    Carried carried = {.sharer = sharer};
    if (trips)
        fk_visit_stmt_writes(loop->body, note_carried, &carried);

    Stmt alone = fk_alone(loop);
    open_list(sharer, &loop->body, sharer->gap, true);
    fk_visit_stmt_writes(&alone, forget, sharer);
    FOR_EACH (const Stmt, init, loop->init) {
        if (init->kind == STMT_DECLARE)
            renew(sharer, init->var);
    }
    if (most)
        bound_counter(sharer, loop->init->var, most);
    if (trips)
        follow_ints(sharer, loop, trips, carried.ints, outcomes);
    walk_list(sharer);
}

/* Puts the statements of a block, or of the arm that is sure to be taken, in the place of the one
 * after the gap. Variables are pointers, so a wider scope does no harm. */
static bool dissolve(Sharer *sharer, Stmt *stmt)
{
    Term *condition = stmt->kind == STMT_IF ? term_of(sharer, stmt->expr) : NULL;
    if (stmt->kind != STMT_BLOCK && !(condition && fk_term_is_constant(condition)))
        return false;
    Stmt **link = sharer->gap->link;
    *link = condition && condition->range.low == 0 ? stmt->otherwise : stmt->body;
    while (*link)
        link = &(*link)->next;
    *link = stmt->next;
    return true;
}

/* From the latest gap to the end of its list. A switch is left as it is. */
static void walk_list(Sharer *sharer)
{
    for (Stmt *stmt; (stmt = *sharer->gap->link);) {
        sharer->terms.at = stmt->at;
        if (dissolve(sharer, stmt))
            continue;
        Gap before = *sharer->gap;
        Outcomes outcomes = {0};
        if (stmt->kind == STMT_DECLARE)
            walk_declaration(sharer, stmt, &outcomes);
        else if (stmt->kind == STMT_EXPR && fk_is_update(stmt->expr))
            walk_update(sharer, stmt->expr, &outcomes);
        else if (stmt->kind == STMT_IF)
            walk_branch(sharer, stmt);
        else if (stmt->kind == STMT_LOOP)
            walk_loop(sharer, stmt, &outcomes);

        Stmt alone = fk_alone(stmt);
        open_gap(sharer, before, &stmt->next);
        fk_visit_stmt_writes(&alone, forget, sharer);
        if (stmt->kind == STMT_DECLARE)
            renew(sharer, stmt->var);
        for (size_t i = 0; i < outcomes.count; i++)
            bind(sharer, outcomes.items[i].var, outcomes.items[i].term);
    }
}

static Sharer *walk_function(Module *module, Function *function)
{
    Sharer *sharer = NEW(module->job, Sharer);
    sharer->terms.module = module;
    open_list(sharer, &function->body, NULL, false);
    walk_list(sharer);
    return sharer;
}

Loops fk_loops_over_lanes(Module *module, Function *function)
{
    const Sharer *sharer = walk_function(module, function);
    Loops loops = {0};
    for (size_t i = 0; i < sharer->numbered.count; i++) {
        if (sharer->over_lanes >> i & 1)
            PUSH(module->job, loops, sharer->numbered.items[i]);
    }
    return loops;
}

void fk_share_reads(Module *module, Function *function)
{
    fk_place_terms(&walk_function(module, function)->terms);
}

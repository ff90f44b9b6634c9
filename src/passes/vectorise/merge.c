/* Merging the fetches of one texel, by finding the term of each read.
 *
 * The walk goes in the order of execution, and keeps for each local the term that it holds. Where
 * that is not known, as after a branch that writes the local, it gets a new leaf. Only reads and
 * decided comparisons are rewritten; indices that fall out of use are left to pruning. */
#include "passes/vectorise/terms.h"
#include "passes/vectorise/vectorise.h"

typedef struct Merger {
    Terms terms;
    TABLE(Term *) held; /* by each local */
    StmtGap *gap;       /* the latest */
    int gaps;
    bool is_in_read, is_in_accessor;
    Loops numbered;
    LoopSet over_lanes;
} Merger;

static void bind(Merger *merger, const Var *var, Term *term)
{
    TABLE_SET(merger->terms.module->job, merger->held, var, term);
}

static Term *held_by(const Merger *merger, const Var *var)
{
    return TABLE_GET(merger->held, var);
}

/* From the latest gap on, the variable stands for itself. */
static void renew(Merger *merger, Var *var)
{
    if (fk_is_basic(var->type) || !var->writes)
        bind(merger, var, fk_term_leaf(&merger->terms, var, merger->gap, var->writes > 0));
}

static void forget(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Merger *merger = context;
    const Term *held = var ? held_by(merger, var) : NULL;
    if (held && held->earliest != merger->gap)
        renew(merger, var);
}

/* The terms of expressions -------------------------------------------------------------------- */

static Term *term_of(Merger *merger, const Expr *expr);

static Term *term_of_var(Merger *merger, const Expr *name)
{
    const Var *var = name->var;
    if (var->value && fk_is_basic(var->type))
        return fk_term(&merger->terms,
                       &(Expr){EXPR_CONSTANT, .type = var->type, .value = var->value}, NULL, 0);
    if (var->storage < VAR_GLOBAL)
        return held_by(merger, var);
    return fk_is_mutable_global(var) ? NULL : fk_term(&merger->terms, name, NULL, 0);
}

/* Whether the node may be computed anywhere. A kernel's float arithmetic is moved only as a part of
 * a read, and never copied, since a driver need not round two copies alike. */
static bool can_move(const Merger *merger, const Expr *expr)
{
    if (expr->count > MAX_TERM_ARGS || (!fk_is_basic(expr->type) && !fk_is_link(expr)))
        return false;
    bool is_allowed = merger->is_in_read || expr->type->base != BASE_FLOAT;
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_BINARY: return is_allowed;
    case EXPR_BUILTIN:
        if (fk_builtin_takes_sampler(expr->builtin))
            return merger->is_in_accessor;
        return is_allowed && !fk_builtin_is_derivative(expr->builtin) &&
               expr->builtin != BUILTIN_MODF;
    case EXPR_CALL: return merger->is_in_accessor || expr->function->role == ROLE_WRAP;
    case EXPR_INDEX: return fk_value_of(expr->args[1]) != NULL;
    case EXPR_SEQUENCE: return false;
    default: return !fk_is_update(expr);
    }
}

static bool find_terms(Merger *merger, const Expr *expr, Term **args)
{
    for (int i = 0; i < expr->count; i++) {
        args[i] = term_of(merger, expr->args[i]);
        if (!args[i])
            return false;
    }
    return true;
}

static Term *term_of_accessor(Merger *merger, const Function *accessor, Term *const *indices)
{
    for (int i = 0; i < accessor->param_count; i++)
        bind(merger, accessor->params[i], indices[i]);
    merger->is_in_accessor = true;
    const Stmt *stmt = accessor->body;
    for (; stmt->kind == STMT_DECLARE; stmt = stmt->next)
        bind(merger, stmt->var, term_of(merger, stmt->expr));
    Term *element = term_of(merger, stmt->expr);
    merger->is_in_accessor = false;
    return element;
}

static Term *term_of_read(Merger *merger, const Expr *read)
{
    Term *indices[FK_MAX_RANK] = {0}, *element = NULL;
    bool was_in_read = merger->is_in_read;
    merger->is_in_read = true;
    if (find_terms(merger, read, indices))
        element = term_of_accessor(merger, read->function, indices);
    merger->is_in_read = was_in_read;
    return element;
}

/* NULL if it has none. */
static Term *term_of(Merger *merger, const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return term_of_var(merger, expr);
    if (fk_is_read(expr))
        return term_of_read(merger, expr);
    Term *args[MAX_TERM_ARGS] = {0};
    if (!can_move(merger, expr) || !find_terms(merger, expr, args))
        return NULL;
    if (expr->kind == EXPR_CALL && expr->function->role == ROLE_LANE && args[1] &&
        !(args[1]->lane_by & NO_LOOP_DECIDES))
        merger->over_lanes |= args[1]->lane_by;
    return fk_term_simplified(&merger->terms, expr, args, expr->count,
                              merger->is_in_accessor ? EITHER_WAY : TOWARD_ZERO);
}

/* For an expression without effects. */
static void find_reads(Merger *merger, Expr **slot)
{
    Expr *expr = *slot;
    bool is_read = fk_is_read(expr);
    Term *term = is_read || fk_is_comparison(expr) ? term_of(merger, expr) : NULL;
    if (term && fk_term_is_constant(term)) {
        *slot = fk_clone_expr(merger->terms.module, term->node);
    } else if (term && is_read) {
        fk_use_term(&merger->terms, term, slot, merger->gap);
    } else {
        FOR_EACH_ARG (arg, expr)
            find_reads(merger, arg);
    }
}

/* Statements ---------------------------------------------------------------------------------- */

static void open_gap(Merger *merger, StmtGap model, Stmt **link)
{
    model.link = link;
    model.order = merger->gaps++;
    merger->gap = memcpy(NEW(merger->terms.module->job, StmtGap), &model, sizeof model);
}

static void open_list(Merger *merger, Stmt **list, StmtGap *outer, bool is_in_loop)
{
    open_gap(merger,
             (StmtGap){.depth = outer ? outer->depth + 1 : 0,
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

static void add_outcome(const Merger *merger, Outcomes *outcomes, Var *var, Term *term)
{
    if (term)
        PUSH(merger->terms.module->job, *outcomes, ((Outcome){var, term}));
}

static Term *updated(Merger *merger, const Expr *update)
{
    Terms *terms = &merger->terms;
    bool is_assignment = update->kind == EXPR_ASSIGN;
    Term *args[] = {held_by(merger, update->args[0]->var),
                    is_assignment ? term_of(merger, update->args[1]) : fk_term_int(terms, 1)};
    if (update->op == TOKEN_ASSIGN || !args[0] || !args[1])
        return update->op == TOKEN_ASSIGN ? args[1] : NULL;
    Expr node = {EXPR_BINARY, (uint8_t)fk_operator_of_update(update), .type = update->type};
    return fk_term_simplified(terms, &node, args, 2, TOWARD_ZERO);
}

static void walk_update(Merger *merger, Expr *update, Outcomes *outcomes)
{
    FOR_EACH_ARG (arg, update) {
        if (fk_has_effects(*arg))
            return;
    }
    const Expr *target = update->args[0];
    if (target->kind == EXPR_VAR && is_followed(target->var))
        add_outcome(merger, outcomes, target->var, updated(merger, update));
    FOR_EACH_ARG (arg, update)
        find_reads(merger, arg);
}

static void walk_declaration(Merger *merger, Stmt *stmt, Outcomes *outcomes)
{
    if (!stmt->expr || fk_has_effects(stmt->expr))
        return;
    if (is_followed(stmt->var))
        add_outcome(merger, outcomes, stmt->var, term_of(merger, stmt->expr));
    find_reads(merger, &stmt->expr);
}

static void walk_list(Merger *merger);

static void walk_branch(Merger *merger, Stmt *branch)
{
    StmtGap *before = merger->gap;
    if (!fk_has_effects(branch->expr))
        find_reads(merger, &branch->expr);
    open_list(merger, &branch->body, before, false);
    fk_visit_writes(branch->expr, forget, merger);
    walk_list(merger);
    open_list(merger, &branch->otherwise, before, false);
    fk_visit_writes(branch->expr, forget, merger);
    fk_visit_stmt_writes(branch->body, forget, merger);
    walk_list(merger);
}

/* Loops --------------------------------------------------------------------------------------- */

typedef struct Carried {
    const Merger *merger;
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
        add_outcome(carried->merger, &carried->ints, var, held_by(carried->merger, var));
}

/* A counter that only the header changes needs no snapshot. */
static void bound_counter(Merger *merger, Var *counter, int trips)
{
    Term *trip = fk_term_leaf(&merger->terms, counter, merger->gap, false);
    trip->range = (Range){0, trips - 1};
    bind(merger, counter, trip);
}

/* An int that each trip adds the same to follows from the counter. Any other that starts from a
 * constant may well become one on every trip, if the loop is unrolled. */
static void follow_ints(Merger *merger, Stmt *loop, int trips, Outcomes ints, Outcomes *outcomes)
{
    Terms *terms = &merger->terms;
    Term *trip = held_by(merger, loop->init->var);
    if (merger->numbered.count < NUMBERED_LOOPS) {
        trip->value_by = trip->lane_by = (LoopSet)1 << merger->numbered.count;
        PUSH(terms->module->job, merger->numbered, loop);
    }
    for (size_t i = 0; i < ints.count; i++) {
        Var *var = ints.items[i].var;
        Term *start = ints.items[i].term, *leaf = held_by(merger, var);
        int stride;
        if (fk_stride_of(loop->body, var, &stride)) {
            bind(merger, var, fk_term_add(terms, start, stride, trip));
            add_outcome(merger, outcomes, var,
                        fk_term_add(terms, start, stride, fk_term_int(terms, trips)));
        } else if (trips <= MAX_SHORT_TRIPS) {
            leaf->value_by = leaf->lane_by = trip->value_by | start->value_by;
        }
    }
}

static void walk_loop(Merger *merger, Stmt *loop, Outcomes *outcomes)
{
    int most = fk_header_trips(loop), trips = fk_whole_trips(loop);
    Carried carried = {.merger = merger};
    if (trips)
        fk_visit_stmt_writes(loop->body, note_carried, &carried);

    Stmt alone = fk_alone(loop);
    open_list(merger, &loop->body, merger->gap, true);
    fk_visit_stmt_writes(&alone, forget, merger);
    FOR_EACH (const Stmt, init, loop->init) {
        if (init->kind == STMT_DECLARE)
            renew(merger, init->var);
    }
    if (most)
        bound_counter(merger, loop->init->var, most);
    if (trips)
        follow_ints(merger, loop, trips, carried.ints, outcomes);
    walk_list(merger);
}

/* Puts the statements of a block, or of the arm that is sure to be taken, in the place of the one
 * after the gap. Variables are pointers, so a wider scope does no harm. */
static bool dissolve(Merger *merger, Stmt *stmt)
{
    Term *condition = stmt->kind == STMT_IF ? term_of(merger, stmt->expr) : NULL;
    if (stmt->kind != STMT_BLOCK && !(condition && fk_term_is_constant(condition)))
        return false;
    Stmt *taken = condition && condition->range.low == 0 ? stmt->otherwise : stmt->body;
    *merger->gap->link = fk_join(taken, stmt->next);
    return true;
}

/* From the latest gap to the end of its list. A switch is left as it is. */
static void walk_list(Merger *merger)
{
    for (Stmt *stmt; (stmt = *merger->gap->link);) {
        merger->terms.at = stmt->at;
        if (dissolve(merger, stmt))
            continue;
        StmtGap before = *merger->gap;
        Outcomes outcomes = {0};
        if (stmt->kind == STMT_DECLARE)
            walk_declaration(merger, stmt, &outcomes);
        else if (stmt->kind == STMT_EXPR && fk_is_update(stmt->expr))
            walk_update(merger, stmt->expr, &outcomes);
        else if (stmt->kind == STMT_IF)
            walk_branch(merger, stmt);
        else if (stmt->kind == STMT_LOOP)
            walk_loop(merger, stmt, &outcomes);

        Stmt alone = fk_alone(stmt);
        open_gap(merger, before, &stmt->next);
        fk_visit_stmt_writes(&alone, forget, merger);
        if (stmt->kind == STMT_DECLARE)
            renew(merger, stmt->var);
        for (size_t i = 0; i < outcomes.count; i++)
            bind(merger, outcomes.items[i].var, outcomes.items[i].term);
    }
}

static Merger *walk_function(Module *module, Function *function)
{
    Merger *merger = NEW(module->job, Merger);
    merger->terms.module = module;
    open_list(merger, &function->body, NULL, false);
    walk_list(merger);
    return merger;
}

Loops fk_loops_over_lanes(Module *module, Function *function)
{
    const Merger *merger = walk_function(module, function);
    Loops loops = {0};
    for (size_t i = 0; i < merger->numbered.count; i++) {
        if (merger->over_lanes >> i & 1)
            PUSH(module->job, loops, merger->numbered.items[i]);
    }
    return loops;
}

void fk_merge_reads(Module *module, Function *function)
{
    fk_place_terms(&walk_function(module, function)->terms);
}

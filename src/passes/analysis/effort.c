/* A shader's text says little of what it costs to compile, since a driver expands every call. This
 * adds up what is left then, callees first, in one walk.
 *
 * The figures are fitted to llvmpipe in Mesa 22.3, by the kernels of bench/compile.py. Its time is
 * nearly linear in the operations, but its memory goes with the square of the branches. */
#include "passes/analysis/effort.h"

#include "passes/analysis/analysis.h"
#include "passes/analysis/counter.h"
#include "passes/analysis/loops.h"
#include "passes/tools/walk.h"

/* In operations. */
enum {
    BRANCH = 6,
    LOOP = 50,
    FETCH = 9,
    DIVISION_BY_CONSTANT = 6, /* of ints */
    DIVISION = 35
};

/* Mesa unrolls a short loop only if that makes so many instructions. A sine or a select is one. */
enum { MAX_DRIVER_UNROLLED = 1200 };

enum { LARGE_ARRAY = 64 }; /* in scalars; a store to a smaller one counts for less */

static const double operations_of_call = 1.5;
static const double most_counted = 1e30; /* a call tree can outgrow a double */

/* What is known of an array. */
typedef struct Usage {
    const Var *var;
    double stores;  /* of scalars, once loops are unrolled */
    double spelled; /* likewise, in the text */
    double choices; /* of an item, by an index that stays unknown to the driver */
    bool varies;    /* it is given anything but one constant for each item */
} Usage;

/* A loop, and how deep it lies. */
typedef struct Level {
    const Stmt *loop;
    int depth;
    bool walks_array; /* Its counter takes every item of one, and Mesa unrolls it at any size. */
} Level;

/* A use of an array within loops, which it is not yet known whether the driver unrolls. */
typedef struct Access {
    Usage *usage;
    const Level *level; /* the outermost that its index depends on, if any */
    double stores, choices;
} Access;

typedef VECTOR(Usage *) Usages;

typedef struct Meter {
    Module *module;
    TABLE(Usage *) usages;
    TABLE(Level *) settled; /* the ints that are constants once that short loop is unrolled */
    int depth;              /* of loops */
    Usages locals, globals;
    VECTOR(Access) accesses;
} Meter;

static void add(Effort *sum, const Effort *part, double times)
{
    sum->operations += part->operations * times;
    sum->reading += part->reading * times;
    sum->functions += part->functions * times;
    sum->branches += part->branches * times;
    sum->loops += part->loops * times;
    sum->possible_loops += part->possible_loops * times;
    sum->cells += part->cells * times;
    sum->stores += part->stores * times;
    if (part->nesting > sum->nesting) {
        sum->nesting = part->nesting;
        sum->innermost = part->innermost;
    }
    const Var *array = part->largest_array, *largest = sum->largest_array;
    if (array && (!largest || array->type->scalars > largest->type->scalars))
        sum->largest_array = array;
}

Effort fk_scale_effort(Effort effort, double factor)
{
    Effort scaled = {0};
    add(&scaled, &effort, factor);
    return scaled;
}

/* Arrays -------------------------------------------------------------------------------------- */

/* NULL unless the place is in an array that the shader itself holds. */
static Usage *usage_of(Meter *meter, Var *var)
{
    if (!var || !var->type->has_array || var->value || var->storage > VAR_GLOBAL)
        return NULL;
    Usage *usage = TABLE_GET(meter->usages, var);
    if (!usage) {
        Usages *usages = var->storage == VAR_GLOBAL ? &meter->globals : &meter->locals;
        usage = NEW(meter->module->job, Usage);
        usage->var = var;
        TABLE_SET(meter->module->job, meter->usages, var, usage);
        PUSH(meter->module->job, *usages, usage);
    }
    return usage;
}

/* Whether it is a constant once short loops are unrolled, the outermost of which is `*level`. */
static bool is_settled(const Meter *meter, const Expr *expr, Level **level)
{
    Level *own = expr->kind == EXPR_VAR ? TABLE_GET(meter->settled, expr->var) : NULL;
    if (own) {
        *level = *level && (*level)->depth < own->depth ? *level : own;
        return true;
    }
    for (int i = 0; i < expr->count; i++) {
        if (!is_settled(meter, expr->args[i], level))
            return false;
    }
    return expr->kind != EXPR_VAR || expr->var->value;
}

static void note_index(Meter *meter, const Expr *expr)
{
    const Type *type = expr->args[0]->type;
    const Expr *index = expr->args[1];
    if (type->base != BASE_ARRAY || index->kind == EXPR_CONSTANT)
        return;
    Level *level = NULL;
    bool is_known = is_settled(meter, index, &level);
    Usage *usage = usage_of(meter, fk_root_var(expr));
    if (!usage || (is_known && !level))
        return;
    if (is_known)
        level->walks_array |= index->kind == EXPR_VAR && type->length == level->loop->trips.most;
    PUSH(meter->module->job, meter->accesses,
         ((Access){.usage = usage, .level = is_known ? level : NULL, .choices = !is_known}));
}

/* `place` is NULL for an initialiser, and `value` if it is not at hand. */
static void note_store(Meter *meter, Var *var, const Expr *place, const Expr *value)
{
    Usage *usage = usage_of(meter, var);
    if (!usage)
        return;
    bool has_constant_place = !place || place->kind != EXPR_INDEX || fk_value_of(place->args[1]);
    int scalars = place ? place->type->scalars : var->type->scalars;
    usage->spelled += scalars;
    usage->varies |=
        !value || !fk_value_of(value) || !has_constant_place || usage->spelled > var->type->scalars;
    PUSH(meter->module->job, meter->accesses, ((Access){.usage = usage, .stores = scalars}));
}

static void count_accesses(Meter *meter)
{
    for (size_t i = 0; i < meter->accesses.count; i++) {
        const Access *access = &meter->accesses.items[i];
        access->usage->stores += access->stores;
        access->usage->choices += access->choices;
    }
    meter->accesses.count = 0;
}

/* One that is given constants, each item once, becomes a table of uniforms. Of the others, only the
 * last store to an item before each choice reaches memory. A parameter starts as a copy. */
static void add_arrays(Effort *effort, Usages *usages)
{
    for (size_t i = 0; i < usages->count; i++) {
        const Usage *usage = usages->items[i];
        const Var *var = usage->var;
        if (!usage->choices || !usage->varies) {
            effort->operations += usage->choices ? usage->stores : 0;
            continue;
        }
        double cells = var->type->scalars;
        bool is_copy = var->storage == VAR_IN || var->storage == VAR_INOUT;
        double stores = fmin(usage->stores, cells * (usage->choices + 1)) + (is_copy ? cells : 0);
        stores *= fmin(1, sqrt(cells / LARGE_ARRAY));
        add(effort, &(Effort){.cells = cells, .stores = stores, .largest_array = var}, 1);
    }
    usages->count = 0;
}

/* Expressions --------------------------------------------------------------------------------- */

/* For each component. */
static int operations_of_builtin(Builtin builtin)
{
    switch (builtin) {
    case BUILTIN_TAN: return 60;
    case BUILTIN_ASIN:
    case BUILTIN_ACOS:
    case BUILTIN_ATAN: return 45;
    case BUILTIN_SIN:
    case BUILTIN_COS:
    case BUILTIN_POW: return 32;
    case BUILTIN_SINH:
    case BUILTIN_COSH:
    case BUILTIN_TANH:
    case BUILTIN_ASINH:
    case BUILTIN_ACOSH:
    case BUILTIN_ATANH: return 25;
    case BUILTIN_LOG:
    case BUILTIN_LOG2: return 20;
    case BUILTIN_EXP:
    case BUILTIN_EXP2: return 12;
    case BUILTIN_SMOOTHSTEP:
    case BUILTIN_REFRACT:
    case BUILTIN_INVERSE: return 8;
    case BUILTIN_MOD:
    case BUILTIN_MIX:
    case BUILTIN_CROSS:
    case BUILTIN_REFLECT:
    case BUILTIN_NORMALIZE:
    case BUILTIN_DISTANCE: return 3;
    case BUILTIN_CLAMP:
    case BUILTIN_DOT:
    case BUILTIN_LENGTH: return 2;
    default: return 1;
    }
}

static int widest(const Expr *expr)
{
    int result = expr->type->scalars, operand = expr->args[0]->type->scalars;
    return result > operand ? result : operand;
}

/* A parameter that is divided by is mostly a size. */
static bool may_be_constant(const Expr *divisor)
{
    return fk_value_of(divisor) || (divisor->kind == EXPR_VAR && divisor->var->storage == VAR_IN);
}

static int operations_of_operator(const Expr *expr)
{
    const Type *left = expr->args[0]->type, *right = expr->args[1]->type;
    if (fk_divides_integers(expr))
        return widest(expr) * (may_be_constant(expr->args[1]) ? DIVISION_BY_CONSTANT : DIVISION);
    if (expr->op == TOKEN_STAR && fk_multiply_as_matrices(left, right))
        return 2 * expr->type->scalars * right->rows;
    return widest(expr);
}

static void add_builtin(Effort *effort, const Expr *expr)
{
    if (fk_builtin_takes_sampler(expr->builtin)) {
        effort->operations += FETCH;
        return;
    }
    int each = operations_of_builtin(expr->builtin);
    effort->operations += widest(expr) * each;
    effort->functions += widest(expr) * (each - 1);
}

double fk_operations_of_node(const Expr *expr)
{
    Effort effort = {0};
    switch (expr->kind) {
    case EXPR_ASSIGN: return expr->op == TOKEN_ASSIGN ? 1 : operations_of_operator(expr);
    case EXPR_PREFIX:
    case EXPR_POSTFIX:
    case EXPR_UNARY:
    case EXPR_SELECT: return expr->type->scalars;
    case EXPR_BINARY: return operations_of_operator(expr);
    case EXPR_BUILTIN: add_builtin(&effort, expr); return effort.operations;
    case EXPR_CALL: return operations_of_call;
    case EXPR_INDEX: return !fk_value_of(expr->args[1]);
    default: return 0;
    }
}

static void add_call(Meter *meter, Effort *effort, const Expr *call)
{
    const Function *callee = call->function;
    effort->operations += operations_of_call;
    if (callee->effort) /* not a routine that a pass has only just called */
        add(effort, callee->effort, 1);
    for (int i = 0; i < call->count; i++) {
        if (callee->params[i]->storage != VAR_IN)
            note_store(meter, fk_root_var(call->args[i]), call->args[i], NULL);
    }
}

/* A condition on the counters of short loops is gone once they are unrolled. */
static void add_branch(const Meter *meter, Effort *effort, const Expr *condition)
{
    Level *level = NULL;
    if (condition && meter->depth > 0 && is_settled(meter, condition, &level) && level)
        return;
    effort->operations += BRANCH;
    effort->branches++;
}

static void add_expr(Meter *meter, Effort *effort, const Expr *expr)
{
    for (int i = 0; i < expr->count; i++) {
        if (expr->args[i]->kind > EXPR_VAR)
            add_expr(meter, effort, expr->args[i]);
    }
    switch (expr->kind) {
    case EXPR_ASSIGN:
        note_store(meter, fk_root_var(expr->args[0]), expr->args[0],
                   expr->op == TOKEN_ASSIGN ? expr->args[1] : NULL);
        effort->operations += expr->op == TOKEN_ASSIGN ? 0 : operations_of_operator(expr);
        break;
    case EXPR_PREFIX:
    case EXPR_POSTFIX:
        note_store(meter, fk_root_var(expr->args[0]), expr->args[0], NULL);
        effort->operations += expr->type->scalars;
        break;
    case EXPR_UNARY: effort->operations += expr->type->scalars; break;
    case EXPR_BINARY: effort->operations += operations_of_operator(expr); break;
    case EXPR_BUILTIN: add_builtin(effort, expr); break;
    case EXPR_SELECT: add_branch(meter, effort, expr->args[0]); break;
    case EXPR_CALL: add_call(meter, effort, expr); break;
    case EXPR_INDEX: note_index(meter, expr); break;
    default: break;
    }
}

/* Statements ---------------------------------------------------------------------------------- */

static void add_stmts(Meter *meter, Effort *effort, const Stmt *first);

static bool mentions_size(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++) {
        if (mentions_size(expr->args[i]))
            return true;
    }
    return fk_is_size(expr);
}

/* In ES 1.00 every loop has been given a constant bound. A size may yet become a uniform, and the
 * driver then does not know the trips. */
static bool is_short(const Meter *meter, const Stmt *loop)
{
    const Module *module = meter->module;
    if (module->uniform_sizes && loop->expr && mentions_size(loop->expr))
        return false;
    return module->target->has_free_loops ? fk_driver_unrolls(loop) : fk_is_tiny(loop);
}

static Effort effort_of_trip(Meter *meter, const Stmt *loop, Level *level)
{
    FOR_EACH (const Stmt, init, loop->init) {
        if (init->kind == STMT_DECLARE && !init->var->type->has_array && is_short(meter, loop))
            TABLE_SET(meter->module->job, meter->settled, init->var, level);
    }
    Effort trip = {0};
    meter->depth++;
    add_stmts(meter, &trip, loop->body);
    meter->depth--;
    if (loop->expr)
        add_expr(meter, &trip, loop->expr);
    if (loop->step)
        add_expr(meter, &trip, loop->step);
    return trip;
}

bool fk_is_small_to_driver(Effort trip, double trips)
{
    double instructions = trip.operations - trip.functions - (BRANCH - 1) * trip.branches;
    return trip.loops == 0 && instructions * trips <= MAX_DRIVER_UNROLLED;
}

/* Drivers count the trips of fewer loops than we do, and cope with few ways out of one. */
static bool is_obvious_to_driver(const Stmt *loop)
{
    CountedLoop counted = fk_as_counted_loop(loop);
    return fk_has_constant_header(&counted) && !fk_has_jump(loop->body, STMT_BREAK) &&
           !fk_has_jump(loop->body, STMT_RETURN);
}

typedef enum Fate { FATE_UNROLLED, FATE_LIKELY_UNROLLED, FATE_KEPT } Fate;

static Fate fate_of(const Meter *meter, const Level *level, Effort trip)
{
    const Stmt *loop = level->loop;
    double trips = loop->trips.most;
    if (loop->runs_once)
        return FATE_LIKELY_UNROLLED;
    if (!is_short(meter, loop) ||
        !(level->walks_array ? trip.loops == 0 : fk_is_small_to_driver(trip, trips)))
        return FATE_KEPT;
    bool is_far_below_limit = level->walks_array || fk_is_small_to_driver(trip, 3 * trips);
    return is_far_below_limit && trip.possible_loops == 0 && is_obvious_to_driver(loop)
               ? FATE_UNROLLED
               : FATE_LIKELY_UNROLLED;
}

static Fate add_loop(Meter *meter, Effort *effort, const Stmt *loop)
{
    add_stmts(meter, effort, loop->init);
    size_t first_access = meter->accesses.count;
    Level *level = NEW(meter->module->job, Level);
    *level = (Level){.loop = loop, .depth = meter->depth};
    Effort trip = effort_of_trip(meter, loop, level);
    Fate fate = fate_of(meter, level, trip);
    bool is_kept = fate == FATE_KEPT;
    double copies = is_kept || loop->runs_once ? 1 : loop->trips.most;
    for (size_t i = first_access; i < meter->accesses.count; i++) {
        Access *access = &meter->accesses.items[i];
        access->choices = is_kept && access->level == level ? 1 : access->choices * copies;
        access->stores *= copies;
    }
    if (trip.nesting++ == 0)
        trip.innermost = loop->at;
    add(effort, &trip, copies);
    effort->operations += is_kept ? LOOP : 0;
    effort->loops += is_kept;
    effort->possible_loops += fate != FATE_UNROLLED;
    return fate;
}

static void add_declaration(Meter *meter, const Stmt *declaration)
{
    Var *var = declaration->var;
    Level *level = NULL;
    if (var->type->has_array) {
        note_store(meter, var, NULL, declaration->expr);
    } else if (meter->depth > 0 && var->type == TYPE_INT && !var->writes &&
               is_settled(meter, declaration->expr, &level) && level) {
        TABLE_SET(meter->module->job, meter->settled, var, level);
    }
}

static void add_stmts(Meter *meter, Effort *effort, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_LOOP) {
            add_loop(meter, effort, stmt);
            continue;
        }
        if (stmt->expr)
            add_expr(meter, effort, stmt->expr);
        if (stmt->kind == STMT_DECLARE && stmt->expr)
            add_declaration(meter, stmt);
        if (stmt->kind == STMT_IF || stmt->kind == STMT_CASE)
            add_branch(meter, effort, stmt->expr);
        if (stmt->body)
            add_stmts(meter, effort, stmt->body);
        if (stmt->otherwise)
            add_stmts(meter, effort, stmt->otherwise);
    }
}

Effort fk_effort(Module *module)
{
    Meter meter = {.module = module};
    FOR_EACH (Function, function, module->functions) {
        /* Lowering adds no loop to a function that has none, and only loops need the survey. */
        if (function->features & HAS_LOOP)
            fk_require(module, function, SURVEY);
        Effort effort = {0};
        add_stmts(&meter, &effort, function->body);
        count_accesses(&meter);
        add_arrays(&effort, &meter.locals);
        if (function->reads_input || (function->is_trusted && function->result == TYPE_INT))
            effort.reading = effort.operations;
        if (effort.operations > most_counted)
            effort = fk_scale_effort(effort, most_counted / effort.operations);
        function->effort = memcpy(NEW(module->job, Effort), &effort, sizeof effort);
    }
    Effort whole = *module->main->effort;
    add_arrays(&whole, &meter.globals);
    return whole;
}

Effort fk_effort_of(Module *module, const Stmt *first)
{
    Meter meter = {.module = module};
    Effort effort = {0};
    add_stmts(&meter, &effort, first);
    return effort;
}

bool fk_driver_keeps(Module *module, const Stmt *loop)
{
    Meter meter = {.module = module};
    return add_loop(&meter, &(Effort){0}, loop) == FATE_KEPT;
}

bool fk_driver_may_keep(Module *module, const Stmt *loop)
{
    Meter meter = {.module = module};
    return add_loop(&meter, &(Effort){0}, loop) != FATE_UNROLLED;
}

double fk_compile_seconds(Effort effort)
{
    double operations = effort.operations, cells = effort.cells, stores = effort.stores;
    double largest = effort.largest_array ? effort.largest_array->type->scalars : 0;
    return operations * (1.2e-4 + 2e-9 * operations) + cells * (2e-4 + 2.3e-7 * largest) +
           1.5e-5 * stores * stores;
}

double fk_compile_gigabytes(Effort effort)
{
    return 6e-8 * effort.branches * effort.branches;
}

/* The ranges of variables and expressions. Every answer errs on the wide side. */
#include "passes/analysis/facts.h"

#include "passes/tools/walk.h"

enum {
    MAX_SCANNED_VALUES = 256, /* of a constant table, for the range of any element of it */
    DISTANCE_STEPS = 200      /* that one question of distance may take */
};

Knowledge *fk_knowledge(Facts *facts, const Var *var)
{
    Knowledge *knowledge = TABLE_GET(facts->of_var, var);
    if (!knowledge) {
        knowledge = NEW(facts->module->job, Knowledge);
        TABLE_SET(facts->module->job, facts->of_var, var, knowledge);
    }
    return knowledge;
}

static const Value *value_now(const Facts *facts, const Var *var)
{
    static const Value untouched = {0};
    const Knowledge *knowledge = TABLE_GET(facts->of_var, var);
    return knowledge ? &knowledge->now : &untouched;
}

Range fk_range_of_var(const Facts *facts, const Var *var)
{
    if (var->value && fk_is_scalar(var->type))
        return fk_range_of_value(var->type, *var->value);
    if (var->bounds && fk_is_scalar(var->type))
        return fk_fit(var->type, *var->bounds);
    unsigned stale_until = fk_is_mutable_global(var) ? facts->last_call : 0;
    const Value *value = value_now(facts, var);
    return value->learnt_at > stale_until ? value->range : fk_any_value(var->type);
}

static Value *change(Facts *facts, Var *var, Range range)
{
    Knowledge *knowledge = fk_knowledge(facts, var);
    Value *value = &knowledge->now;
    PUSH(facts->module->job, facts->log, ((Change){var, knowledge, *value}));
    value->range = range;
    value->learnt_at = ++facts->clock;
    return value;
}

void fk_restate(Facts *facts, Var *var, Range range)
{
    change(facts, var, range);
}

void fk_learn(Facts *facts, Var *var, Range range, const Expr *definition)
{
    Value *value = change(facts, var, range);
    value->definition = definition;
    value->written_at = value->learnt_at;
}

void fk_forget(Facts *facts, Var *var)
{
    if (var)
        fk_learn(facts, var, fk_any_value(var->type), NULL);
    else
        facts->last_call = ++facts->clock;
}

/* A write is never quite taken back: it may have happened, for all that the code after knows. */
void fk_undo(Facts *facts, size_t count)
{
    while (facts->log.count > count) {
        const Change *undone = &facts->log.items[--facts->log.count];
        Value *value = &undone->knowledge->now;
        value->range = undone->before.range;
        value->learnt_at = undone->before.learnt_at;
        if (value->written_at != undone->before.written_at)
            value->definition = NULL;
    }
}

/* Ranges of expressions ------------------------------------------------------------------------ */

/* Of a constant table, or of the entry's idx. */
static Range range_of_element(const Facts *facts, const Expr *element)
{
    const Expr *base = element->args[0];
    const Scalar *values = fk_value_of(base);
    const int *extents = base->kind == EXPR_VAR && !base->var->writes ? base->var->extents : NULL;
    if ((!values && !extents) || base->type->scalars > MAX_SCANNED_VALUES)
        return fk_any_value(element->type);
    Range indices = fk_range_of(facts, element->args[1]);
    if (indices.low < 0 || indices.high >= base->type->scalars)
        indices = (Range){0, base->type->scalars - 1};
    Range range = {INFINITY, -INFINITY};
    for (int i = (int)indices.low; i <= (int)indices.high; i++)
        range = fk_hull(range, values ? fk_range_of_value(element->type, values[i])
                                      : (Range){0, fmax(extents[i] - 1, 0)});
    return range;
}

/* The bounds of a part of a parameter, from its first scalar on; NULL if there are none. */
static const Range *bounds_of(const Expr *expr)
{
    if (!fk_is_link(expr))
        return expr->kind == EXPR_VAR ? expr->var->bounds : NULL;
    const Range *whole = bounds_of(expr->args[0]);
    const Type *outer = expr->args[0]->type;
    if (whole && expr->kind == EXPR_FIELD)
        return whole + outer->record->fields[expr->field].offset;
    if (whole && expr->kind == EXPR_SWIZZLE)
        return fk_is_scalar(expr->type) ? whole + expr->swizzle[0] : NULL;
    ptrdiff_t index = whole ? fk_fixed_index(expr) : -1;
    return index < 0 ? NULL : whole + index * expr->type->scalars;
}

static Range range_of_node(const Facts *facts, const Expr *expr)
{
    const Range *bounds = fk_is_link(expr) ? bounds_of(expr) : NULL;
    if (bounds)
        return fk_fit(expr->type, *bounds);
    switch (expr->kind) {
    case EXPR_CONSTANT: return fk_range_of_value(expr->type, *expr->value);
    case EXPR_VAR: {
        Range range = fk_range_of_var(facts, expr->var);
        return range.low <= range.high ? range : fk_any_value(expr->type);
    }
    case EXPR_SEQUENCE: return fk_range_of(facts, expr->args[1]);
    case EXPR_INDEX: return range_of_element(facts, expr);
    case EXPR_CALL:
        return expr->function->sizes
                   ? fk_range_of_size(expr->function->sizes, fk_range_of(facts, expr->args[0]))
                   : fk_any_value(expr->type);
    default: break;
    }
    Range args[3] = {{0}};
    for (int i = 0; i < expr->count; i++) {
        if (i == COUNT_OF(args) || !fk_is_scalar(expr->args[i]->type))
            return fk_any_value(expr->type);
        args[i] = fk_range_of(facts, expr->args[i]);
    }
    return fk_range_of_operation(expr, expr->args[0]->type, args);
}

Range fk_range_of(const Facts *facts, const Expr *expr)
{
    Range range = range_of_node(facts, expr);
    return facts->may_overflow && !fk_is_finite(range) ? fk_any_value(expr->type) : range;
}

static void assume_order(Facts *facts, const Expr *side, TokenKind op, const Expr *other)
{
    if (side->kind != EXPR_VAR || side->var->value || !fk_is_integer(side->type) ||
        op == TOKEN_NOT_EQUAL)
        return;
    Range allowed = fk_range_that_is(op, side->type->base, fk_range_of(facts, other));
    Range narrowed = fk_overlap(fk_range_of(facts, side), allowed);
    if (narrowed.low <= narrowed.high)
        fk_restate(facts, side->var, narrowed);
}

void fk_assume(Facts *facts, const Expr *condition, bool holds)
{
    if (condition->kind == EXPR_UNARY) {
        fk_assume(facts, condition->args[0], !holds);
    } else if (fk_is_comparison(condition)) {
        TokenKind op = holds ? condition->op : fk_opposite(condition->op);
        assume_order(facts, condition->args[0], op, condition->args[1]);
        assume_order(facts, condition->args[1], fk_mirrored(op), condition->args[0]);
    } else if (condition->kind == EXPR_BINARY && condition->op == (holds ? TOKEN_AND : TOKEN_OR)) {
        fk_assume(facts, condition->args[0], holds);
        fk_assume(facts, condition->args[1], holds);
    }
}

/* Distances ------------------------------------------------------------------------------------ */

typedef struct DistanceSearch {
    const Facts *facts;
    int steps_left;
} DistanceSearch;

/* Whether evaluating it now gives what it gave at that time. */
static bool is_unchanged_since(DistanceSearch *search, const Expr *expr, unsigned time)
{
    if (--search->steps_left < 0 || fk_node_has_effects(expr) ||
        (expr->kind == EXPR_CALL && expr->function->reads_globals))
        return false;
    if (expr->kind == EXPR_VAR)
        return !fk_is_mutable_global(expr->var) &&
               value_now(search->facts, expr->var)->written_at < time;
    for (int i = 0; i < expr->count; i++) {
        if (!is_unchanged_since(search, expr->args[i], time))
            return false;
    }
    return true;
}

static const Expr *valid_definition(DistanceSearch *search, Value value)
{
    bool is_valid =
        value.definition && is_unchanged_since(search, value.definition, value.written_at);
    return is_valid ? value.definition : NULL;
}

static const Expr *definition_of(DistanceSearch *search, const Expr *expr)
{
    if (expr->kind != EXPR_VAR || fk_is_mutable_global(expr->var))
        return NULL;
    return valid_definition(search, *value_now(search->facts, expr->var));
}

static Range difference(DistanceSearch *search, const Expr *a, const Expr *b);

/* The range of `a - b`, by taking `a` apart; infinite if it does not come apart. */
static Range difference_by_parts(DistanceSearch *search, const Expr *a, const Expr *b)
{
    const Expr *definition = definition_of(search, a);
    if (definition)
        return difference(search, definition, b);
    if (a->kind == EXPR_BINARY && (a->op == TOKEN_PLUS || a->op == TOKEN_MINUS)) {
        Range right = fk_range_of(search->facts, a->args[1]);
        if (fk_is_finite(right))
            return fk_sum(difference(search, a->args[0], b),
                          a->op == TOKEN_PLUS ? right : fk_negated(right));
        Range left = fk_range_of(search->facts, a->args[0]);
        if (fk_is_finite(left) && a->op == TOKEN_PLUS)
            return fk_sum(left, difference(search, a->args[1], b));
    }
    if (a->kind == EXPR_BUILTIN && a->builtin >= BUILTIN_MIN && a->builtin <= BUILTIN_CLAMP) {
        Range parts[3];
        for (int i = 0; i < a->count; i++)
            parts[i] = difference(search, a->args[i], b);
        return fk_range_builtin(a->builtin, TYPE_INT, parts);
    }
    return fk_any_value(TYPE_INT);
}

static Range difference(DistanceSearch *search, const Expr *a, const Expr *b)
{
    if (--search->steps_left < 0)
        return fk_any_value(TYPE_INT);
    if (fk_are_alike(a, b))
        return fk_point(0);
    Range range = fk_sum(fk_range_of(search->facts, a), fk_negated(fk_range_of(search->facts, b)));
    if (!fk_is_point(range))
        range = fk_overlap(range, difference_by_parts(search, a, b));
    if (!fk_is_finite(range))
        range = fk_overlap(range, fk_negated(difference_by_parts(search, b, a)));
    return range;
}

Range fk_distance(const Facts *facts, const Expr *expr, Value origin)
{
    Range range = fk_sum(fk_range_of(facts, expr), fk_negated(origin.range));
    if (expr->type != TYPE_INT || fk_is_point(origin.range))
        return range;
    DistanceSearch search = {facts, DISTANCE_STEPS};
    const Expr *start = valid_definition(&search, origin);
    return start ? fk_overlap(range, difference(&search, expr, start)) : range;
}

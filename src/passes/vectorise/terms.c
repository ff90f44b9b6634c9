/* The table that makes each term once, and the ranges of terms. */
#include "passes/vectorise/terms.h"

static bool has_range(const Type *type)
{
    return type == TYPE_INT || type == TYPE_BOOL;
}

static size_t bucket_of(const Expr *node, Term *const *args, int count)
{
    size_t hash = node->kind == EXPR_CONSTANT ? node->value->u : node->kind;
    for (int i = 0; i < count; i++)
        hash = hash * 31 + (size_t)args[i]->number;
    return (hash ^ (hash >> 8) ^ (hash >> 16)) % TERM_BUCKETS;
}

static bool is_same(const Term *term, const Expr *node, Term *const *args, int count)
{
    for (int i = 0; i < count; i++) {
        if (term->args[i] != args[i])
            return false;
    }
    return term->count == count && fk_same_operation(term->node, node);
}

/* Of a component of a vector that is known to stay below some extents. */
static Range range_of_component(const Expr *swizzle, const Term *vector)
{
    const int *extents = vector->node->kind == EXPR_VAR ? vector->node->var->extents : NULL;
    return extents ? (Range){0, extents[swizzle->swizzle[0]] - 1} : fk_any_value(swizzle->type);
}

static Range range_of_node(const Expr *node, Term *const *args, int count)
{
    if (node->kind == EXPR_CONSTANT)
        return fk_range_of_value(node->type, *node->value);
    if (node->kind == EXPR_SWIZZLE)
        return range_of_component(node, args[0]);
    Range ranges[MAX_TERM_ARGS] = {{0}};
    for (int i = 0; i < count; i++) {
        if (!has_range(fk_term_type(args[i])))
            return fk_any_value(node->type);
        ranges[i] = args[i]->range;
    }
    return fk_range_of_operation(node, count ? fk_term_type(args[0]) : NULL, ranges);
}

/* An int that may have overflowed can be any int, but no more than that. */
static Range within_type(const Type *type, Range range)
{
    return type == TYPE_INT && !fk_is_finite(range) ? fk_integer_limits(type) : range;
}

static Term *new_term(Terms *terms, const Expr *node, Range range)
{
    Job *job = terms->module->job;
    Term *term = NEW(job, Term);
    if (node->kind == EXPR_CONSTANT)
        term->node = fk_constant(terms->module, node->type, node->value, terms->at);
    else
        term->node = memcpy(NEW(job, Expr), node, sizeof *node);
    term->node->count = 0;
    term->node->at = terms->at;
    term->number = (int)terms->all.count;
    term->range = range;
    term->value_by = term->lane_by = node->kind == EXPR_VAR ? NO_LOOP_DECIDES : 0;
    PUSH(job, terms->all, term);
    return term;
}

static void adopt(Term *term, Term *arg)
{
    term->args[term->count++] = arg;
    term->value_by |= arg->value_by;
    term->lane_by = term->value_by;
    if (arg->height >= term->height)
        term->height = arg->height + 1;
    if (arg->earliest && (!term->earliest || arg->earliest->order > term->earliest->order))
        term->earliest = arg->earliest;
}

Term *fk_term(Terms *terms, const Expr *node, Term *const *args, int count)
{
    Term **bucket = &terms->buckets[bucket_of(node, args, count)];
    FOR_EACH (Term, known, *bucket) {
        if (is_same(known, node, args, count))
            return known;
    }
    Range range = fk_any_value(node->type);
    if (has_range(node->type))
        range = within_type(node->type, range_of_node(node, args, count));
    if (fk_is_point(range) && count > 0) {
        Scalar value = {.i = (int32_t)range.low};
        return fk_term(terms, &(Expr){EXPR_CONSTANT, .type = node->type, .value = &value}, NULL, 0);
    }
    Term *term = new_term(terms, node, range);
    for (int i = 0; i < count; i++)
        adopt(term, args[i]);
    term->next = *bucket;
    return *bucket = term;
}

Term *fk_term_int(Terms *terms, int value)
{
    return fk_term(terms, &(Expr){EXPR_CONSTANT, .type = TYPE_INT, .value = &(Scalar){.i = value}},
                   NULL, 0);
}

Term *fk_term_binary(Terms *terms, TokenKind op, Term *left, Term *right)
{
    return fk_term(terms, &(Expr){EXPR_BINARY, (uint8_t)op, .type = TYPE_INT},
                   (Term *[]){left, right}, 2);
}

Term *fk_term_leaf(Terms *terms, Var *var, StmtGap *gap, bool is_snapshot)
{
    Term *leaf = new_term(terms, &(Expr){EXPR_VAR, .type = var->type, .var = var},
                          within_type(var->type, fk_any_value(var->type)));
    leaf->earliest = gap;
    leaf->is_snapshot = is_snapshot;
    return leaf;
}

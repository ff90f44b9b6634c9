/* Turning terms back into code.
 *
 * A term is computed at the last place that comes before all its uses, and then moved out of each
 * loop that it does not depend on. That may be a place where it was not computed before, which no
 * term can harm: a fetch out of range only gives some other texel. */
#include "passes/vectorise/terms.h"

enum { MAX_SPELLED_HEIGHT = 32 };

static StmtGap *before_both(StmtGap *a, StmtGap *b)
{
    while (a->list != b->list) {
        if (a->depth > b->depth)
            a = a->outer;
        else
            b = b->outer;
    }
    return a->order < b->order ? a : b;
}

static void note_uses(Term *term, StmtGap *gap, int uses)
{
    term->place = term->place ? before_both(term->place, gap) : gap;
    term->uses = term->uses || uses > 1 ? 2 : 1;
}

void fk_use_term(Terms *terms, Term *term, Expr **slot, StmtGap *gap)
{
    note_uses(term, gap, 1);
    PUSH(terms->module->job, terms->uses, ((TermUse){slot, term}));
}

static StmtGap *out_of_loops(StmtGap *place, const StmtGap *earliest)
{
    for (StmtGap *gap = place; gap->outer && (!earliest || gap->outer->order >= earliest->order);
         gap = gap->outer) {
        if (gap->is_in_loop)
            place = gap->outer;
    }
    return place;
}

static bool is_fetch(const Term *term)
{
    return term->node->kind == EXPR_BUILTIN && fk_builtin_takes_sampler(term->node->builtin);
}

/* All the term's uses are known. */
static void settle(Term *term)
{
    StmtGap *place = term->is_snapshot ? term->earliest : out_of_loops(term->place, term->earliest);
    bool costs_nothing = term->count == 0 || fk_is_link(term->node);
    term->is_held = term->is_snapshot ||
                    (!costs_nothing && (term->uses > 1 || place != term->place || is_fetch(term)));
    if (term->is_held)
        term->place = place;
    for (int i = 0; i < term->count; i++)
        note_uses(term->args[i], term->place, term->is_held ? 1 : term->uses);
}

static Expr *spelling_of(Module *module, const Term *term)
{
    return term->uses > 1 ? fk_clone_expr(module, term->spelling) : term->spelling;
}

static const char *name_for(const Term *term)
{
    if (term->is_snapshot)
        return term->node->var->name->text;
    return is_fetch(term) ? "texel" : fk_term_type(term) == TYPE_INT ? "index" : "value";
}

static void spell(Module *module, Term *term)
{
    Expr *args[MAX_TERM_ARGS];
    const Expr *node = term->node;
    for (int i = 0; i < term->count; i++)
        args[i] = spelling_of(module, term->args[i]);
    Expr *expr = fk_expr_new(module, node->kind, node->type, node->at, args, term->count);
    uint16_t height = expr->height;
    *expr = *node;
    expr->count = term->count;
    expr->height = height;
    term->spelling = expr;
    if (!term->is_held && (height < MAX_SPELLED_HEIGHT || !fk_is_basic(node->type)))
        return;

    StmtGap *gap = term->place;
    Stmt *following = gap->added.last ? gap->added.last->next : *gap->link;
    Var *var = fk_temporary(module, &gap->added, name_for(term), node->type, expr, node->at);
    gap->added.last->next = following;
    *gap->link = gap->added.first;
    term->spelling = fk_var_ref(module, var, node->at);
}

void fk_place_terms(Terms *terms)
{
    Term **all = terms->all.items;
    for (size_t i = terms->all.count; i-- > 0;) {
        if (all[i]->uses)
            settle(all[i]);
    }
    for (size_t i = 0; i < terms->all.count; i++) {
        if (all[i]->uses)
            spell(terms->module, all[i]);
    }
    for (size_t i = 0; i < terms->uses.count; i++)
        *terms->uses.items[i].slot = spelling_of(terms->module, terms->uses.items[i].term);
}

/* Running the lanes of a texel in step.
 *
 * A variable is "varying" if the lanes may hold different values in it; each then has its own copy.
 * A statement that touches nothing varying runs once for all lanes, so a loop with such a header is
 * one loop. Any other statement is repeated for each lane, in the same order as before.
 *
 * A varying branch would take its loops with it, so it becomes a "region" instead: it is entered if
 * any lane takes it, and each lane has a mask that says whether it does. A lane that may be padding
 * has a mask from the start. Where a mask is off, the lane skips all that could be noticed, which
 * is writing to a variable from outside the region, looping, and indexing. */
#include "codegen/calls.h"
#include "passes/vectorise/vectorise.h"

typedef struct Spread {
    bool is_varying;
    int level; /* how many regions are around its declaration */
    Var *copies[];
} Spread;

typedef struct MaskedRegion {
    int level;
    Var *masks[MAX_LANES]; /* NULL for a lane that is sure to be on */
} MaskedRegion;

typedef struct Vectoriser {
    Module *module;
    int lanes;
    TABLE(Spread *) spreads;
    bool has_changed, shares_loop;
    int level, lane; /* of the visit at hand */
    bool writes_outside;
} Vectoriser;

/* Finding what varies ------------------------------------------------------------------------- */

static Spread *spread_of(Vectoriser *vectoriser, const Var *var)
{
    Job *job = vectoriser->module->job;
    if (!TABLE_GET(vectoriser->spreads, var))
        TABLE_SET(job, vectoriser->spreads, var,
                  fk_job_zeroed(job, sizeof(Spread) + sizeof(Var *) * (size_t)vectoriser->lanes));
    return TABLE_GET(vectoriser->spreads, var);
}

static bool is_varying(const Vectoriser *vectoriser, const Var *var)
{
    const Spread *spread = TABLE_GET(vectoriser->spreads, var);
    return spread && spread->is_varying;
}

static bool mentions_varying(const Vectoriser *vectoriser, const Expr *expr)
{
    for (int i = 0; expr && i < expr->count; i++) {
        if (mentions_varying(vectoriser, expr->args[i]))
            return true;
    }
    return expr && expr->kind == EXPR_VAR && is_varying(vectoriser, expr->var);
}

static bool diverges(const Vectoriser *vectoriser, const Stmt *stmt);

static bool has_varying_jump(const Vectoriser *vectoriser, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (fk_jumps_out_of(stmt) &&
            (diverges(vectoriser, stmt) || has_varying_jump(vectoriser, stmt->body) ||
             has_varying_jump(vectoriser, stmt->otherwise)))
            return true;
    }
    return false;
}

/* Whether the lanes cannot run the statement as one. */
static bool diverges(const Vectoriser *vectoriser, const Stmt *stmt)
{
    FOR_EACH (const Stmt, init, stmt->init) {
        if (diverges(vectoriser, init))
            return true;
    }
    return stmt->kind == STMT_SWITCH ||
           (stmt->kind == STMT_DECLARE && is_varying(vectoriser, stmt->var)) ||
           mentions_varying(vectoriser, stmt->expr) || mentions_varying(vectoriser, stmt->step) ||
           (stmt->kind == STMT_LOOP && has_varying_jump(vectoriser, stmt->body));
}

/* For a statement that diverges. */
static bool becomes_region(const Vectoriser *vectoriser, const Stmt *stmt)
{
    Stmt alone = fk_alone(stmt);
    return stmt->kind == STMT_IF && !fk_jumps_out_of(stmt) &&
           fk_weigh(vectoriser->module, &alone).loops > 0;
}

static void make_varying(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Vectoriser *vectoriser = context;
    vectoriser->has_changed |= !is_varying(vectoriser, var);
    spread_of(vectoriser, var)->is_varying = true;
}

static void vary_if_outside(Var *var, const Expr *writer, void *context)
{
    Vectoriser *vectoriser = context;
    if (spread_of(vectoriser, var)->level < vectoriser->level)
        make_varying(var, writer, context);
}

static void find_varying(Vectoriser *vectoriser, const Stmt *first, int level)
{
    FOR_EACH (const Stmt, stmt, first) {
        bool is_divergent = diverges(vectoriser, stmt);
        if (stmt->kind == STMT_DECLARE) {
            spread_of(vectoriser, stmt->var)->level = level;
            if (is_divergent)
                make_varying(stmt->var, NULL, vectoriser);
        }
        if (is_divergent && !becomes_region(vectoriser, stmt)) {
            Stmt alone = fk_alone(stmt);
            fk_visit_stmt_writes(&alone, make_varying, vectoriser);
            continue;
        }
        find_varying(vectoriser, stmt->init, level);
        vectoriser->level = level;
        vectoriser->shares_loop |= stmt->kind == STMT_LOOP;
        Stmt header = {.expr = stmt->expr, .step = stmt->step};
        fk_visit_stmt_writes(&header, is_divergent ? make_varying : vary_if_outside, vectoriser);
        find_varying(vectoriser, stmt->body, level + is_divergent);
        find_varying(vectoriser, stmt->otherwise, level + is_divergent);
    }
}

/* Writing the lanes --------------------------------------------------------------------------- */

static Expr *name_copy(Expr *expr, void *context)
{
    Vectoriser *vectoriser = context;
    if (expr->kind == EXPR_VAR && is_varying(vectoriser, expr->var))
        expr->var = spread_of(vectoriser, expr->var)->copies[vectoriser->lane];
    return expr;
}

static Stmt *copy_for_lane(Vectoriser *vectoriser, const Stmt *alone, int lane)
{
    Stmt *copy = fk_clone_stmts(vectoriser->module, alone);
    if (copy->kind == STMT_DECLARE)
        spread_of(vectoriser, alone->var)->copies[lane] = copy->var;
    vectoriser->lane = lane;
    fk_rewrite_exprs(copy, name_copy, vectoriser);
    return copy;
}

static void find_outside_write(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Vectoriser *vectoriser = context;
    vectoriser->writes_outside |= spread_of(vectoriser, var)->level < vectoriser->level;
}

static bool could_be_noticed(Vectoriser *vectoriser, const Stmt *alone, const MaskedRegion *region)
{
    Weight weight = fk_weigh(vectoriser->module, alone);
    vectoriser->level = region->level;
    vectoriser->writes_outside = false;
    fk_visit_stmt_writes(alone, find_outside_write, vectoriser);
    return vectoriser->writes_outside || weight.loops > 0 || weight.has_free_index;
}

static void append_masked(Module *module, StmtList *out, Var *mask, Stmt *stmt)
{
    if (mask && stmt->kind == STMT_DECLARE) {
        Stmt *store = fk_set(module, stmt->var, stmt->expr);
        stmt->expr = fk_zero(module, stmt->var->type, stmt->at);
        fk_append(out, stmt);
        stmt = store;
    }
    fk_append(out, mask ? fk_if(module, fk_var_ref(module, mask, stmt->at), stmt, NULL) : stmt);
}

static void repeat(Vectoriser *vectoriser, const Stmt *stmt, const MaskedRegion *region,
                   StmtList *out)
{
    bool needs_masks = could_be_noticed(vectoriser, stmt, region);
    for (int lane = 0; lane < vectoriser->lanes; lane++)
        append_masked(vectoriser->module, out, needs_masks ? region->masks[lane] : NULL,
                      copy_for_lane(vectoriser, stmt, lane));
}

static Stmt *vectorise_stmts(Vectoriser *vectoriser, Stmt *first, const MaskedRegion *region);

/* `conditions` has one for each lane, evaluated only where the lane is on. */
static MaskedRegion narrow(const Vectoriser *vectoriser, const MaskedRegion *outer,
                           Expr **conditions, StmtList *out)
{
    Module *module = vectoriser->module;
    MaskedRegion inner = {.level = outer->level + 1};
    for (int lane = 0; lane < vectoriser->lanes; lane++) {
        Expr *holds = conditions[lane];
        if (outer->masks[lane])
            holds = fk_binary(module, TOKEN_AND, fk_var_ref(module, outer->masks[lane], holds->at),
                              holds);
        inner.masks[lane] = fk_temporary(module, out, "taken", TYPE_BOOL, holds, holds->at);
    }
    return inner;
}

static void enter_region(Vectoriser *vectoriser, Stmt *arm, const MaskedRegion *region,
                         StmtList *out)
{
    Module *module = vectoriser->module;
    if (!arm)
        return;
    Expr *any = fk_var_ref(module, region->masks[0], arm->at);
    for (int lane = 1; lane < vectoriser->lanes; lane++)
        any = fk_binary(module, TOKEN_OR, any, fk_var_ref(module, region->masks[lane], arm->at));
    fk_append(out, fk_if(module, any, vectorise_stmts(vectoriser, arm, region), NULL));
}

static void vectorise_branch(Vectoriser *vectoriser, const Stmt *branch, const MaskedRegion *outer,
                             StmtList *out)
{
    Module *module = vectoriser->module;
    Expr *conditions[MAX_LANES];
    for (int lane = 0; lane < vectoriser->lanes; lane++)
        conditions[lane] =
            copy_for_lane(vectoriser, fk_expr_stmt(module, branch->expr), lane)->expr;
    MaskedRegion then = narrow(vectoriser, outer, conditions, out);
    enter_region(vectoriser, branch->body, &then, out);

    for (int lane = 0; lane < vectoriser->lanes; lane++)
        conditions[lane] =
            fk_unary(module, TOKEN_NOT, fk_var_ref(module, then.masks[lane], branch->at));
    MaskedRegion otherwise = narrow(vectoriser, outer, conditions, out);
    enter_region(vectoriser, branch->otherwise, &otherwise, out);
}

static Stmt *vectorise_stmts(Vectoriser *vectoriser, Stmt *first, const MaskedRegion *region)
{
    StmtList out = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        stmt->next = NULL;
        if (!diverges(vectoriser, stmt)) {
            stmt->body = vectorise_stmts(vectoriser, stmt->body, region);
            stmt->otherwise = vectorise_stmts(vectoriser, stmt->otherwise, region);
            fk_append(&out, stmt);
        } else if (becomes_region(vectoriser, stmt)) {
            vectorise_branch(vectoriser, stmt, region, &out);
        } else {
            repeat(vectoriser, stmt, region, &out);
        }
    }
    return out.first;
}

/* In and out of main -------------------------------------------------------------------------- */

static bool differs_by_lane(const Calls *calls, const LaneValues *input)
{
    for (int lane = 1; lane < calls->count; lane++) {
        if (!fk_are_alike(input->lanes[lane], input->lanes[0]))
            return true;
    }
    return false;
}

static void declare_param(Vectoriser *vectoriser, Var *param, const LaneValues *values,
                          StmtList *out)
{
    Module *module = vectoriser->module;
    Spread *spread = spread_of(vectoriser, param);
    param->storage = VAR_LOCAL;
    for (int lane = 0; lane < vectoriser->lanes; lane++) {
        if (spread->is_varying)
            param = fk_var_new(module, param->name, param->type, VAR_LOCAL, param->at);
        if (lane == 0 || spread->is_varying)
            fk_append(
                out, fk_declare(module, param,
                                values->place ? fk_clone_expr(module, values->lanes[lane]) : NULL));
        spread->copies[lane] = param;
    }
}

static void store_result(Vectoriser *vectoriser, const Var *param, const LaneValues *result,
                         const MaskedRegion *region, StmtList *out)
{
    Module *module = vectoriser->module;
    for (int lane = 0; lane < vectoriser->lanes; lane++) {
        Expr *place = fk_clone_expr(module, result->lanes[lane]);
        Expr *value = fk_var_ref(module, spread_of(vectoriser, param)->copies[lane], place->at);
        append_masked(module, out, region->masks[lane],
                      fk_expr_stmt(module, fk_assign(module, place, value)));
    }
}

static void replace_calls(Vectoriser *vectoriser, const Calls *calls, const Function *element)
{
    Module *module = vectoriser->module;
    const LaneValues *values = calls->values.items;
    Stmt *rest = *calls->end;
    StmtList out = {0};
    MaskedRegion whole = {0};
    for (size_t i = 0; i < calls->declaration_count; i++)
        fk_append(&out, calls->declarations[i]);
    for (int lane = 0; lane < calls->count; lane++) {
        const Expr *guard = calls->guards[lane];
        if (guard)
            whole.masks[lane] = fk_temporary(module, &out, "is_element", TYPE_BOOL,
                                             fk_clone_expr(module, guard), guard->at);
    }
    for (int i = 0; i < element->param_count; i++)
        declare_param(vectoriser, element->params[i], &values[i], &out);
    fk_append_all(&out, vectorise_stmts(vectoriser, element->body, &whole));
    for (int i = 0; i < element->param_count; i++) {
        if (!values[i].place)
            store_result(vectoriser, element->params[i], &values[i], &whole, &out);
    }
    *calls->start = fk_join(out.first, rest);
}

bool fk_vectorise_lanes(Module *module, const Function *element)
{
    const Calls *calls = module->calls;
    Vectoriser vectoriser = {.module = module, .lanes = calls->count};
    for (int i = 0; i < element->param_count; i++) {
        const LaneValues *values = &calls->values.items[i];
        spread_of(&vectoriser, element->params[i])->is_varying =
            values->place && differs_by_lane(calls, values);
    }
    do {
        vectoriser.has_changed = vectoriser.shares_loop = false;
        find_varying(&vectoriser, element->body, 0);
    } while (vectoriser.has_changed);
    if (!vectoriser.shares_loop && fk_weigh(module, element->body).reads == 0)
        return false;

    replace_calls(&vectoriser, calls, element);
    module->calls = NULL;
    module->main->is_trusted = false;
    module->main->is_checked |= element->is_checked;
    return true;
}

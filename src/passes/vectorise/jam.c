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
#include "passes/vectorise/vectorise.h"

typedef struct Spread {
    bool is_varying;
    int level; /* how many regions are around its declaration */
    Var *copies[];
} Spread;

typedef struct Region {
    int level;
    Var *masks[MAX_LANES]; /* NULL for a lane that is sure to be on */
} Region;

typedef struct Jammer {
    Module *module;
    int lanes;
    unsigned stamp; /* on the variables whose `note` is a Spread */
    bool has_changed, shares_loop;
    int level, lane; /* of the visit at hand */
    bool writes_outside;
} Jammer;

/* Finding what varies ------------------------------------------------------------------------- */

static Spread *spread_of(const Jammer *jammer, Var *var)
{
    if (var->stamp != jammer->stamp) {
        var->stamp = jammer->stamp;
        var->note = fk_job_zeroed(jammer->module->job,
                                  sizeof(Spread) + sizeof(Var *) * (size_t)jammer->lanes);
    }
    return var->note;
}

static bool is_varying(const Jammer *jammer, const Var *var)
{
    return var->stamp == jammer->stamp && ((const Spread *)var->note)->is_varying;
}

static bool mentions_varying(const Jammer *jammer, const Expr *expr)
{
    for (int i = 0; expr && i < expr->count; i++) {
        if (mentions_varying(jammer, expr->args[i]))
            return true;
    }
    return expr && expr->kind == EXPR_VAR && is_varying(jammer, expr->var);
}

static bool diverges(const Jammer *jammer, const Stmt *stmt);

static bool has_varying_jump(const Jammer *jammer, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (fk_jumps_out_of(stmt) &&
            (diverges(jammer, stmt) || has_varying_jump(jammer, stmt->body) ||
             has_varying_jump(jammer, stmt->otherwise)))
            return true;
    }
    return false;
}

/* Whether the lanes cannot run the statement as one. */
static bool diverges(const Jammer *jammer, const Stmt *stmt)
{
    FOR_EACH (const Stmt, init, stmt->init) {
        if (diverges(jammer, init))
            return true;
    }
    return stmt->kind == STMT_SWITCH ||
           (stmt->kind == STMT_DECLARE && is_varying(jammer, stmt->var)) ||
           mentions_varying(jammer, stmt->expr) || mentions_varying(jammer, stmt->step) ||
           (stmt->kind == STMT_LOOP && has_varying_jump(jammer, stmt->body));
}

/* For a statement that diverges. */
static bool becomes_region(const Jammer *jammer, const Stmt *stmt)
{
    Stmt alone = fk_alone(stmt);
    return stmt->kind == STMT_IF && !fk_jumps_out_of(stmt) &&
           fk_weigh(jammer->module, &alone).loops > 0;
}

static void make_varying(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Jammer *jammer = context;
    jammer->has_changed |= !is_varying(jammer, var);
    spread_of(jammer, var)->is_varying = true;
}

static void vary_if_outside(Var *var, const Expr *writer, void *context)
{
    const Jammer *jammer = context;
    if (spread_of(jammer, var)->level < jammer->level)
        make_varying(var, writer, context);
}

static void find_varying(Jammer *jammer, const Stmt *first, int level)
{
    FOR_EACH (const Stmt, stmt, first) {
        bool is_divergent = diverges(jammer, stmt);
        if (stmt->kind == STMT_DECLARE) {
            spread_of(jammer, stmt->var)->level = level;
            if (is_divergent)
                make_varying(stmt->var, NULL, jammer);
        }
        if (is_divergent && !becomes_region(jammer, stmt)) {
            Stmt alone = fk_alone(stmt);
            fk_visit_stmt_writes(&alone, make_varying, jammer);
            continue;
        }
        find_varying(jammer, stmt->init, level);
        jammer->level = level;
        jammer->shares_loop |= stmt->kind == STMT_LOOP;
        Stmt header = {.expr = stmt->expr, .step = stmt->step};
        fk_visit_stmt_writes(&header, is_divergent ? make_varying : vary_if_outside, jammer);
        find_varying(jammer, stmt->body, level + is_divergent);
        find_varying(jammer, stmt->otherwise, level + is_divergent);
    }
}

/* Writing the lanes --------------------------------------------------------------------------- */

static Expr *name_copy(Expr *expr, void *context)
{
    const Jammer *jammer = context;
    if (expr->kind == EXPR_VAR && is_varying(jammer, expr->var))
        expr->var = spread_of(jammer, expr->var)->copies[jammer->lane];
    return expr;
}

static Stmt *copy_for_lane(Jammer *jammer, const Stmt *alone, int lane)
{
    Stmt *copy = fk_clone_stmts(jammer->module, alone);
    if (copy->kind == STMT_DECLARE)
        spread_of(jammer, alone->var)->copies[lane] = copy->var;
    jammer->lane = lane;
    fk_rewrite_exprs(copy, name_copy, jammer);
    return copy;
}

static void find_outside_write(Var *var, const Expr *writer, void *context)
{
    (void)writer;
    Jammer *jammer = context;
    jammer->writes_outside |= spread_of(jammer, var)->level < jammer->level;
}

static bool could_be_noticed(Jammer *jammer, const Stmt *alone, const Region *region)
{
    Weight weight = fk_weigh(jammer->module, alone);
    jammer->level = region->level;
    jammer->writes_outside = false;
    fk_visit_stmt_writes(alone, find_outside_write, jammer);
    return jammer->writes_outside || weight.loops > 0 || weight.has_free_index;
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

static void repeat(Jammer *jammer, const Stmt *stmt, const Region *region, StmtList *out)
{
    bool needs_masks = could_be_noticed(jammer, stmt, region);
    for (int lane = 0; lane < jammer->lanes; lane++)
        append_masked(jammer->module, out, needs_masks ? region->masks[lane] : NULL,
                      copy_for_lane(jammer, stmt, lane));
}

static Stmt *jam_stmts(Jammer *jammer, Stmt *first, const Region *region);

/* `conditions` has one for each lane, evaluated only where the lane is on. */
static Region narrow(const Jammer *jammer, const Region *outer, Expr **conditions, StmtList *out)
{
    Module *module = jammer->module;
    Region inner = {.level = outer->level + 1};
    for (int lane = 0; lane < jammer->lanes; lane++) {
        Expr *holds = conditions[lane];
        if (outer->masks[lane])
            holds = fk_binary(module, TOKEN_AND, fk_var_ref(module, outer->masks[lane], holds->at),
                              holds);
        inner.masks[lane] = fk_temporary(module, out, "taken", TYPE_BOOL, holds, holds->at);
    }
    return inner;
}

static void enter_region(Jammer *jammer, Stmt *arm, const Region *region, StmtList *out)
{
    Module *module = jammer->module;
    if (!arm)
        return;
    Expr *any = fk_var_ref(module, region->masks[0], arm->at);
    for (int lane = 1; lane < jammer->lanes; lane++)
        any = fk_binary(module, TOKEN_OR, any, fk_var_ref(module, region->masks[lane], arm->at));
    fk_append(out, fk_if(module, any, jam_stmts(jammer, arm, region), NULL));
}

static void jam_branch(Jammer *jammer, const Stmt *branch, const Region *outer, StmtList *out)
{
    Module *module = jammer->module;
    Expr *conditions[MAX_LANES];
    for (int lane = 0; lane < jammer->lanes; lane++)
        conditions[lane] = copy_for_lane(jammer, fk_expr_stmt(module, branch->expr), lane)->expr;
    Region then = narrow(jammer, outer, conditions, out);
    enter_region(jammer, branch->body, &then, out);

    for (int lane = 0; lane < jammer->lanes; lane++)
        conditions[lane] =
            fk_unary(module, TOKEN_NOT, fk_var_ref(module, then.masks[lane], branch->at));
    Region otherwise = narrow(jammer, outer, conditions, out);
    enter_region(jammer, branch->otherwise, &otherwise, out);
}

static Stmt *jam_stmts(Jammer *jammer, Stmt *first, const Region *region)
{
    StmtList out = {0};
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        stmt->next = NULL;
        if (!diverges(jammer, stmt)) {
            stmt->body = jam_stmts(jammer, stmt->body, region);
            stmt->otherwise = jam_stmts(jammer, stmt->otherwise, region);
            fk_append(&out, stmt);
        } else if (becomes_region(jammer, stmt)) {
            jam_branch(jammer, stmt, region, &out);
        } else {
            repeat(jammer, stmt, region, &out);
        }
    }
    return out.first;
}

/* In and out of main -------------------------------------------------------------------------- */

static bool slot_varies(const Element *element, const Slot *slot)
{
    for (int lane = 1; lane < element->lanes; lane++) {
        if (!fk_are_alike(slot->lanes[lane], slot->lanes[0]))
            return true;
    }
    return false;
}

static void declare_slot(Jammer *jammer, const Slot *slot, StmtList *out)
{
    Module *module = jammer->module;
    Var *param = slot->param;
    Spread *spread = spread_of(jammer, param);
    param->storage = VAR_LOCAL;
    for (int lane = 0; lane < jammer->lanes; lane++) {
        Expr *value = slot->target ? fk_clone_expr(module, slot->lanes[lane]) : NULL;
        if (lane == 0 || spread->is_varying) {
            param = spread->is_varying
                        ? fk_var_new(module, param->name, param->type, VAR_LOCAL, param->at)
                        : param;
            fk_append(out, fk_declare(module, param, value));
        }
        spread->copies[lane] = param;
    }
}

static void store_result(Jammer *jammer, const Slot *slot, const Region *region, StmtList *out)
{
    Module *module = jammer->module;
    for (int lane = 0; lane < jammer->lanes; lane++) {
        Expr *place = slot->lanes[lane];
        Expr *value = fk_var_ref(module, spread_of(jammer, slot->param)->copies[lane], place->at);
        append_masked(module, out, region->masks[lane],
                      fk_expr_stmt(module, fk_assign(module, place, value)));
    }
}

static Stmt *jammed(Jammer *jammer, const Element *element)
{
    Module *module = jammer->module;
    const Slot *slots = element->slots.items;
    StmtList out = {0};
    Region whole = {0};
    for (size_t i = 0; i < element->declarations.count; i++)
        fk_append(&out, element->declarations.items[i]);
    for (int lane = 0; lane < element->lanes; lane++) {
        const Expr *guard = element->guards[lane];
        if (guard)
            whole.masks[lane] = fk_temporary(module, &out, "is_element", TYPE_BOOL,
                                             fk_clone_expr(module, guard), guard->at);
    }
    for (size_t i = 0; i < element->slots.count; i++)
        declare_slot(jammer, &slots[i], &out);
    fk_append_all(&out, jam_stmts(jammer, element->function->body, &whole));
    for (size_t i = 0; i < element->slots.count; i++) {
        if (!slots[i].target)
            store_result(jammer, &slots[i], &whole, &out);
    }
    fk_append_all(&out, element->rest);
    return out.first;
}

bool fk_jam_lanes(Module *module, const Element *element)
{
    Jammer jammer = {.module = module, .lanes = element->lanes, .stamp = ++module->stamp};
    const Stmt *body = element->function->body;
    for (size_t i = 0; i < element->slots.count; i++) {
        const Slot *slot = &element->slots.items[i];
        spread_of(&jammer, slot->param)->is_varying = slot->target && slot_varies(element, slot);
    }
    do {
        jammer.has_changed = jammer.shares_loop = false;
        find_varying(&jammer, body, 0);
    } while (jammer.has_changed);
    if (!jammer.shares_loop && fk_weigh(module, body).reads == 0)
        return false;

    *element->start = jammed(&jammer, element);
    module->main->is_trusted = false;
    module->main->is_checked |= element->function->is_checked;
    return true;
}

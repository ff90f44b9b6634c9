/* A switch becomes a flat run of ifs, one for each group of labels.
 *
 * The usual way, a loop of one trip for `break` to leave, would capture `continue` and spend the
 * driver's loop budget. Here a flag says whether control is running through the cases: a label
 * that matches sets it, and a break clears it. At most one label matches, so it stays clear.
 * A group that is neither fallen into nor left early needs no flag. */
#include "passes/lower_parts.h"

typedef struct Switch {
    Module *module;
    StmtList *out;
    Location at;
    Var *selector;
    Var *running; /* NULL until a group needs it */
    VECTOR(Expr *) labels;
} Switch;

static Expr *running(Switch *s)
{
    if (!s->running)
        s->running = fk_temporary(s->module, s->out, "running", TYPE_BOOL,
                                  fk_bool(s->module, false, s->at), s->at);
    return fk_var_ref(s->module, s->running, s->at);
}

/* Moves a declaration to `outer`, where the ifs that follow can see it, and leaves its initialiser
 * behind in `inner` as an assignment. Any other statement goes to `inner`. */
static void split_declaration(Module *module, Stmt *stmt, StmtList *outer, StmtList *inner)
{
    if (stmt->kind != STMT_DECLARE) {
        fk_append(inner, stmt);
        return;
    }
    if (stmt->expr && !stmt->var->value) {
        fk_append(inner, fk_set(module, stmt->var, stmt->expr));
        stmt->expr = NULL;
        stmt->var->read_only = false;
    }
    fk_append(outer, stmt);
}

static bool replace_breaks(Switch *s, Stmt **list);

/* True if the statement held a break of the switch. */
static bool replace_breaks_within(Switch *s, Stmt *stmt)
{
    if (stmt->kind == STMT_BREAK) {
        stmt->kind = STMT_EXPR;
        stmt->expr = fk_assign(s->module, running(s), fk_bool(s->module, false, stmt->at));
        return true;
    }
    if (stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK)
        return false;
    bool in_body = replace_breaks(s, &stmt->body);
    bool in_otherwise = replace_breaks(s, &stmt->otherwise);
    return in_body || in_otherwise;
}

/* Each stretch of statements that follows a break goes under `if (running)`. The stretches stand
 * side by side, so a thousand breaks nest no deeper than one. */
static bool replace_breaks(Switch *s, Stmt **list)
{
    StmtList out = {0}, stretch = {0};
    bool follows_break = false;
    for (Stmt *stmt = *list, *next; stmt; stmt = next) {
        next = stmt->next;
        bool breaks = replace_breaks_within(s, stmt);
        if (follows_break)
            split_declaration(s->module, stmt, &out, &stretch);
        else
            fk_append(&out, stmt);
        if (stretch.first && (breaks || !next)) {
            fk_append(&out, fk_if(s->module, running(s), stretch.first, NULL));
            stretch = (StmtList){0};
        }
        follows_break |= breaks;
    }
    *list = out.first;
    return follows_break;
}

/* True if the statements ended in a break. */
static bool remove_final_break(Stmt **list)
{
    if (!*list)
        return false;
    while ((*list)->next)
        list = &(*list)->next;
    if ((*list)->kind == STMT_BLOCK)
        return remove_final_break(&(*list)->body);
    if ((*list)->kind != STMT_BREAK)
        return false;
    *list = NULL;
    return true;
}

/* Balanced, so that its height does not grow with the number of labels. */
static Expr *matches_any(Switch *s, size_t first, size_t count)
{
    Module *module = s->module;
    if (s->labels.count == 0)
        return fk_bool(module, false, s->at);
    if (count == 1)
        return fk_binary(module, TOKEN_EQUAL, fk_var_ref(module, s->selector, s->at),
                         fk_clone_expr(module, s->labels.items[first]));
    size_t half = (count + 1) / 2;
    Expr *left = matches_any(s, first, half);
    return fk_binary(module, TOKEN_OR, left, matches_any(s, first + half, count - half));
}

/* Consecutive labels, and the statements up to the next label. */
typedef struct Group {
    size_t first_label, label_count;
    bool is_default, is_last;
    StmtList body;
} Group;

/* Returns the next group's first label. A variable's scope is all the rest of the switch, so
 * declarations leave their group. */
static Stmt *read_group(Switch *s, Stmt *stmt, Group *group)
{
    for (; stmt && stmt->kind == STMT_CASE; stmt = stmt->next) {
        if (stmt->expr)
            group->label_count++;
        else
            group->is_default = true;
    }
    for (Stmt *next; stmt && stmt->kind != STMT_CASE; stmt = next) {
        next = stmt->next;
        split_declaration(s->module, stmt, s->out, &group->body);
    }
    return stmt;
}

static Expr *selects(Switch *s, const Group *group)
{
    if (!group->is_default)
        return matches_any(s, group->first_label, group->label_count);
    Expr *none = fk_unary(s->module, TOKEN_NOT, matches_any(s, 0, s->labels.count));
    if (group->label_count == 0)
        return none;
    return fk_binary(s->module, TOKEN_OR, matches_any(s, group->first_label, group->label_count),
                     none);
}

/* True if control may fall from the group into the next. */
static bool append_group(Switch *s, const Group *group, bool is_fallen_into)
{
    Module *module = s->module;
    Stmt *body = group->body.first;
    bool falls_out = !remove_final_break(&body) && !group->is_last && fk_falls_through(body);
    bool leaves_early = replace_breaks(s, &body);

    Expr *condition = selects(s, group);
    if (is_fallen_into)
        condition = fk_binary(module, TOKEN_OR, running(s), condition);
    if (falls_out || leaves_early) {
        fk_append(s->out, fk_expr_stmt(module, fk_assign(module, running(s), condition)));
        condition = running(s);
    }
    if (body)
        fk_append(s->out, fk_if(module, condition, body, NULL));
    return falls_out;
}

void fk_lower_switch(Module *module, Stmt *stmt, StmtList *out)
{
    StmtList block = {0};
    Switch s = {.module = module, .out = &block, .at = stmt->at};
    s.selector = fk_temporary(module, &block, "selector", stmt->expr->type, stmt->expr, stmt->at);
    FOR_EACH (Stmt, label, stmt->body)
        if (label->kind == STMT_CASE && label->expr)
            PUSH(module->job, s.labels, label->expr);

    Group group = {0};
    bool falls = false;
    for (Stmt *next = stmt->body; next;) {
        group = (Group){.first_label = group.first_label + group.label_count};
        next = read_group(&s, next, &group);
        group.is_last = !next;
        falls = append_group(&s, &group, falls);
    }
    fk_append(out, fk_block(module, block.first, stmt->at));
}

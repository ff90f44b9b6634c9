/* A switch becomes a flat run of ifs, one for each group of labels.
 *
 * The usual way, a loop of one trip for `break` to leave, would capture `continue` and spend the
 * driver's loop budget. Here a flag says whether control is running through the cases: a label
 * that matches sets it, and a break clears it. At most one label matches, so it stays clear.
 * A group that is neither fallen into nor left early needs no flag. */
#include "passes/lower/parts.h"

typedef struct Switch {
    Module *module;
    StmtList *out;
    Location at;
    Var *selector;
    Flag running;
    VECTOR(Expr *) labels;
} Switch;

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
        fk_split_declaration(s->module, stmt, s->out, &group->body);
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
    bool leaves_early = fk_jumps_to_flag(&s->running, &body, STMT_BREAK);

    Expr *condition = selects(s, group);
    if (is_fallen_into)
        condition = fk_binary(module, TOKEN_OR, fk_flag_ref(&s->running), condition);
    if (falls_out || leaves_early) {
        fk_append(s->out,
                  fk_expr_stmt(module, fk_assign(module, fk_flag_ref(&s->running), condition)));
        condition = fk_flag_ref(&s->running);
    }
    if (body)
        fk_append(s->out, fk_if(module, condition, body, NULL));
    return falls_out;
}

void fk_lower_switch(Module *module, Stmt *stmt, StmtList *out)
{
    StmtList block = {0};
    Switch s = {.module = module, .out = &block, .at = stmt->at};
    s.running = (Flag){.module = module, .out = &block, .at = stmt->at};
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

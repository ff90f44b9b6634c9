/* Jumping to the end of some statements, which GLSL has no goto for: a return once it is inlined,
 * a continue or a break once its loop is unrolled.
 *
 * A loop of one trip always serves, but it draws on the driver's loop budget. So the usual shape,
 * `if (c) return; rest`, first becomes `if (!c) rest`. */
#include "passes/tools/walk.h"

/* Of the else arms that are made for one list. */
enum { MAX_ADDED_DEPTH = 12 };

typedef struct Catcher {
    Module *module;
    StmtList before;
    Var *flag; /* set by a jump that one break cannot finish */
    int rewritten;
} Catcher;

/* Makes the `if` or the block the last of its list, if what follows it can move inside. */
static bool absorb_rest(Stmt *stmt)
{
    Stmt **arm = &stmt->body;
    if (stmt->kind == STMT_IF && !fk_falls_through(stmt->body))
        arm = &stmt->otherwise;
    else if (stmt->kind == STMT_IF && fk_falls_through(stmt->otherwise))
        return false;
    *arm = fk_join(*arm, stmt->next);
    stmt->next = NULL;
    return true;
}

Stmt **fk_first_with_jump(Stmt **list, StmtKind kind)
{
    while (*list && !fk_stmt_has_jump(*list, kind))
        list = &(*list)->next;
    return list;
}

/* Removes the jumps that are, or can be made, the last thing that the list does. */
static void drop_final_jumps(Stmt **list, StmtKind kind, int room)
{
    list = fk_first_with_jump(list, kind);
    Stmt *stmt = *list;
    if (!stmt)
        return;
    if (stmt->kind == kind) {
        *list = NULL;
        return;
    }
    if (stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK)
        return;
    if (stmt->next && (room-- == 0 || !absorb_rest(stmt)))
        return;
    drop_final_jumps(&stmt->body, kind, room);
    drop_final_jumps(&stmt->otherwise, kind, room);
}

static Stmt *break_if_flagged(Catcher *catcher, Location at)
{
    Module *module = catcher->module;
    return fk_if(module, fk_var_ref(module, catcher->flag, at), fk_stmt_new(module, STMT_BREAK, at),
                 NULL);
}

/* Turns the jump at `place` into `flag = true; break;`, and returns the break. */
static Stmt *flag_and_break(Catcher *catcher, Stmt **place, const char *name)
{
    Module *module = catcher->module;
    Stmt *jump = *place;
    if (!catcher->flag)
        catcher->flag = fk_temporary(module, &catcher->before, name, TYPE_BOOL,
                                     fk_bool(module, false, jump->at), jump->at);
    *place = fk_set(module, catcher->flag, fk_bool(module, true, jump->at));
    (*place)->next = jump;
    jump->kind = STMT_BREAK;
    catcher->rewritten++;
    return jump;
}

static void returns_to_breaks(Catcher *catcher, Stmt **list, bool is_nested)
{
    for (; *list; list = &(*list)->next) {
        Stmt *stmt = *list;
        if (stmt->kind == STMT_RETURN) {
            if (is_nested)
                flag_and_break(catcher, list, "returned");
            stmt->kind = STMT_BREAK;
            continue;
        }
        bool takes_breaks = stmt->kind == STMT_LOOP || stmt->kind == STMT_SWITCH;
        int rewritten = catcher->rewritten;
        returns_to_breaks(catcher, &stmt->body, is_nested || takes_breaks);
        returns_to_breaks(catcher, &stmt->otherwise, is_nested);
        if (takes_breaks && catcher->rewritten > rewritten)
            stmt->next = fk_join(break_if_flagged(catcher, stmt->at), stmt->next);
    }
}

/* The breaks of the loop around the statements, which a loop put in between would take. */
static void flag_breaks(Catcher *catcher, Stmt **list)
{
    for (; *list; list = &(*list)->next) {
        Stmt *stmt = *list;
        if (stmt->kind == STMT_BREAK) {
            flag_and_break(catcher, list, "stopped");
            list = &(*list)->next;
        } else if (stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK) {
            flag_breaks(catcher, &stmt->body);
            flag_breaks(catcher, &stmt->otherwise);
        }
    }
}

Stmt *fk_catch_jumps(Module *module, Stmt *first, StmtKind kind)
{
    /* An unrolled loop has a break for each trip, so else arms would nest as deeply. */
    drop_final_jumps(&first, kind, kind == STMT_BREAK ? 0 : MAX_ADDED_DEPTH);
    Stmt **rest = fk_first_with_jump(&first, kind);
    if (!*rest)
        return first;

    Catcher catcher = {.module = module};
    Stmt *loop = fk_counted_loop(module, "once", 1, (*rest)->at);
    loop->runs_once = true;
    loop->body = *rest;
    if (kind == STMT_RETURN)
        returns_to_breaks(&catcher, &loop->body, false);
    else if (kind == STMT_CONTINUE)
        flag_breaks(&catcher, &loop->body);

    fk_append(&catcher.before, loop);
    if (kind == STMT_CONTINUE && catcher.flag)
        fk_append(&catcher.before, break_if_flagged(&catcher, loop->at));
    *rest = catcher.before.first;
    return first;
}

void fk_remove_continues(Module *module, Stmt *loop)
{
    loop->body = fk_catch_jumps(module, loop->body, STMT_CONTINUE);
}

/* Jumping to the end of some statements with neither a loop nor nesting: the jump clears a flag,
 * which the statements after it test. */
#include "passes/lower/parts.h"

Expr *fk_flag_ref(Flag *flag)
{
    Module *module = flag->module;
    if (!flag->var)
        flag->var = fk_temporary(module, flag->out, "running", TYPE_BOOL,
                                 fk_bool(module, false, flag->at), flag->at);
    return fk_var_ref(module, flag->var, flag->at);
}

void fk_split_declaration(Module *module, Stmt *stmt, StmtList *outer, StmtList *inner)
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

static bool replace_jumps_within(Flag *flag, Stmt *stmt, StmtKind kind)
{
    Module *module = flag->module;
    if (stmt->kind == kind) {
        stmt->kind = STMT_EXPR;
        stmt->expr = fk_assign(module, fk_flag_ref(flag), fk_bool(module, false, stmt->at));
        return true;
    }
    if (stmt->kind != STMT_IF && stmt->kind != STMT_BLOCK)
        return false;
    bool in_body = fk_jumps_to_flag(flag, &stmt->body, kind);
    bool in_otherwise = fk_jumps_to_flag(flag, &stmt->otherwise, kind);
    return in_body || in_otherwise;
}

/* Each stretch of statements that follows a jump goes under `if (running)`. The stretches stand
 * side by side, so a thousand jumps nest no deeper than one. */
bool fk_jumps_to_flag(Flag *flag, Stmt **list, StmtKind kind)
{
    StmtList out = {0}, stretch = {0};
    bool follows_jump = false;
    for (Stmt *stmt = *list, *next; stmt; stmt = next) {
        next = stmt->next;
        bool jumps = replace_jumps_within(flag, stmt, kind);
        if (follows_jump)
            fk_split_declaration(flag->module, stmt, &out, &stretch);
        else
            fk_append(&out, stmt);
        if (stretch.first && (jumps || !next)) {
            fk_append(&out, fk_if(flag->module, fk_flag_ref(flag), stretch.first, NULL));
            stretch = (StmtList){0};
        }
        follows_jump |= jumps;
    }
    *list = out.first;
    return follows_jump;
}

/* Computing what is known before the shader runs: operations on constants, locals that keep a
 * constant, and the branches that constants decide.
 *
 * Identities are used for integers only. `x * 1.0` and `x + 0.0` look as harmless, but the
 * second changes -0.0, and a driver may flush a subnormal in either. */
#include "glsl/parse/parse.h"
#include "glsl/tree/evaluate.h"
#include "passes/simplify/simplify.h"

/* A round of folding and pruning can open the way for another. Few kernels need a third, and the
 * bound keeps a contrived one from taking quadratic time. */
enum { MAX_ROUNDS = 8 };

typedef struct Folding {
    Module *module;
    bool has_changed;
} Folding;

static bool is_everywhere(const Expr *expr, uint32_t component)
{
    const Scalar *value = fk_value_of(expr);
    for (int i = 0; value && i < expr->type->scalars; i++) {
        if (value[i].u != component)
            return false;
    }
    return value != NULL;
}

static Expr *fold_integer_identity(Expr *expr)
{
    Expr *left = expr->args[0], *right = expr->args[1];
    bool commutes = expr->op == TOKEN_PLUS || expr->op == TOKEN_STAR;
    if (!commutes && expr->op != TOKEN_MINUS && expr->op != TOKEN_SLASH)
        return expr;
    uint32_t identity = expr->op == TOKEN_STAR || expr->op == TOKEN_SLASH;
    /* With other shapes, a size would be no identity. */
    if (fk_is_size(left) || fk_is_size(right))
        return expr;
    if (left->type == expr->type && is_everywhere(right, identity))
        return left;
    return commutes && right->type == expr->type && is_everywhere(left, identity) ? right : expr;
}

static Expr *fold_logical(const Module *module, Expr *expr)
{
    Expr *left = expr->args[0], *right = expr->args[1];
    uint32_t decisive = expr->op == TOKEN_OR;
    if (fk_value_of(left))
        return is_everywhere(left, decisive) ? left : right;
    if (!fk_value_of(right))
        return expr;
    if (!is_everywhere(right, decisive))
        return left;
    return fk_can_drop(module, left) ? right : expr;
}

static Expr *fold_texture_size(Module *module, Expr *expr)
{
    const Expr *sampler = expr->args[0];
    if (sampler->kind != EXPR_VAR || !sampler->var->input || !is_everywhere(expr->args[1], 0))
        return expr;
    const fk_spec *spec = &sampler->var->input->spec;
    Expr *size = fk_constant(module, expr->type,
                             (Scalar[]){{.i = spec->width}, {.i = spec->height}}, expr->at);
    size->is_size = module->uniform_sizes;
    return size;
}

static bool has_constant_arguments(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++) {
        if (!fk_value_of(expr->args[i]))
            return false;
    }
    return expr->count > 0;
}

static Expr *simplified(Module *module, Expr *expr)
{
    switch (expr->kind) {
    case EXPR_VAR:
        /* The kernel's own constants keep their names. */
        if (expr->var->value && !expr->var->read_only)
            return fk_constant_of(module, expr);
        return expr;
    case EXPR_SELECT:
        return fk_value_of(expr->args[0]) ? expr->args[is_everywhere(expr->args[0], 1) ? 1 : 2]
                                          : expr;
    case EXPR_SEQUENCE: return fk_can_drop(module, expr->args[0]) ? expr->args[1] : expr;
    case EXPR_BUILTIN:
        if (expr->builtin == BUILTIN_TEXTURE_SIZE)
            return fold_texture_size(module, expr);
        break;
    case EXPR_UNARY:
        if (expr->op == TOKEN_NOT && expr->args[0]->kind == EXPR_UNARY)
            return expr->args[0]->args[0];
        break;
    case EXPR_BINARY:
        if (fk_is_sequenced(expr))
            return fold_logical(module, expr);
        if (fk_is_integer(expr->type) && !has_constant_arguments(expr))
            return fold_integer_identity(expr);
        break;
    default: break;
    }
    return has_constant_arguments(expr) ? fk_evaluate(module, expr) : expr;
}

static void fold_expr(Folding *folding, Expr **place)
{
    Expr *expr = *place;
    FOR_EACH_ARG (arg, expr) {
        if ((*arg)->kind != EXPR_CONSTANT)
            fold_expr(folding, arg);
    }
    *place = simplified(folding->module, expr);
    folding->has_changed |= *place != expr;
}

/* A scalar gives way to its value, so its declaration goes; anything larger becomes `const`. */
static bool keeps_declaration(Folding *folding, const Stmt *declaration)
{
    Var *var = declaration->var;
    if (var->value || var->writes > 0 || !declaration->expr || !fk_value_of(declaration->expr))
        return true;
    var->value = fk_value_of(declaration->expr);
    var->is_size = fk_is_size(declaration->expr);
    var->read_only = !fk_is_scalar(var->type);
    folding->has_changed = true;
    return var->read_only;
}

static void fold_stmts(Folding *folding, Stmt *first, StmtList *out);

static void fold_list(Folding *folding, Stmt **list)
{
    if (!*list)
        return;
    StmtList folded = {0};
    fold_stmts(folding, *list, &folded);
    *list = folded.first;
}

/* Cuts out what a switch on a constant runs. False if a nested break needs the switch to stay. */
static bool take_chosen_case(const Stmt *selection, StmtList *chosen)
{
    const Scalar *selector = fk_value_of(selection->expr);
    Stmt *start = NULL, *end;
    FOR_EACH (Stmt, stmt, selection->body) {
        if (stmt->kind == STMT_CASE && (stmt->expr ? stmt->expr->value->u == selector->u : !start))
            start = stmt;
    }
    for (end = start; end && end->kind != STMT_BREAK; end = end->next) {
        if (fk_stmt_has_jump(end, STMT_BREAK))
            return false;
    }
    for (Stmt *stmt = start, *next; stmt != end; stmt = next) {
        next = stmt->next;
        if (stmt->kind != STMT_CASE)
            fk_append(chosen, stmt);
    }
    return true;
}

/* For a statement whose `expr` is constant: true if `out` has been given what takes its place. */
static bool decide(Folding *folding, Stmt *stmt, StmtList *out)
{
    bool holds = is_everywhere(stmt->expr, 1);
    StmtList chosen = {0};
    if (stmt->kind == STMT_IF) {
        fold_stmts(folding, holds ? stmt->body : stmt->otherwise, out);
    } else if (stmt->kind == STMT_SWITCH && take_chosen_case(stmt, &chosen)) {
        fold_stmts(folding, chosen.first, out);
    } else if (stmt->kind == STMT_LOOP && !holds && !stmt->test_last) {
        fk_append_all(out, stmt->init);
    } else {
        return false;
    }
    folding->has_changed = true;
    return true;
}

static void fold_stmts(Folding *folding, Stmt *first, StmtList *out)
{
    for (Stmt *stmt = first, *next; stmt; stmt = next) {
        next = stmt->next;
        fold_list(folding, &stmt->init);
        if (stmt->expr) {
            fold_expr(folding, &stmt->expr);
            if (fk_value_of(stmt->expr) && decide(folding, stmt, out))
                continue;
        }
        if (stmt->step)
            fold_expr(folding, &stmt->step);
        fold_list(folding, &stmt->body);
        fold_list(folding, &stmt->otherwise);
        if (stmt->kind != STMT_DECLARE || keeps_declaration(folding, stmt))
            fk_append(out, stmt);
    }
}

static bool resurvey_if(bool has_changed, Module *module, Function *function)
{
    fk_mark_stale(module, function, has_changed ? SURVEY : 0);
    fk_require(module, function, SURVEY);
    return has_changed;
}

bool fk_pass_fold(Module *module, Function *function)
{
    fk_require(module, function, SURVEY);
    bool has_changed = false, goes_on = !(function->current & FOLDED);
    for (int round = 0; goes_on && round < MAX_ROUNDS; round++) {
        Folding folding = {.module = module};
        fold_list(&folding, &function->body);
        goes_on = resurvey_if(folding.has_changed, module, function);
        goes_on |= resurvey_if(fk_prune(module, function), module, function);
        has_changed |= goes_on;
    }
    function->current |= FOLDED;
    return has_changed;
}

void fk_refold(Module *module, Function *function)
{
    fk_mark_stale(module, function, SURVEY);
    fk_pass_fold(module, function);
}

static Expr *check_axis(Expr *expr, void *context)
{
    fk_check_axis(context, expr);
    return expr;
}

bool fk_pass_check_axes(Module *module, Function *function)
{
    fk_rewrite_exprs(function->body, check_axis, module->job);
    return false;
}

/* One walk that learns all that the passes need to know of a function: how its variables are used,
 * what a call of it can do, and which passes concern it. Most functions need no other walk. */
#include "passes/analysis/survey.h"

#include "base/limits.h"
#include "passes/tools/walk.h"

/* Passes nest code more deeply than the parser lets a source do. */
enum { MAX_STATEMENT_DEPTH = 2 * MAX_NESTING };

typedef struct Survey {
    Module *module;
    unsigned features;
    bool has_effects, reads_globals;
    int updates; /* in the expression at hand */
} Survey;

static int survey_expr(Survey *survey, Expr *expr);

static void note_read(Survey *survey, Var *var)
{
    var->reads++;
    if (fk_is_mutable_global(var) && !var->is_private)
        survey->reads_globals = true;
}

/* Returns the l-value's height. */
static int survey_target(Survey *survey, Expr *target, bool is_read_too)
{
    int height = 0;
    if (target->kind == EXPR_VAR) {
        target->var->writes++;
        survey->has_effects |= fk_is_mutable_global(target->var);
        if (is_read_too)
            note_read(survey, target->var);
    } else {
        height = survey_target(survey, target->args[0], is_read_too);
        int index_height = target->kind == EXPR_INDEX ? survey_expr(survey, target->args[1]) : 0;
        if (index_height > height)
            height = index_height;
    }
    return height + 1;
}

static void note_call(Survey *survey, const Expr *call)
{
    const Function *callee = call->function;
    if (fk_calls_with_effects(call)) {
        survey->has_effects = true;
        survey->features |= HAS_ORDER_RISK;
    }
    survey->reads_globals |= callee->reads_globals;
    if (callee->is_inline)
        survey->features |= HAS_INLINE_CALL;
    if (callee->sizes)
        survey->features |= HAS_SIZE_CALL;
}

/* Whether the node may write an argument; most cannot, and take a quicker way. */
static bool note_node(Survey *survey, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CALL: note_call(survey, expr); return true;
    case EXPR_BUILTIN: return expr->builtin == BUILTIN_MODF;
    case EXPR_SELECT:
    case EXPR_SEQUENCE:
        if (!fk_is_basic(expr->type) || !fk_is_basic(expr->args[0]->type))
            survey->features |= HAS_ORDER_RISK;
        return false;
    default: return fk_is_update(expr);
    }
}

static int survey_argument(Survey *survey, const Expr *expr, int index)
{
    if (!fk_writes_argument(expr, index))
        return survey_expr(survey, expr->args[index]);
    survey->updates++;
    bool is_overwritten = expr->kind == EXPR_ASSIGN && expr->op == TOKEN_ASSIGN;
    return survey_target(survey, expr->args[index], !is_overwritten);
}

/* Returns the expression's height, and records it. */
static int survey_expr(Survey *survey, Expr *expr)
{
    if (expr->kind == EXPR_VAR) {
        note_read(survey, expr->var);
        return 1;
    }
    bool may_write = note_node(survey, expr);
    int tallest = 0;
    for (int i = 0; i < expr->count; i++) {
        int height =
            may_write ? survey_argument(survey, expr, i) : survey_expr(survey, expr->args[i]);
        if (height > tallest)
            tallest = height;
    }
    if (tallest >= MAX_TREE_HEIGHT)
        fk_fail(survey->module->job, FK_ERROR_LIMIT, expr->at,
                "once expanded, the expression is deeper than the limit of %d operations",
                MAX_TREE_HEIGHT);
    expr->height = (uint16_t)(tallest + 1);
    return tallest + 1;
}

static void survey_root(Survey *survey, Expr *root)
{
    survey->updates = 0;
    survey_expr(survey, root);
    if (survey->updates > (fk_is_update(root) ? 1 : 0))
        survey->features |= HAS_ORDER_RISK;
}

static unsigned features_of(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_DECLARE: return stmt->expr || stmt->var->value ? 0 : HAS_BARE_DECLARATION;
    case STMT_LOOP: return stmt->unroll ? HAS_LOOP | HAS_UNROLL : HAS_LOOP;
    case STMT_SWITCH: return HAS_SWITCH;
    case STMT_DISCARD: return HAS_DISCARD;
    default: return 0;
    }
}

static void survey_stmts(Survey *survey, Stmt *first, int depth)
{
    if (depth > MAX_STATEMENT_DEPTH)
        fk_fail(survey->module->job, FK_ERROR_LIMIT, first->at,
                "once expanded, statements nest more deeply than the limit of %d",
                MAX_STATEMENT_DEPTH);
    FOR_EACH (Stmt, stmt, first) {
        survey->features |= features_of(stmt);
        if (stmt->kind == STMT_DECLARE)
            stmt->var->reads = stmt->var->writes = 0;
        if (stmt->init)
            survey_stmts(survey, stmt->init, depth + 1);
        if (stmt->expr)
            survey_root(survey, stmt->expr);
        if (stmt->step)
            survey_root(survey, stmt->step);
        if (stmt->body)
            survey_stmts(survey, stmt->body, depth + 1);
        if (stmt->otherwise)
            survey_stmts(survey, stmt->otherwise, depth + 1);
    }
}

void fk_survey(Module *module, Function *function)
{
    for (int i = 0; i < function->param_count; i++)
        function->params[i]->reads = function->params[i]->writes = 0;

    Survey survey = {.module = module};
    survey_stmts(&survey, function->body, 0);
    function->features = (function->features & ~(unsigned)SURVEYED_FEATURES) | survey.features;
    function->has_effects = survey.has_effects || (survey.features & HAS_DISCARD);
    function->reads_globals = survey.reads_globals;
}

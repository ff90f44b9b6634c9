/* Checking that a tree is well formed. Debug builds do so after each pass, so that a fault is
 * blamed on the pass that made it and not left for a driver to find. */
#include "passes/tools/validate.h"

#include "passes/tools/walk.h"

typedef struct Validator {
    Module *module;
    const Function *function;
    const char *pass;
    Sightings *sightings;
    int loops, switches; /* around the statement at hand */
} Validator;

static void require(const Validator *validator, bool holds, Location at, const char *fault)
{
    if (!holds)
        fk_fail(validator->module->job, FK_ERROR_COMPILE, at,
                "internal fault after the pass '%s', in '%s': %s", validator->pass,
                validator->function->name->text, fault);
}

/* A node or a variable is seen once a validation. Earlier validations do not count. */
typedef enum Sighting { SEEN, OUT_OF_SCOPE, SIGHTING_KINDS } Sighting;

static unsigned now(const Validator *validator, Sighting sighting)
{
    return validator->sightings->validations * SIGHTING_KINDS + sighting;
}

static void note(const Validator *validator, const void *thing, Sighting sighting)
{
    TABLE_SET(validator->module->job, validator->sightings->latest, thing,
              now(validator, sighting));
}

/* False if it has been seen already. */
static bool note_new(const Validator *validator, const void *thing)
{
    bool is_new = TABLE_GET(validator->sightings->latest, thing) < now(validator, SEEN);
    note(validator, thing, SEEN);
    return is_new;
}

static bool has_fitting_arguments(const Expr *call)
{
    if (call->count != call->function->param_count)
        return false;
    for (int i = 0; i < call->count; i++) {
        if (call->args[i]->type != call->function->params[i]->type)
            return false;
    }
    return true;
}

static bool is_well_typed(const Expr *expr)
{
    Expr *const *args = expr->args;
    const Type *type = expr->type;
    switch (expr->kind) {
    case EXPR_VAR: return type == expr->var->type;
    case EXPR_UNARY:
    case EXPR_PREFIX:
    case EXPR_POSTFIX: return type == args[0]->type;
    case EXPR_BINARY: return type && type == fk_binary_type(expr->op, args[0]->type, args[1]->type);
    case EXPR_ASSIGN:
        return type == args[0]->type &&
               type == (expr->op == TOKEN_ASSIGN ? args[1]->type
                                                 : fk_binary_type(expr->op, type, args[1]->type));
    case EXPR_SELECT:
        return args[0]->type == TYPE_BOOL && type == args[1]->type && type == args[2]->type;
    case EXPR_SEQUENCE: return type == args[1]->type;
    case EXPR_CALL: return type == expr->function->result && has_fitting_arguments(expr);
    case EXPR_INDEX: return type == fk_element_type(args[0]->type) && fk_is_integer(args[1]->type);
    case EXPR_FIELD: return type == args[0]->type->record->fields[expr->field].type;
    case EXPR_SWIZZLE: return type->base == args[0]->type->base;
    default: return type != NULL;
    }
}

static Expr *validate_node(Expr *expr, void *context)
{
    const Validator *validator = context;
    require(validator, note_new(validator, expr), expr->at, "a node stands in two places");
    require(validator, is_well_typed(expr), expr->at, "the types do not agree");
    if (expr->kind == EXPR_VAR) {
        const Var *var = expr->var;
        require(validator,
                var->storage >= VAR_GLOBAL ||
                    TABLE_GET(validator->sightings->latest, var) == now(validator, SEEN),
                expr->at, "a variable is out of scope");
        require(validator, !var->substitute, expr->at, "a variable is left with a substitute");
    }
    for (int i = 0; i < expr->count; i++) {
        const Var *target = fk_root_var(expr->args[i]);
        require(validator, !fk_writes_argument(expr, i) || (target && !target->value), expr->at,
                "what is written is no variable");
    }
    return expr;
}

static bool fits_its_place(const Validator *validator, const Stmt *stmt)
{
    const Type *type = stmt->expr ? stmt->expr->type : TYPE_VOID;
    switch (stmt->kind) {
    case STMT_EXPR: return stmt->expr != NULL;
    case STMT_DECLARE: return !stmt->expr || type == stmt->var->type;
    case STMT_IF: return type == TYPE_BOOL;
    case STMT_LOOP: return !stmt->expr || type == TYPE_BOOL;
    case STMT_SWITCH: return fk_is_integer(type) && (!stmt->body || stmt->body->kind == STMT_CASE);
    case STMT_CASE: return validator->switches > 0;
    case STMT_BREAK: return validator->loops + validator->switches > 0;
    case STMT_CONTINUE: return validator->loops > 0;
    case STMT_RETURN: return type == validator->function->result;
    default: return true;
    }
}

static void close_scope(const Validator *validator, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        if (stmt->kind == STMT_DECLARE)
            note(validator, stmt->var, OUT_OF_SCOPE);
    }
}

static void validate_stmts(Validator *validator, const Stmt *first)
{
    FOR_EACH (const Stmt, stmt, first) {
        require(validator, fits_its_place(validator, stmt), stmt->at, "a statement does not fit");
        validate_stmts(validator, stmt->init);
        if (stmt->expr)
            fk_rewrite_expr(stmt->expr, validate_node, validator);
        if (stmt->step)
            fk_rewrite_expr(stmt->step, validate_node, validator);

        Validator inner = *validator;
        inner.loops += stmt->kind == STMT_LOOP;
        inner.switches += stmt->kind == STMT_SWITCH;
        validate_stmts(&inner, stmt->body);
        close_scope(validator, stmt->body);
        validate_stmts(&inner, stmt->otherwise);
        close_scope(validator, stmt->otherwise);
        close_scope(validator, stmt->init);

        if (stmt->kind == STMT_DECLARE)
            require(validator, note_new(validator, stmt->var), stmt->at,
                    "a variable is declared twice");
    }
}

void fk_validate(Module *module, Function *function, const char *pass, Sightings *sightings)
{
    Validator validator = {module, function, pass, sightings, 0, 0};
    sightings->validations++;
    for (int i = 0; i < function->param_count; i++)
        note(&validator, function->params[i], SEEN);
    validate_stmts(&validator, function->body);
}

static Expr *add_to_fingerprint(Expr *expr, void *sum)
{
    if (expr->kind == EXPR_VAR || expr->kind == EXPR_CALL)
        *(size_t *)sum += expr->kind == EXPR_VAR ? (uintptr_t)expr->var : (uintptr_t)expr->function;
    *(size_t *)sum += fk_is_update(expr);
    return expr;
}

size_t fk_fingerprint(Function *function)
{
    size_t sum = 0;
    fk_rewrite_exprs(function->body, add_to_fingerprint, &sum);
    return sum;
}

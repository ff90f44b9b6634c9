#include "codegen/code.h"

#include "glsl/tree/evaluate.h"

Code fk_begin_function(Module *module, const char *name)
{
    Function *function = NEW(module->job, Function);
    function->name = fk_name(module->names, name);
    function->result = TYPE_VOID;
    function->is_trusted = true;
    return (Code){.module = module, .function = function, .end = &function->body};
}

Expr *fk_param(Code *code, Storage storage, const Type *type, const char *name)
{
    Var *param = fk_own_var(code->module, name, type, storage, code->at);
    PUSH(code->module->job, code->params, param);
    code->function->params = code->params.items;
    code->function->param_count++;
    return VAR(param);
}

static Expr *declare(Code *code, const Type *type, const char *name, Expr *value)
{
    Stmt *declaration = fk_put_stmt(code, STMT_DECLARE, value);
    declaration->var = fk_own_var(code->module, name, type, VAR_LOCAL, code->at);
    PUSH(code->module->job, code->declarations, declaration);
    return VAR(declaration->var);
}

Expr *fk_local(Code *code, const char *name, Expr *value)
{
    return declare(code, value->type, name, value);
}

Expr *fk_local_array(Code *code, const Type *element, int length, const char *name)
{
    return declare(code, ARRAY_OF(element, length), name, NULL);
}

Expr *fk_private_global(Code *code, const Type *type, const char *name)
{
    return VAR(fk_own_var(code->module, name, type, VAR_GLOBAL, code->at));
}

Expr *fk_operate(Code *code, Expr *left, TokenKind op, Expr *right)
{
    return fk_evaluate(code->module, fk_binary(code->module, op, left, right));
}

Expr *fk_chain(Code *code, Expr *all, TokenKind op, Expr *next)
{
    return all ? fk_operate(code, all, op, next) : next;
}

Expr *fk_construct(Code *code, const Type *type, Expr *const *args, int count)
{
    Module *module = code->module;
    return fk_evaluate(module, fk_expr_new(module, EXPR_CONSTRUCT, type, code->at, args, count));
}

Expr *fk_vector_of(Code *code, Expr *const *components, int count)
{
    const Type *type = fk_vector_type(components[0]->type->base, count);
    return count == 1 ? components[0] : fk_construct(code, type, components, count);
}

Expr *fk_call_builtin(Code *code, Builtin builtin, Expr *const *args, int count)
{
    const Type *type = fk_builtin_takes_sampler(builtin) ? args[0]->type->element : args[0]->type;
    Expr *call = fk_builtin(code->module, builtin, type, args, count, code->at);
    return fk_evaluate(code->module, call);
}

Expr *fk_swizzle(Code *code, Expr *vector, const uint8_t *components, int count)
{
    const Type *type = fk_vector_type(vector->type->base, count);
    Expr *swizzle = fk_expr_new(code->module, EXPR_SWIZZLE, type, code->at, &vector, 1);
    memcpy(swizzle->swizzle, components, (size_t)count);
    return swizzle;
}

Expr *fk_components(Code *code, Expr *vector, int first, int count)
{
    static const uint8_t in_order[] = {0, 1, 2, 3};
    return count == vector->type->rows ? vector : fk_swizzle(code, vector, in_order + first, count);
}

static Expr *copy(Job *job, const Expr *expr)
{
    Expr *own = fk_job_take(job, sizeof(Expr) + sizeof(Expr *) * (size_t)expr->count);
    *own = *expr;
    for (int i = 0; i < expr->count; i++)
        own->args[i] = copy(job, expr->args[i]);
    return own;
}

Stmt *fk_put_stmt(Code *code, StmtKind kind, Expr *expr)
{
    Stmt *stmt = *code->end = fk_stmt_new(code->module, kind, code->at);
    code->end = &stmt->next;
    stmt->expr = expr ? copy(code->module->job, expr) : NULL;
    if (kind == STMT_RETURN && expr)
        code->function->result = expr->type;
    return stmt;
}

Stmt *fk_begin_if(Code *code, Expr *condition)
{
    if (!condition)
        return NULL;
    Stmt *branch = fk_put_stmt(code, STMT_IF, condition);
    code->end = &branch->body;
    return branch;
}

Stmt *fk_begin_loop(Code *code, const char *name, int trips, Expr **counter)
{
    *counter = INT(0);
    if (trips == 1)
        return NULL;
    Stmt *loop = *code->end = fk_counted_loop(code->module, name, trips, code->at);
    code->end = &loop->body;
    code->function->features |= HAS_LOOP;
    *counter = VAR(loop->init->var);
    return loop;
}

void fk_end(Code *code, Stmt *branch)
{
    if (branch)
        code->end = &branch->next;
}

void fk_put_if(Code *code, Expr *condition, StmtKind kind, Expr *expr)
{
    Stmt *branch = fk_begin_if(code, condition);
    fk_put_stmt(code, kind, expr);
    fk_end(code, branch);
}

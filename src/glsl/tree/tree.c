#include "glsl/tree/tree.h"

#include "base/limits.h"

enum { ARRAY_TYPE_BUCKETS = 64 };

typedef struct ArrayType {
    Type type;
    struct ArrayType *next;
} ArrayType;

const Type *fk_array_type(Module *module, const Type *element, int length, Location at)
{
    if (length > MAX_TYPE_SCALARS / element->scalars)
        fk_fail(module->job, FK_ERROR_LIMIT, at, "the array is larger than the limit of %d values",
                MAX_TYPE_SCALARS);
    if (!module->array_types)
        module->array_types = NEW_ARRAY(module->job, ArrayType *, ARRAY_TYPE_BUCKETS);

    uintptr_t hash = (uintptr_t)element / sizeof(Type) + (uintptr_t)length;
    ArrayType **bucket = &module->array_types[hash % ARRAY_TYPE_BUCKETS];
    FOR_EACH (ArrayType, known, *bucket) {
        if (known->type.element == element && known->type.length == length)
            return &known->type;
    }
    ArrayType *array = NEW(module->job, ArrayType);
    array->type = (Type){.base = BASE_ARRAY,
                         .has_array = true,
                         .has_sampler = element->has_sampler,
                         .scalars = element->scalars * length,
                         .element = element,
                         .length = length};
    array->next = *bucket;
    *bucket = array;
    return &array->type;
}

Var *fk_var_new(Module *module, const Name *name, const Type *type, Storage storage, Location at)
{
    Var *var = fk_job_take(module->job, sizeof *var);
    *var = (Var){.name = name, .type = type, .storage = storage, .at = at};
    return var;
}

Var *fk_own_var(Module *module, const char *name, const Type *type, Storage storage, Location at)
{
    Var *var = fk_var_new(module, fk_name(module->names, name), type, storage, at);
    var->read_only = storage > VAR_GLOBAL && storage != VAR_OUTPUT;
    var->is_private = storage == VAR_GLOBAL;
    return var;
}

Expr *fk_expr_new(Module *module, ExprKind kind, const Type *type, Location at, Expr *const *args,
                  int count)
{
    Expr *expr = fk_job_take(module->job, sizeof(Expr) + sizeof(Expr *) * (size_t)count);
    *expr = (Expr){.kind = (uint8_t)kind, .count = count, .type = type, .at = at};
    int tallest = 0;
    for (int i = 0; i < count; i++) {
        expr->args[i] = args ? args[i] : NULL;
        if (args && args[i]->height > tallest)
            tallest = args[i]->height;
    }
    if (tallest >= MAX_TREE_HEIGHT)
        fk_fail(module->job, FK_ERROR_LIMIT, at,
                "the expression is deeper than the limit of %d operations", MAX_TREE_HEIGHT);
    expr->height = (uint16_t)(tallest + 1);
    return expr;
}

/* The node and its components are one allocation. */
static Expr *new_constant(Module *module, const Type *type, Location at, Scalar **value)
{
    Expr *expr = fk_job_take(module->job, sizeof(Expr) + sizeof(Scalar) * (size_t)type->scalars);
    *value = (Scalar *)(expr + 1);
    *expr = (Expr){.kind = EXPR_CONSTANT, .height = 1, .type = type, .at = at, .value = *value};
    return expr;
}

Expr *fk_constant(Module *module, const Type *type, const Scalar *value, Location at)
{
    Scalar *copy;
    Expr *expr = new_constant(module, type, at, &copy);
    for (int i = 0; i < type->scalars; i++)
        copy[i] = value[i];
    return expr;
}

Expr *fk_constant_of(Module *module, const Expr *expr)
{
    Expr *constant = fk_expr_new(module, EXPR_CONSTANT, expr->type, expr->at, NULL, 0);
    constant->value = fk_value_of(expr);
    constant->is_size = fk_is_size(expr);
    return constant;
}

Expr *fk_zero(Module *module, const Type *type, Location at)
{
    Scalar *value;
    Expr *expr = new_constant(module, type, at, &value);
    memset(value, 0, sizeof *value * (size_t)type->scalars);
    return expr;
}

Expr *fk_int(Module *module, int value, Location at)
{
    return fk_constant(module, TYPE_INT, &(Scalar){.i = value}, at);
}

Expr *fk_bool(Module *module, bool value, Location at)
{
    return fk_constant(module, TYPE_BOOL, &(Scalar){.i = value}, at);
}

Expr *fk_var_ref(Module *module, Var *var, Location at)
{
    Expr *expr = fk_expr_new(module, EXPR_VAR, var->type, at, NULL, 0);
    expr->var = var;
    return expr;
}

Expr *fk_unary(Module *module, TokenKind op, Expr *operand)
{
    Expr *expr = fk_expr_new(module, EXPR_UNARY, operand->type, operand->at, &operand, 1);
    expr->op = (uint8_t)op;
    return expr;
}

/* Component by component, where a scalar goes with anything. */
static const Type *componentwise_type(const Type *left, const Type *right)
{
    if (left->base != right->base || left->base >= BASE_BOOL)
        return NULL;
    if (left == right || fk_is_scalar(right))
        return left;
    return fk_is_scalar(left) ? right : NULL;
}

static const Type *product_type(const Type *left, const Type *right)
{
    if (!fk_multiply_as_matrices(left, right))
        return componentwise_type(left, right);
    if (left->base != right->base)
        return NULL;
    if (fk_is_vector(left))
        return left->rows == right->rows ? fk_vector_type(BASE_FLOAT, right->columns) : NULL;
    return left->columns == right->rows ? fk_matrix_type(right->columns, left->rows) : NULL;
}

const Type *fk_binary_type(TokenKind op, const Type *left, const Type *right)
{
    switch (op) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_SLASH: return componentwise_type(left, right);
    case TOKEN_STAR: return product_type(left, right);
    case TOKEN_PERCENT:
    case TOKEN_BIT_AND:
    case TOKEN_BIT_XOR:
    case TOKEN_BIT_OR: return fk_is_integer(left) ? componentwise_type(left, right) : NULL;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT:
        if (!fk_is_integer(left) || !fk_is_integer(right))
            return NULL;
        return fk_is_scalar(right) || right->rows == left->rows ? left : NULL;
    case TOKEN_LESS:
    case TOKEN_GREATER:
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL:
        return left == right && fk_is_scalar(left) && left != TYPE_BOOL ? TYPE_BOOL : NULL;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL:
        return left == right && left != TYPE_VOID && !left->has_sampler ? TYPE_BOOL : NULL;
    case TOKEN_AND:
    case TOKEN_XOR:
    case TOKEN_OR: return left == TYPE_BOOL && right == TYPE_BOOL ? TYPE_BOOL : NULL;
    default: return NULL;
    }
}

Expr *fk_binary(Module *module, TokenKind op, Expr *left, Expr *right)
{
    Expr *expr = fk_expr_new(module, EXPR_BINARY, fk_binary_type(op, left->type, right->type),
                             left->at, (Expr *[]){left, right}, 2);
    expr->op = (uint8_t)op;
    return expr;
}

Expr *fk_assign(Module *module, Expr *target, Expr *value)
{
    Expr *expr =
        fk_expr_new(module, EXPR_ASSIGN, target->type, target->at, (Expr *[]){target, value}, 2);
    expr->op = TOKEN_ASSIGN;
    return expr;
}

Expr *fk_select(Module *module, Expr *condition, Expr *then, Expr *otherwise)
{
    return fk_expr_new(module, EXPR_SELECT, then->type, condition->at,
                       (Expr *[]){condition, then, otherwise}, 3);
}

Expr *fk_index(Module *module, Expr *base, Expr *index)
{
    return fk_expr_new(module, EXPR_INDEX, fk_element_type(base->type), base->at,
                       (Expr *[]){base, index}, 2);
}

Expr *fk_field(Module *module, Expr *base, int field)
{
    const Type *type = base->type->record->fields[field].type;
    Expr *expr = fk_expr_new(module, EXPR_FIELD, type, base->at, &base, 1);
    expr->field = field;
    return expr;
}

Expr *fk_convert(Module *module, const Type *type, Expr *value)
{
    if (value->type == type)
        return value;
    return fk_expr_new(module, EXPR_CONSTRUCT, type, value->at, &value, 1);
}

Expr *fk_builtin(Module *module, Builtin builtin, const Type *type, Expr *const *args, int count,
                 Location at)
{
    Expr *expr = fk_expr_new(module, EXPR_BUILTIN, type, at, args, count);
    expr->builtin = builtin;
    return expr;
}

Expr *fk_call(Module *module, Function *function, Expr *const *args, Location at)
{
    Expr *expr = fk_expr_new(module, EXPR_CALL, function->result, at, args, function->param_count);
    expr->function = function;
    return expr;
}

Stmt *fk_stmt_new(Module *module, StmtKind kind, Location at)
{
    Stmt *stmt = fk_job_take(module->job, sizeof *stmt);
    *stmt = (Stmt){.kind = kind, .at = at};
    return stmt;
}

Stmt *fk_expr_stmt(Module *module, Expr *expr)
{
    Stmt *stmt = fk_stmt_new(module, STMT_EXPR, expr->at);
    stmt->expr = expr;
    return stmt;
}

Stmt *fk_declare(Module *module, Var *var, Expr *initialiser)
{
    Stmt *stmt = fk_stmt_new(module, STMT_DECLARE, var->at);
    stmt->var = var;
    stmt->expr = initialiser;
    return stmt;
}

Stmt *fk_if(Module *module, Expr *condition, Stmt *body, Stmt *otherwise)
{
    Stmt *stmt = fk_stmt_new(module, STMT_IF, condition->at);
    stmt->expr = condition;
    stmt->body = body;
    stmt->otherwise = otherwise;
    return stmt;
}

void fk_append(StmtList *list, Stmt *stmt)
{
    stmt->next = NULL;
    if (list->last)
        list->last->next = stmt;
    else
        list->first = stmt;
    list->last = stmt;
}

void fk_append_all(StmtList *list, Stmt *first)
{
    while (first) {
        Stmt *next = first->next;
        fk_append(list, first);
        first = next;
    }
}

Stmt *fk_join(Stmt *first, Stmt *rest)
{
    Stmt **end = &first;
    while (*end)
        end = &(*end)->next;
    *end = rest;
    return first;
}

bool fk_may_be(const Expr *operand, int value)
{
    const Scalar *components = fk_value_of(operand);
    for (int i = 0; components && i < operand->type->scalars; i++)
        if (components[i].i == value)
            return true;
    return !components;
}

Var *fk_root_var(const Expr *expr)
{
    while (expr->kind == EXPR_INDEX || expr->kind == EXPR_FIELD || expr->kind == EXPR_SWIZZLE)
        expr = expr->args[0];
    return expr->kind == EXPR_VAR ? expr->var : NULL;
}

bool fk_writes_argument(const Expr *expr, int index)
{
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_PREFIX:
    case EXPR_POSTFIX: return index == 0;
    case EXPR_CALL: return expr->function->params[index]->storage != VAR_IN;
    case EXPR_BUILTIN: return expr->builtin == BUILTIN_MODF && index == 1;
    default: return false;
    }
}

Stmt *fk_counted_loop(Module *module, const char *name, int count, Location at)
{
    Var *counter = fk_own_var(module, name, TYPE_INT, VAR_LOCAL, at);
    Expr *operand = fk_var_ref(module, counter, at);

    Stmt *loop = fk_stmt_new(module, STMT_LOOP, at);
    loop->init = fk_declare(module, counter, fk_int(module, 0, at));
    loop->expr =
        fk_binary(module, TOKEN_LESS, fk_var_ref(module, counter, at), fk_int(module, count, at));
    loop->step = fk_expr_new(module, EXPR_POSTFIX, TYPE_INT, at, &operand, 1);
    loop->step->op = TOKEN_INCREMENT;
    loop->trips = (Trips){.is_set = true, .least = count, .most = count, .known = count};
    return loop;
}

/* Building a function of our own as a tree, one statement after another.
 *
 * Here an expression is a value, to be used any number of times: a statement takes a copy.
 * Constants are folded as the parser folds them. The macros work on a `Code *code` that is in
 * scope:
 *
 *     Expr *row = fk_local(code, "row", OP(offset, SLASH, INT(width)));
 *     RETURN(MAKE(TYPE_VEC2, OP(offset, MINUS, OP(row, STAR, INT(width))), row));
 *
 * C leaves the order of arguments open, and the text must not depend on the compiler. So at most
 * one argument of a call may add a statement or a size. */
#ifndef FK_CODEGEN_CODE_H
#define FK_CODEGEN_CODE_H

#include "base/text.h"
#include "link/link.h"

typedef struct Code {
    Module *module;
    Function *function;
    Stmt **end;  /* where the next statement goes */
    Location at; /* of all that is built, if it stands for something of a user's */
    VECTOR(Var *) params;
    VECTOR(Stmt *) declarations;
    int temporaries;
    bool divides_in_floats; /* Also by a constant: no pass will need to see through its indices. */
} Code;

/* A trusted function, which is void until it returns a value. */
Code fk_begin_function(Module *module, const char *name);

/* Variables. Each gives a reference to the new one. */

Expr *fk_param(Code *code, Storage storage, const Type *type, const char *name);
Expr *fk_local(Code *code, const char *name, Expr *value);
Expr *fk_local_array(Code *code, const Type *element, int length, const char *name); /* unset */
Expr *fk_private_global(Code *code, const Type *type, const char *name);

#define NAMED(...) fk_format_string(code->module->job, __VA_ARGS__)
#define ARRAY_OF(element, length) fk_array_type(code->module, element, length, code->at)

/* Expressions */

Expr *fk_operate(Code *code, Expr *left, TokenKind op, Expr *right);
Expr *fk_construct(Code *code, const Type *type, Expr *const *args, int count);

/* Of one that gives the type of its first argument, or samples that. */
Expr *fk_call_builtin(Code *code, Builtin builtin, Expr *const *args, int count);

/* One component gives itself. */
Expr *fk_vector_of(Code *code, Expr *const *components, int count);

/* So many components of a vector, from the first one on. */
Expr *fk_components(Code *code, Expr *vector, int first, int count);
Expr *fk_swizzle(Code *code, Expr *vector, const uint8_t *components, int count);

#define EXPRS(...) (Expr *[]){__VA_ARGS__}, FK_COUNT(Expr *, __VA_ARGS__)

#define INT(value) fk_int(code->module, value, code->at)
#define FLOAT(value) fk_constant(code->module, TYPE_FLOAT, &(Scalar){.f = (value)}, code->at)
#define ZERO(type) fk_zero(code->module, type, code->at)
#define VAR(var) fk_var_ref(code->module, var, code->at)
#define ITEM(array, index) fk_index(code->module, array, INT(index))
#define OP(left, op, right) fk_operate(code, left, TOKEN_##op, right)
#define SELECT(condition, then, otherwise) fk_select(code->module, condition, then, otherwise)
#define MAKE(type, ...) fk_construct(code, type, EXPRS(__VA_ARGS__))
#define BUILTIN(name, ...) fk_call_builtin(code, BUILTIN_##name, EXPRS(__VA_ARGS__))
#define CALL(function, args) fk_call(code->module, function, args, code->at)
/* Of glsl-lib, and of the variables that the linker supplies to it */
#define ROUTINE(name, ...) fk_link_call(code->module, name, EXPRS(__VA_ARGS__), code->at)
#define GLOBAL(name) VAR(fk_link_global(code->module, name))

/* `all op next`, or `next` alone while `all` is NULL. */
#define CHAIN(all, op, next) fk_chain(code, all, TOKEN_##op, next)
Expr *fk_chain(Code *code, Expr *all, TokenKind op, Expr *next);

/* Statements */

/* `expr` may be NULL. */
Stmt *fk_put_stmt(Code *code, StmtKind kind, Expr *expr);

#define DO(expr) fk_put_stmt(code, STMT_EXPR, expr)
#define SET(target, value) DO(fk_assign(code->module, target, value))
#define RETURN(value) fk_put_stmt(code, STMT_RETURN, value)

/* What comes between these runs under the condition; always, if that is NULL. */
Stmt *fk_begin_if(Code *code, Expr *condition);
void fk_end(Code *code, Stmt *branch);

/* `for (int name = 0; name < trips; name++)`, which ends likewise. Sets `*counter`. */
Stmt *fk_begin_loop(Code *code, const char *name, int trips, Expr **counter);

/* One statement under a condition. */
void fk_put_if(Code *code, Expr *condition, StmtKind kind, Expr *expr);

#endif

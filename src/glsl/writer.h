/* What the writer's own files share. */
#ifndef FK_GLSL_WRITER_H
#define FK_GLSL_WRITER_H

#include "glsl/write.h"

typedef struct Writer {
    Module *module;
    const Target *target;
    Job *job;
    Text *out;
    Text structs; /* each is written when its name is first needed */
    Origins *origins;
    int indent;
    bool uses_derivatives, uses_several_outputs;

    NameMap taken;
    NameMap suffixes;            /* the last number that was tried after a name */
    VECTOR(const Name *) locals; /* those in scope */
} Writer;

/* Output names (write_names.c). No name hides another, and none means anything to a target. */

const Name *fk_claim_global_name(Writer *writer, const Name *wanted);
const Name *fk_claim_local_name(Writer *writer, const Name *wanted);

/* Frees the names of all locals but the first `count`. */
void fk_release_local_names(Writer *writer, size_t count);

void fk_name_fields(Writer *writer, Struct *record);

/* Types and expressions (write_expr.c) */

void fk_write_type(Writer *writer, const Type *type);

/* "float name[3]", as every target takes it. */
void fk_write_declarator(Writer *writer, const Type *type, const Name *name);

void fk_write_value(Writer *writer, const Type *type, const Scalar *value);
void fk_write_expr(Writer *writer, const Expr *expr);

/* Where a comma would mean something else. */
void fk_write_operand(Writer *writer, const Expr *expr);

#endif

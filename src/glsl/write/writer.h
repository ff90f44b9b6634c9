/* What the writer's own files share. */
#ifndef FK_GLSL_WRITE_WRITER_H
#define FK_GLSL_WRITE_WRITER_H

#include "glsl/write/write.h"

typedef struct Writer {
    Module *module;
    const Target *target;
    Job *job;
    Text *out;
    Text structs; /* each is written when its name is first needed */
    Origins *origins;
    int indent;
    bool minify;
    bool uses_derivatives, uses_several_outputs;

    NameMap taken;
    NameMap suffixes;            /* the last number that was tried after a name */
    VECTOR(const Name *) locals; /* those in scope */

    /* When minifying */
    size_t short_names_tried;
    VECTOR(const Name *) slots; /* a local takes the one after those of the locals in scope */
} Writer;

/* What a minified shader can do without (minify.c) */

/* Writes these tokens with none of their white space, but what keeps two from becoming one. */
void fk_write_tightly(Writer *writer, const char *tokens);

/* Writes a space if a token that starts so would otherwise join the last one. */
void fk_keep_apart(Writer *writer, char first);

/* Whether a constructor may be given this component as an int, which it then stores in `whole`. */
bool fk_is_small_whole_number(BaseType base, Scalar value, int *whole);

/* Whether the second can join the declaration of the first, after a comma. */
bool fk_can_share_declaration(const Var *first, const Var *second);

/* Whether the body of a loop or a branch means something else without its braces. */
bool fk_needs_braces(const Stmt *body, bool is_before_else);

/* Whole tokens, spaced as a reader would have them. */
static inline void fk_write_tokens(Writer *writer, const char *tokens)
{
    if (writer->minify)
        fk_write_tightly(writer, tokens);
    else
        fk_put(writer->out, tokens);
}

static inline void fk_write_name(Writer *writer, const Name *name)
{
    if (writer->minify)
        fk_keep_apart(writer, name->text[0]);
    fk_put_bytes(writer->out, name->text, name->length);
}

/* If not, it is written before the loop, and braces go around both. */
static inline bool fk_init_fits_header(const Stmt *loop)
{
    const Stmt *init = loop->init;
    return !init || (!init->next && init->kind <= STMT_DECLARE && !loop->test_last);
}

/* Output names (names.c). No name hides another, and none means anything to a target. */

/* For what a host or the vertex shader refers to. These come first, and are never shortened. */
const Name *fk_claim_interface_name(Writer *writer, const Name *wanted);
const Name *fk_claim_global_name(Writer *writer, const Name *wanted);
const Name *fk_claim_local_name(Writer *writer, const Name *wanted);

/* Frees the names of all locals but the first `count`. */
void fk_release_local_names(Writer *writer, size_t count);

/* Each does nothing for a struct whose fields have their names. The second is for the type of a
 * uniform, where a host refers to them. */
void fk_name_fields(Writer *writer, Struct *record);
void fk_name_interface_fields(Writer *writer, const Type *type);

/* Types and expressions (expr.c) */

void fk_write_type(Writer *writer, const Type *type);

/* "float name[3]", as every target takes it. */
void fk_write_declarator(Writer *writer, const Type *type, const Name *name);

/* "name[3]" alone. */
void fk_write_declared_name(Writer *writer, const Type *type, const Name *name);

void fk_write_value(Writer *writer, const Type *type, const Scalar *value);
void fk_write_expr(Writer *writer, const Expr *expr);

/* Where a comma would mean something else. */
void fk_write_operand(Writer *writer, const Expr *expr);

/* Statements (stmt.c) */

/* Notes the origin of what follows, and indents it unless the shader is minified. */
void fk_start_line(Writer *writer, Location at);

/* The two halves of a declaration: "const float " and "name[3] = value". */
void fk_write_type_of(Writer *writer, const Var *var);
void fk_write_name_and_value(Writer *writer, const Var *var, const Expr *initialiser);

void fk_write_function(Writer *writer, const Function *function);

#endif

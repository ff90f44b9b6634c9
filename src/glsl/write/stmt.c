/* Writing statements and functions. */
#include "glsl/write/writer.h"

enum { DEEPEST_INDENT = 32 };

void fk_start_line(Writer *writer, Location at)
{
    if (writer->origins)
        PUSH(writer->job, *writer->origins, ((Origin){writer->out->size, at}));
    for (int i = 0; !writer->minify && i < writer->indent && i < DEEPEST_INDENT; i++)
        fk_put(writer->out, "    ");
}

static void write_stmts(Writer *writer, const Stmt *first);

/* From the opening brace to the closing one. */
static void write_block(Writer *writer, const Stmt *first, Location at)
{
    size_t outer_locals = writer->locals.count;
    fk_write_tokens(writer, "{\n");
    writer->indent++;
    write_stmts(writer, first);
    writer->indent--;
    fk_start_line(writer, at);
    fk_put_char(writer->out, '}');
    fk_release_local_names(writer, outer_locals);
}

/* Of a loop or a branch. */
static void write_body(Writer *writer, const Stmt *first, Location at, bool is_before_else)
{
    if (!writer->minify || fk_needs_braces(first, is_before_else))
        write_block(writer, first, at);
    else if (first)
        write_stmts(writer, first);
    else
        fk_put_char(writer->out, ';');
}

void fk_write_name_and_value(Writer *writer, const Var *var, const Expr *initialiser)
{
    fk_write_declared_name(writer, var->type, var->output_name);
    if (var->value || initialiser)
        fk_write_tokens(writer, " = ");
    if (var->value)
        fk_write_value(writer, var->type, var->value);
    else if (initialiser)
        fk_write_operand(writer, initialiser);
}

void fk_write_type_of(Writer *writer, const Var *var)
{
    if (var->value)
        fk_write_tokens(writer, "const ");
    fk_write_type(writer, fk_without_array(var->type));
    fk_write_tokens(writer, " ");
}

static void write_local(Writer *writer, const Stmt *declaration)
{
    Var *var = declaration->var;
    var->output_name = fk_claim_local_name(writer, var->name);
    fk_write_name_and_value(writer, var, declaration->expr);
}

/* A declaration or an expression, without its semicolon. */
static void write_simple(Writer *writer, const Stmt *stmt)
{
    if (stmt->kind == STMT_EXPR) {
        fk_write_expr(writer, stmt->expr);
        return;
    }
    fk_write_type_of(writer, stmt->var);
    write_local(writer, stmt);
}

static void write_head(Writer *writer, const char *word, const Expr *expr)
{
    fk_write_tokens(writer, word);
    fk_write_tokens(writer, " (");
    fk_write_expr(writer, expr);
    fk_write_tokens(writer, ") ");
}

static void write_branch(Writer *writer, const char *word, const Stmt *stmt)
{
    write_head(writer, word, stmt->expr);
    write_body(writer, stmt->body, stmt->at, stmt->otherwise != NULL);
}

static void write_if(Writer *writer, const Stmt *stmt)
{
    write_branch(writer, "if", stmt);
    while (stmt->otherwise && stmt->otherwise->kind == STMT_IF && !stmt->otherwise->next) {
        stmt = stmt->otherwise;
        if (writer->minify)
            fk_start_line(writer, stmt->at);
        else if (writer->origins) /* it shares the line of the closing brace */
            writer->origins->items[writer->origins->count - 1].at = stmt->at;
        write_branch(writer, " else if", stmt);
    }
    if (stmt->otherwise) {
        fk_write_tokens(writer, " else ");
        write_body(writer, stmt->otherwise, stmt->at, false);
    }
}

static void write_loop_proper(Writer *writer, const Stmt *loop, const Stmt *init)
{
    if (loop->test_last) {
        fk_write_tokens(writer, "do ");
        write_body(writer, loop->body, loop->at, false);
        if (writer->minify)
            fk_start_line(writer, loop->at);
        fk_write_tokens(writer, " while (");
        if (loop->expr)
            fk_write_expr(writer, loop->expr);
        fk_write_tokens(writer, loop->expr ? ");" : "true);");
        return;
    }
    if (!init && !loop->step && loop->expr) {
        write_branch(writer, "while", loop);
        return;
    }
    fk_write_tokens(writer, "for (");
    if (init)
        write_simple(writer, init);
    fk_write_tokens(writer, loop->expr ? "; " : ";");
    if (loop->expr)
        fk_write_expr(writer, loop->expr);
    fk_write_tokens(writer, loop->step ? "; " : ";");
    if (loop->step)
        fk_write_expr(writer, loop->step);
    fk_write_tokens(writer, ") ");
    write_body(writer, loop->body, loop->at, false);
}

static void write_loop(Writer *writer, const Stmt *loop)
{
    size_t outer_locals = writer->locals.count;
    if (fk_init_fits_header(loop)) {
        write_loop_proper(writer, loop, loop->init);
    } else {
        fk_write_tokens(writer, "{\n");
        writer->indent++;
        write_stmts(writer, loop->init);
        fk_start_line(writer, loop->at);
        write_loop_proper(writer, loop, NULL);
        fk_write_tokens(writer, "\n");
        writer->indent--;
        fk_start_line(writer, loop->at);
        fk_put_char(writer->out, '}');
    }
    fk_release_local_names(writer, outer_locals);
}

static void write_word_and_value(Writer *writer, const char *word, const Expr *value, char end)
{
    fk_write_tokens(writer, word);
    if (value) {
        fk_write_tokens(writer, " ");
        fk_write_expr(writer, value);
    }
    fk_put_char(writer->out, end);
}

/* Returns the last declaration that it has joined to this one. */
static const Stmt *write_declarations(Writer *writer, const Stmt *stmt)
{
    write_simple(writer, stmt);
    while (writer->minify && stmt->next && stmt->next->kind == STMT_DECLARE &&
           fk_can_share_declaration(stmt->var, stmt->next->var)) {
        stmt = stmt->next;
        fk_put_char(writer->out, ',');
        fk_start_line(writer, stmt->at);
        write_local(writer, stmt);
    }
    fk_put_char(writer->out, ';');
    return stmt;
}

/* Returns the next statement to write. */
static const Stmt *write_stmt(Writer *writer, const Stmt *stmt)
{
    int is_label = stmt->kind == STMT_CASE;
    writer->indent -= is_label;
    fk_start_line(writer, stmt->at);
    writer->indent += is_label;
    switch (stmt->kind) {
    case STMT_EXPR:
        fk_write_expr(writer, stmt->expr);
        fk_put_char(writer->out, ';');
        break;
    case STMT_DECLARE: stmt = write_declarations(writer, stmt); break;
    case STMT_BLOCK: write_block(writer, stmt->body, stmt->at); break;
    case STMT_IF: write_if(writer, stmt); break;
    case STMT_LOOP: write_loop(writer, stmt); break;
    case STMT_SWITCH:
        write_head(writer, "switch", stmt->expr);
        write_block(writer, stmt->body, stmt->at);
        break;
    case STMT_CASE:
        write_word_and_value(writer, stmt->expr ? "case" : "default", stmt->expr, ':');
        /* A switch cannot end in a label. */
        if (!stmt->next)
            fk_write_tokens(writer, " break;");
        break;
    case STMT_BREAK: fk_write_tokens(writer, "break;"); break;
    case STMT_CONTINUE: fk_write_tokens(writer, "continue;"); break;
    case STMT_RETURN: write_word_and_value(writer, "return", stmt->expr, ';'); break;
    case STMT_DISCARD: fk_write_tokens(writer, "discard;"); break;
    }
    fk_write_tokens(writer, "\n");
    return stmt->next;
}

static void write_stmts(Writer *writer, const Stmt *first)
{
    while (first)
        first = write_stmt(writer, first);
}

void fk_write_function(Writer *writer, const Function *function)
{
    fk_write_tokens(writer, "\n");
    fk_start_line(writer, function->at);
    fk_write_type(writer, function->result);
    fk_write_tokens(writer, " ");
    fk_write_name(writer, function->output_name);
    fk_put_char(writer->out, '(');
    for (int i = 0; i < function->param_count; i++) {
        Var *param = function->params[i];
        param->output_name = fk_claim_local_name(writer, param->name);
        fk_write_tokens(writer, i ? ", " : "");
        if (param->storage != VAR_IN)
            fk_write_tokens(writer, param->storage == VAR_OUT ? "out " : "inout ");
        fk_write_declarator(writer, param->type, param->output_name);
    }
    fk_write_tokens(writer, ") ");
    write_block(writer, function->body, function->at);
    fk_write_tokens(writer, "\n");
    fk_release_local_names(writer, 0);
}

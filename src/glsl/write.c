/* Writing statements, functions and the shader as a whole: the preamble, the structs, the
 * globals, and each function after those that it calls. */
#include "glsl/writer.h"

enum { TYPICAL_SHADER_SIZE = 4000, DEEPEST_INDENT = 32 };

static void start_line(Writer *writer, Location at)
{
    if (writer->origins)
        PUSH(writer->job, *writer->origins, ((Origin){writer->out->size, at}));
    for (int i = 0; i < writer->indent && i < DEEPEST_INDENT; i++)
        fk_put(writer->out, "    ");
}

static void write_stmt(Writer *writer, const Stmt *stmt);

/* From the opening brace to the closing one. */
static void write_block(Writer *writer, const Stmt *first, Location at)
{
    size_t outer_locals = writer->locals.count;
    fk_put(writer->out, "{\n");
    writer->indent++;
    FOR_EACH (const Stmt, stmt, first)
        write_stmt(writer, stmt);
    writer->indent--;
    start_line(writer, at);
    fk_put_char(writer->out, '}');
    fk_release_local_names(writer, outer_locals);
}

/* A declaration or an expression, without its semicolon. */
static void write_simple(Writer *writer, const Stmt *stmt)
{
    if (stmt->kind == STMT_EXPR) {
        fk_write_expr(writer, stmt->expr);
        return;
    }
    Var *var = stmt->var;
    var->output_name = fk_claim_local_name(writer, var->name);
    if (var->value)
        fk_put(writer->out, "const ");
    fk_write_declarator(writer, var->type, var->output_name);
    if (var->value || stmt->expr)
        fk_put(writer->out, " = ");
    if (var->value)
        fk_write_value(writer, var->type, var->value);
    else if (stmt->expr)
        fk_write_operand(writer, stmt->expr);
}

static void write_headed_block(Writer *writer, const char *word, const Stmt *stmt)
{
    fk_putf(writer->out, "%s (", word);
    fk_write_expr(writer, stmt->expr);
    fk_put(writer->out, ") ");
    write_block(writer, stmt->body, stmt->at);
}

static void write_if(Writer *writer, const Stmt *stmt)
{
    write_headed_block(writer, "if", stmt);
    while (stmt->otherwise && stmt->otherwise->kind == STMT_IF && !stmt->otherwise->next) {
        stmt = stmt->otherwise;
        if (writer->origins)
            writer->origins->items[writer->origins->count - 1].at = stmt->at;
        write_headed_block(writer, " else if", stmt);
    }
    if (stmt->otherwise) {
        fk_put(writer->out, " else ");
        write_block(writer, stmt->otherwise, stmt->at);
    }
}

static void write_loop_proper(Writer *writer, const Stmt *loop, const Stmt *init)
{
    if (loop->test_last) {
        fk_put(writer->out, "do ");
        write_block(writer, loop->body, loop->at);
        fk_put(writer->out, " while (");
        if (loop->expr)
            fk_write_expr(writer, loop->expr);
        fk_put(writer->out, loop->expr ? ");" : "true);");
        return;
    }
    if (!init && !loop->step && loop->expr) {
        write_headed_block(writer, "while", loop);
        return;
    }
    fk_put(writer->out, "for (");
    if (init)
        write_simple(writer, init);
    fk_put(writer->out, loop->expr ? "; " : ";");
    if (loop->expr)
        fk_write_expr(writer, loop->expr);
    fk_put(writer->out, loop->step ? "; " : ";");
    if (loop->step)
        fk_write_expr(writer, loop->step);
    fk_put(writer->out, ") ");
    write_block(writer, loop->body, loop->at);
}

static void write_loop(Writer *writer, const Stmt *loop)
{
    size_t outer_locals = writer->locals.count;
    const Stmt *init = loop->init;
    if (!init || (!init->next && init->kind <= STMT_DECLARE && !loop->test_last)) {
        write_loop_proper(writer, loop, init);
    } else {
        fk_put(writer->out, "{\n");
        writer->indent++;
        FOR_EACH (const Stmt, stmt, init)
            write_stmt(writer, stmt);
        start_line(writer, loop->at);
        write_loop_proper(writer, loop, NULL);
        fk_put_char(writer->out, '\n');
        writer->indent--;
        start_line(writer, loop->at);
        fk_put_char(writer->out, '}');
    }
    fk_release_local_names(writer, outer_locals);
}

static void write_word_and_value(Writer *writer, const char *word, const Expr *value, char end)
{
    fk_put(writer->out, word);
    if (value) {
        fk_put_char(writer->out, ' ');
        fk_write_expr(writer, value);
    }
    fk_put_char(writer->out, end);
}

static void write_stmt(Writer *writer, const Stmt *stmt)
{
    int is_label = stmt->kind == STMT_CASE;
    writer->indent -= is_label;
    start_line(writer, stmt->at);
    writer->indent += is_label;
    switch (stmt->kind) {
    case STMT_EXPR:
    case STMT_DECLARE:
        write_simple(writer, stmt);
        fk_put_char(writer->out, ';');
        break;
    case STMT_BLOCK: write_block(writer, stmt->body, stmt->at); break;
    case STMT_IF: write_if(writer, stmt); break;
    case STMT_LOOP: write_loop(writer, stmt); break;
    case STMT_SWITCH: write_headed_block(writer, "switch", stmt); break;
    case STMT_CASE:
        write_word_and_value(writer, stmt->expr ? "case" : "default", stmt->expr, ':');
        /* A switch cannot end in a label. */
        if (!stmt->next)
            fk_put(writer->out, " break;");
        break;
    case STMT_BREAK: fk_put(writer->out, "break;"); break;
    case STMT_CONTINUE: fk_put(writer->out, "continue;"); break;
    case STMT_RETURN: write_word_and_value(writer, "return", stmt->expr, ';'); break;
    case STMT_DISCARD: fk_put(writer->out, "discard;"); break;
    }
    fk_put_char(writer->out, '\n');
}

static void write_function(Writer *writer, const Function *function)
{
    fk_put_char(writer->out, '\n');
    start_line(writer, function->at);
    fk_write_type(writer, function->result);
    fk_putf(writer->out, " %s(", function->output_name->text);
    for (int i = 0; i < function->param_count; i++) {
        Var *param = function->params[i];
        param->output_name = fk_claim_local_name(writer, param->name);
        fk_put(writer->out, i ? ", " : "");
        if (param->storage != VAR_IN)
            fk_put(writer->out, param->storage == VAR_OUT ? "out " : "inout ");
        fk_write_declarator(writer, param->type, param->output_name);
    }
    fk_put(writer->out, ") ");
    write_block(writer, function->body, function->at);
    fk_put_char(writer->out, '\n');
    fk_release_local_names(writer, 0);
}

static bool is_declared(const Writer *writer, const Var *var)
{
    return var->storage != VAR_GL &&
           (var->storage != VAR_OUTPUT || writer->target->declares_outputs);
}

static void write_global(Writer *writer, const Var *var)
{
    start_line(writer, var->at);
    if (var->storage == VAR_OUTPUT)
        fk_putf(writer->out, "layout(location = %d) out ", var->attachment);
    else if (var->storage == VAR_VARYING)
        fk_putf(writer->out, "%s ", writer->target->varying);
    else
        fk_put(writer->out, var->storage == VAR_UNIFORM ? "uniform " : var->value ? "const " : "");
    fk_write_declarator(writer, var->type, var->output_name);
    if (var->value || var->initialiser)
        fk_put(writer->out, " = ");
    if (var->value)
        fk_write_value(writer, var->type, var->value);
    else if (var->initialiser)
        fk_write_operand(writer, var->initialiser);
    fk_put(writer->out, ";\n");
}

static const Name *name_global(Writer *writer, const Var *var)
{
    Names *names = writer->module->names;
    if (var->storage == VAR_GL || var->storage == VAR_VARYING)
        return var->name;
    if (is_declared(writer, var))
        return fk_claim_global_name(writer, var->name);
    if (!writer->uses_several_outputs)
        return fk_name(names, "gl_FragColor");
    return fk_name(names, fk_format_string(writer->job, "gl_FragData[%d]", var->attachment));
}

/* The interface has first choice, then users' functions. */
static void name_globals(Writer *writer)
{
    Module *module = writer->module;
    fk_claim_global_name(writer, fk_name(module->names, "TexCoords"));
    fk_claim_global_name(writer, fk_name(module->names, POSITION_ATTRIBUTE));
    FOR_EACH (const Var, var, module->globals)
        writer->uses_several_outputs |= var->storage == VAR_OUTPUT && var->attachment > 0;

    FOR_EACH (Var, var, module->globals) {
        if (var->storage != VAR_GLOBAL)
            var->output_name = name_global(writer, var);
    }
    for (int trusted = 0; trusted <= 1; trusted++) {
        FOR_EACH (Function, function, module->functions) {
            if (function != module->main && function->is_trusted == trusted)
                function->output_name = fk_claim_global_name(
                    writer, function->label ? function->label : function->name);
        }
    }
    module->main->output_name = module->main->name;
    FOR_EACH (Var, var, module->globals) {
        if (var->storage == VAR_GLOBAL)
            var->output_name = name_global(writer, var);
    }
}

static bool uses_type(const Module *module, const Type *type)
{
    FOR_EACH (const Var, var, module->globals) {
        if (var->type == type)
            return true;
    }
    return false;
}

static void write_preamble(const Writer *writer, Text *out)
{
    static const Type *const samplers[] = {&fk_sampler2d_type, &fk_isampler2d_type,
                                           &fk_external_sampler_type};
    const Target *target = writer->target;
    const char *const extensions[] = {
        writer->uses_derivatives ? target->derivatives_extension : NULL,
        writer->uses_several_outputs ? target->draw_buffers_extension : NULL,
        uses_type(writer->module, &fk_external_sampler_type) ? target->external_extension : NULL,
    };
    fk_put(out, target->version_line);
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (extensions[i])
            fk_putf(out, "#extension %s : require\n", extensions[i]);
    }
    if (!target->has_precision)
        return;
    fk_put(out, "precision highp float;\nprecision highp int;\n");
    for (size_t i = 0; i < COUNT_OF(samplers); i++) {
        if (uses_type(writer->module, samplers[i]))
            fk_putf(out, "precision highp %s;\n", samplers[i]->spelling);
    }
}

Text fk_write(Module *module, Origins *origins)
{
    static const Storage order[] = {VAR_UNIFORM, VAR_VARYING, VAR_OUTPUT, VAR_GLOBAL};
    Job *job = module->job;
    Text body = {.job = job};
    Writer writer = {.module = module,
                     .target = module->target,
                     .job = job,
                     .out = &body,
                     .structs = {.job = job},
                     .origins = origins};
    fk_text_reserve(&body, TYPICAL_SHADER_SIZE);
    name_globals(&writer);
    fk_put_char(&body, '\n');
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        FOR_EACH (const Var, var, module->globals) {
            if (var->storage == order[i] && is_declared(&writer, var))
                write_global(&writer, var);
        }
    }
    FOR_EACH (const Function, function, module->functions)
        write_function(&writer, function);

    /* Only now is it known which extensions and structs the shader needs. */
    Text shader = {.job = job};
    fk_text_reserve(&shader, body.size + writer.structs.size + 256);
    write_preamble(&writer, &shader);
    if (writer.structs.size)
        fk_put_bytes(&shader, writer.structs.bytes, writer.structs.size);
    for (size_t i = 0; origins && i < origins->count; i++)
        origins->items[i].offset += shader.size;
    fk_put_bytes(&shader, body.bytes, body.size);
    return shader;
}

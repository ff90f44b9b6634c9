/* Writing the shader as a whole: the preamble, the structs, the globals, and each function after
 * those that it calls. */
#include "glsl/write/writer.h"

enum { TYPICAL_SHADER_SIZE = 4000 };

static bool is_declared(const Writer *writer, const Var *var)
{
    return var->storage != VAR_GL &&
           (var->storage != VAR_OUTPUT || writer->target->declares_outputs);
}

static void write_qualifiers(Writer *writer, const Var *var)
{
    if (var->storage == VAR_OUTPUT) {
        fk_write_tokens(writer, "layout(location = ");
        fk_put_int(writer->out, var->attachment);
        fk_write_tokens(writer, ") out ");
    } else if (var->storage != VAR_GLOBAL) {
        fk_write_tokens(writer, var->storage == VAR_UNIFORM ? "uniform" : writer->target->varying);
        fk_write_tokens(writer, " ");
    }
}

static void write_globals(Writer *writer, Storage storage)
{
    const Var *last = NULL;
    FOR_EACH (const Var, var, writer->module->globals) {
        if (var->storage != storage || !is_declared(writer, var))
            continue;
        bool is_joined = last && writer->minify && fk_can_share_declaration(last, var);
        if (last)
            fk_write_tokens(writer, is_joined ? "," : ";\n");
        fk_start_line(writer, var->at);
        if (!is_joined) {
            write_qualifiers(writer, var);
            fk_write_type_of(writer, var);
        }
        fk_write_name_and_value(writer, var, var->initialiser);
        last = var;
    }
    if (last)
        fk_write_tokens(writer, ";\n");
}

/* ES 1.00 takes the array of outputs only as a whole. */
static void write_invariance(Writer *writer)
{
    FOR_EACH (const Var, var, writer->module->globals) {
        if (!var->is_invariant)
            continue;
        fk_write_tokens(writer, "invariant ");
        if (!is_declared(writer, var) && writer->uses_several_outputs)
            fk_write_tokens(writer, "gl_FragData");
        else
            fk_write_name(writer, var->output_name);
        fk_write_tokens(writer, ";\n");
    }
}

static const Name *name_in_interface(Writer *writer, const Var *var)
{
    Names *names = writer->module->names;
    if (var->storage == VAR_GL || var->storage == VAR_VARYING)
        return var->name;
    fk_name_interface_fields(writer, var->type);
    if (is_declared(writer, var))
        return fk_claim_interface_name(writer, var->name);
    if (!writer->uses_several_outputs)
        return fk_name(names, "gl_FragColor");
    return fk_name(names, fk_format_string(writer->job, "gl_FragData[%d]", var->attachment));
}

/* The interface has first choice, then users' functions. */
static void name_globals(Writer *writer)
{
    Module *module = writer->module;
    fk_claim_interface_name(writer, fk_name(module->names, "TexCoords"));
    fk_claim_interface_name(writer, fk_name(module->names, POSITION_ATTRIBUTE));
    FOR_EACH (const Var, var, module->globals)
        writer->uses_several_outputs |= var->storage == VAR_OUTPUT && var->attachment > 0;

    FOR_EACH (Var, var, module->globals) {
        if (var->storage != VAR_GLOBAL)
            var->output_name = name_in_interface(writer, var);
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
            var->output_name = fk_claim_global_name(writer, var->name);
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

static void write_preamble(Writer *writer)
{
    static const Type *const samplers[] = {&fk_sampler2d_type, &fk_isampler2d_type,
                                           &fk_layered_sampler_type, &fk_external_sampler_type};
    const Target *target = writer->target;
    const char *const extensions[] = {
        writer->uses_derivatives ? target->derivatives_extension : NULL,
        writer->uses_several_outputs ? target->draw_buffers_extension : NULL,
        uses_type(writer->module, &fk_external_sampler_type) ? target->external_extension : NULL,
    };
    fk_put(writer->out, target->version_line);
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (extensions[i])
            fk_putf(writer->out, "#extension %s%srequire\n", extensions[i],
                    writer->minify ? ":" : " : ");
    }
    if (!target->has_precision)
        return;
    fk_write_tokens(writer, "precision highp float;\nprecision highp int;\n");
    for (size_t i = 0; i < COUNT_OF(samplers); i++) {
        if (uses_type(writer->module, samplers[i])) {
            fk_write_tokens(writer, "precision highp ");
            fk_write_type(writer, samplers[i]);
            fk_write_tokens(writer, ";\n");
        }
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
                     .origins = origins,
                     .minify = module->minify};
    fk_text_reserve(&body, TYPICAL_SHADER_SIZE);
    name_globals(&writer);
    fk_write_tokens(&writer, "\n");
    for (size_t i = 0; i < COUNT_OF(order); i++)
        write_globals(&writer, order[i]);
    write_invariance(&writer);
    FOR_EACH (const Function, function, module->functions)
        fk_write_function(&writer, function);
    if (writer.minify)
        fk_put_char(&body, '\n');

    /* Only now is it known which extensions and structs the shader needs. */
    Text shader = {.job = job};
    fk_text_reserve(&shader, body.size + writer.structs.size + 256);
    writer.out = &shader;
    write_preamble(&writer);
    if (writer.structs.size)
        fk_put_bytes(&shader, writer.structs.bytes, writer.structs.size);
    for (size_t i = 0; origins && i < origins->count; i++)
        origins->items[i].offset += shader.size;
    fk_put_bytes(&shader, body.bytes, body.size);
    return shader;
}

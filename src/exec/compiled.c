#include "exec/compiled.h"

#include "exec/tiles.h"
#include "generate/checker.h"

/* Compiling ---------------------------------------------------------------------------------- */

bool fk_compile_start(Gpu *gpu, CompiledShader *compiled, const fk_shader *shader, fk_error *error)
{
    compiled->shader = shader;
    compiled->program = fk_program_acquire(&gpu->programs, shader->fragment, error);
    return compiled->program != NULL;
}

static GLint locate(const Gpu *gpu, const CompiledShader *compiled, const char *uniform)
{
    return uniform ? gpu->driver.gl.GetUniformLocation(compiled->program->name, uniform) : -1;
}

bool fk_compile_finish(Gpu *gpu, CompiledShader *compiled, const fk_generate_desc *desc,
                       fk_error *error)
{
    const fk_shader *shader = compiled->shader;
    if (compiled->parameter_locations)
        return true;
    fk_error failure = {0};
    if (!fk_program_wait(&gpu->programs, compiled->program, &failure)) {
        if (failure.status == FK_ERROR_COMPILE)
            compiled->refusal = REFUSED_SHADER;
        if (compiled->refusal && desc)
            fk_explain_real(desc, shader, failure.message, error);
        return fk_error_set(error, failure.status, "%s", failure.message);
    }

    compiled->parameter_locations = fk_allocate_zeroed(
        &gpu->allocator, shader->parameter_count + shader->input_count, sizeof(GLint), error);
    if (!compiled->parameter_locations)
        return false;
    compiled->sampler_locations = compiled->parameter_locations + shader->parameter_count;
    for (size_t i = 0; i < shader->parameter_count; i++)
        compiled->parameter_locations[i] = locate(gpu, compiled, shader->parameters[i].uniform);
    for (size_t i = 0; i < shader->input_count; i++)
        compiled->sampler_locations[i] = locate(gpu, compiled, shader->inputs[i].uniform);
    compiled->draw_location = locate(gpu, compiled, shader->draw_uniform);
    compiled->size_location = locate(gpu, compiled, shader->size_uniform);
    compiled->row_location = locate(gpu, compiled, fk_shader_traits(shader)->row_uniform);
    return true;
}

bool fk_compile_from_text(Gpu *gpu, CompiledShader *compiled, fk_error *error)
{
    fk_program_disown_binary(&gpu->programs, compiled->program);
    fk_release(&gpu->allocator, compiled->parameter_locations);
    *compiled = (CompiledShader){.shader = compiled->shader, .program = compiled->program};
    return fk_compile_finish(gpu, compiled, NULL, error);
}

void fk_compiled_free(Gpu *gpu, CompiledShader *compiled)
{
    if (compiled->program && compiled->program->holder == compiled)
        compiled->program->holder = NULL;
    fk_program_release(compiled->program);
    fk_release(&gpu->allocator, compiled->parameter_locations);
    *compiled = (CompiledShader){0};
}

unsigned fk_next_restraints(const fk_shader *shader, Refusal refusal)
{
    const ShaderTraits *traits = fk_shader_traits(shader);
    unsigned of_use = refusal == REFUSED_FRAMEBUFFER ? RESTRAIN_OUTPUTS : ~RESTRAIN_OUTPUTS;
    unsigned left = traits->useful_restraints & of_use & ~traits->restraints;
    return left ? traits->restraints | (left & ~(left - 1)) : 0;
}

/* Uniforms ----------------------------------------------------------------------------------- */

static void load_uniform(const GladGLContext *gl, GLint location, const fk_parameter *type,
                         const UniformWord *words)
{
    int count = type->array_length ? type->array_length : 1, rows = type->rows;
    if (type->columns > 1) {
        const PFNGLUNIFORMMATRIX2FVPROC by_columns_and_rows[3][3] = {
            {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
            {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
            {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv}};
        by_columns_and_rows[type->columns - 2][rows - 2](location, count, GL_FALSE,
                                                         &words->as_float);
    } else if (type->scalar == FK_FLOAT) {
        const PFNGLUNIFORM1FVPROC by_rows[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv,
                                               gl->Uniform4fv};
        by_rows[rows - 1](location, count, &words->as_float);
    } else if (type->scalar == FK_UINT) {
        const PFNGLUNIFORM1UIVPROC by_rows[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                                gl->Uniform4uiv};
        by_rows[rows - 1](location, count, &words->as_uint);
    } else {
        const PFNGLUNIFORM1IVPROC by_rows[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
                                               gl->Uniform4iv};
        by_rows[rows - 1](location, count, &words->as_int);
    }
}

static void load_parameters(const GladGLContext *gl, const Dispatch *dispatch,
                            const GLint *location)
{
    for (size_t m = 0; m < dispatch->members.count; m++) {
        const DispatchMember *member = &dispatch->members.items[m];
        for (size_t i = 0; i < member->declared.count; i++, location++) {
            const fk_parameter *type = &member->declared.items[i].parameter;
            if (*location < 0)
                continue;
            const UniformWord *words = fk_parameters_convert(member->values, type);
            /* A checker may read one that the real shader has no need of, and that is not set. */
            if (words || member->defaults[i])
                load_uniform(gl, *location, type, words ? words : member->defaults[i]);
        }
    }
}

static void load_sizes_and_samplers(const GladGLContext *gl, const CompiledShader *compiled)
{
    const fk_shader *shader = compiled->shader;
    if (compiled->size_location >= 0)
        gl->Uniform4iv(compiled->size_location, (GLsizei)(shader->size_count / 4), shader->sizes);
    int unit = 0;
    for (size_t i = 0; i < shader->input_count; i++)
        if (compiled->sampler_locations[i] >= 0)
            gl->Uniform1i(compiled->sampler_locations[i], unit++);
}

/* Drawing ------------------------------------------------------------------------------------ */

static void use(Gpu *gpu, const CompiledShader *compiled, Draw *draw)
{
    fk_program_use(&gpu->programs, compiled->program);
    if (compiled->row_location >= 0)
        gpu->driver.gl.Uniform1f(compiled->row_location, (float)draw->band.first_row);
    draw->program = compiled->program;
    draw->sampler_locations = compiled->sampler_locations;
    draw->input_count = compiled->shader->input_count;
}

bool fk_compiled_draw(Gpu *gpu, const CompiledShader *compiled, const Dispatch *dispatch,
                      int number, Draw draw, fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    GlProgram *program = compiled->program;
    use(gpu, compiled, &draw);
    /* Another dispatch with the same shader may have left its own values in the program. */
    uint64_t version = fk_dispatch_version(dispatch);
    if (program->holder != compiled || program->version != version) {
        load_parameters(gl, dispatch, compiled->parameter_locations);
        load_sizes_and_samplers(gl, compiled);
    }
    if (compiled->draw_location >= 0)
        gl->Uniform1i(compiled->draw_location, number);
    /* A paste only copies, which no watchdog minds. */
    const PartTexels *part = dispatch->paste ? &dispatch->paste->texels : NULL;
    bool is_drawn = part ? fk_draw(gpu, &draw, &(Box){part->x, part->y, part->width, part->height},
                                   false, error)
                         : fk_draw_within_budget(gpu, &draw, compiled->shader, error);
    program->holder = is_drawn ? compiled : NULL;
    program->version = version;
    return is_drawn;
}

void fk_compiled_use_bare(Gpu *gpu, const CompiledShader *compiled, int number, Draw *draw)
{
    use(gpu, compiled, draw);
    compiled->program->holder = NULL;
    load_sizes_and_samplers(&gpu->driver.gl, compiled);
    if (compiled->draw_location >= 0)
        gpu->driver.gl.Uniform1i(compiled->draw_location, number);
}

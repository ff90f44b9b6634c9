#include "exec/pass.h"

#include "base/error.h"
#include "exec/tiles.h"
#include "generate/checker.h"
#include "runtime/device.h"

static GLint locate(const fk_device *device, const Pass *pass, const char *uniform)
{
    return uniform ? device->gpu.driver.gl.GetUniformLocation(pass->program->name, uniform) : -1;
}

bool fk_pass_generate(fk_device *device, Pass *pass, fk_generate_desc *desc, fk_error *error)
{
    desc->minify = device->minify;
    desc->uniform_sizes |= device->uniform_sizes;
    device->gpu.stats.generations++;
    fk_shader *shader = fk_generate_real(desc, error);
    if (!shader)
        return false;
    fk_shader_destroy(pass->shader);
    pass->shader = shader;
    return true;
}

bool fk_pass_start_compile(fk_device *device, Pass *pass, fk_error *error)
{
    pass->program = fk_program_acquire(&device->gpu.programs, pass->shader->fragment, error);
    return pass->program != NULL;
}

bool fk_pass_finish_compile(fk_device *device, Pass *pass, const fk_generate_desc *desc,
                            fk_error *error)
{
    const fk_shader *shader = pass->shader;
    fk_error failure = {0};
    if (!fk_program_wait(&device->gpu.programs, pass->program, &failure)) {
        if (failure.status == FK_ERROR_COMPILE && desc) {
            fk_generate_desc real = *desc;
            real.check = false;
            fk_shader_explain(&real, failure.message, error);
        }
        return fk_error_set(error, failure.status, "%s", failure.message);
    }

    pass->parameter_locations = fk_device_allocate(
        device, shader->parameter_count + shader->input_count, sizeof(GLint), error);
    if (!pass->parameter_locations)
        return false;
    pass->sampler_locations = pass->parameter_locations + shader->parameter_count;
    for (size_t i = 0; i < shader->parameter_count; i++)
        pass->parameter_locations[i] = locate(device, pass, shader->parameters[i].uniform);
    for (size_t i = 0; i < shader->input_count; i++)
        pass->sampler_locations[i] = locate(device, pass, shader->inputs[i].uniform);
    pass->draw_location = locate(device, pass, shader->draw_uniform);
    pass->size_location = locate(device, pass, shader->size_uniform);
    return true;
}

bool fk_pass_compile(fk_device *device, Pass *pass, const fk_generate_desc *desc, fk_error *error)
{
    return fk_pass_start_compile(device, pass, error) &&
           fk_pass_finish_compile(device, pass, desc, error);
}

void fk_pass_free(fk_device *device, Pass *pass)
{
    fk_shader_destroy(pass->shader);
    fk_program_release(pass->program);
    fk_device_release(device, pass->parameter_locations);
}

bool fk_pass_check_parameters(fk_device *device, Pass *pass, Parameters *parameters,
                              fk_error *error)
{
    if (pass->stamp && pass->checked_version == parameters->version)
        return true;
    if (!fk_parameters_check(device, parameters, pass->shader, error))
        return false;
    pass->checked_version = parameters->version;
    pass->stamp = ++device->last_stamp;
    return true;
}

/* The uniforms that are no parameters, and the same for each of the pass's draws. */
static void load_tensor_uniforms(const fk_device *device, const Pass *pass)
{
    if (pass->size_location >= 0)
        device->gpu.driver.gl.Uniform4iv(
            pass->size_location, (GLsizei)(pass->shader->size_count / 4), pass->shader->sizes);
    int unit = 0;
    for (size_t i = 0; i < pass->shader->input_count; i++)
        if (pass->sampler_locations[i] >= 0)
            device->gpu.driver.gl.Uniform1i(pass->sampler_locations[i], unit++);
}

static Draw with_program(const Pass *pass, Draw draw)
{
    draw.program = pass->program;
    draw.sampler_locations = pass->sampler_locations;
    draw.input_count = pass->shader->input_count;
    return draw;
}

bool fk_pass_warm_up(fk_device *device, const Pass *pass, Texture *const *inputs,
                     Texture *const *targets, int target_count, fk_error *error)
{
    fk_program_use(&device->gpu.programs, pass->program);
    pass->program->stamp = 0;
    load_tensor_uniforms(device, pass);
    Draw draw = with_program(
        pass, (Draw){.inputs = inputs, .targets = targets, .target_count = target_count});
    return fk_draw(&device->gpu, &draw, &(Box){0}, !pass->shader->discards, error);
}

/* Another kernel with the same shader may have left its own values in the program. */
void fk_pass_load_shares(fk_device *device, const Pass *pass, const ParameterShare *shares,
                         size_t count)
{
    fk_program_use(&device->gpu.programs, pass->program);
    if (pass->program->stamp == pass->stamp)
        return;
    pass->program->stamp = pass->stamp;
    for (const ParameterShare *share = shares; share < shares + count; share++)
        fk_parameters_load(&device->gpu.driver, share->values, &share->declared,
                           pass->parameter_locations + share->first);
    load_tensor_uniforms(device, pass);
}

bool fk_pass_draw(fk_device *device, const Pass *pass, int number, Draw draw, fk_error *error)
{
    if (pass->draw_location >= 0)
        device->gpu.driver.gl.Uniform1i(pass->draw_location, number);
    draw = with_program(pass, draw);
    if (fk_draw_within_budget(device, &draw, pass->shader, error))
        return true;
    pass->program->stamp = 0;
    return false;
}

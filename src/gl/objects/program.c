#include "gl/objects/program.h"

#include <string.h>

#include "base/error.h"
#include "runtime/device.h"

enum { MAX_UNUSED_PROGRAMS = 128 };

/* Compiling ---------------------------------------------------------------------------------- */

static void delete_objects(fk_device *device, GlProgram *program)
{
    const GladGLContext *gl = &device->driver.gl;
    if (program->pipeline)
        gl->DeleteProgramPipelines(1, &program->pipeline);
    gl->DeleteShader(program->pending);
    gl->DeleteProgram(program->name);
    program->pipeline = program->pending = program->name = 0;
}

static bool start(fk_device *device, GlProgram *program, fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    program->pending = fk_start_shader(&device->driver, GL_FRAGMENT_SHADER, program->fragment);
    program->name = gl->CreateProgram();
    gl->AttachShader(program->name, program->pending);
    if (fk_driver_has(&device->driver, HAS_SEPARATE_PROGRAMS)) {
        gl->ProgramParameteri(program->name, GL_PROGRAM_SEPARABLE, GL_TRUE);
    } else {
        gl->AttachShader(program->name, device->vertex_shader.shader);
        gl->BindAttribLocation(program->name, 0, VERTEX_ATTRIBUTE);
    }
    gl->LinkProgram(program->name);
    device->stats.compiles++;
    if (fk_driver_check(&device->driver, "compiling a shader", error))
        return true;
    delete_objects(device, program);
    return false;
}

static bool reject(fk_device *device, const GlProgram *program, fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(program->pending, GL_COMPILE_STATUS, &compiled);
    char log[sizeof error->message] = "";
    if (compiled)
        gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    else
        gl->GetShaderInfoLog(program->pending, sizeof log, NULL, log);
    return fk_driver_check(&device->driver, "compiling a shader", error) &&
           fk_error_set(error, FK_ERROR_COMPILE, "%s", *log ? log : "the driver gives no reason");
}

static bool finish(fk_device *device, GlProgram *program, fk_error *error)
{
    Driver *driver = &device->driver;
    GLint linked = GL_FALSE;
    driver->gl.GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked)
        return reject(device, program, error);
    driver->gl.DeleteShader(program->pending);
    program->pending = 0;
    if (fk_driver_has(driver, HAS_SEPARATE_PROGRAMS))
        program->pipeline = fk_vertex_shader_join(&device->vertex_shader, driver, program->name);
    return fk_driver_check(driver, "linking a program", error);
}

bool fk_program_wait(fk_device *device, GlProgram *program, fk_error *error)
{
    /* Another user has met a failure, and this one needs the log too. */
    if (!program->name && !start(device, program, error))
        return false;
    if (!program->pending || finish(device, program, error))
        return true;
    delete_objects(device, program);
    return false;
}

/* The cache ---------------------------------------------------------------------------------- */

static GlProgram *create(fk_device *device, const char *fragment, size_t size, fk_error *error)
{
    GlProgram *program = fk_device_allocate(device, 1, sizeof *program + size + 1, error);
    if (!program)
        return NULL;
    program->size = size;
    memcpy(program->fragment, fragment, size + 1);
    return program;
}

static bool has_text(const GlProgram *program, const char *fragment, size_t size)
{
    return program->size == size && memcmp(program->fragment, fragment, size) == 0;
}

bool fk_program_is_cached(const fk_device *device, const char *fragment)
{
    size_t size = strlen(fragment);
    const GlProgram *program = device->programs;
    while (program && !has_text(program, fragment, size))
        program = program->next;
    return program && program->name;
}

/* Takes it out of the list. */
static GlProgram *take_cached(fk_device *device, const char *fragment, size_t size)
{
    for (GlProgram **link = &device->programs; *link; link = &(*link)->next) {
        GlProgram *program = *link;
        if (has_text(program, fragment, size)) {
            *link = program->next;
            return program;
        }
    }
    return NULL;
}

static void trim(fk_device *device)
{
    int unused = 0;
    for (GlProgram **link = &device->programs; *link;) {
        GlProgram *program = *link;
        if (program->users == 0 && (!program->name || ++unused > MAX_UNUSED_PROGRAMS)) {
            *link = program->next;
            delete_objects(device, program);
            fk_device_release(device, program);
        } else {
            link = &program->next;
        }
    }
}

GlProgram *fk_program_acquire(fk_device *device, const char *fragment, fk_error *error)
{
    size_t size = strlen(fragment);
    GlProgram *program = take_cached(device, fragment, size);
    if (!program)
        program = create(device, fragment, size, error);
    if (!program)
        return NULL;
    trim(device);
    program->next = device->programs;
    device->programs = program;
    if (!program->name && !start(device, program, error))
        return NULL;
    program->users++;
    return program;
}

void fk_program_release(GlProgram *program)
{
    if (program)
        program->users--;
}

/* Binding a pipeline anew makes the driver validate it anew, which costs more than asking. */
static bool is_pipeline_in_use(const Driver *driver, const GlProgram *program)
{
    return program->pipeline && !fk_driver_integer(driver, GL_CURRENT_PROGRAM) &&
           fk_driver_integer(driver, GL_PROGRAM_PIPELINE_BINDING) == (GLint)program->pipeline;
}

void fk_program_use(fk_device *device, const GlProgram *program)
{
    fk_state_neutralise(&device->state, FOR_DRAWING);
    if (is_pipeline_in_use(&device->driver, program))
        return;
    /* A program in use would hide the pipeline. */
    GLuint whole = program->pipeline ? 0 : program->name;
    fk_state_set(&device->state,
                 &(GlSetting){SET_PROGRAM, GL_CURRENT_PROGRAM, .ints = {(GLint)whole}});
    if (program->pipeline)
        fk_state_set(&device->state, &(GlSetting){SET_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_BINDING,
                                                  .ints = {(GLint)program->pipeline}});
}

void fk_programs_destroy(fk_device *device, bool context_is_current)
{
    while (device->programs) {
        GlProgram *program = device->programs;
        device->programs = program->next;
        if (context_is_current)
            delete_objects(device, program);
        fk_device_release(device, program);
    }
}

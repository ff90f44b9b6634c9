#include "gl/program.h"

#include <string.h>

#include "base/error.h"
#include "gl/device.h"

enum { MAX_UNUSED_PROGRAMS = 128 };

static bool reject(const char *log, fk_error *error)
{
    return fk_error_set(error, FK_ERROR_COMPILE, "%s", *log ? log : "the driver gives no reason");
}

static bool attach_shader(const Driver *driver, GLuint program, GLenum stage, const char *text,
                          fk_error *error)
{
    const GladGLContext *gl = &driver->gl;
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[sizeof error->message] = "";
    if (compiled)
        gl->AttachShader(program, shader);
    else
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->DeleteShader(shader);
    return fk_driver_check(driver, "compiling a shader", error) && (compiled || reject(log, error));
}

static bool build(const Driver *driver, GLuint program, const fk_shader *shader, fk_error *error)
{
    const GladGLContext *gl = &driver->gl;
    if (!attach_shader(driver, program, GL_VERTEX_SHADER, shader->vertex, error) ||
        !attach_shader(driver, program, GL_FRAGMENT_SHADER, shader->fragment, error))
        return false;
    gl->BindAttribLocation(program, 0, shader->attribute);
    gl->LinkProgram(program);
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    char log[sizeof error->message] = "";
    if (!linked)
        gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return fk_driver_check(driver, "linking a program", error) && (linked || reject(log, error));
}

static void destroy(fk_device *device, Program *program)
{
    device->driver.gl.DeleteProgram(program->name);
    fk_device_release(device, program);
}

static Program *create(fk_device *device, const fk_shader *shader, size_t size, fk_error *error)
{
    Program *program = fk_device_allocate(device, 1, sizeof *program + size + 1, error);
    if (!program)
        return NULL;
    program->size = size;
    memcpy(program->fragment, shader->fragment, size + 1);
    program->name = device->driver.gl.CreateProgram();
    device->stats.compiles++;
    if (build(&device->driver, program->name, shader, error))
        return program;
    destroy(device, program);
    return NULL;
}

/* Takes it out of the list. */
static Program *take_cached(fk_device *device, const char *fragment, size_t size)
{
    for (Program **link = &device->programs; *link; link = &(*link)->next) {
        Program *program = *link;
        if (program->size == size && memcmp(program->fragment, fragment, size) == 0) {
            *link = program->next;
            return program;
        }
    }
    return NULL;
}

static void trim(fk_device *device)
{
    int unused = 0;
    for (Program **link = &device->programs; *link;) {
        Program *program = *link;
        if (program->users == 0 && ++unused > MAX_UNUSED_PROGRAMS) {
            *link = program->next;
            destroy(device, program);
        } else {
            link = &program->next;
        }
    }
}

Program *fk_program_acquire(fk_device *device, const fk_shader *shader, fk_error *error)
{
    size_t size = strlen(shader->fragment);
    Program *program = take_cached(device, shader->fragment, size);
    if (!program)
        program = create(device, shader, size, error);
    if (!program)
        return NULL;
    trim(device);
    program->users++;
    program->next = device->programs;
    device->programs = program;
    return program;
}

void fk_program_release(Program *program)
{
    if (program)
        program->users--;
}

void fk_program_use(fk_device *device, const Program *program)
{
    fk_state_neutralise(&device->state, FOR_DRAWING);
    fk_state_set(&device->state,
                 &(Setting){SET_PROGRAM, GL_CURRENT_PROGRAM, .ints = {(GLint)program->name}});
}

void fk_programs_destroy(fk_device *device, bool context_is_current)
{
    while (device->programs) {
        Program *program = device->programs;
        device->programs = program->next;
        if (context_is_current)
            device->driver.gl.DeleteProgram(program->name);
        fk_device_release(device, program);
    }
}

#include "gl/program.h"

#include <string.h>

#include "base/error.h"
#include "gl/device.h"

enum { MAX_UNUSED_PROGRAMS = 128 };

/* Compiling ---------------------------------------------------------------------------------- */

static GLuint start_shader(const GladGLContext *gl, GLenum stage, const char *text)
{
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    return shader;
}

static VertexShader *find_vertex_shader(fk_device *device, const char *text, fk_error *error)
{
    for (VertexShader *shader = device->vertex_shaders; shader; shader = shader->next)
        if (strcmp(shader->text, text) == 0)
            return shader;
    size_t size = strlen(text) + 1;
    VertexShader *shader = fk_device_allocate(device, 1, sizeof *shader + size, error);
    if (!shader)
        return NULL;
    memcpy(shader->text, text, size);
    shader->next = device->vertex_shaders;
    return device->vertex_shaders = shader;
}

static void delete_objects(fk_device *device, Program *program)
{
    device->driver.gl.DeleteShader(program->pending);
    device->driver.gl.DeleteProgram(program->name);
    program->pending = program->name = 0;
}

static bool is_compiled(const GladGLContext *gl, GLuint shader)
{
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    return compiled;
}

/* A vertex shader that has failed, as for want of memory, is compiled afresh when next needed. */
static bool give_up(fk_device *device, Program *program)
{
    const GladGLContext *gl = &device->driver.gl;
    delete_objects(device, program);
    for (VertexShader *shader = device->vertex_shaders; shader; shader = shader->next) {
        if (!shader->name || is_compiled(gl, shader->name))
            continue;
        gl->DeleteShader(shader->name);
        shader->name = 0;
    }
    return false;
}

static bool start(fk_device *device, Program *program, const fk_shader *shader, fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    VertexShader *vertex = find_vertex_shader(device, shader->vertex, error);
    if (!vertex)
        return false;
    if (!vertex->name)
        vertex->name = start_shader(gl, GL_VERTEX_SHADER, shader->vertex);
    program->vertex = vertex->name;
    program->pending = start_shader(gl, GL_FRAGMENT_SHADER, shader->fragment);
    program->name = gl->CreateProgram();
    gl->AttachShader(program->name, program->vertex);
    gl->AttachShader(program->name, program->pending);
    gl->BindAttribLocation(program->name, 0, shader->attribute);
    gl->LinkProgram(program->name);
    device->stats.compiles++;
    return fk_driver_check(&device->driver, "compiling a shader", error) ||
           give_up(device, program);
}

static void get_log(const GladGLContext *gl, const Program *program, GLsizei size, char *log)
{
    if (!is_compiled(gl, program->pending))
        gl->GetShaderInfoLog(program->pending, size, NULL, log);
    else if (!is_compiled(gl, program->vertex))
        gl->GetShaderInfoLog(program->vertex, size, NULL, log);
    else
        gl->GetProgramInfoLog(program->name, size, NULL, log);
}

static bool check_linked(fk_device *device, const Program *program, fk_error *error)
{
    const GladGLContext *gl = &device->driver.gl;
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    char log[sizeof error->message] = "";
    if (!linked)
        get_log(gl, program, sizeof log, log);
    return fk_driver_check(&device->driver, "linking a program", error) &&
           (linked ||
            fk_error_set(error, FK_ERROR_COMPILE, "%s", *log ? log : "the driver gives no reason"));
}

bool fk_program_wait(fk_device *device, Program *program, const fk_shader *shader, fk_error *error)
{
    /* Another user has met a failure, and this one needs the log too. */
    if (!program->name && !start(device, program, shader, error))
        return false;
    if (!program->pending)
        return true;
    if (!check_linked(device, program, error))
        return give_up(device, program);
    device->driver.gl.DeleteShader(program->pending);
    program->pending = 0;
    return true;
}

/* The cache ---------------------------------------------------------------------------------- */

static Program *create(fk_device *device, const char *fragment, size_t size, fk_error *error)
{
    Program *program = fk_device_allocate(device, 1, sizeof *program + size + 1, error);
    if (!program)
        return NULL;
    program->size = size;
    memcpy(program->fragment, fragment, size + 1);
    return program;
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
        if (program->users == 0 && (!program->name || ++unused > MAX_UNUSED_PROGRAMS)) {
            *link = program->next;
            delete_objects(device, program);
            fk_device_release(device, program);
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
        program = create(device, shader->fragment, size, error);
    if (!program)
        return NULL;
    trim(device);
    program->next = device->programs;
    device->programs = program;
    if (!program->name && !start(device, program, shader, error))
        return NULL;
    program->users++;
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
            delete_objects(device, program);
        fk_device_release(device, program);
    }
    while (device->vertex_shaders) {
        VertexShader *shader = device->vertex_shaders;
        device->vertex_shaders = shader->next;
        if (context_is_current)
            device->driver.gl.DeleteShader(shader->name);
        fk_device_release(device, shader);
    }
}

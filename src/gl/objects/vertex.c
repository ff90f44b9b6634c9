#include "gl/objects/vertex.h"

#include <stdio.h>

const char *fk_version_line(const Driver *driver)
{
    static const char *const lines[] = {[FK_TARGET_ES100] = "#version 100\n",
                                        [FK_TARGET_ES300] = "#version 300 es\n",
                                        [FK_TARGET_GL330] = "#version 330 core\n"};
    return lines[driver->target];
}

GLuint fk_start_shader(const Driver *driver, GLenum type, const char *text)
{
    const GladGLContext *gl = &driver->gl;
    GLuint shader = gl->CreateShader(type);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    return shader;
}

void fk_write_vertex_shader(const Driver *driver, bool with_coordinates,
                            char text[MAX_VERTEX_TEXT_BYTES])
{
    bool old = driver->target == FK_TARGET_ES100;
    snprintf(text, MAX_VERTEX_TEXT_BYTES,
             "%s%s vec4 " VERTEX_ATTRIBUTE ";\n"
             "%s vec2 TexCoords;\n"
             "void main() {\n"
             "    TexCoords = " VERTEX_ATTRIBUTE ".zw;\n"
             "    gl_Position = vec4(" VERTEX_ATTRIBUTE ".xy, 0.0, 1.0);\n"
             "}\n",
             fk_version_line(driver), old ? "attribute" : "in",
             with_coordinates ? (old ? "varying" : "out") : "");
}

static GLuint start_vertex_shader(const Driver *driver, bool with_coordinates)
{
    char text[MAX_VERTEX_TEXT_BYTES];
    fk_write_vertex_shader(driver, with_coordinates, text);
    return fk_start_shader(driver, GL_VERTEX_SHADER, text);
}

static GLuint start_vertex_program(const Driver *driver, bool with_coordinates)
{
    const GladGLContext *gl = &driver->gl;
    GLuint shader = start_vertex_shader(driver, with_coordinates), program = gl->CreateProgram();
    gl->ProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    gl->AttachShader(program, shader);
    gl->BindAttribLocation(program, 0, VERTEX_ATTRIBUTE);
    gl->LinkProgram(program);
    gl->DeleteShader(shader);
    return program;
}

bool fk_vertex_shader_create(VertexShader *vertex, Driver *driver, fk_error *error)
{
    if (fk_driver_has(driver, HAS_SEPARATE_PROGRAMS)) {
        vertex->with_coordinates = start_vertex_program(driver, true);
        vertex->without_coordinates = start_vertex_program(driver, false);
    } else {
        vertex->shader = start_vertex_shader(driver, true);
    }
    return fk_driver_check(driver, "compiling a shader", error);
}

bool fk_vertex_shader_is_gone(const VertexShader *vertex, const Driver *driver)
{
    if (vertex->shader)
        return !driver->gl.IsShader(vertex->shader);
    return vertex->with_coordinates && !driver->gl.IsProgram(vertex->with_coordinates);
}

void fk_vertex_shader_destroy(VertexShader *vertex, const Driver *driver)
{
    driver->gl.DeleteShader(vertex->shader);
    driver->gl.DeleteProgram(vertex->with_coordinates);
    driver->gl.DeleteProgram(vertex->without_coordinates);
}

GLuint fk_vertex_shader_join(const VertexShader *vertex, const Driver *driver, GLuint fragment)
{
    const GladGLContext *gl = &driver->gl;
    bool reads_coordinates =
        gl->GetProgramResourceIndex(fragment, GL_PROGRAM_INPUT, "TexCoords") != GL_INVALID_INDEX;
    GLuint pipeline = 0;
    gl->GenProgramPipelines(1, &pipeline);
    gl->UseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                         reads_coordinates ? vertex->with_coordinates
                                           : vertex->without_coordinates);
    gl->UseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    gl->ActiveShaderProgram(pipeline, fragment);
    return pipeline;
}

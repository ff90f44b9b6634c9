#include "gl/objects/vertex.h"

#include <stdio.h>

#include "glsl/tree/target.h"

enum { MAX_TEXT_BYTES = 256 };

GLuint fk_start_shader(const Driver *driver, GLenum stage, const char *text)
{
    const GladGLContext *gl = &driver->gl;
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    return shader;
}

/* Without coordinates, TexCoords is a plain global. */
static GLuint start_vertex_shader(const Driver *driver, bool with_coordinates)
{
    bool old = driver->target == FK_TARGET_ES100;
    char text[MAX_TEXT_BYTES];
    snprintf(text, sizeof text,
             "%s%s vec4 " VERTEX_ATTRIBUTE ";\n"
             "%s vec2 TexCoords;\n"
             "void main() {\n"
             "    TexCoords = " VERTEX_ATTRIBUTE ".zw;\n"
             "    gl_Position = vec4(" VERTEX_ATTRIBUTE ".xy, 0.0, 1.0);\n"
             "}\n",
             fk_target_row(driver->target)->version_line, old ? "attribute" : "in",
             with_coordinates ? (old ? "varying" : "out") : "");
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

bool fk_vertex_stage_create(VertexStage *stage, Driver *driver, fk_error *error)
{
    if (fk_driver_has(driver, HAS_SEPARATE_STAGES)) {
        stage->with_coordinates = start_vertex_program(driver, true);
        stage->without_coordinates = start_vertex_program(driver, false);
    } else {
        stage->shader = start_vertex_shader(driver, true);
    }
    return fk_driver_check(driver, "compiling a shader", error);
}

bool fk_vertex_stage_is_gone(const VertexStage *stage, const Driver *driver)
{
    if (stage->shader)
        return !driver->gl.IsShader(stage->shader);
    return stage->with_coordinates && !driver->gl.IsProgram(stage->with_coordinates);
}

void fk_vertex_stage_destroy(VertexStage *stage, const Driver *driver)
{
    driver->gl.DeleteShader(stage->shader);
    driver->gl.DeleteProgram(stage->with_coordinates);
    driver->gl.DeleteProgram(stage->without_coordinates);
}

GLuint fk_vertex_stage_join(const VertexStage *stage, const Driver *driver, GLuint fragment)
{
    const GladGLContext *gl = &driver->gl;
    bool reads_coordinates =
        gl->GetProgramResourceIndex(fragment, GL_PROGRAM_INPUT, "TexCoords") != GL_INVALID_INDEX;
    GLuint pipeline = 0;
    gl->GenProgramPipelines(1, &pipeline);
    gl->UseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                         reads_coordinates ? stage->with_coordinates : stage->without_coordinates);
    gl->UseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    gl->ActiveShaderProgram(pipeline, fragment);
    return pipeline;
}

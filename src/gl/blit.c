#include "gl/blit.h"

#include "base/error.h"
#include "gl/draw.h"

/* Over a thin target, only ES 1.00 is given a varying that is exact. */
static const char bytes_fragment[] =
    "uniform highp sampler2D source;\n"
    "#if __VERSION__ < 300\n"
    "in vec2 TexCoords;\n"
    "#define HERE TexCoords\n"
    "#else\n"
    "#define HERE gl_FragCoord.xy / vec2(textureSize(source, 0))\n"
    "#endif\n"
    "void main() {\n"
    "  result = floor(clamp(texture(source, HERE), 0.0, 1.0) * 255.0 + 0.5) / 255.0;\n"
    "}\n";

/* Padding may hold anything, so it is passed over and not multiplied by 0. */
static const char show_fragment[] =
    "in vec2 TexCoords;\n"
    "uniform highp sampler2D source;\n"
    "uniform int channels;\n"
    "void main() {\n"
    "  vec4 texel = texture(source, vec2(TexCoords.x, 1.0 - TexCoords.y));\n"
    "  result = vec4(texel.r, channels > 1 ? texel.g : texel.r,\n"
    "                channels > 2 ? texel.b : channels > 1 ? 0.0 : texel.r,\n"
    "                channels > 3 ? texel.a : 1.0);\n"
    "}\n";

bool fk_blit_bytes(Gpu *gpu, Texture *from, Texture *to, fk_error *error)
{
    GlProgram *program = fk_program_build(&gpu->programs, NULL, bytes_fragment, error);
    if (!program)
        return false;
    fk_program_use(&gpu->programs, program);
    Draw draw = {program, &from, &(GLint){0}, 1, &to, .target_count = 1};
    /* With all queries taken, another would wait for the oldest. */
    bool is_drawn = fk_draw(gpu, &draw, NULL, gpu->queries.count < MAX_DRAW_QUERIES, error);
    fk_program_release(program);
    return is_drawn;
}

/* Binding a name that is not in use would create a framebuffer. */
static bool bind_hosts(Gpu *gpu, GLuint framebuffer, fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    if (framebuffer && !gl->IsFramebuffer(framebuffer))
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "%u is not a framebuffer of the device's context", framebuffer);
    GLint name = (GLint)framebuffer;
    fk_state_set(&gpu->state,
                 &(GlSetting){SET_FRAMEBUFFERS, GL_FRAMEBUFFER_BINDING, .ints = {name, name}});
    /* A canvas can always be drawn to. */
    if (!framebuffer && gpu->driver.remote)
        return true;
    GLenum status = gl->CheckFramebufferStatus(GL_FRAMEBUFFER);
    return status == GL_FRAMEBUFFER_COMPLETE ||
           fk_error_set(error, FK_ERROR_ARGUMENT,
                        "framebuffer %u cannot be drawn to (status 0x%04X)%s", framebuffer, status,
                        framebuffer ? "" : "; the context has no window");
}

bool fk_blit_to_host(Gpu *gpu, Texture *picture, int channels, GLuint framebuffer, Box box,
                     fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    if (!bind_hosts(gpu, framebuffer, error))
        return false;
    GlProgram *program = fk_program_build(&gpu->programs, NULL, show_fragment, error);
    if (!program)
        return false;
    fk_program_use(&gpu->programs, program);
    gl->Uniform1i(gl->GetUniformLocation(program->name, "channels"), channels);
    fk_texture_bind(&gpu->state, picture, 0);
    fk_state_bind_vertices(&gpu->state);
    fk_state_scissor(&gpu->state, NULL);
    fk_state_neutralise(&gpu->state, FOR_SHOWING);
    fk_state_set(&gpu->state, &(GlSetting){SET_VIEWPORT, GL_VIEWPORT,
                                           .floats = {(float)box.x, (float)box.y, (float)box.width,
                                                      (float)box.height}});
    gl->DrawArrays(GL_TRIANGLE_STRIP, FIRST_OF_STRIP, 4);
    gpu->stats.draws++;
    fk_program_release(program);
    return fk_driver_check(&gpu->driver, "showing a tensor", error);
}

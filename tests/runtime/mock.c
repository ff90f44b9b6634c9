/* GL functions that count, or that fail as other drivers do, and otherwise call the real ones. */
#include <string.h>

#include "runtime/host.h"

Mock mock;

static GLenum injected_error;

/* Queries ------------------------------------------------------------------------------------ */

static GLenum mock_GetError(void)
{
    GLenum code = injected_error ? injected_error : gl.GetError();
    injected_error = GL_NO_ERROR;
    return code;
}

static const GLubyte *mock_GetString(GLenum name)
{
    const GLubyte *real = gl.GetString(name);
    if (name != GL_EXTENSIONS || !real)
        return real;
    char *list = test_format("%s", real);
    for (size_t i = 0; i < COUNT_OF(mock.hidden_extensions) && mock.hidden_extensions[i]; i++)
        for (char *at; (at = strstr(list, mock.hidden_extensions[i]));)
            *at = '_';
    return (const GLubyte *)list;
}

static void mock_GetShaderPrecisionFormat(GLenum stage, GLenum type, GLint *range, GLint *precision)
{
    gl.GetShaderPrecisionFormat(stage, type, range, precision);
    if (mock.no_highp && stage == GL_FRAGMENT_SHADER)
        range[0] = range[1] = *precision = 0;
    else if (mock.float_integers && type == GL_HIGH_INT)
        range[0] = range[1] = 24;
}

/* Objects ------------------------------------------------------------------------------------ */

#define COUNTED(objects)                                                 \
    static void mock_Gen##objects(GLsizei count, GLuint *names)          \
    {                                                                    \
        mock.creations += (size_t)count;                                 \
        mock.live_objects += count;                                      \
        gl.Gen##objects(count, names);                                   \
    }                                                                    \
    static void mock_Delete##objects(GLsizei count, const GLuint *names) \
    {                                                                    \
        for (GLsizei i = 0; i < count; i++)                              \
            mock.live_objects -= names[i] != 0;                          \
        gl.Delete##objects(count, names);                                \
    }

COUNTED(Textures)
COUNTED(Framebuffers)
COUNTED(Buffers)
COUNTED(VertexArrays)

static GLuint mock_CreateProgram(void)
{
    mock.creations++;
    mock.live_objects++;
    return gl.CreateProgram();
}

static void mock_DeleteProgram(GLuint program)
{
    mock.live_objects -= program != 0;
    gl.DeleteProgram(program);
}

static GLuint mock_CreateShader(GLenum stage)
{
    mock.creations++;
    mock.live_objects++;
    return gl.CreateShader(stage);
}

static void mock_DeleteShader(GLuint shader)
{
    mock.live_objects -= shader != 0;
    gl.DeleteShader(shader);
}

static void mock_TexImage2D(GLenum target, GLint level, GLint internal, GLsizei width,
                            GLsizei height, GLint border, GLenum channels, GLenum type,
                            const void *texels)
{
    mock.creations++;
    injected_error = mock.texture_error;
    if (!injected_error)
        gl.TexImage2D(target, level, internal, width, height, border, channels, type, texels);
}

/* Compiling ---------------------------------------------------------------------------------- */

static void mock_ShaderSource(GLuint shader, GLsizei count, const GLchar *const *texts,
                              const GLint *lengths)
{
    mock.compiles++;
    const char *found = mock.rejected_text ? strstr(texts[0], mock.rejected_text) : NULL;
    if (!found) {
        gl.ShaderSource(shader, count, texts, lengths);
        return;
    }
    while (found > texts[0] && found[-1] != '\n')
        found--;
    gl.ShaderSource(shader, 2, (const GLchar *[]){texts[0], "#error the mock objects\n"},
                    (const GLint[]){(GLint)(found - texts[0]), -1});
}

/* Drawing and reading ------------------------------------------------------------------------ */

static GLint attachment_property(GLenum name)
{
    GLint value = 0;
    gl.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, &value);
    return value;
}

static GLenum mock_CheckFramebufferStatus(GLenum target)
{
    if ((mock.no_float_targets &&
         attachment_property(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) ||
        (mock.no_red_targets && attachment_property(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE) == 0))
        return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    return gl.CheckFramebufferStatus(target);
}

static void mock_DrawArrays(GLenum mode, GLint first, GLsizei count)
{
    mock.draws++;
    injected_error = mock.draw_error;
    if (!injected_error && !mock.drops_draws)
        gl.DrawArrays(mode, first, count);
}

static void mock_ReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum channels,
                            GLenum type, void *pixels)
{
    mock.reads++;
    injected_error = mock.read_error;
    if (mock.no_red_reads && (channels == GL_RED || channels == GL_RED_INTEGER))
        injected_error = GL_INVALID_OPERATION;
    /* The worse kind of refusal: no error, and no pixels. */
    if (!injected_error && !(mock.no_float_reads && type != GL_UNSIGNED_BYTE))
        gl.ReadPixels(x, y, width, height, channels, type, pixels);
}

#define MOCKED(name)                            \
    {                                           \
        "gl" #name, (fk_gl_function)mock_##name \
    }

fk_gl_function load_mock(const char *name)
{
    static const struct {
        const char *name;
        fk_gl_function function;
    } functions[] = {
        MOCKED(GetError),           MOCKED(GetString),          MOCKED(GetShaderPrecisionFormat),
        MOCKED(GenTextures),        MOCKED(DeleteTextures),     MOCKED(GenFramebuffers),
        MOCKED(DeleteFramebuffers), MOCKED(GenBuffers),         MOCKED(DeleteBuffers),
        MOCKED(GenVertexArrays),    MOCKED(DeleteVertexArrays), MOCKED(CreateProgram),
        MOCKED(DeleteProgram),      MOCKED(CreateShader),       MOCKED(DeleteShader),
        MOCKED(TexImage2D),         MOCKED(ShaderSource),       MOCKED(CheckFramebufferStatus),
        MOCKED(DrawArrays),         MOCKED(ReadPixels),
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    return eglGetProcAddress(name);
}

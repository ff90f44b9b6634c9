/* GL functions that count, or that fail as other drivers do, and otherwise call the real ones. */
#include <string.h>

#include "support/host.h"

Mock mock;

static GLenum injected_error;

/* Faults ------------------------------------------------------------------------------------- */

void strike(Fault fault)
{
    static const GLenum codes[] = {[OUT_OF_MEMORY] = GL_OUT_OF_MEMORY,
                                   [LOSS_FLAGGED] = GL_CONTEXT_LOST,
                                   [LOSS_FLAGGED_BY_WEBGL] = 0x9242,
                                   [LOSS_UNFLAGGED] = GL_NO_ERROR,
                                   [LOSS_UNTOLD] = GL_NO_ERROR};
    injected_error = codes[fault];
    mock.fault = fault;
    mock.lost = fault != OUT_OF_MEMORY;
}

/* Counts a call, and says whether to pass it on. Unless `code` is zero, it fails with that. */
static bool works(GLenum code)
{
    if (++mock.calls == mock.failing_call)
        strike(mock.fault);
    else if (code)
        injected_error = code;
    return mock.calls != mock.failing_call && !code && !mock.lost;
}

#define FALLIBLE(name, parameters, arguments) \
    static void mock_##name parameters        \
    {                                         \
        if (works(GL_NO_ERROR))               \
            gl.name arguments;                \
    }

FALLIBLE(BufferData, (GLenum target, GLsizeiptr size, const void *data, GLenum usage),
         (target, size, data, usage))
FALLIBLE(Clear, (GLbitfield mask), (mask))
FALLIBLE(CompileShader, (GLuint shader), (shader))
FALLIBLE(FramebufferTexture2D,
         (GLenum target, GLenum attachment, GLenum kind, GLuint texture, GLint level),
         (target, attachment, kind, texture, level))
FALLIBLE(LinkProgram, (GLuint program), (program))

static void mock_TexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                               GLsizei height, GLenum channels, GLenum type, const void *texels)
{
    if (works(GL_NO_ERROR) && (width || !mock.ignores_empty_uploads))
        gl.TexSubImage2D(target, level, x, y, width, height, channels, type, texels);
}

static GLenum mock_GetGraphicsResetStatus(void)
{
    return mock.lost && mock.fault == LOSS_UNFLAGGED ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

#define FORGETFUL(object)                         \
    static GLboolean mock_Is##object(GLuint name) \
    {                                             \
        return !mock.lost && gl.Is##object(name); \
    }

FORGETFUL(Program)
FORGETFUL(Shader)
FORGETFUL(Texture)

static void mock_GetQueryObjectuiv(GLuint query, GLenum name, GLuint *value)
{
    if (!mock.lost && !mock.denies_draws)
        gl.GetQueryObjectuiv(query, name, value);
}

/* Queries ------------------------------------------------------------------------------------ */

static GLenum mock_GetError(void)
{
    GLenum code = injected_error;
    injected_error = GL_NO_ERROR;
    if (code)
        return code;
    code = gl.GetError();
    return mock.lost ? GL_NO_ERROR : code;
}

static const GLubyte *mock_GetString(GLenum name)
{
    if (name == GL_RENDERER && mock.renderer)
        return (const GLubyte *)mock.renderer;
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
COUNTED(Queries)
COUNTED(ProgramPipelines)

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
    if (works(mock.texture_error))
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
    if (mock.lost)
        return GL_FRAMEBUFFER_UNSUPPORTED;
    if ((mock.no_float_targets &&
         attachment_property(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) ||
        (mock.no_red_targets && attachment_property(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE) == 0))
        return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    return gl.CheckFramebufferStatus(target);
}

/* The runtime has confined the draw with the scissor. */
static void draw_half(GLenum mode, GLint first, GLsizei count)
{
    GLint box[4];
    gl.GetIntegerv(GL_SCISSOR_BOX, box);
    gl.Scissor(box[0], box[1], box[2] / 2, box[3]);
    gl.DrawArrays(mode, first, count);
    gl.Scissor(box[0], box[1], box[2], box[3]);
}

static void mock_DrawArrays(GLenum mode, GLint first, GLsizei count)
{
    mock.draws++;
    if (!works(mock.draw_error) || mock.drops_draws || mock.draws == mock.dropped_draw)
        return;
    (mock.draws == mock.abandoned_draw ? draw_half : gl.DrawArrays)(mode, first, count);
}

static void mock_ReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum channels,
                            GLenum type, void *pixels)
{
    mock.reads++;
    bool refused = mock.no_red_reads && (channels == GL_RED || channels == GL_RED_INTEGER);
    /* The worse kind of refusal gives no error, and no pixels. */
    if (works(refused ? GL_INVALID_OPERATION : mock.read_error) &&
        !(mock.no_float_reads && type != GL_UNSIGNED_BYTE))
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
        MOCKED(BufferData),
        MOCKED(Clear),
        MOCKED(CompileShader),
        MOCKED(FramebufferTexture2D),
        MOCKED(LinkProgram),
        MOCKED(TexSubImage2D),
        MOCKED(GetGraphicsResetStatus),
        MOCKED(IsProgram),
        MOCKED(IsShader),
        MOCKED(IsTexture),
        MOCKED(GetQueryObjectuiv),
        MOCKED(GetError),
        MOCKED(GetString),
        MOCKED(GetShaderPrecisionFormat),
        MOCKED(GenTextures),
        MOCKED(DeleteTextures),
        MOCKED(GenFramebuffers),
        MOCKED(DeleteFramebuffers),
        MOCKED(GenBuffers),
        MOCKED(DeleteBuffers),
        MOCKED(GenVertexArrays),
        MOCKED(DeleteVertexArrays),
        MOCKED(GenQueries),
        MOCKED(DeleteQueries),
        MOCKED(GenProgramPipelines),
        MOCKED(DeleteProgramPipelines),
        MOCKED(CreateProgram),
        MOCKED(DeleteProgram),
        MOCKED(CreateShader),
        MOCKED(DeleteShader),
        MOCKED(TexImage2D),
        MOCKED(ShaderSource),
        MOCKED(CheckFramebufferStatus),
        MOCKED(DrawArrays),
        MOCKED(ReadPixels),
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    return eglGetProcAddress(name);
}

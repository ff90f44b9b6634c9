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

static void mock_CopyTexSubImage2D(GLenum target, GLint level, GLint to_x, GLint to_y, GLint x,
                                   GLint y, GLsizei width, GLsizei height)
{
    if (works(mock.copy_error) && !mock.ignores_copies)
        gl.CopyTexSubImage2D(target, level, to_x, to_y, x, y, width, height);
}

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
    mock.waits++;
    mock.answers++;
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

static void hide(char *list, const char *extension)
{
    for (char *at; (at = strstr(list, extension));)
        *at = '_';
}

static const GLubyte *mock_GetString(GLenum name)
{
    if (name == GL_RENDERER && mock.renderer)
        return (const GLubyte *)mock.renderer;
    if (name == GL_VERSION && mock.poses_as_es2 && gl.GetString(name))
        return (const GLubyte *)"OpenGL ES 2.0";
    const GLubyte *real = gl.GetString(name);
    if (name != GL_EXTENSIONS || !real)
        return real;
    char *list = test_format("%s", real);
    for (size_t i = 0; i < COUNT_OF(mock.hidden_extensions) && mock.hidden_extensions[i]; i++)
        hide(list, mock.hidden_extensions[i]);
    if (mock.poses_as_es2) {
        hide(list, "GL_OES_draw_buffers_indexed");
        hide(list, "GL_OES_viewport_array");
    }
    return (const GLubyte *)list;
}

static const GLubyte *mock_GetStringi(GLenum name, GLuint index)
{
    const GLubyte *real = gl.GetStringi(name, index);
    for (size_t i = 0; i < COUNT_OF(mock.hidden_extensions) && mock.hidden_extensions[i]; i++)
        if (real && strcmp((const char *)real, mock.hidden_extensions[i]) == 0)
            return (const GLubyte *)"hidden";
    return real;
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
    if (mock.poses_as_es2 && type == GL_FLOAT)
        internal = GL_RGBA32F;
    if (works(mock.texture_error))
        gl.TexImage2D(target, level, internal, width, height, border, channels, type, texels);
}

/* Compiling ---------------------------------------------------------------------------------- */

static const char *in_halves(const char *text)
{
    const char *found = strstr(text, "highp float");
    return found ? test_format("%.*smediump%s", (int)(found - text), text, found + strlen("highp"))
                 : text;
}

static void mock_ShaderSource(GLuint shader, GLsizei count, const GLchar *const *texts,
                              const GLint *lengths)
{
    mock.compiles++;
    const char *found = mock.rejected_text ? strstr(texts[0], mock.rejected_text) : NULL;
    if (mock.no_vertex_textures && strstr(texts[0], "gl_Position"))
        found = strstr(texts[0], "sampler2D");
    if (!found) {
        gl.ShaderSource(shader, count,
                        mock.computes_in_halves ? (const GLchar *[]){in_halves(texts[0])} : texts,
                        lengths);
        return;
    }
    while (found > texts[0] && found[-1] != '\n')
        found--;
    gl.ShaderSource(shader, 2, (const GLchar *[]){texts[0], "#error the mock objects\n"},
                    (const GLint[]){(GLint)(found - texts[0]), -1});
}

static void mock_ProgramBinary(GLuint program, GLenum format, const void *binary, GLsizei size)
{
    mock.binaries++;
    if (mock.binary_fate == BINARY_LOSES_CONTEXT)
        strike(LOSS_FLAGGED);
    else if (mock.binary_fate != BINARY_UNLINKED)
        (gl.ProgramBinary ? gl.ProgramBinary : gl.ProgramBinaryOES)(
            program, format + (mock.binary_fate == BINARY_OF_UNKNOWN_FORMAT), binary, size);
    if (mock.binary_fate == BINARY_WITHOUT_MEMORY)
        injected_error = GL_OUT_OF_MEMORY;
}

static void mock_GetProgramBinary(GLuint program, GLsizei capacity, GLsizei *size, GLenum *format,
                                  void *binary)
{
    (gl.GetProgramBinary ? gl.GetProgramBinary : gl.GetProgramBinaryOES)(
        program, mock.withholds_binaries ? 1 : capacity, size, format, binary);
}

/* Drawing and reading ------------------------------------------------------------------------ */

static GLint property_of(int attachment, GLenum name)
{
    GLint value = 0;
    gl.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + attachment, name,
                                           &value);
    return value;
}

static int count_pixel_bits(void)
{
    GLint bits = 0, attachments = 1;
    gl.GetIntegerv(GL_MAX_COLOR_ATTACHMENTS, &attachments);
    for (int i = 0; i < attachments; i++)
        for (GLenum size = GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE;
             size <= GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE; size++)
            if (property_of(i, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE)
                bits += property_of(i, size);
    return bits;
}

static GLenum mock_CheckFramebufferStatus(GLenum target)
{
    if (mock.lost || (mock.pixel_bits && count_pixel_bits() > mock.pixel_bits))
        return GL_FRAMEBUFFER_UNSUPPORTED;
    if ((mock.no_float_targets &&
         property_of(0, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) ||
        (mock.no_red_targets && property_of(0, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE) == 0))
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

/* A longer viewport moves the varyings, and leaves gl_FragCoord as it is. */
static void draw_skewed(GLenum mode, GLint first, GLsizei count)
{
    GLint box[4];
    gl.GetIntegerv(GL_VIEWPORT, box);
    int least = mode == GL_TRIANGLES ? 16 : 8;
    gl.Viewport(0, 0, box[2] + (box[3] < least ? box[2] / 1000 : 0),
                box[3] + (box[2] < least ? box[3] / 1000 : 0));
    gl.DrawArrays(mode, first, count);
    gl.Viewport(0, 0, box[2], box[3]);
}

static bool draws_with(const char *piece)
{
    static char text[1 << 20];
    GLint program = 0, pipeline = 0;
    gl.GetIntegerv(GL_CURRENT_PROGRAM, &program);
    if (!program) {
        gl.GetIntegerv(GL_PROGRAM_PIPELINE_BINDING, &pipeline);
        gl.GetProgramPipelineiv((GLuint)pipeline, GL_FRAGMENT_SHADER, &program);
    }
    GLuint shaders[2];
    GLsizei count = 0;
    gl.GetAttachedShaders((GLuint)program, 2, &count, shaders);
    bool has_it = false;
    for (int i = 0; i < count && !has_it; i++) {
        gl.GetShaderSource(shaders[i], sizeof text, NULL, text);
        has_it = strstr(text, piece);
    }
    return has_it;
}

/* A program from a binary has no shaders, and so no text at all. */
static bool draws_binary_that(BinaryFate fate)
{
    return mock.binary_fate == fate && !draws_with("");
}

static bool refuses_blending(void)
{
    if (!(mock.no_float_blending || mock.no_extremes) || !gl.IsEnabled(GL_BLEND))
        return false;
    GLint equation = 0;
    gl.GetIntegerv(GL_BLEND_EQUATION_RGB, &equation);
    return mock.no_float_blending || equation != GL_FUNC_ADD;
}

static void mock_DrawArrays(GLenum mode, GLint first, GLsizei count)
{
    mock.draws++;
    if (mock.ignores_blending)
        gl.Disable(GL_BLEND);
    bool is_refused = refuses_blending() || draws_binary_that(BINARY_FAILS_TO_DRAW);
    if (!works(is_refused ? GL_INVALID_OPERATION : mock.draw_error) || mock.drops_draws ||
        mock.draws == mock.dropped_draw || draws_binary_that(BINARY_SKIPPED))
        return;
    if (mock.skipped_text && draws_with(mock.skipped_text) &&
        (!mock.also_in_skipped || draws_with(mock.also_in_skipped)))
        mock.skipped_draws++;
    else if (mock.skews_thin_draws)
        draw_skewed(mode, first, count);
    else
        (mock.draws == mock.abandoned_draw ? draw_half : gl.DrawArrays)(mode, first, count);
}

static void mock_ReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum channels,
                            GLenum type, void *pixels)
{
    mock.reads++;
    GLint buffer = 0;
    if (gl.ES_VERSION_3_0 || gl.VERSION_3_3)
        gl.GetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &buffer);
    mock.waits += !buffer;
    bool refused = mock.no_red_reads && (channels == GL_RED || channels == GL_RED_INTEGER);
    /* The worse kind of refusal gives no error, and no pixels. */
    if (works(refused ? GL_INVALID_OPERATION : mock.read_error) &&
        !(mock.no_float_reads && type != GL_UNSIGNED_BYTE))
        gl.ReadPixels(x, y, width, height, channels, type, pixels);
}

/* Waiting ------------------------------------------------------------------------------------ */

static void mock_Flush(void)
{
    mock.flushes++;
    gl.Flush();
}

static void mock_Finish(void)
{
    mock.waits++;
    gl.Finish();
}

static void *mock_MapBufferRange(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    mock.waits++;
    return works(GL_NO_ERROR) ? gl.MapBufferRange(target, offset, size, access) : NULL;
}

static GLsync mock_FenceSync(GLenum condition, GLbitfield flags)
{
    GLsync fence = works(GL_NO_ERROR) ? gl.FenceSync(condition, flags) : NULL;
    mock.live_objects += fence != NULL;
    return fence;
}

static void mock_DeleteSync(GLsync fence)
{
    mock.live_objects -= fence != NULL;
    gl.DeleteSync(fence);
}

static GLenum mock_ClientWaitSync(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    mock.waits += timeout != 0;
    return mock.is_busy ? GL_TIMEOUT_EXPIRED : gl.ClientWaitSync(fence, flags, timeout);
}

static void mock_GetSynciv(GLsync fence, GLenum name, GLsizei count, GLsizei *length, GLint *value)
{
    gl.GetSynciv(fence, name, count, length, value);
    if (mock.is_busy && name == GL_SYNC_STATUS)
        *value = GL_UNSIGNALED;
}

/* Loading ------------------------------------------------------------------------------------ */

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
        MOCKED(GetStringi),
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
        MOCKED(ProgramBinary),
        MOCKED(GetProgramBinary),
        MOCKED(CheckFramebufferStatus),
        MOCKED(DrawArrays),
        MOCKED(ReadPixels),
        MOCKED(CopyTexSubImage2D),
        MOCKED(Flush),
        MOCKED(Finish),
        MOCKED(MapBufferRange),
        MOCKED(FenceSync),
        MOCKED(DeleteSync),
        MOCKED(ClientWaitSync),
        MOCKED(GetSynciv),
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    return eglGetProcAddress(name);
}

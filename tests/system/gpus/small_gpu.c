/* Preloaded, this makes llvmpipe refuse what a smaller GPU would, in any program of ours.
 *
 *   FRAGKIT_MOCK_PIXEL_BITS  A framebuffer with more is incomplete.
 *   FRAGKIT_MOCK_JUDGE       A folder with two pipes. Each draw's fragment shader is written to
 *                            `question`, and the draw is skipped unless `answer` then gives a y. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <GLES3/gl3.h>

typedef void Function(void);

static Function *(*load)(const char *name);

#define REAL(name) ((__typeof__(&name))load(#name))

static GLint attachment_bits(GLenum attachment)
{
    GLint type = GL_NONE, bits = 0;
    REAL(glGetFramebufferAttachmentParameteriv)
    (GL_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    for (GLenum size = GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE;
         type != GL_NONE && size <= GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE; size++) {
        GLint own = 0;
        REAL(glGetFramebufferAttachmentParameteriv)(GL_FRAMEBUFFER, attachment, size, &own);
        bits += own;
    }
    return bits;
}

static GLenum check_framebuffer(GLenum target)
{
    const char *most = getenv("FRAGKIT_MOCK_PIXEL_BITS");
    long bits = 0;
    for (GLenum attachment = GL_COLOR_ATTACHMENT0; most && attachment <= GL_COLOR_ATTACHMENT7;
         attachment++)
        bits += attachment_bits(attachment);
    return most && bits > strtol(most, NULL, 10) ? GL_FRAMEBUFFER_UNSUPPORTED
                                                 : REAL(glCheckFramebufferStatus)(target);
}

static FILE *open_pipe(const char *folder, const char *name, const char *mode)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *pipe = fopen(path, mode);
    if (!pipe)
        abort();
    return pipe;
}

static const char *fragment_in_use(void)
{
    static char text[1 << 22];
    GLint program = 0;
    GLuint shaders[2] = {0};
    REAL(glGetIntegerv)(GL_CURRENT_PROGRAM, &program);
    REAL(glGetAttachedShaders)((GLuint)program, 2, NULL, shaders);
    GLint type = GL_NONE;
    REAL(glGetShaderiv)(shaders[0], GL_SHADER_TYPE, &type);
    REAL(glGetShaderSource)(shaders[type != GL_FRAGMENT_SHADER], sizeof text, NULL, text);
    return text;
}

static bool is_allowed(const char *judge)
{
    FILE *question = open_pipe(judge, "question", "w");
    fputs(fragment_in_use(), question);
    fclose(question);
    FILE *answer = open_pipe(judge, "answer", "r");
    bool is = fgetc(answer) == 'y';
    fclose(answer);
    return is;
}

static void draw(GLenum mode, GLint first, GLsizei count)
{
    const char *judge = getenv("FRAGKIT_MOCK_JUDGE");
    if (!judge || is_allowed(judge))
        REAL(glDrawArrays)(mode, first, count);
}

static Function *load_mock(const char *name)
{
    if (strcmp(name, "glDrawArrays") == 0)
        return (Function *)draw;
    return strcmp(name, "glCheckFramebufferStatus") == 0 ? (Function *)check_framebuffer
                                                         : load(name);
}

/* fragkit opens EGL itself, so only this call can put a function in its way. */
__attribute__((visibility("default"))) void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = real(handle, name);
    if (!found || strcmp(name, "eglGetProcAddress") != 0)
        return found;
    load = found;
    return load_mock;
}

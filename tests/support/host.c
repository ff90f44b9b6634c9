#include "support/host.h"

#include <stdlib.h>

GladGLContext gl;

HostKind last_host_kind(void)
{
    return getenv("MESA_GLES_VERSION_OVERRIDE") || driver_lacks(FK_TARGET_GL330)
               ? HOST_ES
               : HOST_COMPATIBILITY;
}

void make_current(const Host *host)
{
    assert_true(eglMakeCurrent(host->display, NULL, NULL, host->context));
}

Host open_host(HostKind kind)
{
    const EGLint es[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLint profile = kind == HOST_CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                       : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                              3,
                              EGL_CONTEXT_MINOR_VERSION,
                              3,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              profile,
                              EGL_NONE};
    Host host = {.kind = kind,
                 .display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)};
    if (!host.display)
        host.display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (eglInitialize(host.display, NULL, NULL) &&
        eglBindAPI(kind == HOST_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        host.context =
            eglCreateContext(host.display, EGL_NO_CONFIG_KHR, NULL, kind == HOST_ES ? es : desktop);
    if (!host.context)
        skip_test("EGL gives no context without a surface");
    make_current(&host);

    gl = (GladGLContext){0};
    assert_true(kind == HOST_ES ? gladLoadGLES2Context(&gl, eglGetProcAddress)
                                : gladLoadGLContext(&gl, eglGetProcAddress));
    assert_named_driver((const char *)gl.GetString(GL_RENDERER),
                        (const char *)gl.GetString(GL_VERSION));
    host.version_3 = gl.ES_VERSION_3_0 || gl.VERSION_3_3;
    mock = (Mock){0};
    return host;
}

fk_device *open_device(Host *host, fk_device_desc desc)
{
    destroy_handles();
    fk_device_destroy(host->device);
    fk_error error = {0};
    desc.context = FK_CONTEXT_HOST;
    desc.load = load_mock;
    host->device = fk_device_create(&desc, &error);
    ASSERT_OK(&error);
    return host->device;
}

void close_host(Host *host)
{
    make_current(host);
    destroy_handles();
    fk_device_destroy(host->device);
    /* Mesa leaks the program of a transform feedback that outlives its context. */
    if (host->version_3)
        gl.EndTransformFeedback();
    eglMakeCurrent(host->display, NULL, NULL, NULL);
    eglDestroyContext(host->display, host->context);
}

GLuint host_texture(GLenum internal, int width, int height, GLenum channels, GLenum type,
                    const void *texels)
{
    GLuint texture;
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, width, height, 0, channels, type, texels);
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    return texture;
}

GLuint host_picture(int width, int height, const void *pixels)
{
    return host_texture(GL_RGBA, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

uint8_t *host_read(GLuint texture, int width, int height)
{
    uint8_t *pixels = test_memory((size_t)width * (size_t)height * 4);
    GLuint framebuffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    gl.ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    gl.DeleteFramebuffers(1, &framebuffer);
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
    return pixels;
}

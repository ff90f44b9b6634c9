#include "context.h"

#include <stddef.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>

enum { MAX_ADAPTERS = 32 };

static bool open_on(EGLenum platform, void *native)
{
    static const EGLint es3[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    static const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE, 0,
                                    EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(platform, native, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return false;
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, es3);
    if (!context)
        return false;
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return true;
    eglDestroyContext(display, context);
    return false;
}

bool open_gl_context(void)
{
    PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT adapters[MAX_ADAPTERS];
    EGLint count = 0;
    if (list && list(MAX_ADAPTERS, adapters, &count))
        for (EGLint i = 0; i < count; i++)
            if (open_on(EGL_PLATFORM_DEVICE_EXT, adapters[i]))
                return true;
    return open_on(EGL_PLATFORM_SURFACELESS_MESA, NULL);
}

void close_gl_context(void)
{
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

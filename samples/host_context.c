#include "host_context.h"

#include <EGL/eglext.h>
#include <stdio.h>

bool host_context_open(void)
{
    const EGLint es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLContext context = eglInitialize(display, NULL, NULL)
                             ? eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, es2)
                             : NULL;
    if (context && eglMakeCurrent(display, NULL, NULL, context))
        return true;
    fprintf(stderr, "EGL gives no context on the surfaceless platform: 0x%X\n", eglGetError());
    return false;
}

void host_context_close(void)
{
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, NULL, NULL, NULL);
    eglDestroyContext(display, context);
}

#include "support/egl_loss.h"

#include "runtime/device.h"

static EGLBoolean refuse(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    (void)display, (void)draw, (void)read;
    return context == NULL;
}

static EGLint report_loss(void)
{
    return EGL_CONTEXT_LOST;
}

void lose_egl_context(fk_device *device)
{
    device->gpu.context.systems.egl.MakeCurrent = refuse;
    device->gpu.context.systems.egl.GetError = report_loss;
}

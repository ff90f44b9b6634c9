#include "gl/context/context.h"

#include "base/error.h"

/* Those that can run a target's shaders, the best first. */
static const ApiVersion *const *versions_for(fk_target target)
{
    static const ApiVersion es3 = {"OpenGL ES 3.0", true, 3, 0},
                            es2 = {"OpenGL ES 2.0", true, 2, 0},
                            gl33 = {"OpenGL 3.3 core", false, 3, 3};
    /* ES 1.00 shaders prefer an ES 3 context, which is likelier to draw to float textures. */
    static const ApiVersion *const versions[][4] = {
        [FK_TARGET_AUTO] = {&es3, &es2, &gl33},
        [FK_TARGET_ES100] = {&es3, &es2},
        [FK_TARGET_ES300] = {&es3},
        [FK_TARGET_GL330] = {&gl33},
    };
    return versions[target];
}

static bool adopt(Context *context, const fk_device_desc *desc, fk_error *error)
{
    if (!desc->load)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "a device on the host's context needs `load`, such as "
                            "eglGetProcAddress or glfwGetProcAddress");
    fk_window_systems_find(&context->systems, false);
    context->own = fk_current_get(&context->systems);
    context->load = desc->load;
    return true;
}

bool fk_context_open(Context *context, const fk_device_desc *desc, fk_error *error)
{
    if (desc->load && desc->context != FK_CONTEXT_HOST)
        return fk_error_set(error, FK_ERROR_ARGUMENT,
                            "`load` is for the host's context; set `context` to FK_CONTEXT_HOST");
    switch (desc->context) {
    case FK_CONTEXT_HEADLESS:
        return fk_context_open_egl(context, versions_for(desc->target), desc->adapter, error);
    case FK_CONTEXT_HOST: return adopt(context, desc, error);
    case FK_CONTEXT_GLFW: return fk_context_open_glfw(context, versions_for(desc->target), error);
    }
    return fk_error_set(error, FK_ERROR_ARGUMENT, "%d is not a kind of context",
                        (int)desc->context);
}

void fk_context_close(Context *context)
{
    if (context->destroy)
        context->destroy(context);
}

static bool check_hosts(const Context *context, fk_error *error)
{
    if (context->own.system == SYSTEM_NONE || fk_current_is(&context->systems, &context->own))
        return true;
    bool none = fk_current_get(&context->systems).system == SYSTEM_NONE;
    return fk_error_set(error, FK_ERROR_DEVICE,
                        "%s GL context is current on this thread; make current the one that the "
                        "device was created on",
                        none ? "no" : "another");
}

static bool displace_callers(Context *context)
{
    context->previous = fk_current_get(&context->systems);
    return fk_current_switch(&context->systems, &context->previous, &context->own);
}

bool fk_context_enter(Context *context, fk_error *error)
{
    if (fk_context_is_hosts(context))
        return check_hosts(context, error);
    if (displace_callers(context))
        return true;
    /* The caller may hold a context of GLX, loaded since we last looked. */
    fk_window_systems_find(&context->systems, false);
    if (displace_callers(context))
        return true;
    if (context->own.system == SYSTEM_EGL && context->systems.egl.GetError() == EGL_CONTEXT_LOST)
        return fk_error_set(error, FK_ERROR_CONTEXT_LOST,
                            "the EGL context is lost, with all that the device held; destroy the "
                            "device and create another");
    return fk_error_set(error, FK_ERROR_DEVICE,
                        "the device's context cannot be made current; another thread may be using "
                        "the device");
}

void fk_context_leave(Context *context)
{
    if (!fk_context_is_hosts(context))
        fk_current_switch(&context->systems, &context->own, &context->previous);
}

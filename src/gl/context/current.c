#include "gl/context/current.h"

#include <dlfcn.h>
#include <string.h>

#include "base/memory.h"

#define EGL(name)                        \
    {                                    \
        "egl" #name, offsetof(Egl, name) \
    }
#define GLX(name)                        \
    {                                    \
        "glX" #name, offsetof(Glx, name) \
    }

static const Import egl_imports[] = {
    EGL(BindAPI),           EGL(ChooseConfig),   EGL(CreateContext),     EGL(CreatePbufferSurface),
    EGL(DestroyContext),    EGL(DestroySurface), EGL(GetCurrentContext), EGL(GetCurrentDisplay),
    EGL(GetCurrentSurface), EGL(GetDisplay),     EGL(GetError),          EGL(GetProcAddress),
    EGL(Initialize),        EGL(MakeCurrent),    EGL(QueryAPI),          EGL(QueryString),
};

static const Import glx_imports[] = {
    GLX(GetCurrentContext),      GLX(GetCurrentDisplay), GLX(GetCurrentDrawable),
    GLX(GetCurrentReadDrawable), GLX(GetProcAddress),    GLX(MakeContextCurrent),
};

bool fk_import(const char *library, bool load, const Import *imports, size_t count, void *table)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NODELETE | (load ? 0 : RTLD_NOLOAD));
    if (!handle)
        return false;
    bool complete = true;
    for (size_t i = 0; i < count && complete; i++)
        complete = dlsym(handle, imports[i].name) != NULL;
    for (size_t i = 0; i < count && complete; i++) {
        void *function = dlsym(handle, imports[i].name);
        memcpy((char *)table + imports[i].offset, &function, sizeof function);
    }
    dlclose(handle);
    return complete;
}

void fk_window_systems_find(WindowSystems *systems, bool load_egl)
{
    systems->has_egl = systems->has_egl || fk_import(EGL_LIBRARY, load_egl, egl_imports,
                                                     COUNT_OF(egl_imports), &systems->egl);
    const char *const glx_libraries[] = {"libGLX.so.0", "libGL.so.1"};
    for (size_t i = 0; i < COUNT_OF(glx_libraries) && !systems->has_glx; i++)
        systems->has_glx =
            fk_import(glx_libraries[i], false, glx_imports, COUNT_OF(glx_imports), &systems->glx);
}

Current fk_current_get(const WindowSystems *systems)
{
    const Egl *egl = &systems->egl;
    void *context = systems->has_egl ? egl->GetCurrentContext() : NULL;
    if (context)
        return (Current){SYSTEM_EGL, egl->GetCurrentDisplay(), context,
                         .draw.egl = egl->GetCurrentSurface(EGL_DRAW),
                         .read.egl = egl->GetCurrentSurface(EGL_READ)};
    const Glx *glx = &systems->glx;
    context = systems->has_glx ? glx->GetCurrentContext() : NULL;
    if (context)
        return (Current){SYSTEM_GLX, glx->GetCurrentDisplay(), context,
                         .draw.glx = glx->GetCurrentDrawable(),
                         .read.glx = glx->GetCurrentReadDrawable()};
    return (Current){0};
}

bool fk_current_is(const WindowSystems *systems, const Current *current)
{
    switch (current->system) {
    case SYSTEM_EGL: return systems->egl.GetCurrentContext() == current->context;
    case SYSTEM_GLX: return systems->glx.GetCurrentContext() == current->context;
    default: return fk_current_get(systems).system == SYSTEM_NONE;
    }
}

static bool make_current(const WindowSystems *systems, const Current *to)
{
    switch (to->system) {
    case SYSTEM_EGL:
        return systems->egl.MakeCurrent(to->display, to->draw.egl, to->read.egl, to->context);
    case SYSTEM_GLX:
        return systems->glx.MakeContextCurrent(to->display, to->draw.glx, to->read.glx,
                                               to->context);
    default: return true;
    }
}

bool fk_current_switch(const WindowSystems *systems, const Current *from, const Current *to)
{
    if (from->system == to->system)
        return make_current(systems, to);
    if (!make_current(systems, &(Current){.system = from->system, .display = from->display}))
        return false;
    if (make_current(systems, to))
        return true;
    make_current(systems, from);
    return false;
}

#include "gl/context/current.h"

#include <string.h>

#include "base/error.h"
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
    EGL(Terminate),
};

static const Import glx_imports[] = {
    GLX(GetCurrentContext),      GLX(GetCurrentDisplay), GLX(GetCurrentDrawable),
    GLX(GetCurrentReadDrawable), GLX(GetProcAddress),    GLX(MakeContextCurrent),
};

static bool has_all(void *library, const Import *imports, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!fk_shared_library_function(library, imports[i].name))
            return false;
    return true;
}

bool fk_import(SystemLibrary library, bool load, const Import *imports, size_t count, void *table)
{
    for (const char *const *name = fk_shared_library_names(library); *name; name++) {
        void *handle = fk_shared_library_open(*name, load);
        if (!handle || !has_all(handle, imports, count))
            continue;
        for (size_t i = 0; i < count; i++) {
            SharedFunction function = fk_shared_library_function(handle, imports[i].name);
            memcpy((char *)table + imports[i].offset, &function, sizeof function);
        }
        return true;
    }
    return false;
}

bool fk_report_missing(SystemLibrary library, const char *what, const char *packages,
                       fk_error *error)
{
    fk_error tried = {0};
    for (const char *const *name = fk_shared_library_names(library); *name; name++)
        fk_error_append(&tried, "%s%s", *tried.message ? " or " : "", *name);
    return fk_error_set(error, FK_ERROR_DEVICE,
                        "there is no %s: %s cannot be loaded (on Debian, install %s)", what,
                        tried.message, packages);
}

void fk_window_systems_find(WindowSystems *systems, bool load_egl)
{
    systems->has_egl = systems->has_egl || fk_import(LIBRARY_EGL, load_egl, egl_imports,
                                                     COUNT_OF(egl_imports), &systems->egl);
    systems->has_glx = systems->has_glx || fk_import(LIBRARY_GLX, false, glx_imports,
                                                     COUNT_OF(glx_imports), &systems->glx);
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

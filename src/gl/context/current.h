/* Which GL context is current on this thread, and changing that, through EGL and GLX.
 *
 * Both are loaded at run time, so that a program starts on a machine that has neither. A thread
 * has one current context across the two, and neither will displace the other's. */
#ifndef FK_GL_CONTEXT_CURRENT_H
#define FK_GL_CONTEXT_CURRENT_H

#include <glad/egl.h>

#include <fragkit/base.h>

#include "platform/drivers.h"

/* A function of a shared library, and its place in a struct of function pointers. */
typedef struct Import {
    const char *name;
    size_t offset;
} Import;

/* Fills `table` and returns true, or leaves it and returns false. Unless `load` is set, only a
 * library that the process already has will do. */
bool fk_import(SystemLibrary library, bool load, const Import *imports, size_t count, void *table);

/* Says that the library cannot be loaded, and by which names. Returns false. */
bool fk_report_missing(SystemLibrary library, const char *what, const char *packages,
                       fk_error *error);

typedef struct Egl {
    PFNEGLBINDAPIPROC BindAPI;
    PFNEGLCHOOSECONFIGPROC ChooseConfig;
    PFNEGLCREATECONTEXTPROC CreateContext;
    PFNEGLCREATEPBUFFERSURFACEPROC CreatePbufferSurface;
    PFNEGLDESTROYCONTEXTPROC DestroyContext;
    PFNEGLDESTROYSURFACEPROC DestroySurface;
    PFNEGLGETCURRENTCONTEXTPROC GetCurrentContext;
    PFNEGLGETCURRENTDISPLAYPROC GetCurrentDisplay;
    PFNEGLGETCURRENTSURFACEPROC GetCurrentSurface;
    PFNEGLGETDISPLAYPROC GetDisplay;
    PFNEGLGETERRORPROC GetError;
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
    PFNEGLINITIALIZEPROC Initialize;
    PFNEGLMAKECURRENTPROC MakeCurrent;
    PFNEGLQUERYAPIPROC QueryAPI;
    PFNEGLQUERYSTRINGPROC QueryString;
    PFNEGLTERMINATEPROC Terminate;
} Egl;

typedef struct Glx {
    void *(*GetCurrentContext)(void);
    void *(*GetCurrentDisplay)(void);
    unsigned long (*GetCurrentDrawable)(void);
    unsigned long (*GetCurrentReadDrawable)(void);
    void (*(*GetProcAddress)(const char *name))(void);
    int (*MakeContextCurrent)(void *display, unsigned long draw, unsigned long read, void *context);
} Glx;

/* Zeroed, it knows of neither. */
typedef struct WindowSystems {
    bool has_egl, has_glx;
    Egl egl;
    Glx glx;
} WindowSystems;

/* Adds those that the process has loaded by now, and EGL in any case if `load_egl` is set. */
void fk_window_systems_find(WindowSystems *systems, bool load_egl);

typedef enum WindowSystem { SYSTEM_NONE, SYSTEM_EGL, SYSTEM_GLX } WindowSystem;

typedef union Surface {
    EGLSurface egl;
    unsigned long glx;
} Surface;

/* All it takes to make a context current. Zeroed, it stands for no context. */
typedef struct Current {
    WindowSystem system;
    void *display, *context;
    Surface draw, read;
} Current;

Current fk_current_get(const WindowSystems *systems);

/* Cheaper than fk_current_get. */
bool fk_current_is(const WindowSystems *systems, const Current *current);

/* Replaces `from`, which is current, with `to`. On failure `from` is still current. */
bool fk_current_switch(const WindowSystems *systems, const Current *from, const Current *to);

#endif

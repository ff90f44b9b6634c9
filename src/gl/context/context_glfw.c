/* A context in a hidden GLFW window.
 *
 * GLFW is loaded at run time, so only a program that asks for such a device needs it. It is
 * never terminated, since the host may have windows of its own. */
#include "base/error.h"
#include "gl/context/context.h"

#ifdef FRAGKIT_GLFW

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "base/memory.h"

typedef struct Glfw {
    int (*Init)(void);
    int (*GetError)(const char **description);
    void (*DefaultWindowHints)(void);
    void (*WindowHint)(int hint, int value);
    GLFWwindow *(*CreateWindow)(int width, int height, const char *title, GLFWmonitor *monitor,
                                GLFWwindow *share);
    void (*DestroyWindow)(GLFWwindow *window);
    GLFWwindow *(*GetCurrentContext)(void);
    void (*MakeContextCurrent)(GLFWwindow *window);
} Glfw;

#define GLFW(name)                         \
    {                                      \
        "glfw" #name, offsetof(Glfw, name) \
    }

static bool import_glfw(Glfw *glfw)
{
    static const Import imports[] = {
        GLFW(Init),         GLFW(GetError),      GLFW(DefaultWindowHints), GLFW(WindowHint),
        GLFW(CreateWindow), GLFW(DestroyWindow), GLFW(GetCurrentContext),  GLFW(MakeContextCurrent),
    };
    return fk_import(LIBRARY_GLFW, true, imports, COUNT_OF(imports), glfw);
}

static const char *describe_error(const Glfw *glfw)
{
    const char *description = NULL;
    glfw->GetError(&description);
    return description ? description : "GLFW gives no reason";
}

static void destroy(Context *context)
{
    Glfw glfw;
    if (import_glfw(&glfw))
        glfw.DestroyWindow(context->window);
}

/* Only a context that asks to be told of resets is told, but some drivers refuse to be asked. */
static GLFWwindow *ask_for_window(const Glfw *glfw, const ApiVersion *version, bool told_of_resets)
{
    glfw->DefaultWindowHints();
    glfw->WindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfw->WindowHint(GLFW_CLIENT_API, version->es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfw->WindowHint(GLFW_CONTEXT_VERSION_MAJOR, version->major);
    glfw->WindowHint(GLFW_CONTEXT_VERSION_MINOR, version->minor);
    if (told_of_resets)
        glfw->WindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
    if (!version->es)
        glfw->WindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfw->CreateWindow(1, 1, "fragkit", NULL, NULL);
    glfw->DefaultWindowHints();
    return window;
}

/* Returns the version that the window has, or NULL. */
static const ApiVersion *create_window(Context *context, const Glfw *glfw,
                                       const ApiVersion *const *versions, fk_error *error)
{
    fk_error tried = {0};
    for (const ApiVersion *const *version = versions; *version; version++) {
        context->window = ask_for_window(glfw, *version, true);
        if (!context->window)
            context->window = ask_for_window(glfw, *version, false);
        if (context->window)
            return *version;
        fk_error_append(&tried, "\n  %s: %s", (*version)->title, describe_error(glfw));
    }
    fk_error_set(error, FK_ERROR_DEVICE, "GLFW gave no context; tried:%s", tried.message);
    return NULL;
}

/* Learns the window's native context, by which all later calls switch to it. */
static bool open_window(Context *context, const Glfw *glfw, const ApiVersion *const *versions,
                        fk_error *error)
{
    const ApiVersion *version = create_window(context, glfw, versions, error);
    if (!version)
        return false;
    glfw->MakeContextCurrent(context->window);
    fk_window_systems_find(&context->systems, false);
    context->own = fk_current_get(&context->systems);
    glfw->MakeContextCurrent(NULL);
    if (context->own.system == SYSTEM_NONE) {
        glfw->DestroyWindow(context->window);
        return fk_error_set(error, FK_ERROR_UNSUPPORTED,
                            "GLFW's context is neither EGL's nor GLX's, as on Windows and macOS; "
                            "use a headless device, or make a window and use FK_CONTEXT_HOST");
    }
    if (context->own.system == SYSTEM_EGL)
        fk_context_choose_egl_loader(context, version);
    else
        context->load = context->systems.glx.GetProcAddress;
    context->destroy = destroy;
    return true;
}

bool fk_context_open_glfw(Context *context, const ApiVersion *const *versions, fk_error *error)
{
    Glfw glfw;
    if (!import_glfw(&glfw))
        return fk_report_missing(LIBRARY_GLFW, "GLFW", "libglfw3", error);
    if (!glfw.Init())
        return fk_error_set(error, FK_ERROR_DEVICE, "GLFW cannot start: %s", describe_error(&glfw));

    /* GLX ends the process if it finds a context of EGL current, so always be able to ask EGL. */
    WindowSystems *systems = &context->systems;
    fk_window_systems_find(systems, true);
    GLFWwindow *callers_window = glfw.GetCurrentContext();
    Current callers = fk_current_get(systems);
    fk_current_switch(systems, &callers, &(Current){0});
    glfw.MakeContextCurrent(NULL);

    bool opened = open_window(context, &glfw, versions, error);

    glfw.MakeContextCurrent(callers_window);
    Current now = fk_current_get(systems);
    fk_current_switch(systems, &now, &callers);
    return opened;
}

#else

bool fk_context_open_glfw(Context *context, const ApiVersion *const *versions, fk_error *error)
{
    (void)context;
    (void)versions;
    return fk_error_set(error, FK_ERROR_UNSUPPORTED, "this fragkit is built without GLFW");
}

#endif

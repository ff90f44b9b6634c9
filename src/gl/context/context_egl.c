/* A headless context, through EGL.
 *
 * The default display wants a window system, so it comes after EGL's devices and Mesa's
 * surfaceless platform. Last comes GBM, which is all that some boards' drivers offer without one.
 * Only a display of GBM is ever terminated: of the others EGL hands every caller in the process the
 * same one, and one eglTerminate ends it for all. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "gl/context/context.h"
#include "gl/context/driver.h"

enum { MAX_ADAPTERS = 32 };

typedef struct DisplaySearch {
    Context *context;
    const Egl *egl;
    const ApiVersion *const *versions;
    fk_error tried; /* a line for each failure */
} DisplaySearch;

static const char *describe_error(const Egl *egl)
{
    switch (egl->GetError()) {
    case EGL_SUCCESS: return "not offered";
    case EGL_NOT_INITIALIZED: return "no driver could be started";
    case EGL_BAD_ACCESS: return "access is denied";
    case EGL_BAD_ALLOC: return "out of resources";
    case EGL_BAD_ATTRIBUTE:
    case EGL_BAD_CONFIG:
    case EGL_BAD_MATCH:
    case EGL_BAD_PARAMETER: return "not supported";
    default: return "EGL failed";
    }
}

static bool has_extension(const Egl *egl, EGLDisplay display, const char *name)
{
    return fk_lists_extension(egl->QueryString(display, EGL_EXTENSIONS), name);
}

/* Loading GL's functions --------------------------------------------------------------------- */

static fk_gl_function load_from_gles_or_egl(const char *name)
{
    fk_gl_function function;
    if (fk_import(LIBRARY_GLES, true, &(Import){.name = name}, 1, &function))
        return function;
    WindowSystems systems = {0};
    fk_window_systems_find(&systems, false);
    return systems.has_egl ? systems.egl.GetProcAddress(name) : NULL;
}

/* Before 1.5, eglGetProcAddress is for extensions, and may give anything for a core function. */
static bool gives_core_functions(const Egl *egl, EGLDisplay display)
{
    const char *version = egl->QueryString(display, EGL_VERSION);
    return (version && strcmp(version, "1.5") >= 0) ||
           has_extension(egl, display, "EGL_KHR_get_all_proc_addresses") ||
           has_extension(egl, NULL, "EGL_KHR_client_get_all_proc_addresses");
}

void fk_context_choose_egl_loader(Context *context, const ApiVersion *version)
{
    const Egl *egl = &context->systems.egl;
    context->load = version->es && !gives_core_functions(egl, context->own.display)
                        ? load_from_gles_or_egl
                        : egl->GetProcAddress;
}

/* A context on a display --------------------------------------------------------------------- */

/* `display` may be NULL. */
static void close_node(const Egl *egl, EGLDisplay display, RenderNode *node)
{
    if (display)
        egl->Terminate(display);
    node->destroy_gbm_device(node->gbm_device);
    fk_render_node_close(node->file);
    *node = (RenderNode){0};
}

static void destroy(Context *context)
{
    const Current *own = &context->own;
    context->systems.egl.DestroyContext(own->display, own->context);
    if (own->draw.egl)
        context->systems.egl.DestroySurface(own->display, own->draw.egl);
    if (context->node.gbm_device)
        close_node(&context->systems.egl, own->display, &context->node);
}

static bool choose_config(const Egl *egl, EGLDisplay display, const ApiVersion *version,
                          bool surfaceless, EGLConfig *config)
{
    EGLint es_bit = version->major >= 3 ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_ES2_BIT;
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, version->es ? es_bit : EGL_OPENGL_BIT,
                             EGL_SURFACE_TYPE, surfaceless ? 0 : EGL_PBUFFER_BIT, EGL_NONE};
    EGLint count = 0;
    return egl->ChooseConfig(display, wanted, config, 1, &count) && count > 0;
}

/* Only a context that asks to be told of resets is told. */
static EGLContext ask_for_context(const Egl *egl, EGLDisplay display, EGLConfig config,
                                  const ApiVersion *version, bool told_of_resets)
{
    const EGLint es[] = {EGL_CONTEXT_CLIENT_VERSION, version->major,
                         told_of_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                        : EGL_NONE,
                         EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION,
                           version->major,
                           EGL_CONTEXT_MINOR_VERSION,
                           version->minor,
                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                           told_of_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY
                                          : EGL_NONE,
                           EGL_LOSE_CONTEXT_ON_RESET,
                           EGL_NONE};
    return egl->CreateContext(display, config, NULL, version->es ? es : core);
}

static bool create_context(const Egl *egl, const ApiVersion *version, Current *own)
{
    bool surfaceless = has_extension(egl, own->display, "EGL_KHR_surfaceless_context");
    EGLConfig config;
    if (!egl->BindAPI(version->es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !choose_config(egl, own->display, version, surfaceless, &config))
        return false;

    own->context = ask_for_context(egl, own->display, config, version, true);
    if (!own->context)
        own->context = ask_for_context(egl, own->display, config, version, false);
    if (!own->context || surfaceless)
        return own->context != NULL;

    const EGLint one_pixel[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    own->draw.egl = own->read.egl = egl->CreatePbufferSurface(own->display, config, one_pixel);
    if (!own->draw.egl)
        egl->DestroyContext(own->display, own->context);
    return own->draw.egl != NULL;
}

static bool try_display(DisplaySearch *search, EGLDisplay display, const char *title)
{
    const Egl *egl = search->egl;
    if (!display || !egl->Initialize(display, NULL, NULL)) {
        fk_error_append(&search->tried, "\n  %s: %s", title, describe_error(egl));
        return false;
    }
    for (const ApiVersion *const *version = search->versions; *version; version++) {
        Current own = {.system = SYSTEM_EGL, .display = display};
        if (create_context(egl, *version, &own)) {
            search->context->own = own;
            fk_context_choose_egl_loader(search->context, *version);
            return true;
        }
        fk_error_append(&search->tried, "\n  %s, %s: %s", title, (*version)->title,
                        describe_error(egl));
    }
    return false;
}

/* Finding a display -------------------------------------------------------------------------- */

static EGLDisplay platform_display(const Egl *egl, EGLenum platform, void *native)
{
    PFNEGLGETPLATFORMDISPLAYEXTPROC get =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)egl->GetProcAddress("eglGetPlatformDisplayEXT");
    return get ? get(platform, native, NULL) : NULL;
}

static int list_adapters(const Egl *egl, EGLDeviceEXT adapters[MAX_ADAPTERS])
{
    if (!has_extension(egl, NULL, "EGL_EXT_platform_device"))
        return 0;
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)egl->GetProcAddress("eglQueryDevicesEXT");
    EGLint count = 0;
    return query && query(MAX_ADAPTERS, adapters, &count) ? count : 0;
}

/* `wanted` counts from 1; 0 stands for any. */
static bool try_adapters(DisplaySearch *search, int wanted)
{
    EGLDeviceEXT adapters[MAX_ADAPTERS];
    int count = list_adapters(search->egl, adapters);
    if (wanted < 0 || wanted > count)
        fk_error_append(&search->tried, "\n  adapter %d: EGL lists %d, counted from 1", wanted,
                        count);
    else if (count == 0)
        fk_error_append(&search->tried, "\n  adapters: EGL lists none");
    for (int i = 0; i < count; i++) {
        if (wanted && wanted != i + 1)
            continue;
        char title[32];
        snprintf(title, sizeof title, "adapter %d", i + 1);
        if (try_display(search, platform_display(search->egl, EGL_PLATFORM_DEVICE_EXT, adapters[i]),
                        title))
            return true;
    }
    return false;
}

typedef struct Gbm {
    void *(*create_device)(int node);
    void (*destroy_device)(void *device);
} Gbm;

/* It takes over the file. */
static bool try_node(DisplaySearch *search, const Gbm *gbm, int file, const char *title)
{
    RenderNode node = {file, gbm->create_device(file), gbm->destroy_device};
    if (!node.gbm_device) {
        fk_error_append(&search->tried, "\n  %s: GBM has no driver for it", title);
        fk_render_node_close(file);
        return false;
    }
    EGLDisplay display = platform_display(search->egl, EGL_PLATFORM_GBM_KHR, node.gbm_device);
    if (!try_display(search, display, title)) {
        close_node(search->egl, display, &node);
        return false;
    }
    search->context->node = node;
    return true;
}

static bool try_gbm(DisplaySearch *search)
{
    static const Import imports[] = {{"gbm_create_device", offsetof(Gbm, create_device)},
                                     {"gbm_device_destroy", offsetof(Gbm, destroy_device)}};
    bool is_offered = has_extension(search->egl, NULL, "EGL_KHR_platform_gbm") ||
                      has_extension(search->egl, NULL, "EGL_MESA_platform_gbm");
    Gbm gbm;
    if (!is_offered || !fk_import(LIBRARY_GBM, true, imports, COUNT_OF(imports), &gbm)) {
        fk_error_append(&search->tried, "\n  GBM: %s",
                        is_offered ? "its library cannot be loaded" : "not offered");
        return false;
    }
    bool has_nodes = false;
    for (int i = 0; i < MAX_RENDER_NODES; i++) {
        char title[32];
        snprintf(title, sizeof title, "GBM, render node %d", i + 1);
        int file = fk_render_node_open(i);
        if (file < 0 && errno == ENOENT)
            continue;
        has_nodes = true;
        if (file < 0)
            fk_error_append(&search->tried, "\n  %s: %s", title, strerror(errno));
        else if (try_node(search, &gbm, file, title))
            return true;
    }
    if (!has_nodes)
        fk_error_append(&search->tried, "\n  GBM: there is no render node");
    return false;
}

static bool try_platforms(DisplaySearch *search)
{
    const Egl *egl = search->egl;
    EGLDisplay surfaceless = has_extension(egl, NULL, "EGL_MESA_platform_surfaceless")
                                 ? platform_display(egl, EGL_PLATFORM_SURFACELESS_MESA, NULL)
                                 : NULL;
    return try_display(search, surfaceless, "the surfaceless platform") ||
           try_display(search, egl->GetDisplay(NULL), "the default display") || try_gbm(search);
}

bool fk_context_open_egl(Context *context, const ApiVersion *const *versions, int adapter,
                         fk_error *error)
{
    fk_window_systems_find(&context->systems, true);
    if (!context->systems.has_egl)
        return fk_report_missing(LIBRARY_EGL, "GL driver", "libegl1 and libgl1-mesa-dri", error);

    const Egl *egl = &context->systems.egl;
    DisplaySearch search = {.context = context, .egl = egl, .versions = versions};
    EGLenum callers_api = egl->QueryAPI();
    bool found = try_adapters(&search, adapter) || (!adapter && try_platforms(&search));
    egl->BindAPI(callers_api);
    if (!found)
        return fk_error_set(error, FK_ERROR_DEVICE, "no GL driver gave a context%s; tried:%s",
                            adapter ? "" : " (on Debian, libgl1-mesa-dri has one)",
                            search.tried.message);
    context->destroy = destroy;
    return true;
}

#include "platform/stand_in.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

StandIn stand_in;

#define REAL(name) ((__typeof__(&name))dlsym(dlopen(REAL_EGL, RTLD_LAZY), #name))

/* GBM ---------------------------------------------------------------------------------------- */

void *gbm_create_device(int node)
{
    (void)node;
    stand_in.gbm_devices++;
    return &stand_in;
}

void gbm_device_destroy(void *device)
{
    /* A display would go on using its device. */
    if (device != &stand_in || stand_in.gbm_displays >= stand_in.gbm_devices--)
        abort();
}

/* EGL ---------------------------------------------------------------------------------------- */

#define PASS_ON(Result, name, parameters, ...) \
    Result name parameters                     \
    {                                          \
        return REAL(name)(__VA_ARGS__);        \
    }

PASS_ON(EGLBoolean, eglBindAPI, (EGLenum api), api)
PASS_ON(EGLBoolean, eglChooseConfig,
        (EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs, EGLint config_size,
         EGLint *num_config),
        dpy, attrib_list, configs, config_size, num_config)
PASS_ON(EGLSurface, eglCreatePbufferSurface,
        (EGLDisplay dpy, EGLConfig config, const EGLint *attrib_list), dpy, config, attrib_list)
PASS_ON(EGLBoolean, eglDestroyContext, (EGLDisplay dpy, EGLContext ctx), dpy, ctx)
PASS_ON(EGLBoolean, eglDestroySurface, (EGLDisplay dpy, EGLSurface surface), dpy, surface)
PASS_ON(EGLContext, eglGetCurrentContext, (void), )
PASS_ON(EGLDisplay, eglGetCurrentDisplay, (void), )
PASS_ON(EGLSurface, eglGetCurrentSurface, (EGLint readdraw), readdraw)
PASS_ON(EGLint, eglGetError, (void), )
PASS_ON(EGLBoolean, eglMakeCurrent,
        (EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx), dpy, draw, read, ctx)
PASS_ON(EGLenum, eglQueryAPI, (void), )

static EGLDisplay real_display(void)
{
    return REAL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

EGLDisplay eglGetDisplay(EGLNativeDisplayType display_id)
{
    (void)display_id;
    return stand_in.has_only_gbm ? NULL : real_display();
}

static EGLDisplay get_platform_display(EGLenum platform, void *native, const EGLint *attributes)
{
    (void)attributes;
    if (platform != EGL_PLATFORM_GBM_KHR || native != &stand_in)
        return NULL;
    stand_in.gbm_displays++;
    return real_display();
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor)
{
    return stand_in.failing_displays-- <= 0 && REAL(eglInitialize)(dpy, major, minor);
}

EGLBoolean eglTerminate(EGLDisplay dpy)
{
    (void)dpy;
    stand_in.gbm_displays--;
    return EGL_TRUE;
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context,
                            const EGLint *attrib_list)
{
    stand_in.contexts_made++;
    return REAL(eglCreateContext)(dpy, config, share_context, attrib_list);
}

const char *eglQueryString(EGLDisplay dpy, EGLint name)
{
    if (name == EGL_VERSION)
        return stand_in.is_egl_1_4 ? "1.4 stand-in" : "1.5 stand-in";
    if (!dpy)
        return stand_in.is_egl_1_4 ? NULL : "EGL_EXT_platform_base EGL_KHR_platform_gbm";
    return stand_in.is_egl_1_4 ? "" : "EGL_KHR_surfaceless_context";
}

/* The name of an extension's function ends in its vendor's, in capitals. */
static bool is_of_extension(const char *name)
{
    return strspn(name + strlen(name) - 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 2;
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname)
{
    if (strcmp(procname, "eglGetPlatformDisplayEXT") == 0)
        return (__eglMustCastToProperFunctionPointerType)get_platform_display;
    if (stand_in.is_egl_1_4 && !is_of_extension(procname))
        return abort;
    return REAL(eglGetProcAddress)(procname);
}

/* GLFW. A window is its context. ------------------------------------------------------------- */

static bool wants_robustness;
static GLFWwindow *current_window;

int glfwInit(void)
{
    return REAL(eglInitialize)(real_display(), NULL, NULL) == EGL_TRUE;
}

int glfwGetError(const char **description)
{
    *description = "the stand-in refuses";
    return GLFW_VERSION_UNAVAILABLE;
}

void glfwDefaultWindowHints(void)
{
    wants_robustness = false;
}

void glfwWindowHint(int hint, int value)
{
    if (hint == GLFW_CONTEXT_ROBUSTNESS)
        wants_robustness = value != GLFW_NO_ROBUSTNESS;
}

GLFWwindow *glfwCreateWindow(int width, int height, const char *title, GLFWmonitor *monitor,
                             GLFWwindow *share)
{
    (void)width, (void)height, (void)title, (void)monitor, (void)share;
    if (wants_robustness && stand_in.refuses_robustness)
        return NULL;
    stand_in.robust_windows_made += wants_robustness;
    stand_in.windows++;
    return REAL(eglCreateContext)(real_display(), EGL_NO_CONFIG_KHR, NULL,
                                  (const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
}

void glfwDestroyWindow(GLFWwindow *window)
{
    stand_in.windows--;
    REAL(eglDestroyContext)(real_display(), window);
}

GLFWwindow *glfwGetCurrentContext(void)
{
    return current_window;
}

void glfwMakeContextCurrent(GLFWwindow *window)
{
    current_window = window;
    if (!stand_in.has_foreign_contexts)
        REAL(eglMakeCurrent)(real_display(), NULL, NULL, window);
}

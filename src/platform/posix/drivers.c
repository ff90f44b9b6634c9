#include "platform/drivers.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_RENDER_NODE = 128 };

/* Linux numbers its libraries. Android, OpenBSD and some boards' own drivers do not, and macOS has
 * another suffix. A name of another system is merely not found, so one list serves them all. */
const char *const *fk_shared_library_names(SystemLibrary library)
{
    static const char *const names[SYSTEM_LIBRARY_COUNT][4] = {
        [LIBRARY_EGL] = {"libEGL.so.1", "libEGL.so", "libEGL.dylib"},
        [LIBRARY_GLES] = {"libGLESv2.so.2", "libGLESv2.so", "libGLESv2.dylib"},
        [LIBRARY_GLX] = {"libGLX.so.0", "libGL.so.1"},
        [LIBRARY_GBM] = {"libgbm.so.1", "libgbm.so"},
        [LIBRARY_GLFW] = {"libglfw.so.3", "libglfw.so", "libglfw.3.dylib"},
    };
    return names[library];
}

void *fk_shared_library_open(const char *name, bool load)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | (load ? 0 : RTLD_NOLOAD));
}

SharedFunction fk_shared_library_function(void *library, const char *name)
{
    void *address = dlsym(library, name);
    SharedFunction function;
    memcpy(&function, &address, sizeof function);
    return function;
}

int fk_render_node_open(int index)
{
    char path[32];
    snprintf(path, sizeof path, "/dev/dri/renderD%d", FIRST_RENDER_NODE + index);
    return open(path, O_RDWR | O_CLOEXEC);
}

void fk_render_node_close(int node)
{
    close(node);
}

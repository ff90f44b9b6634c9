#include "platform/drivers.h"

#include <errno.h>
#include <windows.h>

/* EGL and GLES are ANGLE's, or Mesa's. */
const char *const *fk_shared_library_names(SystemLibrary library)
{
    static const char *const names[SYSTEM_LIBRARY_COUNT][2] = {
        [LIBRARY_EGL] = {"libEGL.dll"},
        [LIBRARY_GLES] = {"libGLESv2.dll"},
        [LIBRARY_GLFW] = {"glfw3.dll"},
    };
    return names[library];
}

void *fk_shared_library_open(const char *name, bool load)
{
    if (load)
        return LoadLibraryA(name);
    HMODULE library;
    return GetModuleHandleExA(0, name, &library) ? library : NULL;
}

SharedFunction fk_shared_library_function(void *library, const char *name)
{
    return (SharedFunction)GetProcAddress(library, name);
}

int fk_render_node_open(int index)
{
    (void)index;
    errno = ENOENT;
    return -1;
}

void fk_render_node_close(int node)
{
    (void)node;
}
